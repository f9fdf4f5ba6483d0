import pytest

from pybench.importers.class_lists import read_class_list

DIGEST = "8f" * 20


@pytest.mark.parametrize(
    ("rows", "learners"),
    [
        (["Ash,Ana,1,ana", "Student,Test,9,8f3a"], ["ana"]),
        (["Ash,Ana,1,ana", f"Testperson,,9,{DIGEST}"], ["ana"]),
        (["Test,Ana,1,ana", "Student,Ben,2,ben"], ["ana", "ben"]),
        ([f"Ash,Ana,1,{DIGEST}", f"Birch,Ben,2,a{DIGEST}"], [DIGEST, f"a{DIGEST}"]),
    ],
)
def test_only_the_test_student_is_left_out(rows, learners):
    export = "\n".join(["LastName,FirstName,ID,SIS Login ID", "    Points Possible,,,", *rows])
    assert read_class_list(export.encode()).learners == learners
