/** Paces a run. The pace only spreads the updates over time; Python computes them at full speed. */

import { signal } from "@preact/signals";
import { profile } from "../storage/autosave";
import { cancelJob, runJob } from "./jobs";
import { reporting, send } from "./requests";
import { controls, facts, training, view } from "./state";

/** Updates a second, in the lesson. */
export const PACES: Record<string, number> = {
  Slow: 20,
  Normal: 100,
  Fast: 600,
  Instant: Infinity,
};
const MOST_AT_ONCE = 1000;
const FRAME_MS = 30;

/** A run is shown as under way until its pause has been saved. */
let paused = Promise.resolve();

/** The share of a long baseline that is done, while one is being trained. */
export const fitted = signal<number | null>(null);

export async function trainBaseline(): Promise<void> {
  const onProgress = (share: number) => {
    fitted.value = share;
  };
  const start = () => JSON.stringify([controls.value.scenario, controls.value.seed]);
  const asked = start();
  await reporting(async () => {
    const long = controls.value.scenario.data;
    if (long && (await runJob("FitBaseline", {}, { onProgress })) === "cancelled") return;
    if (start() === asked) await send("TrainBaseline", {});
  });
  fitted.value = null;
}

export async function adapt(resume: boolean): Promise<void> {
  if (training.value) return;
  training.value = true;
  await reporting(() => runJob("Train", { resume }, { nextAmount: pacer() }));
  await paused;
  training.value = false;
}

export function pause(): Promise<void> {
  paused = cancelJob("Train");
  return paused;
}

/** Makes a function that waits until updates are due at the chosen pace, and says how many. */
function pacer(): () => Promise<number> {
  let [owed, last] = [1, performance.now()];
  return async () => {
    for (;;) {
      // A task's usual run takes as long to watch as the lesson's.
      const longer = view.value.usual_updates / Number(facts.value.terms.updates);
      const pace = longer * (PACES[profile.value.pace] ?? Infinity);
      if (pace === Infinity) return MOST_AT_ONCE;
      await new Promise((done) => setTimeout(done, FRAME_MS));
      const now = performance.now();
      owed += (pace * (now - last)) / 1000;
      last = now;
      const updates = Math.min(Math.floor(owed), MOST_AT_ONCE);
      owed -= updates;
      if (updates) return updates;
    }
  };
}
