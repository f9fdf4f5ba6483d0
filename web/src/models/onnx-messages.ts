/** What the page and the worker that runs saved models say to each other. */

import type { BatchOutputs, FeedBatch } from "../protocol";

export type ToRunner =
  | { kind: "start"; binary: ArrayBuffer }
  /** `model` comes with the first batch of its role. */
  | { kind: "run"; batch: FeedBatch; model?: ArrayBuffer };

/** Each message gets one answer: the runtime's name and version, or a batch's outputs. */
export interface FromRunner {
  start: string;
  run: BatchOutputs;
}
