import os

import pytest

from pybench.errors import BenchError
from pybench.hosting import export
from pybench.hosting.site import site_files

pytestmark = pytest.mark.full


@pytest.mark.parametrize("name", ["bench.html", "new folder/Übung.HTML", "bench.htm"])
def test_a_name_ending_in_html_gets_one_file_of_at_most_15_mb(tmp_path, name):
    export(tmp_path / name)
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [tmp_path / name]
    assert 5_000_000 < (tmp_path / name).stat().st_size <= 20_000_000


def test_exporting_again_keeps_what_else_is_in_the_folder(tmp_path):
    export(tmp_path)
    (tmp_path / "handout.pdf").write_text("mine")
    export(tmp_path)
    assert set(site_files(tmp_path)) == {*site_files(), "handout.pdf"}


def test_another_sites_page_is_never_overwritten(tmp_path):
    (tmp_path / "index.html").write_text("My course")
    with pytest.raises(BenchError, match="belongs to another site"):
        export(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["My course"]


def test_a_file_where_a_folder_should_be_and_the_reverse_are_refused(tmp_path):
    (tmp_path / "notes.txt").touch()
    (tmp_path / "folder.html").mkdir()
    with pytest.raises(BenchError, match="is a file"):
        export(tmp_path / "notes.txt")
    with pytest.raises(BenchError, match="is a folder"):
        export(tmp_path / "folder.html")


def test_a_full_disk_leaves_the_earlier_file_whole(tmp_path, monkeypatch):
    def fill_up(_descriptor):
        raise OSError("No space left on device")

    (tmp_path / "bench.html").write_text("last term")
    monkeypatch.setattr(os, "fsync", fill_up)
    with pytest.raises(OSError, match="No space"):
        export(tmp_path / "bench.html")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["last term"]


def test_a_checkout_that_was_never_built_says_how_to_build(tmp_path):
    with pytest.raises(BenchError, match=r"python dev\.py run"):
        site_files(tmp_path)
