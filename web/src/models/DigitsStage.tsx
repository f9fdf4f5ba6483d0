/** What the chapter "A real model" shows beside its words. */

import { useEffect, useState } from "preact/hooks";
import { reporting, send } from "../bridge/requests";
import { revision } from "../bridge/state";
import type { Step } from "../guide/lesson";
import type { Progress } from "../guide/progress";
import type { Digit, DigitsStep } from "../protocol";
import { goTo } from "../shell/navigation";
import { Button } from "../ui/Button";
import { Panel } from "../ui/Panel";
import { asFile, digitsSample, inspect } from "./adding";
import { ChangeBars } from "./ChangeBars";
import { Credit, ModelDecisions, ModelGate, RunButton, SavedLabels } from "./parts";
import { gate } from "./running";
import { keep, load, NO_CHOICES } from "./stored";

const SIDE = 8;

const samplesFor = (candidate: string) =>
  Promise.all(["baseline.onnx", candidate, "cases.csv", "contract.toml"].map(digitsSample));

/** What the record holds for a step of this chapter. For any other step, nothing is read. */
export function useDigitsStep({ id: step, digits }: Step): DigitsStep | undefined {
  const [shown, setShown] = useState<DigitsStep>();
  useEffect(() => {
    if (!digits) return;
    let wanted = true;
    const observe = async () => {
      const [baseline, candidate, cases, contract] = await samplesFor(digits.candidate);
      await load();
      const files = { baseline, candidate, cases };
      const answer = await send("ObserveDigits", { step, topic: digits.topic, files, contract });
      if (wanted) setShown(answer);
    };
    observe().catch((error) => wanted && reporting(() => Promise.reject(error)));
    return () => {
      wanted = false;
    };
  }, [step, revision.value]);
  return shown?.state.step === step ? shown : undefined;
}

export function DigitsStage(props: { step: Step; shown?: DigitsStep; progress: Progress }) {
  const { step, shown, progress } = props;
  if (!shown || !step.digits) return <div class="stage" />;
  const { candidate, topic } = step.digits;
  const { bench, flips, broken } = shown;
  if (!bench?.result || !progress.said) {
    return (
      <div class="stage">
        <div class="panel stack digits-panel">
          <div class="row">
            <RunButton
              primary={Boolean(progress.said)}
              blocked={progress.said ? null : "Predict first."}
              onClick={() => reporting(() => run(candidate, shown))}
            >
              Run the gate
            </RunButton>
            <span class="note">
              on <code>baseline.onnx</code> and <code>{candidate}</code>
            </span>
          </div>
          <h3>Old scanner</h3>
          <Digits digits={shown.examples.old} />
          <h3>New scanner (simulated)</h3>
          <Digits digits={shown.examples.new} />
          <Credit />
        </div>
      </div>
    );
  }
  const some = broken.length < flips ? `: the first ${broken.length}` : "";
  return (
    <div class="stage">
      <section class="models" aria-label="Models">
        <SavedLabels bench={bench} />
      </section>
      <div class="panel stack digits-panel">
        <h3>
          {flips} old digits went from right to wrong{some}
        </h3>
        <Digits digits={broken} testId="broken-digits" />
        <ChangeBars bars={bench.result.bars.map((bar) => ({ ...bar, interval: null }))} />
        <Credit />
      </div>
      <div class="stack beside">
        <ModelGate bench={bench} brief />
        {topic === "verdict" && <ModelDecisions bench={bench} optional />}
      </div>
    </div>
  );
}

/** The samples enter through the same reader and store as any learner's files. */
async function run(name: string, { experiment, form }: DigitsStep): Promise<void> {
  const added = await inspect((await samplesFor(name)).slice(0, 3).map(asFile));
  if (!added) return;
  await keep(added);
  const [baseline, candidate, cases] = added;
  await gate({ baseline, candidate, cases }, { experiment, grid: NO_CHOICES.grid, form });
}

function Digits({ digits, testId }: { digits: Digit[]; testId?: string }) {
  return (
    <ul class="digits" data-testid={testId}>
      {digits.map(({ pixels, label, read_as }, at) => (
        <li key={at}>
          <svg role="img" aria-label={`A handwritten ${label}`} viewBox={`0 0 ${SIDE} ${SIDE}`}>
            {pixels.map(
              (ink, n) =>
                ink > 0 && (
                  <rect
                    key={n}
                    x={n % SIDE}
                    y={Math.floor(n / SIDE)}
                    width="1"
                    height="1"
                    opacity={ink}
                  />
                ),
            )}
          </svg>
          <span>
            {label}
            {read_as && (
              <>
                , read as <b>{read_as}</b>
              </>
            )}
          </span>
        </li>
      ))}
    </ul>
  );
}

export function OwnModel({ commands }: { commands: string[] }) {
  return (
    <div class="stage own-model">
      <Panel title="On this page">
        <p>
          Drop two <code>.onnx</code> files and a table of cases anywhere.
        </p>
        <Button kind="primary" onClick={() => goTo("Models")}>
          Gate your own model
        </Button>
      </Panel>
      <Panel title="In a terminal or in CI">
        <pre data-testid="own-commands">{commands.join("\n")}</pre>
        <p class="note">
          Install from pybench's folder, and check the drafted contract before the last command. It
          ends with status 0 only if the candidate is eligible.
        </p>
      </Panel>
    </div>
  );
}
