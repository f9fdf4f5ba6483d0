"""Kinds of file that the bench recognises but does not read, and the advice for each."""

import re

from pybench.errors import BenchError

SAVE_TORCH = 'np.savez("model.npz", **{k: v.cpu().double() for k, v in model.state_dict().items()})'
SAVE_SKLEARN = 'np.savez("model.npz", *model.coefs_, *model.intercepts_)'
SAVE_KERAS = 'np.savez("model.npz", *model.get_weights())'
SAVE_ONNX = (
    'np.savez("model.npz", **{t.name: onnx.numpy_helper.to_array(t) '
    'for t in onnx.load("model.onnx").graph.initializer})'
)

_PICKLE = "a pickle", f"It can run any code. In PyTorch: {SAVE_TORCH} In sklearn: {SAVE_SKLEARN}"
_PT2 = rb"PK.*(/data/weights/|/data/aotinductor/|/archive_format|serialized_exported_program)"
_FOREIGN = {  # how a file starts, what it is, and what to do
    rb"\x1f\x8b|BZh9|\xfd7zXZ|7z\xbc\xaf|Rar!": ("a compressed file", "Unpack it first."),
    rb"\x08[\x01-\x1f][\x12\x1a\x22(2:]": ("an ONNX model", f"Save its weights: {SAVE_ONNX}"),
    _PT2: ("a program exported from PyTorch (.pt2)", f"Save the model's weights: {SAVE_TORCH}"),
    rb"\x80[\2-\5]|\([ld]p0\n|c(numpy|copy_reg|collections|torch)[\w.]*\n|PK.*data\.pkl": _PICKLE,
    rb"\x89HDF|PK.*keras_version": ("an HDF5 or Keras file", f"In Keras save: {SAVE_KERAS}"),
}


def refuse_foreign(data: bytes, name: str, wanted: str) -> None:
    """Raise if the start of `data`, or else its name, shows it to be such a file."""
    head = data[:2048]
    found = next((kind for start, kind in _FOREIGN.items() if re.match(start, head, re.S)), None)
    pickle_named = name.lower().endswith((".pt", ".pth", ".pkl", ".pickle", ".joblib", ".ckpt"))
    if found or (pickle_named and not re.match(rb"\x93NUMPY|[{\[]|PK.*\.npy", head, re.S)):
        what, advice = found or _PICKLE
        raise BenchError(f"This is {what}, not {wanted} that the bench reads. {advice}")
