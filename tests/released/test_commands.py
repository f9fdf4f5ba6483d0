"""Every released command and flag, and the settings link, are still accepted."""

import pytest

from pybench.cli import build_parser
from tests.page.client import Client

TASK = "--scenario two-devices-v1 --task-frequency 2,5"
SETTINGS = f"--updates 9 --capacity 9 --replay-frequency 9 {TASK}"
PLAN = (
    "--first-seed 9 --updates 9 --strategies new-only replay --capacities 1,2 4 "
    f"--replay-frequencies 1 2 {TASK}"
)
# What each command needs, and then all that it may also take.
COMMANDS = {
    "serve": "--host 0.0.0.0 --port 9 --no-browser",
    "export site": "",
    "gate a.json b.json": f"--json --suite s.csv {TASK}",
    "verify r.json": "--reproduce",
    "run --out d": f"--seed 9 {SETTINGS}",
    "sweep --out s.csv --seeds 9": PLAN,
    "suite --out s.json": f"--seed 9 --cells 9 {TASK}",
    "studio": "",
    "studio start": "mine.py",
    "studio check": "mine.py --time-limit 2.5",
    "studio run": f"mine.py --time-limit 2.5 --out m.json --repeat e.json --seeds 9 {PLAN}",
    "studio verify m.json": "",
    "studio compare e.json m.json": "",
    "assign --out a.json": f"class.csv --learners a,b --column ID --title Lab {SETTINGS}",
    "grade d --out m.csv": "--assignment a.json --reports r",
}


@pytest.mark.parametrize(("needed", "optional"), COMMANDS.items(), ids=COMMANDS)
def test_a_command_takes_its_flags(needed, optional):
    parser = build_parser()
    for line in (needed, f"{needed} {optional}"):
        assert callable(parser.parse_args(line.split()).handler)


def test_a_link_with_settings_opens_them_and_is_made_the_same():
    link = (
        "scenario=similar-device-v1&task-frequency=2.5&seed=7&strategy=replay&capacity=4"
        "&replay-frequency=3&updates=50"
    )
    client = Client()
    client.send("FollowLink", query=link)
    assert client.send("MakeLink") == link
    client.send("FollowLink", query="seed=7")
    assert client.send("MakeLink") == (
        "scenario=two-devices-v1&task-frequency=2.0&seed=7&strategy=new-only&capacity=8"
        "&replay-frequency=1&updates=200"
    )
