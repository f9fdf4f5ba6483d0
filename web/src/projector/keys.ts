/** A clicker has two buttons, which send Page Down and Page Up, or the arrow keys. */

import { rollBack } from "../bench/Decisions";
import { setControl } from "../bridge/controls";
import { attempt } from "../bridge/requests";
import { scrub, scrubbedTo } from "../bridge/scrubbing";
import { bench, facts, training } from "../bridge/state";
import { adapt, pause } from "../bridge/training";
import { goTo } from "../shell/navigation";

let acting = false;

/** Moves on along the run, and at its end does the next act. */
export async function forward(): Promise<void> {
  const at = scrubbedTo.value;
  if (at !== null) return scrub(stops().find((update) => update > at) ?? null);
  if (training.value) return void (await pause());
  if (acting) return;
  acting = true;
  await act().finally(() => {
    acting = false;
  });
}

export function backward(): void {
  const at = scrubbedTo.value ?? Infinity;
  const earlier = stops().filter((update) => update < at);
  if (earlier.length && !training.value) scrub(earlier[earlier.length - 1]);
}

/** 0, 1, 2, 5, 10, 20 and so on, because most happens early in a run. */
function stops(): number[] {
  const last = bench.value?.trace.stops?.last ?? 0;
  const rounded = [1, 10, 100, 1000, 10_000].flatMap((unit) => [unit, 2 * unit, 5 * unit]);
  return [0, ...rounded].filter((update) => update < last);
}

async function act(): Promise<unknown> {
  const [next, now] = [await attempt("NextAct", {}), bench.value];
  switch (next?.kind) {
    case "train":
      return attempt("TrainBaseline", {});
    case "adapt":
      return adapt(Boolean(now?.remaining));
    case "freeze":
      return attempt("Freeze", {});
    case "release":
      return now?.selection && attempt("Release", { receipt: now.selection.receipt });
    case "roll back":
      return rollBack();
    case "choose":
      return setControl("strategy", next.strategy);
  }
}

export function onKey(event: KeyboardEvent): void {
  const { key, target, repeat } = event;
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (document.querySelector("dialog[open]")) return;
  if (key.startsWith("Arrow") && target instanceof HTMLInputElement) return; // the slider's own
  const strategy = Object.keys(facts.value.strategies)[Number(key) - 1];
  if (key === "PageDown" || key === "ArrowRight") {
    if (!repeat || scrubbedTo.value !== null) forward(); // a held key never trains or releases
  } else if (key === "PageUp" || key === "ArrowLeft") backward();
  else if (strategy) setControl("strategy", strategy);
  else if (key === "Escape") goTo("Bench");
  else return;
  event.preventDefault();
}
