/** The controls that a step needs, above its picture. */

import { StrategiesOffered } from "../bench/Strategy";
import { WHILE_TRAINING } from "../bench/Toolbar";
import { setControl } from "../bridge/controls";
import { attempt, reporting, send } from "../bridge/requests";
import { whileScrubbed } from "../bridge/scrubbing";
import { bench, controls, training, view } from "../bridge/state";
import { adapt, pause } from "../bridge/training";
import { Button } from "../ui/Button";
import { type Step, subjectOf } from "./lesson";
import { exploring } from "./ownRun";
import type { Progress } from "./progress";
import { openSample } from "./samples";
import { TestSetButton } from "./TestSet";

const TEST_TOPICS: unknown[] = ["evaluation", "rollback", "renamed"];

export function Actions({ step, progress }: { step: Step; progress: Progress }) {
  const { state, said } = progress;
  const explore = () => {
    exploring.value = step;
  };
  const [now, { blocked }] = [bench.value, view.value];
  const topic = step.goal?.topic;
  const busy = training.value ? WHILE_TRAINING : null;
  const undone = Boolean(state && !state.seen);
  // The step's own button stands out once there is a prediction for it to test.
  const kind = said && undone ? "primary" : "plain";
  const chain = step.show.includes("drift");
  const wanted = step.goal?.strategy;
  const ready = wanted === controls.value.settings.strategy;
  const offered = step.strategies ?? [];
  const buttons = [
    step.sample && state && !state.exists && (
      <Button key="open" kind={kind} once onClick={() => reporting(() => open(step))}>
        Open the sample
      </Button>
    ),
    !step.sample && !chain && (!now || topic === "baseline") && (
      <Button
        key="train"
        kind={kind}
        blocked={blocked.train_baseline}
        once
        onClick={() => attempt("TrainBaseline", {})}
      >
        Train baseline
      </Button>
    ),
    now && offered.length > 0 && (
      <div key="adapt" class="row" onClickCapture={explore}>
        {state && <StrategiesOffered key={step.id} names={offered} />}
        <Button
          kind={ready ? kind : "plain"}
          blocked={busy ?? whileScrubbed.value ?? blocked.adapt}
          once
          onClick={() => adapt(now.remaining > 0)}
        >
          Adapt
        </Button>
        {now.candidate_import && (
          <Button once onClick={() => attempt("Restart", {})}>
            Restart from baseline
          </Button>
        )}
      </div>
    ),
    now && state?.exists && TEST_TOPICS.includes(topic) && (
      <TestSetButton key="test" step={step} progress={progress} busy={busy} />
    ),
    chain && wanted && undone && (
      <Button
        key="chain"
        kind={kind}
        blocked={busy}
        note={
          now?.active_is === "candidate"
            ? `Released for ${view.value.picture.devices.at(-1)?.name}.`
            : ""
        }
        once
        onClick={() => reporting(() => adaptAndRelease(step, wanted))}
      >
        Adapt and release
      </Button>
    ),
    busy && (
      <Button key="pause" onClick={pause}>
        Pause
      </Button>
    ),
  ].filter(Boolean);
  return buttons.length ? <div class="row actions">{buttons}</div> : null;
}

const open = ({ sample }: Step) => (sample ? openSample(sample) : Promise.resolve());

/** One link of a chain: its device is learned, and the result released if the gate allows. */
async function adaptAndRelease(step: Step, strategy: string): Promise<void> {
  await send("EnterStep", { subject: subjectOf(step) });
  if (!bench.value) await send("TrainBaseline", {});
  if (bench.value?.active_is === "candidate") await send("NextDevice", {});
  await setControl("strategy", strategy);
  const paused = () => Boolean(bench.value?.remaining);
  if (!bench.value?.trace.stops || paused()) await adapt(paused());
  // The learner may have paused, or turned to another step, while it trained.
  const { on_bench } = await send("ObserveStep", { subject: subjectOf(step), step: step.id });
  if (paused() || !on_bench) return;
  await send("Freeze", {});
  const selection = bench.value?.selection;
  if (selection?.sound) await send("Release", { receipt: selection.receipt });
}
