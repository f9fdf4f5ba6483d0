import { expect, test } from "vitest";
import { fromBase85 } from "../../src/runtime/base85";

// As tooling/site.py writes them.
test.each([
  ["", []],
  ["{{", [255]],
  ["009", [0, 1]],
  ["|Ns9", [255, 255, 255]],
  ["|NsC0", [255, 255, 255, 255]],
  ["0....fB", [2, 180, 54, 92, 128]],
] as [string, number[]][])("%s is decoded to its last byte", (text, bytes) => {
  expect([...fromBase85(text)]).toEqual(bytes);
});
