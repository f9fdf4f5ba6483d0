import { useState } from "preact/hooks";
import { attempt } from "../bridge/requests";
import { bench, facts } from "../bridge/state";
import type { ImportNotes } from "../protocol";
import { Explain } from "../reference/Reference";
import { technical } from "../shell/navigation";
import { Button } from "../ui/Button";
import { count } from "../ui/format";
import { Mark, Notice } from "../ui/Notice";
import { Panel } from "../ui/Panel";
import { Table } from "../ui/Table";
import { Verdict } from "../ui/Verdict";

export function Gate() {
  const [now, { rule }] = [bench.value, facts.value];
  return (
    <Panel title="The gate" class="gate" aside={<code>{rule.name}</code>}>
      {now ? (
        <>
          <Verdict verdict={now.verdict} testId="verdict" />
          <p class="note">
            <b>Development evidence</b>: measured on the public grid. Looks at it:{" "}
            {count(now.looks)}.
            {technical.value &&
              now.work &&
              ` Fitted ${count(now.work.new_examples)} new and ${count(now.work.retained_examples)} retained examples; ${now.work.stored_examples} stored.`}
          </p>
          {now.imports.map((notes) => (
            <Claims
              key={notes.role + (notes.role === "candidate" ? now.candidate.digest : "")}
              {...notes}
            />
          ))}
        </>
      ) : (
        <div class="verdict">
          <p>A candidate is eligible only when both conditions hold.</p>
          <p class="condition old">
            <b>Retention.</b> Its error on the old device is at most <b>{rule.max_regression}</b>{" "}
            above the baseline's.
          </p>
          <p class="condition new">
            <b>Improvement.</b> Its error on the new device is at least{" "}
            <b>{rule.min_improvement}</b> below the baseline's.
          </p>
          <p class="note">
            Error is mean squared error (MSE). {facts.value.terms.threshold_caveat}
          </p>
        </div>
      )}
      <Explain topic="gate" />
    </Panel>
  );
}

/** What an imported file said of itself, beside what is so here. */
function Claims({ role, claims, notes }: ImportNotes) {
  const [reproduction, setReproduction] = useState<string>();
  const reproduce = async () =>
    setReproduction((await attempt("ReproduceModel", { role }))?.summary);
  return (
    <Notice tone={claims.every(({ confirmed }) => confirmed) ? "info" : "warning"}>
      <div class="stack" data-testid={`imported-${role}`}>
        <p>
          <b>Imported {role}.</b> {facts.value.terms.import_caveat}{" "}
          {role === "baseline" && "A weak baseline makes any candidate look good."}{" "}
          {notes.join(" ")}
        </p>
        {claims.length > 0 && (
          <Table
            caption={`Claims of the imported ${role}`}
            columns={["Subject", "Claimed", "Recomputed"]}
            rows={claims.map(({ subject, claimed, here, confirmed }) => [
              subject,
              <Mark key={subject} passed={confirmed}>
                {claimed}
                <span class="visually-hidden">{confirmed ? ", confirmed" : ", not confirmed"}</span>
              </Mark>,
              here,
            ])}
          />
        )}
        <Button kind="link" onClick={reproduce}>
          Reproduce the {role}
        </Button>
        {reproduction && <p role="status">{reproduction}</p>}
      </div>
    </Notice>
  );
}
