import type { Arithmetic, Explanation } from "../protocol";
import { Mark } from "./Notice";

/** A verdict in words, then the gate's arithmetic, condition by condition. */
export function Verdict({ verdict, testId }: { verdict: Explanation; testId?: string }) {
  return (
    <div class="verdict" data-testid={testId} data-eligible={String(verdict.eligible)}>
      <div class="headline">
        <Mark passed={verdict.eligible}>{verdict.headline}</Mark>
        <p>{verdict.reason}</p>
      </div>
      {verdict.conditions.length ? <Declared {...verdict} /> : <BuiltIn verdict={verdict} />}
    </div>
  );
}

/** Under a contract, each condition reads as a sentence in the user's units. */
function Declared({ conditions, metric }: Explanation) {
  return (
    <>
      {conditions.map(({ device, kind, in_units, passed }) => (
        <div key={kind + device} class={`condition ${kind === "min_fall" ? "new" : "old"}`}>
          <div class="heading">
            <span>
              <b>
                <bdi>{device}</bdi>:
              </b>{" "}
              {in_units}
            </span>
            <Mark passed={passed}>{passed ? "met" : "fails"}</Mark>
          </div>
        </div>
      ))}
      <p class="note">Each error is the {metric}.</p>
    </>
  );
}

function BuiltIn({ verdict }: { verdict: Explanation }) {
  return (
    <>
      {(verdict.promises.length ? verdict.promises : [verdict.retention]).map((sum) => (
        <Condition key={sum.device} device="old" title="Retention" sum={sum}>
          {verdict.promises.length ? "candidate − promise" : "candidate − baseline"}
        </Condition>
      ))}
      <Condition device="new" title="Improvement" sum={verdict.improvement}>
        baseline − candidate
      </Condition>
    </>
  );
}

interface ConditionProps {
  device: "old" | "new";
  title: string;
  sum: Arithmetic;
  children: string;
}

function Condition({ device, title, sum, children }: ConditionProps) {
  return (
    <div class={`condition ${device}`}>
      <div class="heading">
        <span>
          <b>{title}</b>{" "}
          <span class="note">
            {sum.device ? <bdi>{sum.device}</bdi> : `${device} error`}: {children}
          </span>
        </span>
      </div>
      <div class="heading">
        <span class="sum">
          {sum.minuend} − {sum.subtrahend} = <b>{sum.value}</b> {sum.relation} {sum.limit}
        </span>
        <Mark passed={sum.passed}>{sum.passed ? "met" : "fails"}</Mark>
      </div>
      {sum.in_units && <p class="note">{sum.in_units}</p>}
    </div>
  );
}
