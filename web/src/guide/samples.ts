/** Suspect checkpoints. They enter through the same reader as any learner's file. */

import baseline from "../../../static/samples/baseline.json?raw";
import forgedScores from "../../../static/samples/forged-scores.json?raw";
import gridTuned from "../../../static/samples/grid-tuned.json?raw";
import newOnly from "../../../static/samples/new-only.json?raw";
import weakBaseline from "../../../static/samples/weak-baseline.json?raw";
import { upload } from "../bridge/files";
import { send } from "../bridge/requests";

const BASELINE = new File([baseline], "baseline.json");

export const SAMPLES: Record<string, { title: string; baseline: File; candidate: File }> = {
  "forged-scores": {
    title: "Forged scores",
    baseline: BASELINE,
    candidate: new File([forgedScores], "forged-scores.json"),
  },
  "weak-baseline": {
    title: "Weak baseline",
    baseline: new File([weakBaseline], "weak-baseline.json"),
    candidate: new File([newOnly], "new-only.json"),
  },
  "grid-tuned": {
    title: "Grid-tuned",
    baseline: BASELINE,
    candidate: new File([gridTuned], "grid-tuned.json"),
  },
};

/** Opens a sample with its own baseline, as an experiment beside the learner's. */
export async function openSample(name: string): Promise<void> {
  await send("ImportBaseline", { file: await upload(SAMPLES[name].baseline) });
  await send("ImportCandidate", { file: await upload(SAMPLES[name].candidate) });
}
