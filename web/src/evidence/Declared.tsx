import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { WrittenAdvice } from "../bench/Advice";
import { openReceipt } from "../bench/ReceiptDialog";
import { evaluate, withheld } from "../bridge/evaluation";
import { reporting, send } from "../bridge/requests";
import { Disagreement } from "../contract/Disagreement";
import type { AdviceView, Declaration, EvaluationResult } from "../protocol";
import { everStored } from "../storage/autosave";
import { Button } from "../ui/Button";
import { Digest } from "../ui/Digest";
import { count, when } from "../ui/format";
import { Notice } from "../ui/Notice";
import { Verdict } from "../ui/Verdict";

export function Declared(declared: Declaration) {
  const { id, verdict, exposure, caution, results_left_out: leftOut } = declared;
  const [first, ...later] = declared.results;
  return (
    <article class="declaration stack" data-testid="declaration">
      <div class="heading">
        <h3>
          <bdi>{declared.name}</bdi>
        </h3>
        <span class="tag">declared, {declared.state}</span>
      </div>
      <dl>
        <dt>Declared</dt>
        <dd>{when(declared.time)}</dd>
        <dt>Test set</dt>
        <dd>
          <bdi>{declared.suite}</bdi> <Digest value={declared.identity} />
        </dd>
        <dt>Candidate</dt>
        <dd>
          <bdi>{declared.candidate}</bdi> <Digest value={declared.digest} />
        </dd>
        {!withheld.value[id] && (
          <>
            <dt>Ledger</dt>
            <dd>{exposure ?? `Results seen on these cases: ${count(declared.looks)}`}</dd>
          </>
        )}
      </dl>
      {caution && <Notice tone="warning">{caution}</Notice>}
      {first && verdict && (
        <Look {...first}>
          <div role="status">
            <Verdict verdict={verdict} />
          </div>
          <Disagreement />
          <Advice receipt={first.receipt} />
        </Look>
      )}
      {leftOut > 0 && <p class="note">{count(leftOut)} more are in the History.</p>}
      <div class="stack later" aria-live="polite">
        {later.map((result) => (
          <Look key={result.receipt} {...result} title={`${result.title}, same result`} />
        ))}
      </div>
      <Button
        kind={first ? "plain" : "primary"}
        note={
          everStored.value
            ? "Your look is recorded before the result is shown. Every later look is development evidence."
            : "The look cannot be saved, so it will not count as a first look."
        }
        once
        onClick={() => reporting(() => evaluate(id))}
      >
        {first ? "Look again" : "Evaluate"}
      </Button>
    </article>
  );
}

/** Asked for once, since a receipt never changes and a page shows many. */
function Advice({ receipt }: { receipt: string }) {
  const [advice, setAdvice] = useState<AdviceView>();
  useEffect(() => {
    send("InspectReceipt", { receipt }).then(setAdvice, () => setAdvice(undefined));
  }, [receipt]);
  return advice ? <WrittenAdvice advice={advice} /> : null;
}

function Look(props: EvaluationResult & { children?: ComponentChildren }) {
  return (
    <div class="stack" data-testid="evaluation" data-first-look={String(props.first_look)}>
      <div class="heading">
        <b>{props.title}</b>
        <Button kind="link" onClick={() => openReceipt(props.receipt)}>
          Open receipt
        </Button>
      </div>
      {props.note && <p class="note">{props.note}</p>}
      {props.warning && <Notice tone="warning">{props.warning}</Notice>}
      {props.children}
    </div>
  );
}
