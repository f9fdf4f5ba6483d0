"""Files in and out: a user's own table, and a hand-in."""

import csv

from pybench.cli import main
from tests.browser.main_path import CANDIDATE_ACTIVE, READY, release_a_candidate
from tests.copper import COPPER_CSV


def test_own_data_is_released_and_kept(driver):
    driver.choose_file("Open", COPPER_CSV)
    driver.press("button", "Use this task")
    driver.type("Training steps to adapt", "200")
    driver.type("warm: may rise by", "50")
    driver.press("button", "Declare this contract")
    release_a_candidate(driver)
    driver.reload()
    driver.see(READY)
    driver.see(CANDIDATE_ACTIVE)
    assert "cryogenic" in driver.see("[data-testid=verdict]").text


def test_a_hand_in_is_verified_and_marked(saving_driver, tmp_path):
    driver = saving_driver
    release_a_candidate(driver)
    driver.press("link", "Project")
    driver.press("button", "4. Hand in")
    driver.type("Your name or ID", "Zoë")
    submission = driver.download("Save the submission")
    assert (submission.suffix, "Zoë" in submission.name) == (".json", True)
    assert main(["verify", str(submission)]) == 0
    main(["grade", str(driver.downloads), "--out", str(tmp_path / "marks.csv")])
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig") as marks:
        (row,) = csv.DictReader(marks)
    assert row["learner"] == "Zoë"
