"""Writing to disk so that a failure leaves the earlier file whole."""

import os
import secrets
import shutil
from collections.abc import Iterable
from pathlib import Path


def replace_file(path: Path, data: bytes | Iterable[bytes]) -> None:
    """Write `data` beside `path`, then put it in its place in one step. Folders are made."""
    chunks = [data] if isinstance(data, bytes) else data
    if path.exists() and not path.is_file():  # a pipe or a device takes the bytes as they come
        with path.open("wb") as file:
            file.writelines(chunks)
        return
    target = Path(os.path.realpath(path))  # a link stays a link
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".pybench-{secrets.token_hex(4)}.part")
    try:
        with draft.open("xb") as file:
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
