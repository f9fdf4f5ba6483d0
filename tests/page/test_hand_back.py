"""Filling a gradebook through the page's protocol."""

import sys
from pathlib import Path

import pytest

from tests.page.markers import Marker, content

FILES = Path(__file__).parents[1] / "fixtures" / "platforms"
FULL = {"evidence": "10", "retention": "10", "cost": "5", "limits": "8,5"}


@pytest.fixture
def marker():
    marker = Marker()
    marker.drop({name: (FILES / name).read_bytes() for name in ("lab.json", "canvas.zip")})
    marker.type("s1001", FULL, "")
    return marker


def give(marker, name, data=None):
    marker.add(name, data or (FILES / name).read_bytes(), "gradebook")
    return marker.send("ShowClass")["gradebook_columns"]


def test_a_workbook_is_filled_and_saved_as_csv(marker):
    (column,) = give(marker, "canvas_ok.xlsx")
    check = marker.send("CheckGradebook", column=column, maximum="")
    assert (column, check["refusal"], check["takes_maximum"]) == ("Lab 3 (771)", None, False)
    filled = marker.send("DownloadGradebook", column=column, maximum="", name="canvas_ok.xlsx")
    assert filled["name"] == "canvas_ok-filled.csv"
    assert b"L1,13.3," in content(filled)


def test_the_first_workbook_is_still_offered_once_its_reader_is_loaded(marker, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "python_calamine", None)
        with pytest.raises(ModuleNotFoundError):
            marker.sort({"export.ods": (FILES / "canvas_ok.ods").read_bytes()})
    held = [{"id": marker.opened, "title": ""}]
    (found,) = marker.send("SortClassFiles", role=None, alone=True, held=held)
    assert [file["role"] for file in found["files"]] == ["table"]


def test_a_scale_is_offered_so_that_its_refusal_is_seen(marker):
    (column,) = give(marker, "moodle_scale.csv")
    check = marker.send("CheckGradebook", column=column, maximum="")
    assert ("scale" in check["refusal"], check["notes"]) == (True, [])


def test_a_maximum_is_typed_where_the_export_states_none(marker):
    give(marker, "own.tsv", b"ID\tLab\ns1001\t\n")
    for typed, refused in ("", False), ("ten", True), ("0", True):
        check = marker.send("CheckGradebook", column="Lab", maximum=typed)
        assert (check["takes_maximum"], bool(check["refusal"])) == (True, refused)
    filled = marker.send("DownloadGradebook", column="Lab", maximum="10,0", name="own.tsv")
    assert (filled["name"], content(filled)) == ("own-filled.tsv", b"ID\tLab\ns1001\t6.65\n")
