/** What lies under the candidate's averages. It is asked for once a run rests, never for a frame. */

import { computed, signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { AdviceView } from "../protocol";
import { send } from "./requests";
import { candidateKey, scrubbedTo } from "./scrubbing";
import { standIn, training } from "./state";

const SCRUBBER_REST_MS = 200;

const known = signal<{ key: string; advice: AdviceView } | null>(null);
const keyAt = (update: number | null) => `${candidateKey.value} ${update}`;
/** The model in view, or nothing while there is none or it is training. */
const inView = computed(() =>
  candidateKey.value && !training.value ? keyAt(scrubbedTo.value) : "",
);
let asked = "";

/** The latest advice, and whether it is about the model in view. */
export function useAdvice(wanted = true): [AdviceView | undefined, current: boolean] {
  const key = wanted ? inView.value : "";
  useEffect(() => {
    if (!key) return;
    const timer = setTimeout(ask, scrubbedTo.value === null ? 0 : SCRUBBER_REST_MS);
    return () => clearTimeout(timer);
  }, [key]);
  return wanted ? [known.value?.advice, known.value?.key === key] : [undefined, false];
}

async function ask(): Promise<void> {
  const [key, update] = [inView.value, scrubbedTo.value];
  if (!key || key === asked || key === known.value?.key) return;
  asked = key;
  // A refusal means that the candidate has gone meanwhile, or Python, which a banner says.
  const run = standIn.value?.run;
  const advice = await send("InspectCandidate", { update, run }).catch(() => null);
  // The view came with this answer. If another run is drawn by now, that has been asked for too.
  if (advice && run === standIn.value?.run) known.value = { key: keyAt(update), advice };
  asked = "";
}
