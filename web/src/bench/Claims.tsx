import { useState } from "preact/hooks";
import { attempt } from "../bridge/requests";
import { bench, facts } from "../bridge/state";
import type { ImportNotes } from "../protocol";
import { Button } from "../ui/Button";
import { Mark, Notice } from "../ui/Notice";
import { Table } from "../ui/Table";

/** What an imported file said of itself, beside what is so here. */
export function Claims({ role, claims, notes }: ImportNotes) {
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

/** The short form, for an imported candidate. */
export function ImportCaveat() {
  const claims = bench.value?.candidate_import?.claims;
  if (!claims) return null;
  const wrong = claims.some(({ confirmed }) => !confirmed);
  return (
    <Notice tone={wrong ? "warning" : "info"}>
      <p>
        {facts.value.terms.import_caveat} {wrong && <b>The file's scores differ: see Details.</b>}
      </p>
    </Notice>
  );
}
