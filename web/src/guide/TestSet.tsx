/** A test set in the guide: declare it, look at it, and see what users get on it. */

import { dot, type PlotOptions, ruleX, text } from "@observablehq/plot";
import { evaluate } from "../bridge/evaluation";
import { attempt, reporting, send } from "../bridge/requests";
import { bench, view } from "../bridge/state";
import { useAnswer } from "../bridge/useAnswer";
import { across } from "../plots/axes";
import { Chart } from "../plots/Chart";
import { COLOUR, HALO, pairs, tick } from "../plots/marks";
import type { Frame } from "../plots/useFrame";
import type { GuideEvidence, TaskPicture, UsersAnswers } from "../protocol";
import { Button } from "../ui/Button";
import { Mark } from "../ui/Notice";
import { Panel } from "../ui/Panel";
import type { Step } from "./lesson";
import type { Progress } from "./progress";
import { openSample } from "./samples";

interface Props {
  step: Step;
  progress: Progress;
  busy: string | null;
}

/** One button, which stays in place from the declaration to the look, so it keeps the focus. */
export function TestSetButton({ step, progress: { said, state }, busy }: Props) {
  const evidence = useAnswer("ShowGuideEvidence", {});
  const act = evidence && nextAct(step, evidence, Boolean(state?.seen));
  if (!act) return null;
  const blocked = busy ?? (said ? act.blocked : "Make your prediction first.");
  return (
    <Button
      kind={blocked ? "plain" : "primary"}
      blocked={blocked}
      note={act.note ?? ""}
      once
      onClick={act.run}
    >
      {act.name}
    </Button>
  );
}

interface Act {
  name: string;
  run: () => Promise<unknown>;
  note?: string;
  blocked?: string | null;
}

function nextAct(step: Step, evidence: GuideEvidence, seen: boolean): Act | undefined {
  const waiting = evidence.declared.find(({ look }) => look === "none");
  if (waiting && !seen) {
    return {
      name: "Look at the result",
      run: () => reporting(() => evaluate(waiting.id)),
      note: "Declared: this model, these cases, this contract. No result is shown yet.",
    };
  }
  if (!evidence.declared.length) {
    const run = () => reporting(() => declare(step));
    return { name: "Declare the test set", run, blocked: whyNotDeclare(step, evidence) };
  }
  if (step.goal?.topic !== "renamed" || seen) return undefined;
  return { name: "Declare the renamed file", run: () => attempt("DeclareRenamed", {}) };
}

function whyNotDeclare({ show, sample }: Step, { was_released }: GuideEvidence): string | null {
  if (show.includes("decisions") && !was_released) return "Freeze and release the model first.";
  return sample || bench.value?.verdict.eligible
    ? null
    : "Adapt until a candidate is eligible first.";
}

async function declare({ sample }: Step): Promise<void> {
  if (sample) await openSample(sample); // makes the sample the candidate, if it no longer is
  await send("DeclareTestSet", {});
}

export function TestSets() {
  const declared = useAnswer("ShowGuideEvidence", {})?.declared ?? [];
  return (
    <Panel title="Your record of test sets">
      {!declared.length && <p class="note">Nothing is declared yet.</p>}
      {declared.map(({ id, name, identity, look }) => (
        <div key={id} class="declaration" data-testid="test-set">
          <b>
            <bdi>{name}</bdi>
          </b>
          {look === "none" ? (
            <p class="note">Declared, and not looked at yet</p>
          ) : (
            <>
              <p class="note">
                Fingerprint of its cases: <code>{identity.slice(0, 8)}</code>
              </p>
              <Mark passed={look === "first"}>
                {look === "first" ? "First look" : "Seen before"}
              </Mark>
            </>
          )}
        </div>
      ))}
    </Panel>
  );
}

/** A model's miss on each input of the test set. Release and Roll back move the active one's. */
export function Users({ of }: { of: "tested" | "active" }) {
  const users = useAnswer("ShowGuideEvidence", {})?.[of];
  if (!users) return null;
  return (
    <Chart<[TaskPicture, UsersAnswers]>
      title={`What the old device's users ${of === "active" ? "get now" : "got from this model"}`}
      description={`The miss on each user's input. ${users.summary}.`}
      size="short"
      data={[view.value.picture, users]}
      draw={draw}
    />
  );
}

function draw([task, users]: [TaskPicture, UsersAnswers], frame: Frame): PlotOptions {
  const wrong = pairs(users.wrong);
  return {
    ...across(task, frame),
    y: {
      label: "miss",
      labelArrow: false,
      domain: [0, users.largest],
      nice: true,
      ticks: 3,
      tickFormat: tick,
    },
    marks: [
      dot(pairs(users.close), { fill: COLOUR.old, r: frame.em / 7 }),
      ruleX(wrong, { x: "0", y: "1", stroke: COLOUR.fail, strokeOpacity: 0.3 }),
      dot(wrong, { fill: COLOUR.fail, r: frame.em / 3.5 }),
      text([users.summary], {
        frameAnchor: "right",
        lineWidth: frame.width / frame.em / 2.4,
        fill: wrong.length ? COLOUR.fail : COLOUR.pass,
        fontSize: 1.15 * frame.em,
        fontWeight: 700,
        ...HALO,
      }),
    ],
  };
}
