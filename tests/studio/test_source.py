import pytest

from pybench.errors import BenchError
from pybench.studio.source import read_code
from tests.studio.solutions import (
    LOOPS,
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_file_saved_by_notepad_is_the_same_code(encoding):
    code = f"# Zoë’s\n{LOOPS}"
    assert read_code(code.replace("\n", "\r\n").encode(encoding), "a.py") == code


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
def test_another_encoding_is_refused_with_the_cure(encoding):
    with pytest.raises(BenchError, match=r"Save it again.*UTF-8"):
        read_code(f"{LOOPS}# Zoë\n".encode(encoding), "a.py")


@pytest.mark.parametrize("size", [50_001, 300_000])
def test_overlong_code_is_refused(size):
    with pytest.raises(BenchError, match="limit is 50,000"):
        read_code(b"#" * size, "a.py")
