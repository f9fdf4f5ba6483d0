/** Suspect checkpoints. They enter through the same reader as any learner's file. */

import baseline from "../../../static/samples/baseline.json?raw";
import forgedScores from "../../../static/samples/forged-scores.json?raw";
import gridTuned from "../../../static/samples/grid-tuned.json?raw";
import newOnly from "../../../static/samples/new-only.json?raw";
import weakBaseline from "../../../static/samples/weak-baseline.json?raw";
import { upload } from "../bridge/files";
import { send } from "../bridge/requests";
import type { Sample } from "../protocol";

const FILES: Record<string, string> = {
  "baseline.json": baseline,
  "forged-scores.json": forgedScores,
  "grid-tuned.json": gridTuned,
  "new-only.json": newOnly,
  "weak-baseline.json": weakBaseline,
};

/** Each sample's title, and the names of its two files. */
export const SAMPLES: Record<string, { title: string; baseline: string; candidate: string }> = {
  "forged-scores": {
    title: "Forged scores",
    baseline: "baseline.json",
    candidate: "forged-scores.json",
  },
  "weak-baseline": {
    title: "Weak baseline",
    baseline: "weak-baseline.json",
    candidate: "new-only.json",
  },
  "grid-tuned": { title: "Grid-tuned", baseline: "baseline.json", candidate: "grid-tuned.json" },
};

export function parametersOf(name: string): Sample {
  const { baseline, candidate } = SAMPLES[name];
  const read = (file: string) => JSON.parse(FILES[file]).parameters;
  return { baseline: read(baseline), candidate: read(candidate) };
}

/** Opens a sample with its own baseline, as an experiment beside the learner's. */
export async function openSample(name: string): Promise<void> {
  const { baseline, candidate } = SAMPLES[name];
  const read = (file: string) => upload(new File([FILES[file]], file));
  await send("OpenSample", { baseline: await read(baseline), candidate: await read(candidate) });
}
