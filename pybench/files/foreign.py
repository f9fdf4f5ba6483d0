"""Files that the bench recognises and never reads, each with what to do instead."""

import re

from pybench.errors import BenchError

SAVE_TORCH = 'np.savez("model.npz", **{k: v.cpu().double() for k, v in model.state_dict().items()})'
SAVE_SKLEARN = 'np.savez("model.npz", *model.coefs_, *model.intercepts_)'
SAVE_KERAS = 'np.savez("model.npz", *model.get_weights())'

_PICKLE = re.compile(rb"\x80[\x02-\x05]|\([ld]p0\n|c(?:numpy|copy_reg|collections|torch)[\w.]*\n")
_PICKLE_SUFFIXES = (".pt", ".pth", ".pkl", ".pickle", ".joblib", ".ckpt")
_SPREADSHEET = re.compile(rb"\[Content_Types\]\.xml|_rels/|xl/work|docProps/|opendocument")
_COMPRESSED = (b"\x1f\x8b", b"BZh9", b"\xfd7zXZ", b"7z\xbc\xaf", b"Rar!")


def refuse_foreign(data: bytes, name: str, wanted: str) -> None:
    """Raise if the start of `data` shows it to be such a file, however large it is."""
    head = data[:2048]
    zipped = head.startswith(b"PK")
    if (zipped and _SPREADSHEET.search(head)) or head.startswith(b"\xd0\xcf\x11\xe0"):
        raise BenchError("This is a spreadsheet or an office file. Save the sheet as CSV.")
    if head.startswith(_COMPRESSED):
        raise BenchError("This file is compressed. Unpack it first.")
    pickled = _PICKLE.match(head) or (zipped and b"data.pkl" in head)
    if pickled or (name.lower().endswith(_PICKLE_SUFFIXES) and not _is_array_or_json(head)):
        raise BenchError(
            f"This is a pickle, not {wanted} that the bench reads: loading one can run any code. "
            f"In PyTorch save: {SAVE_TORCH} In scikit-learn: {SAVE_SKLEARN}"
        )
    if head.startswith(b"\x89HDF") or (zipped and b"keras_version" in head):
        raise BenchError(
            f"This is an HDF5 or Keras file, not {wanted} that the bench reads. "
            f"In Keras save: {SAVE_KERAS}"
        )


def _is_array_or_json(head: bytes) -> bool:
    return head.startswith((b"\x93NUMPY", b"{", b"[")) or (head[:2] == b"PK" and b".npy" in head)
