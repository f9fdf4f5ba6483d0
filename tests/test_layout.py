"""A name means one thing in the package."""

import ast
from collections import Counter
from pathlib import Path

import pybench

MODULES = sorted(Path(pybench.__file__).parent.rglob("*.py"))


def repeated(names):
    return sorted(name for name, count in Counter(names).items() if count > 1)


def test_no_two_modules_share_a_name():
    assert repeated(path.name for path in MODULES) == ["__init__.py"]


def test_no_two_public_classes_share_a_name():
    statements = (node for path in MODULES for node in ast.parse(path.read_bytes()).body)
    names = [node.name for node in statements if isinstance(node, ast.ClassDef)]
    assert len(names) > 100
    assert repeated(name for name in names if not name.startswith("_")) == []
