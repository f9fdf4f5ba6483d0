"""Train a digit classifier and three updates of it, and save them with cases for the gate.

    pip install scikit-learn skl2onnx
    python make_models.py FOLDER

The digits are UCI's Optical Recognition of Handwritten Digits (E. Alpaydin and C. Kaynak,
CC BY 4.0), as scikit-learn ships them. The new scanner is simulated: it shifts each image by one
pixel.
"""

import copy
import csv
import sys
from pathlib import Path

import numpy as np
from skl2onnx import to_onnx
from sklearn.datasets import load_digits
from sklearn.neural_network import MLPClassifier


def on_new_scanner(images):
    """Move each 8 × 8 image one pixel to the right."""
    return np.roll(images.reshape(-1, 8, 8), 1, axis=2).reshape(-1, 64)


def trained(model, images, digits, epochs):
    """A copy of `model` after some more passes over the examples."""
    model = copy.deepcopy(model)
    for _ in range(epochs):
        model.partial_fit(images, digits, classes=range(10))
    return model


def save(model, path):
    # The example row gives the input its type and its width. Any number of rows can be fed.
    exported = to_onnx(model, np.zeros((1, 64), np.float32))
    path.write_bytes(exported.SerializeToString())


def main(folder):
    images, digits = load_digits(return_X_y=True)
    order = np.random.default_rng(0).permutation(len(digits))
    # No image is in two parts, so the gate measures only images that no model was trained on.
    old, new, old_cases, new_cases = np.split(order, [700, 1100, 1450])
    for part in (new, new_cases):
        images[part] = on_new_scanner(images[part])

    untrained = MLPClassifier((128,), learning_rate_init=0.002, batch_size=50, random_state=0)
    baseline = trained(untrained, images[old], digits[old], epochs=20)
    folder.mkdir(parents=True, exist_ok=True)
    save(baseline, folder / "baseline.onnx")
    for name, replayed in (("new-only", 0), ("replay-100", 100), ("replay-all", len(old))):
        rows = np.concatenate([new, old[:replayed]])
        save(trained(baseline, images[rows], digits[rows], epochs=20), folder / f"{name}.onnx")

    with (folder / "cases.csv").open("w", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(["scanner", "digit", *(f"p{pixel}" for pixel in range(64))])
        for scanner, rows in (("old", old_cases), ("new", new_cases)):
            table.writerows([scanner, digits[row], *images[row].astype(int)] for row in rows)
    print(f"Wrote four models and cases.csv to {folder}.")


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "."))
