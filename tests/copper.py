"""The built-in measurements as a user's file."""

from pathlib import Path

from pybench.maths import tasks

COPPER_CSV = Path(tasks.__file__).with_name("copper.csv")
