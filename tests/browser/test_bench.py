"""The main job, as a learner does it."""

import json
import re

import pytest
from playwright.sync_api import expect

from pybench.cli import main
from tests.browser.bench import Bench
from tests.reference import REFERENCE


@pytest.fixture
def bench(page, site_url):
    return Bench(page, site_url)


def test_train_adapt_gate_freeze_release_roll_back(bench, page):
    expect(page.get_by_role("region", name="The gate")).to_contain_text(re.compile("0.02.*0.01"))
    expect(bench.button("Adapt")).to_have_accessible_description("Train a baseline first.")
    bench.press("Train baseline")
    bench.expect_active("baseline")

    bench.adapt("New only")
    expect(bench.verdict).to_contain_text("fails on retention")
    bench.press("Freeze selection")
    expect(bench.button("Release")).to_have_accessible_description(re.compile("not eligible"))
    expect(bench.button("Release")).to_be_disabled()

    bench.choose("No adaptation")
    expect(bench.verdict).to_contain_text("fails on improvement")
    expect(bench.button("Adapt")).to_be_disabled()

    bench.adapt("Replay")
    bench.expect_eligible(True)
    frozen = bench.candidate.locator("code").inner_text()
    bench.press("Freeze selection")
    bench.adapt(updates=400)
    expect(page.get_by_test_id("selection")).to_contain_text("has changed since")
    bench.expect_active("baseline")
    bench.press("Release")
    bench.expect_active("candidate")
    expect(bench.active).to_contain_text(f"200 training steps {frozen}")

    bench.choose("New only")
    expect(bench.candidate).to_contain_text("· 0 training steps")
    expect(bench.active).to_contain_text(frozen)

    bench.give("Import candidate", "forged-scores.json")
    claims = page.get_by_test_id("imported-candidate")
    expect(claims).to_contain_text(re.compile(r"not authenticated.*0\.001.*1\.361266"))
    bench.expect_eligible(False)
    bench.expand("Exact numbers")
    expect(page.get_by_test_id("exact-numbers")).to_contain_text("Candidate old MSE1.3612661559")

    bench.reload()
    expect(bench.active).to_contain_text(frozen)
    expect(bench.candidate).to_contain_text("forged-scores")
    expect(page.get_by_test_id("found-work")).to_have_count(0)
    bench.press("Roll back")
    bench.expect_active("baseline")
    bench.press("Keep baseline")
    page.keyboard.type("We may not store old data.")
    page.keyboard.press("Enter")
    expect(bench.history).to_contain_text(re.compile("old data.*Rolled back"))


def test_pause_step_and_continue(bench):
    bench.press("Train baseline")
    bench.page.get_by_label("Pace").select_option("Slow")
    bench.press("Adapt")
    expect(bench.candidate).to_contain_text(re.compile(r"· [1-9]\d* training steps"))
    expect(bench.button("Freeze selection")).to_be_disabled()
    bench.press("Pause")
    expect(bench.button("Continue")).to_be_enabled()
    done = int(re.search(r"· (\d+) training steps", bench.candidate.inner_text())[1])
    bench.reload()
    bench.press("Step")
    expect(bench.candidate).to_contain_text(f"· {done + 1} training steps")
    bench.page.get_by_label("Pace").select_option("Instant")
    bench.press("Continue")
    expect(bench.candidate).to_contain_text("· 200 training steps")


def test_under_the_average_an_early_stop_and_the_network(bench, page):
    bench.press("Train baseline")
    bench.adapt("Replay")
    advice = page.get_by_test_id("advice")
    expect(advice).to_have_text(re.compile("worst region 0.0270"))
    bench.expand("Under the average")
    expect(advice).to_contain_text("either model")
    curves = page.get_by_role("figure", name="Targets and predictions")
    expect(curves).to_contain_text("largest change")
    page.get_by_role("button", name="Unit 2").focus()
    expect(curves).to_contain_text("unit 2's share")

    bench.adapt("New only")
    page.get_by_label("Look at step").press("Home")
    page.keyboard.press("ArrowRight")
    expect(bench.verdict).to_contain_text("Eligible at step 1")
    for name in ("Freeze selection", "Step", "Adapt"):
        expect(bench.button(name)).to_be_disabled()
    bench.expand("Exact numbers")
    expect(page.get_by_test_id("exact-numbers")).to_contain_text(re.compile(r"used16\D"))
    bench.press("Take step 1 as the candidate")
    expect(bench.candidate).to_contain_text("· 1 training step")
    expect(page.get_by_test_id("stopping-lesson")).to_contain_text("only the minimum")
    bench.press("Freeze selection", "Release")
    bench.expect_active("candidate")

    page.get_by_label("More strategies").select_option("ewc")
    bench.type("Strength", "2,5")
    expect(bench.history).to_contain_text("EWC (strength 2.5)")
    expect(page.get_by_test_id("network").locator(".pull")).to_have_count(13)

    bench.give("Import candidate", "grid-tuned.json")
    expect(page.get_by_role("figure", name="Between two validation points")).to_be_visible()


def test_on_a_phone_the_picture_is_in_view_while_it_trains(bench, page):
    page.set_viewport_size({"width": 390, "height": 844})
    bench.press("Train baseline")
    expect(bench.button("Train baseline")).to_be_disabled()
    expect(page.locator(".reason:visible")).to_have_count(0)
    bench.press("Keep baseline")
    bench.type("Reason", "x" * 300)
    bench.press("Record the decision")
    table = bench.history.get_by_role("region")
    expect(table).to_contain_text("x" * 300)
    assert table.evaluate("table => table.scrollWidth <= table.clientWidth")

    page.get_by_label("Pace").select_option("Slow")
    bench.button("Adapt").evaluate("button => button.scrollIntoView(false)")
    bench.press("Adapt")
    picture = page.get_by_role("img", name="Answer against input")
    expect(picture).to_be_in_viewport(ratio=0.99)
    expect(bench.button("Pause")).to_be_in_viewport()
    bench.press("Pause")
    old, new = picture.evaluate(
        """picture => [...picture.querySelectorAll("text")]
            .filter(text => text.textContent.includes("device"))
            .map(text => text.getBoundingClientRect().toJSON())"""
    )
    assert old["right"] <= new["left"] or old["bottom"] <= new["top"] + 1

    page.get_by_label("Pace").select_option("Fast")
    bench.press("Continue")
    expect(bench.candidate).to_contain_text("· 200 training steps")
    expect(bench.button("Adapt")).to_be_focused()
    expect(picture).to_be_in_viewport(ratio=0.99)


def test_receipts_cross_between_the_page_and_the_command_line(bench, page, tmp_path):
    bench.release_replay()
    bench.press("Open receipt")
    assert main(["verify", "--reproduce", str(bench.download("Download receipt", tmp_path))]) == 0
    bench.press("Close")
    assert main(["verify", str(bench.export_workspace(tmp_path))]) == 0

    assert main(["run", "--out", str(tmp_path / "native")]) == 0
    (receipt,) = (tmp_path / "native").glob("*new-only*receipt*")
    bench.give("Check a receipt", receipt)
    expect(page.get_by_role("dialog")).to_contain_text("Recomputed.")
    bench.press("Reproduce")
    expect(page.get_by_role("dialog")).to_contain_text(re.compile("Reproduced.*Reproduced"))
    bench.press("Close")
    receipt.write_text(json.dumps(json.loads(receipt.read_text()) | {"eligible": True}))
    bench.give("Check a receipt", receipt)
    expect(page.get_by_role("dialog")).to_contain_text("eligible is stated as true")
    expect(bench.button("Release this receipt")).to_be_disabled()


def test_checkpoints_come_in_by_picker_drop_and_paste_and_go_out(bench, page, tmp_path):
    bench.give("Import baseline", "baseline.json")
    expect(bench.active).to_contain_text("Imported baseline")
    for name in ("spreadsheet.csv", "torch-state-dict.npz"):  # text, and bytes that are not text
        path = REFERENCE / "replay-saved-as" / name
        bench.give("Import candidate", path)
        expect(bench.candidate).to_contain_text(path.name)
        expect(bench.verdict).to_contain_text("0.0132 − 0.0029")
        expect(page.get_by_test_id("imported-candidate")).to_contain_text("tanh")

    bench.drop({"dropped.json": (REFERENCE / "new-only.json").read_bytes()})
    expect(bench.candidate).to_contain_text("dropped.json")

    values = json.loads((REFERENCE / "replay.json").read_text())["parameters"]
    bench.expand("Paste parameters")
    bench.type("Pasted parameters", "\t".join(map(repr, values)))
    bench.press("Use as candidate")
    expect(bench.candidate).to_contain_text("pasted text")
    bench.expand("Export a checkpoint")
    assert (
        json.loads(bench.download("Export as .json", tmp_path).read_text())["parameters"] == values
    )
    for form in ("npy", "safetensors"):
        exported = bench.download(f"Export as .{form}", tmp_path)
        assert main(["gate", str(REFERENCE / "baseline.json"), str(exported)]) == 0


def test_a_refused_file_or_number_names_the_fault_and_changes_nothing(bench, page, tmp_path):
    bench.release_replay()
    before = bench.candidate.inner_text(), bench.active.inner_text()
    (bad := tmp_path / "bad.json").write_text(json.dumps([0] * 9 + [250] + [0] * 3))
    bench.give("Import candidate", bad)
    expect(bench.problem).to_contain_text(re.compile("bad.json was refused.*v2 is 250.*100"))
    capacity = page.get_by_label("Capacity")
    page.clock.install()
    for text in ("1", "10", "100"):
        capacity.fill(text)
        page.clock.run_for(5_000)
    capacity.press("Enter")
    expect(capacity).to_have_accessible_description(re.compile("100.*0 to 32"))
    bench.type("Capacity", 8)
    page.get_by_label("Training steps").fill("0")
    bench.press("Adapt")
    expect(bench.button("Adapt")).to_have_accessible_description(re.compile("refused number"))
    assert (bench.candidate.inner_text(), bench.active.inner_text()) == before
    page.get_by_label("Seed").fill("7")
    page.get_by_label("Seed").press("Enter")
    expect(page.get_by_label("Training steps")).to_have_value("200")
    page.get_by_label("Training steps").fill("30")
    bench.press("Train baseline")
    bench.adapt(updates=30)


def test_labels_stay_text(bench, page, tmp_path):
    label = '=1+1 <img src=x> "模型" نموذج/..'
    file = tmp_path / "marked.json"
    file.write_text(
        json.dumps(json.loads((REFERENCE / "replay.json").read_text()) | {"label": label})
    )
    bench.press("Train baseline")
    bench.give("Import candidate", file)
    expect(bench.candidate).to_contain_text(label)
    expect(bench.history).to_contain_text(label)
    expect(page.locator("img")).to_have_count(0)
    bench.expand("Export a checkpoint")
    exported = bench.download("Export as .json", tmp_path)
    assert "模型" in exported.name
    assert json.loads(exported.read_text(encoding="utf-8"))["label"] == label


def test_a_link_starts_a_room_from_the_same_place(bench, page):
    page.get_by_label("Scenario").select_option("conflicting-device-v1")
    bench.type("Seed", 7)
    bench.type("Training steps", 60)
    bench.choose("Replay")
    bench.press("Link to these settings")
    link = page.get_by_label("Link", exact=True).input_value()
    bench.press("Close")
    page.get_by_label("Scenario").select_option("two-devices-v1")
    bench.type("Seed", 1)
    bench.type("Training steps", 5)
    bench.choose("New only")
    page.goto("about:blank")
    other = Bench(page, link)
    other.press("Train baseline")
    other.adapt(updates=60)
    other.reload()
    expect(other.candidate).to_contain_text("Replay")
    expect(other.page.get_by_label("Experiment")).to_contain_text(
        re.compile("conflicting.*ω = 3.*seed 7")
    )
