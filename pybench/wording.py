"""Wording that messages share."""

from decimal import Decimal

PLACES_SHOWN = 4


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def write_number(value: Decimal | float, places: int = PLACES_SHOWN) -> str:
    """`value` to `places` decimals, with a true minus sign and never as −0.

    A regression or an improvement is written by `explain`, as the difference of the two errors as
    they are printed. Rounding the exact difference here could give another last digit.
    """
    text = f"{value:.{places}f}"  # on a Decimal, the z option needs a module that Pyodide lacks
    return text.replace("-", "−" if float(text) else "")


def write_decimal(number: Decimal) -> str:
    """Every digit of `number`, with an exponent only where it is very small or very large."""
    if not number:
        return "0"
    text = f"{number:f}" if -6 <= number.adjusted() < 12 else f"{number:e}"
    return f"−{text[1:]}" if number < 0 else text


def write_error(error: float, unit: str = "") -> str:
    """An error or a change in one, to three digits."""
    return f"{write_decimal(Decimal(f'{error:.2e}'))} {unit}".rstrip()


def listing(names: list[str]) -> str:
    """Names as a sentence lists them: "a, b and c"."""
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def naming(lead: str, names: list[str]) -> list[str]:
    """A note that names people after `lead`, or no note if there are none."""
    return [f"{lead}: {'; '.join(names)}."] if names else []


def quote(text: object) -> str:
    """A user's text for a message: in quotes, short, and with control characters spelled out."""
    text = str(text)
    return repr(text if len(text) <= 40 else text[:39] + "…")
