"""The manual's examples run, its figures are today's, and its links lead somewhere."""

import doctest
import re
import shlex
import shutil
from importlib import import_module
from pathlib import Path

import pytest

import pybench
from pybench import Plan, Scenario, Sweep
from pybench.cli import main
from pybench.maths.strategies import STRATEGIES
from tests.page.client import Client

ROOT = Path(__file__).parents[1]
PAGES = {
    path: path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]
}


def text_of(name):
    return PAGES[ROOT / "docs/reference" / name]


def commands(text):
    blocks = re.findall(r"```console\n(.*?)```", text, re.DOTALL)
    return [
        line for block in blocks for line in re.findall(r"^\$ pybench (.*)", block, re.MULTILINE)
    ]


def test_the_python_examples():
    failed, tried = doctest.testfile(
        str(ROOT / "docs/reference/python.md"), module_relative=False, encoding="utf-8"
    )
    assert (failed, tried > 20) == (0, True)


def test_every_public_name_is_in_the_manual():
    assert [
        name for name in pybench.__all__ if not re.search(rf"\b{name}\b", text_of("python.md"))
    ] == []


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.name, marks=pytest.mark.full if "pybench export" in text else ())
        for page, text in PAGES.items()
        if commands(text)
    ],
)
def test_the_commands_run_in_order(page, tmp_path, monkeypatch, capsys):
    """What learners would bring is put in: a submission, and a solution in the starter's place."""
    monkeypatch.chdir(tmp_path)
    Path("handed-in").mkdir()
    shutil.copy(ROOT / "tests/fixtures/formats/submission-v1.json", "handed-in")
    if page.name == "engineers.md":
        shutil.copy(ROOT / "pybench/maths/tasks/copper.csv", tmp_path)
        import_module("tests.models.saved_models").copy_reference(tmp_path)
    for command in commands(PAGES[page]):
        assert main(shlex.split(command, comments=True)) == 0, (command, capsys.readouterr())
        if Path("solution.py").exists():
            shutil.copy(ROOT / "tests/fixtures/studio/loops.py", "solution.py")


def test_the_table_of_scenarios_is_what_a_sweep_gives():
    rows = re.findall(
        r"^\| `(\S+)` \| (\S+) \| (\d+) \| (\d+) \| (.*) \|$", text_of("method.md"), re.MULTILINE
    )
    assert len(rows) == 6
    for name, strategy, capacity, frequency, stated in rows:
        plan = Plan(
            seeds=200,
            scenario=Scenario.named(name),
            strategies=(strategy,),
            capacities=(int(capacity),),
            replay_frequencies=(int(frequency),),
        )
        (arm,) = Sweep(plan).run().summary()
        assert (
            stated
            == f"{arm.share:.1%} | {arm.median_regression:.4f} | {arm.median_improvement:.4f}"
        )


def test_the_table_of_strategies_is_what_a_sweep_gives():
    rows = re.findall(r"^\| `(\S+)` \| ?(\d*) \| (.*%) \|$", text_of("method.md"), re.MULTILINE)
    names = tuple(STRATEGIES)[1:]
    default, copper = (
        Sweep(Plan(seeds=200, scenario=Scenario.named(task), strategies=names)).run().summary()
        for task in ("two-devices-v1", "copper-v1")
    )
    assert rows == [
        (
            arm.settings.strategy,
            f"{arm.settings.strength:g}" if arm.settings.strength else "",
            f"{arm.share:.1%} | {arm.median_regression:.4f} | {arm.median_improvement:.4f} | "
            f"{other.share:.1%}",
        )
        for arm, other in zip(default, copper, strict=True)
    ]


def test_the_example_link_opens():
    client = Client()
    client.send(
        "FollowLink", query=re.search(r"^#(scenario=.*)", text_of("page.md"), re.MULTILINE)[1]
    )
    assert client.view["controls"]["seed"] == 7


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_named_files_exist(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", PAGES[page])
    named = re.findall(
        r"`((?:pybench|tests|static|tooling|web|benchmarks)/[\w/.-]+\.\w+)`", PAGES[page]
    )
    paths = [page.parent / link for link in links] + [ROOT / name for name in named]
    assert [path for path in paths if not path.exists()] == []


def anchors(text):
    headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_to_headings_find_them(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)\)", PAGES[page])
    assert [
        (file, anchor)
        for file, anchor in links
        if anchor not in anchors(PAGES[(page.parent / file).resolve() if file else page])
    ] == []
