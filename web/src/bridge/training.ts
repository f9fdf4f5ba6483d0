/** Paces a run. The pace only spreads the updates over time; Python computes them at full speed. */

import { profile } from "../storage/autosave";
import { attempt, reporting, send } from "./requests";
import { training } from "./state";

/** Updates a second. */
export const PACES: Record<string, number> = {
  Slow: 20,
  Normal: 100,
  Fast: 600,
  Instant: Infinity,
};
const MOST_AT_ONCE = 1000;
const FRAME_MS = 30;

export async function adapt(resume: boolean): Promise<void> {
  if (training.value) return;
  training.value = true;
  await reporting(async () => {
    await send("BeginTraining", { resume });
    let [owed, last, more] = [1, performance.now(), true];
    while (more && training.value) {
      const [pace, now] = [PACES[profile.value.pace] ?? Infinity, performance.now()];
      owed = pace === Infinity ? MOST_AT_ONCE : owed + (pace * (now - last)) / 1000;
      last = now;
      const updates = Math.min(Math.floor(owed), MOST_AT_ONCE);
      if (updates) more = await send("Advance", { updates });
      owed -= updates;
      if (more && pace !== Infinity) await new Promise((done) => setTimeout(done, FRAME_MS));
    }
  });
  training.value = false;
}

/** The loop in `adapt` ends when its next request finds that nothing is left. */
export function pause(): Promise<unknown> {
  return attempt("Pause", {});
}
