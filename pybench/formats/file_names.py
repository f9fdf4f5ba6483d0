"""File names made from users' labels."""

import re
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
