/** Suspect checkpoints. They enter through the same reader as any learner's file. */

import baseline from "../../../static/samples/baseline.json?raw";
import forgedScores from "../../../static/samples/forged-scores.json?raw";
import gridTuned from "../../../static/samples/grid-tuned.json?raw";
import newOnly from "../../../static/samples/new-only.json?raw";
import weakBaseline from "../../../static/samples/weak-baseline.json?raw";
import { upload } from "../bridge/files";
import { send } from "../bridge/requests";
import type { Sample } from "../protocol";

export const SAMPLES: Record<string, { title: string; baseline: string; candidate: string }> = {
  "forged-scores": { title: "Forged scores", baseline, candidate: forgedScores },
  "weak-baseline": { title: "Weak baseline", baseline: weakBaseline, candidate: newOnly },
  "grid-tuned": { title: "Grid-tuned", baseline, candidate: gridTuned },
};

export function parametersOf(name: string): Sample {
  const { baseline, candidate } = SAMPLES[name];
  return { baseline: JSON.parse(baseline).parameters, candidate: JSON.parse(candidate).parameters };
}

/** Opens a sample with its own baseline, as an experiment beside the learner's. */
export async function openSample(name: string): Promise<void> {
  const { baseline, candidate } = SAMPLES[name];
  await send("OpenSample", {
    baseline: await upload(new File([baseline], "baseline.json")),
    candidate: await upload(new File([candidate], `${name}.json`)),
  });
}
