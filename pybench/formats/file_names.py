"""File names made from users' labels."""

import keyword
import re
import sys
import unicodedata

_MAX_STEM_BYTES = 120
_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)[0-9¹²³]", re.IGNORECASE)  # reserved on Windows


def file_name(label: str, suffix: str) -> str:
    """`label` as a name that is safe on every system, then `suffix`, such as ".json".

    Letters, marks and digits of any script stay. Every run of anything else becomes one hyphen.
    """
    kept = (
        char if char == "_" or unicodedata.category(char)[0] in "LMN" else " "
        for char in unicodedata.normalize("NFC", label)
    )
    stem = "-".join("".join(kept).split())
    stem = stem.encode()[:_MAX_STEM_BYTES].decode(errors="ignore").rstrip("-") or "untitled"
    return (f"_{stem}" if _DEVICES.fullmatch(stem) else stem) + suffix


def module_name(label: str) -> str:
    """`label` as a name that `import` takes, and that hides no standard module.

    Python reads a name in the form NFKC, so it would not find a file that is called µ or ².
    """
    plain = unicodedata.normalize("NFKC", label)
    words = "".join(char if f"_{char}".isidentifier() else " " for char in plain)
    name = file_name(words, "").replace("-", "_")
    taken = keyword.iskeyword(name) or name in sys.stdlib_module_names or name == "__main__"
    return name if name.isidentifier() and not taken else f"model_{name}"
