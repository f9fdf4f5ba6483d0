"""The gate on saved models: a worker, WebAssembly and stored files in each engine."""

from tests.browser.main_path import CANDIDATE_ACTIVE, READY
from tests.page.model_client import DIGITS


def test_saved_models_are_gated_kept_and_released(driver):
    driver.press("button", "More")
    driver.press("link", "Models")
    driver.press("button", "Try it on handwritten digits")
    driver.press("button", "Declare and run the gate")
    driver.see("[data-testid=verdict][data-eligible=false]")
    driver.read("12 of 350")
    driver.choose_file("Add files", DIGITS / "replay-all.onnx")
    driver.read("not measured yet")
    driver.press("button", "Run the gate")
    driver.see("[data-testid=verdict][data-eligible=true]")
    driver.press("button", "Freeze selection")
    driver.see("[data-testid=selection]")
    driver.reload()
    driver.see(READY)
    driver.press("button", "Release")
    driver.see(CANDIDATE_ACTIVE)
    driver.press("button", "Roll back")
    driver.see("[data-testid=active-model][data-model=baseline]")
