"""The learner's code as text: the starter, and a file as an editor saved it."""

from importlib.resources import files
from importlib.util import decode_source

from pybench.errors import BenchError, check_length
from pybench.studio.records import MAX_CODE

MAX_CODE_BYTES = 4 * MAX_CODE


def starter() -> str:
    """The file that the learner begins with. It is ASCII, so every editor saves it unharmed."""
    return files(__package__).joinpath("starter.py.txt").read_text(encoding="utf-8")


def read_code(data: bytes, name: str) -> str:
    """Decode a file as Python does, which drops a byte-order mark and unifies the line ends."""
    if len(data) > MAX_CODE_BYTES:
        raise BenchError(f"{name} is too long: the limit is {MAX_CODE:,} characters.")
    unreadable = BenchError(f"{name} is not UTF-8 text. Save it again with the encoding UTF-8.")
    try:
        code = decode_source(data)
    except (SyntaxError, UnicodeError, LookupError):
        raise unreadable from None
    if "\0" in code:
        raise unreadable
    check_length(name, code, MAX_CODE)
    return code
