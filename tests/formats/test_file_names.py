import pytest

from pybench.formats.file_names import file_name


@pytest.mark.parametrize(
    ("label", "name"),
    [
        ("../../etc/passwd", "etc-passwd.json"),
        ('<b>a:b*?"|\\', "b-a-b.json"),
        ("हिन्दी 模型", "हिन्दी-模型.json"),
        ("NUL", "_NUL.json"),
        ("a\u202egpj\0", "a-gpj.json"),
        (" . ", "untitled.json"),
        ("模" * 200, "模" * 40 + ".json"),
    ],
)
def test_file_names(label, name):
    assert file_name(label, ".json") == name
