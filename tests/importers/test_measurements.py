"""Tables of measurements as people save them."""

import re

import pytest

from pybench import BenchError, make_task
from pybench.importers.kinds import kind_of
from pybench.importers.measurements import Columns, guess_columns, guess_labels, read_devices
from pybench.importers.sheets import read_sheet, split_unit
from pybench.maths.tasks import Table

DEVICES = {
    name: ([900.5 + 125 * i for i in range(9)], [i * i / 4 - 3.25 + k for i in range(9)])
    for k, name in enumerate(("probe A", "probe B"))
}
ROWS = [(name, *pair) for name, columns in DEVICES.items() for pair in zip(*columns, strict=True)]
IDENTITY = make_task(DEVICES).table.identity


def table(template="{},{},{}", *above, rows=ROWS):
    body = (template.format(*row, i=i) for i, row in enumerate(rows))
    return "".join(f"{line}\n" for line in (*above, *body))


def reading(*texts, columns=None):
    sheets = [read_sheet(text.encode(), f"{'ab'[at]}.csv") for at, text in enumerate(texts)]
    return read_devices(sheets, columns or guess_columns(sheets))


def identity(found, order=()):
    return Table(devices=tuple(found.split(order))).identity


HEADER = "device,raw_mV,ppm"
PLAIN = table("{},{},{}", HEADER)
SEMICOLONS = table("{};{};{}", "device;raw_mV;ppm").replace(".", ",")
MERGED = table(rows=[(name * (x == 900.5), x, y) for name, x, y in ROWS])
TEXTS = {
    "plain": PLAIN,
    "no header": table(),
    "spaces after commas": table("{}, {}, {}", "device, raw mV, ppm"),
    "decimal commas": SEMICOLONS,
    "quoted decimal commas": table('"{}","{}","{}"', HEADER).replace(".", ","),
    "thousands": table('{},"{:,}",{}', HEADER),
    "German thousands": table("{};{:,};{}").translate(str.maketrans(".,", ",.")),
    "French thousands": table("{};{:_};{}").translate(str.maketrans("._", ",\u202f")),
    "true minus signs": PLAIN.replace("-", "−"),
    "pasted cells": table("{}\t{}\t{}", "device\traw (mV)\tppm"),
    "Markdown": table("| {} | {} | {} |", "| device | mV | ppm |", "|---|---|---|"),
    "printed frame": table("{i}  {}  {}  {}", " device mV ppm").replace("probe ", ""),
    "savetxt": table("{} {} {}", "# device mV ppm").replace("probe A", "0").replace("probe B", "1"),
    "pandas index": table("{i},{},{},{}", "," + HEADER),
    "pandas with no names": table("{},{},{}", "0,1,2"),
    "other columns": table('2024-03-01 10:{i:02},{},{},{},"a; b"', f"when,{HEADER},note"),
    "x and y by name": table("{2},{0},{1}", "y,device,x"),
    "a suite's headings": table("{},{},{}", "device,x,y").replace("probe A", "old"),
    "titles": table("{},{},{},\n,,,", "Run 3 of 2024,,,", "By:,Zoë,,", "", HEADER + ","),
    "a row of units": table("{},{},{}", "device,raw,level", ",mV,ppm"),
    "a total and a remark": PLAIN + "Total,25209,52.5\nMeasured in room 4\n",
    "a repeated header": PLAIN.replace("probe B", f"{HEADER}\nprobe B", 1),
    "a row behind a #": PLAIN + "# probe B,3000,1\n",
    "numbered devices": PLAIN.replace("probe A", "#1").replace("probe B", "#2"),
    "a name in other letters": PLAIN.replace("probe B,1025", "Probe  b,1025"),
    "merged cells": MERGED,
    "merged cells and totals": MERGED.replace("probe B", "Total,9,9\nprobe B") + "Total,8,8\n",
    "a name behind a #": MERGED.replace("probe B", "#probe B,1,1\n"),
    "statistics": PLAIN + "\nMean,1400.5,3\nSD,3.5,7\nCount,18,18\n",
    "a device named like one": PLAIN.replace("probe A", "Mean").replace("probe B", "max"),
}


@pytest.mark.parametrize("name", TEXTS)
def test_a_table_as_people_save_it_gives_the_same_task(name):
    found = reading(TEXTS[name])
    assert (found.unusable, identity(found)) == ([], IDENTITY)
    assert kind_of("data.csv", TEXTS[name].encode()) == "table"


def test_one_table_for_each_device_gives_the_same_task():
    first, second = (
        table("{1},{2}", "mV,ppm", rows=ROWS[:9]),
        table("{2};{1}", "ppm;mV", rows=ROWS[9:]),
    )
    found = reading(first, second)
    assert (list(found.devices), identity(found)) == (["a", "b"], IDENTITY)
    assert kind_of("a.csv", first.encode()) == "table"


def test_two_columns_of_whole_numbers_are_not_one_with_decimal_commas():
    text = "".join(f"{i},{i * i}\n" for i in range(1, 10))
    assert reading(text).devices["a"].y == [i * i for i in range(1, 10)]


def test_the_order_of_devices_counts_and_that_of_rows_does_not():
    found = reading(table(rows=ROWS[::-1]))
    assert identity(found) != IDENTITY == identity(found, ["PROBE A", "probe B"])


def test_a_named_column_decides_the_parts():
    parts = ["Test", "train", "val"] * 6
    text = table(
        "{},{},{},{}", HEADER + ",set", rows=[(*r, p) for r, p in zip(ROWS, parts, strict=True)]
    )
    assert identity(reading(text)) == IDENTITY
    columns = Columns("device", "2", "PPM", "set")
    assert reading(text, columns=columns).split()[0].sealed.x == (900.5, 1275.5, 1650.5)
    with pytest.raises(BenchError, match="part on line 4"):
        reading(text.replace("val", "later", 1), columns=columns)


def test_rows_without_a_number_or_a_device_are_counted_and_named():
    bad = [
        "probe A,n/a,n/a",
        "probe A,7,",
        "probe B,1e999,2",
        ",5,6",
        "probe B,,",
        "probe B,#DIV/0!,1",
    ]
    found = reading(table("{},{},{}", HEADER, *bad))
    assert identity(found) == IDENTITY
    assert found.unusable == [
        ("2", "'raw_mV' is 'n/a'"),
        ("3", "'ppm' is empty"),
        ("4", "'raw_mV' is '1e999'"),
        ("5", "'device' is empty"),
        ("6", "'raw_mV' is empty"),
        ("7", "'raw_mV' is '#DIV/0!'"),
    ]
    assert re.match(r"6 rows.*line 2, 'raw_mV'.*and line 7", found.unusable_summary)


def test_a_row_that_may_be_no_measurement_or_another_devices_is_named():
    sums = reading(MERGED + "\n,25209,52.5\n")
    assert identity(sums) == IDENTITY
    assert [(line, "sums" in cause) for line, cause in sums.unusable] == [("20", True)]
    parted = reading(MERGED.replace("\n,1900.5", "\nSubtotal,9,9\n,1900.5", 1))
    assert list(parted.devices) == list(DEVICES)
    assert parted.unusable == [("10", "'column 1' is empty")]


def test_tables_in_different_units_are_refused():
    volts, millivolts, bare = (table("{1},{2}", f"{x},T") for x in ("U (V)", "U (mV)", "U"))
    with pytest.raises(BenchError, match=r"a.csv.*'U \(V\)'.*b.csv.*'U \(mV\)'"):
        reading(volts, millivolts)
    assert list(reading(volts, bare).devices) == ["a", "b"]


def test_names_and_units_come_from_the_headings():
    sheets = [read_sheet(table("{},{},{}", "d,area,level", ",µm²,[%]").encode(), "Lab 3.csv")]
    assert list(guess_labels(sheets, guess_columns(sheets)).values()) == [
        *("Lab 3", "area", "µm²", "level", "%")
    ]
    assert [split_unit(each) for each in ("raw_mV", "t / s", "air_temp", "a [b]")] == [
        *(("raw", "mV"), ("t", "s"), ("air_temp", ""), ("a", "b"))
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        (HEADER, "no two columns of numbers"),
        ("PK\x03\x04[Content_Types].xml", "Save the sheet as CSV"),
        ('{"a": [1, 2]}', "not a table"),
        (PLAIN.replace(".", ","), "Line 2 has 5 cells.*semicolons"),
        (SEMICOLONS.replace("900,5", "900.5", 1), "line 2 .*point.*line 3 .*comma"),
        (PLAIN.replace("-3.25", '"3,250"'), "line 2 it is ambiguous"),
        ("".join(f"{d}\t{i},250\t{i}\n" for d in "ab" for i in range(1, 9)), "ambiguous"),
        ("a\t900\t1\na\t1.000\t2\n", "line 2 .*ambiguous.*point"),
        ("a;900;1\na;1,000;2\n", "line 2 .*ambiguous.*comma"),
        (table('{},{},{},"5 inch', HEADER + ",note"), "Line 2 .*quotation mark"),
        (PLAIN.replace("probe B", "probe A"), "only one device"),
        (table("{},{},7", HEADER), "constant"),
        (table("{},{},{}", HEADER, rows=ROWS[2:]), "“probe A”.*distinct x: 7"),
        ("".join(f"s{i % 7},{i},1.5\n" for i in range(70)), "7 devices"),
        ("a,1,2\n" * 30_000, "rows.*limit of 20,000"),
    ],
    ids=lambda value: ascii(value[:24]),
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(BenchError, match=cause):
        identity(reading(text))
