import tracemalloc
import zipfile
from contextlib import suppress

import pytest

from pybench import BenchError
from pybench.importers import archives
from pybench.importers.archives import Member, folder_members, members_of, zip_chunks
from tests.classroom.classes import unzipped, zipped


def listed(data):
    return {member.name: member for member in members_of(Member.of("class.zip", data))}


def cause(member):
    with pytest.raises(BenchError) as refusal:
        member.read()
    return str(refusal.value)


def test_a_zip_and_its_folder_give_the_same_files_and_nothing_is_unpacked(tmp_path):
    files = {"a/Zoë.json": b"1", "b.zip": zipped({"c/d.json": b"2", "__MACOSX/._d": b""})}
    files |= {"a/.DS_Store": b"", "__MACOSX/a/x.json": b"", "~$marks.csv": b""}
    for name, data in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data)
    before = sorted(tmp_path.rglob("*"))
    for members in (folder_members(tmp_path), listed(zipped(files)).values()):
        assert {m.name: m.read() for m in members} == {"a/Zoë.json": b"1", "b.zip/c/d.json": b"2"}
    assert sorted(tmp_path.rglob("*")) == before


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_a_name_whose_encoding_the_zip_does_not_state(encoding):
    name = "Zoë".encode(encoding)
    assert list(listed(zipped({"x" * len(name): b""}).replace(b"x" * len(name), name))) == ["Zoë"]


def test_a_fault_in_one_learners_zip_stops_no_other_file():
    deep = zipped({"3.zip": zipped({"4.zip": zipped({"a.json": b""})})})
    locked = bytearray(zipped({"a.json": b"1"}))
    locked[locked.index(b"PK\x01\x02") + 8] |= 1
    files = {"2.zip": deep, "cut.zip": deep[:40], "empty.zip": zipped({}), "locked.zip": locked}
    files["flipped.zip"] = zipped({"a.json": b"12345"}, zipfile.ZIP_STORED).replace(b"234", b"432")
    members = listed(zipped(files | {"good.json": b"1"}))
    assert members.pop("good.json").read() == b"1"
    causes = {
        "2.zip/3.zip/4.zip": "more than 3 deep",
        "cut.zip": "damaged or incomplete",
        "empty.zip": "empty",
        "locked.zip/a.json": "password",
        "flipped.zip/a.json": "damaged where",
    }
    assert members.keys() == causes.keys()
    for name, words in causes.items():
        assert words in cause(members[name])


def test_the_limits_on_count_and_size(monkeypatch):
    monkeypatch.setattr(archives, "MAX_FILES", 5)
    monkeypatch.setattr(archives, "MAX_BYTES", 1_000_000)
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 2_000_000)
    many, large = zipped({f"{n}": b"" for n in range(6)}), bytes(900_000)
    with pytest.raises(BenchError, match=r"more files.*limit of 5"):
        listed(many)
    with pytest.raises(BenchError, match="limit of 2 MB"):
        listed(zipped(dict.fromkeys("abc", large)))
    members = listed(zipped({"many.zip": many, "film.mp4": large * 2, "a.json": b"1"}))
    assert "more files" in cause(members["many.zip"])
    assert "limit of 1 MB" in cause(members["film.mp4"])
    assert members["a.json"].read() == b"1"


def test_writing_a_zip_holds_one_file_at_a_time():
    assert unzipped(b"".join(zip_chunks([("é/a", b"1"), ("b", b"")]))) == {"é/a": b"1", "b": b""}
    tracemalloc.start()
    for _ in zip_chunks((str(n), bytes(200_000)) for n in range(40)):
        pass
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 2_000_000


def test_a_zip_with_any_byte_changed_gives_its_files_or_the_benchs_own_error():
    whole, read = zipped({"a.zip": zipped({"b": b"1"}), "c": b"2"}, zipfile.ZIP_STORED), set()
    for at in range(len(whole)):
        with suppress(BenchError):
            for member in listed(whole[:at] + b"\xf0" + whole[at + 1 :]).values():
                with suppress(BenchError):
                    read.add(member.read())
    assert read - {b""} == {b"1", b"2"}
