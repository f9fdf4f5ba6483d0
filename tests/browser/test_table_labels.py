from playwright.sync_api import expect

from tests.browser.bench import Bench
from tests.copper import COPPER_CSV


def test_a_unit_is_corrected_as_it_is_typed_and_is_in_the_export(page, site_url, tmp_path):
    bench = Bench(page, site_url)
    bench.drop({"2024 copper.csv": COPPER_CSV.read_bytes()})
    bench.press("Use this task", "Declare this contract", "Train baseline")
    bench.expand("Correct a label or unit")
    page.get_by_label("Answer unit").press_sequentially("ppm/K")
    expect(bench.verdict).to_contain_text("ppm/K")
    bench.reload()
    bench.expand("Take the model or the task away")
    saved = bench.download("Export the active model as Python", tmp_path)
    exec(saved.read_bytes(), program := {})
    assert (saved.stem.isidentifier(), program["OUTPUT"][-7:]) == (True, "(ppm/K)")
