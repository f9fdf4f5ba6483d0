import { Fragment } from "preact";
import { useAnswer } from "../bridge/useAnswer";
import type { CheckOutcome, StudioChecks } from "../protocol";
import { Button } from "../ui/Button";
import { Mark, Notice } from "../ui/Notice";
import { Empty, Panel } from "../ui/Panel";
import { LineLink } from "./CodePanel";
import { Progress } from "./Progress";
import { isPending, printed, running, runWithMoreTime } from "./running";

export function Checks() {
  const result = useAnswer("ShowStudioChecks", {});
  const now = running.value;
  const shown = !now && result && !isPending(result) ? result : null;
  return (
    <Panel title="Checks" class="studio-checks">
      <div role="status" data-testid="checks-summary" class="stack">
        {shown && <Summary {...shown} />}
      </div>
      {now && !now.job?.plan && <Progress {...now} />}
      {now?.job?.plan && <p class="note">The checks run first, as part of the plan below.</p>}
      {!now && result === null && (
        <Empty>
          Write <code>predict</code> first, and press “Run checks”. They run your code on generated
          cases and explain each failure.
        </Empty>
      )}
      {shown && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        <section class="outcomes stack" aria-label="Outcome of each check" tabIndex={0}>
          {[...new Set(shown.checks.map((check) => check.function))].map((name) => (
            <OfFunction
              key={name}
              name={name}
              checks={shown.checks.filter((check) => check.function === name)}
            />
          ))}
          {printed.value && (
            <>
              <h3>Your code printed</h3>
              <pre data-testid="printed">{printed.value}</pre>
            </>
          )}
        </section>
      )}
    </Panel>
  );
}

function Summary(checks: StudioChecks) {
  const { summary, all_passed, of_earlier_code, ended, problem, line } = checks;
  return (
    <>
      <p class="headline">{all_passed ? <Mark passed>{summary}</Mark> : <b>{summary}</b>}</p>
      {all_passed && (
        <p class="note">Your code is right on these cases. That is no proof for every input.</p>
      )}
      {problem && (
        <Notice tone="fail">
          <span>
            <Worded text={problem} />
          </span>
          {line && <LineLink line={line} />}
          {checks.out_of_time && (
            <Button onClick={() => runWithMoreTime(checks.has_plan ? checks.run : null)} once>
              Run again with more time
            </Button>
          )}
        </Notice>
      )}
      {!ended && (
        <Notice tone="warning">
          <span>
            This run has not ended: its page was closed, or it is still running in another tab.
          </span>
        </Notice>
      )}
      {of_earlier_code && <p class="note">The code has changed since this run.</p>}
    </>
  );
}

function OfFunction({ name, checks }: { name: string; checks: CheckOutcome[] }) {
  const [{ status, cause }] = checks;
  const alike = status !== "failed" && checks.every((check) => check.status === status);
  const list = (
    <ul>
      {checks.map((check) => (
        <Outcome key={check.name} {...check} />
      ))}
    </ul>
  );
  const words = status === "not written" ? "not written yet" : cause || status;
  return (
    <div data-testid={`checks-${name}`}>
      {alike ? (
        <details>
          <summary>
            <code>{name}</code>{" "}
            {status === "passed" ? (
              <Mark passed>all {checks.length} passed</Mark>
            ) : (
              <span class="note">{words}</span>
            )}
          </summary>
          {list}
        </details>
      ) : (
        <>
          <h3>
            <code>{name}</code>
          </h3>
          {list}
        </>
      )}
    </div>
  );
}

function Outcome(check: CheckOutcome) {
  const { status, title, line } = check;
  if (status !== "passed" && status !== "failed") {
    return (
      <li class="note">
        {title}: {check.cause ? "waits for a fix above" : status}
      </li>
    );
  }
  const details = Object.entries({
    Case: check.case,
    "Came back": check.got,
    Expected: check.expected,
    "Likely cause": check.cause,
  }).filter(([, text]) => text);
  return (
    <li class={status}>
      <Mark passed={status === "passed"}>{status}</Mark> {title} {line && <LineLink line={line} />}
      {status === "failed" && (
        <dl>
          {details.map(([label, text]) => (
            <Fragment key={label}>
              <dt>{label}</dt>
              <dd>
                <Worded text={text} />
              </dd>
            </Fragment>
          ))}
        </dl>
      )}
    </li>
  );
}

/** Text in which `backquotes` mark code. All of it stays text. */
export function Worded({ text }: { text: string }) {
  return <>{text.split("`").map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part))}</>;
}
