"""Tables of measurements as people save them."""

import re

import pytest

from pybench import BenchError, make_task
from pybench.importers.cell_kinds import split_unit
from pybench.importers.grid_choices import GridChoices, Unsettled
from pybench.importers.kinds import kind_of
from pybench.importers.measurements import Columns, Reading, Source
from pybench.importers.proposals import propose_columns, propose_labels
from pybench.importers.sheets import read_sheet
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


def reading(*texts, columns=None, **choices):
    sources = []
    for name, text in zip("abcd", texts, strict=False):
        sheet = read_sheet(text.encode(), f"{name}.csv", GridChoices(**choices))
        like = sources[0].columns if sources else None
        proposed = propose_columns(sheet, alone=len(texts) == 1, like=like)
        sources.append(Source(sheet, columns or proposed))
    return Reading(sources)


def identity(found, order=()):
    """Of the task without the rows that are named."""
    dropped = {row for named in found.named_rows(order) for row in named.rows}
    return Table(devices=tuple(found.split(order, dropped))).identity


def named(found, order=()):
    return {row.line: each.cause for each in found.named_rows(order) for row in each.rows}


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
    "values above the headings": "Temp;21,5;22,0\n" + SEMICOLONS,
    "a long preamble": "".join(f"Setting {i},{i},{i * 1000}\n" for i in range(7))
    + "Gain: 3\n" * 30
    + PLAIN,
    "units and a row below them": table(
        '"2026-05-01 10:{i:02}:00",{i},{},{},{}',
        "LOG5,Roof,1001,v3.2,lab,4000,Min10",
        "TIMESTAMP,RECORD,device,raw,level",
        "TS,RN,,mV,ppm",
        ",,Smp,Avg,Smp",
    ),
    "a heading with no values": table(
        "{}\t{}\t{}", "Samples\t9\t9", "***\t\t", "device\tx\ty\tComment"
    ),
    "dates as serial numbers": table("461{i:02},{},{},{}", "day,device,U (mV),c (ppm)"),
    "dates and times beside": table("1 May 2026,10:{i:02},{},{},{}", f"day,time,{HEADER}"),
    "a subtotal with the device's name": PLAIN + "probe B Total,12604,31\n",
    "statistics": PLAIN + "\nMean,1400.5,3\nSD,3.5,7\nCount,18,18\n",
    "a device named like one": PLAIN.replace("probe A", "Mean").replace("probe B", "max"),
}


@pytest.mark.parametrize("name", TEXTS)
def test_a_table_as_people_save_it_gives_the_same_task(name):
    found = reading(TEXTS[name])
    assert (named(found), identity(found)) == ({}, IDENTITY)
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
    assert [row.y for row in reading(text).devices["a"]] == [i * i for i in range(1, 10)]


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
    with pytest.raises(BenchError, match="part on line 4 "):
        reading(text.replace("val", "later", 1), columns=columns)


def test_rows_without_a_number_or_a_device_are_named_without_their_digits():
    bad = [
        "probe A,n/a,n/a",
        "probe A,7,",
        "probe B,21 mV,2",
        ",5,6",
        "probe B,,",
        "probe B,01:03,1",
    ]
    found = reading(table("{},{},{}", HEADER, *bad))
    assert identity(found) == IDENTITY
    assert named(found) == {
        2: "'raw_mV' is 'n/a'",
        3: "'ppm' is empty",
        4: "'raw_mV' is '## mV'",
        5: "'device' is empty",
        6: "'raw_mV' is empty",
        7: "'raw_mV' is '##:##'",
    }
    assert not any(each.can_keep for each in found.named_rows())


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("probe B,1400,-9999,", "code"),
        ("probe B,1400,999.9,", "code"),
        ("probe B,-999,2,", "'raw_mV'.*code"),
        ("probe B,1400,9.9e37,", "far"),
        ("probe B,1400,-127,", "far"),
        ("probe B,14005,2,", "'raw_mV'.*far"),
        ("probe B,1300,2,Mean of B", "says 'Mean of B'"),
        ("probe B,1300,2,total", "says 'total'"),
        ("probe B,12604.5,30.75,", "sums"),
        ("probe B,12600,31,Summe", "sums"),
        ("probe B,1400.5,3.4167,", "means"),
        ("probe B,1400,3,", "means"),
        ("Mittelwert,1400.5,2.9,", "means"),
        ("合计,25209,53,", "sums"),
        ("prob B,1400,7,", "'prob B'"),
        ("N/A,1400,7,", "none"),
    ],
)
def test_a_row_that_would_decide_the_result_is_named_and_can_be_kept(row, cause):
    found = reading(table("{},{},{},", f"{HEADER},note") + row)
    (rows,) = found.named_rows()
    assert ([each.line for each in rows.rows], rows.can_keep) == ([20], True)
    assert re.search(cause, rows.cause)
    assert identity(found) == IDENTITY
    assert sum(map(len, found.devices.values())) == 19


@pytest.mark.parametrize("row", ["(1.5),(2.5)", "<0.1,n/a", "12 mV,3 K", "1.5-,2-"])
def test_a_spoiled_first_row_is_named_and_not_taken_for_units_or_headings(row):
    found = reading(table("{1},{2}", "x,y", row, rows=ROWS[:9]))
    assert (list(named(found)), found.sources[0].sheet.headings) == ([2], ("x", "y"))


@pytest.mark.parametrize(
    ("headings", "shown"),
    [
        ("device,raw_V,ppm", "'raw_V' and 'ppm'"),
        ("device,ppm,raw_mV", "'ppm' and 'raw_mV'"),
        (f"{HEADER}\n,V,", "'V'"),
        ("\nFit\ndevice,slope,offset", "'slope' and 'offset'"),
        (",Mean,SD", "'Mean' and 'SD'"),
    ],
)
def test_the_rows_under_other_headings_are_named_and_can_be_kept(headings, shown):
    second = table("{},{},{}", headings, rows=[("probe A", 1000 + i, 2) for i in range(6)])
    first, third = (table("{},{},{}", HEADER, rows=rows) for rows in (ROWS[:9], ROWS[9:]))
    found = reading(first + second + third)
    (rows,) = found.named_rows()
    assert ([row.x for row in rows.rows], rows.can_keep) == ([*range(1000, 1006)], True)
    assert f"{shown}, not 'raw_mV' and 'ppm'" in rows.cause
    assert identity(found) == IDENTITY


@pytest.mark.parametrize(
    ("title", "asked"), [("Sensor B", 9), ("# Sensor B", 9), ("Sensor A", 0), ("Page 2", 0)]
)
def test_rows_under_the_same_headings_and_a_new_title_are_named(title, asked):
    first, second = (table("{1},{2}", "x,y", rows=rows) for rows in (ROWS[:9], ROWS[9:]))
    found = reading(f"Sensor A\n{first}\n{title}\n{second}", columns=Columns(None, "x", "y"))
    assert sum(len(each.rows) for each in found.named_rows() if title in each.cause) == asked
    assert len(found.named_rows()) == bool(asked)


@pytest.mark.parametrize("row", ["ERR,ERR", "timeout,NaN", "Note:,new battery", "5 mV,3 K"])
def test_a_failed_reading_is_no_heading_for_the_rows_below(row):
    text = table("{1},{2}", "x,y", rows=ROWS[:9]).replace("1775.5", f"{row}\n1775.5")
    assert list(named(reading(text))) == [9]


@pytest.mark.parametrize("separator", [",", "\t", " "])
@pytest.mark.parametrize("row", ["B,1450,1", "B,1450,1,5,55"])
def test_a_row_that_was_cut_off_or_has_a_cell_too_many_is_named(row, separator):
    text = table("{},{},{},55", f"{HEADER},rh").replace("probe ", "") + row
    found = reading(text.replace(",", separator))
    assert (list(named(found)), identity(found)) == ([20], IDENTITY)


def test_rows_may_end_early_where_many_do():
    text = table("{},{},{},55", f"{HEADER},rh").replace(",55", "", 6)
    assert named(reading(text)) == {}


def test_serial_numbers_can_be_the_headings_of_a_column_for_each_device():
    x, (a, b) = DEVICES["probe A"][0], (y for _, y in DEVICES.values())
    data = table("{},{},{}", "raw,4711,4712", "ERR,1,2", rows=zip(x, a, b, strict=True)).encode()
    with pytest.raises(Unsettled, match="Line 1 ") as refusal:
        read_sheet(data, "wide.csv")
    assert refusal.value.choice == "heading_row"
    assert kind_of("wide.csv", data) == "table"
    sheet = read_sheet(data, "wide.csv", GridChoices(heading_row=1))
    found = Reading([Source(sheet, Columns(None, "raw", y)) for y in ("4711", "4712")])
    assert (list(found.devices), identity(found)) == (["4711", "4712"], IDENTITY)
    (once,) = found.named_rows()
    assert str(once).startswith("On line 2 of")


def test_between_tabs_a_point_before_three_digits_needs_proof_or_a_choice():
    text = "".join(f"{i}.250\t2.{i}00\tok\n" for i in range(1, 10))
    with pytest.raises(Unsettled, match="ambiguous"):
        reading(text)
    assert reading(text, decimal=",").devices["ok"][0].x == 1250
    proven = reading(text.replace("ok", "0.5"), columns=Columns(None, "1", "2"))
    assert proven.devices["a"][0].x == 1.25


def test_a_sum_and_a_mean_below_each_other_are_both_named():
    assert list(named(reading(MERGED + ",12604.5,30.75\n,1400.5,3.42\n"))) == [19, 20]


def test_a_total_ends_a_device_whose_cells_are_merged():
    parted = reading(MERGED.replace("\n,1900.5", "\nSubtotal,9,9\n,1900.5", 1))
    assert list(parted.devices) == list(DEVICES)
    assert named(parted) == {10: "'column 1' is empty"}
    assert "line 9" in parted.notes[0]


def test_only_the_rows_of_the_chosen_devices_need_settling():
    found = reading(PLAIN + "".join(f"NA,{i},{i % 3}\n" for i in range(9)) + "C,1,-\nC,2,3\n")
    assert sorted(named(found)) == list(range(20, 31))
    assert named(found, ["probe A", "probe B"]) == named(found, ["probe A", "NA"]) == {}


@pytest.mark.parametrize(
    ("first", "second"),
    [("U (V)", "U (mV)"), ("U (V)", "U"), ("U (mV)", "U (MV)"), ("U", "T"), ("U,T\nV", "U,T\nkV")],
)
def test_headings_that_differ_at_all_are_both_shown(first, second):
    texts = [table("{1},{2}", f"{each},K") for each in (first, second)]
    found = reading(*texts, columns=Columns(None, "1", "2"))
    shown = (each.replace(",T\n", " (") for each in (first, second))
    assert re.search("a.csv.*{}.*b.csv.*{}".format(*map(re.escape, shown)), found.difference("x"))
    assert found.difference("y") is None


def test_every_heading_that_differs_is_shown():
    texts = [table("{1},{2}", f"U ({unit}),T") for unit in ("V", "volt", "V", "mV")]
    assert re.findall(r"\((\w+)\)", reading(*texts).difference("x")) == ["V", "volt", "mV"]


def test_a_column_for_each_device_is_read_and_only_its_unit_must_agree():
    x, (a, b) = DEVICES["probe A"][0], (y for _, y in DEVICES.values())
    rows = [(*row, 1) for row in zip(x, a, b, strict=True)]
    text = table("{},{},{},{}", "raw,A (ppm),B (ppm),C (ppb)", rows=rows)
    sheet = read_sheet(text.encode(), "wide.csv")
    found, mixed = (
        Reading([Source(sheet, Columns(None, "raw", y)) for y in s]) for s in ("AB", "AC")
    )
    assert (list(found.devices), identity(found), found.difference("y")) == (
        ["A", "B"],
        IDENTITY,
        None,
    )
    assert "ppb" in mixed.difference("y")


def test_with_several_tables_only_a_column_called_so_is_proposed_as_the_devices():
    def proposed(heading):
        rows = [(("up", "down")[i % 2], *row[1:]) for i, row in enumerate(ROWS)]
        return (
            reading(*[table("{},{},{}", f"{heading},x,y", rows=rows)] * 4).sources[3].columns.device
        )

    assert [proposed(each) for each in ("sweep", "series", "sensor dir", "Sensor")] == [
        *[None] * 3,
        "Sensor",
    ]


def test_where_two_rows_could_be_the_headings_the_user_chooses():
    text = table("{1},{2}", "gain,offset", "1.5,0.25", "x,y", rows=ROWS[:9])
    with pytest.raises(Unsettled, match=r"Line 3 .*line 2") as refusal:
        reading(text)
    assert refusal.value.choice == "heading_row"
    assert [len(reading(text, heading_row=line).devices["a"]) for line in (3, 1)] == [9, 10]
    with pytest.raises(Unsettled, match="Line 1 has that name"):
        reading(text, heading_row=3, columns=Columns(None, "gain", "y"))


@pytest.mark.parametrize(
    ("cell", "kind"),
    [
        ("01:{i:02}", "clock times"),
        ("9:{i:02}:00.5 PM", "clock times"),
        ("2026-01-01 08:{i:02}:00", "dates"),
        ("1{i}.05.2026", "dates"),
        ("5/{i}/26", "dates"),
        ("{i} May 2026", "dates"),
    ],
)
def test_a_chosen_column_of_dates_or_clock_times_is_named_as_such(cell, kind):
    with pytest.raises(BenchError, match=f"'time'.*{kind}"):
        reading(table(cell + ", {2}", "time, temp"), columns=Columns(None, "time", "temp"))


def test_names_and_units_come_from_the_headings():
    sources = reading(table("{},{},{}", "d,area,level", ",µm²,[%]")).sources
    assert list(propose_labels(sources).values()) == ["a", "area", "µm²", "level", "%"]
    for above in (["t (s)   U [mV]"], ["t  U", "(s)  [mV]"], ["# t (s) U (mV)"]):
        labels = propose_labels(reading(table("{1} {2}", *above)).sources)
        assert list(labels.values()) == ["a", "t", "s", "U", "mV"]
    assert [split_unit(each) for each in ("raw_mV", "t / s", "air_temp", "a [b]")] == [
        *(("raw", "mV"), ("t", "s"), ("air_temp", ""), ("a", "b"))
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        (HEADER, "no two columns of numbers"),
        ("PK\x03\x04[Content_Types].xml", "damaged"),
        ('{"a": [1, 2]}', "not a table"),
        ("t,v\n" + "".join(f"{i},{i},25\n" for i in range(9)), "Line 2 has 3 cells"),
        (PLAIN.replace(".", ","), "Line 2 has 5 cells.*semicolons"),
        (SEMICOLONS.replace("900,5", "900.5", 1), "line 2 .*point.*line 3 .*comma"),
        (PLAIN.replace("-3.25", '"3,250"'), "line 2 it is ambiguous"),
        ("".join(f"{d}\t{i},250\t{i}\n" for d in "ab" for i in range(1, 9)), "ambiguous"),
        ("a\t900\t1\na\t1.000\t2\n", "line 2 .*ambiguous.*point"),
        ("a;900;1\na;1,000;2\n", "line 2 .*ambiguous.*comma"),
        (table('{},{},{},"5 inch', HEADER + ",note"), "quotation mark.*line 2"),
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
