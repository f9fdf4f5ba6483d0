"""The one error that the bench raises on purpose."""


class BenchError(ValueError):
    """Bad input or an action that is not allowed. The message is one line, written for the user."""


def require(reason: str | None) -> None:
    """Refuse an action, if there is a reason against it."""
    if reason:
        raise BenchError(reason)


def check_range(name: str, value: float, low: float, high: float) -> None:
    """Refuse a setting outside `low`…`high`, which also refuses NaN."""
    if not low <= value <= high:
        raise BenchError(f"{name} is {value}, but must be from {low:,} to {high:,}.")


def check_count(name: str, value: float, low: int, high: int) -> None:
    """Refuse a setting that is not a whole number in `low`…`high`."""
    if not isinstance(value, int) or isinstance(value, bool):
        raise BenchError(f"{name} is {value!r}, but must be a whole number.")
    check_range(name, value, low, high)


def check_length(name: str, text: str, limit: int) -> None:
    """Refuse text that is longer than `limit` characters."""
    if len(text) > limit:
        raise BenchError(f"{name} has {len(text):,} characters; the limit is {limit:,}.")
