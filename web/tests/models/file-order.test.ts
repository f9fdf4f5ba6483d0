import { expect, test } from "vitest";
import { oldestFirst } from "../../src/models/file-order";

const ordered = (...names: string[]) =>
  oldestFirst(names.map((name) => ({ name }))).map(({ name }) => name);

test.each([
  ["v9.onnx", "v10.onnx"],
  ["baseline.onnx", "adapted.onnx"],
  ["model_old.onnx", "holdout.onnx"],
  ["model.onnx", "candidate.onnx"],
  ["baseline.onnx", "new-baseline.onnx"],
])("%s comes before %s, however they were picked", (older, newer) => {
  expect(ordered(older, newer)).toEqual([older, newer]);
  expect(ordered(newer, older)).toEqual([older, newer]);
});

test("names that say nothing keep their order", () => {
  expect(ordered("ridge.onnx", "gold.onnx")).toEqual(["ridge.onnx", "gold.onnx"]);
});
