import { useEffect, useRef, useState } from "preact/hooks";
import { messageOf, send } from "../bridge/requests";
import type { Question, TransferItem, TransferResult } from "../protocol";
import { Button } from "../ui/Button";
import { Choice, Field } from "../ui/Field";
import { Mark, Notice } from "../ui/Notice";
import { Panel } from "../ui/Panel";
import { Table } from "../ui/Table";

export function Transfer({ items }: { items: TransferItem[] }) {
  const [at, setAt] = useState(() =>
    Math.max(
      items.findIndex(({ last }) => !last),
      0,
    ),
  );
  /** The variant that the learner asked to retry on. Once it is answered, its result shows. */
  const [retry, setRetry] = useState<number>();
  const [item, shown, acted] = [items[at], useRef<HTMLDivElement>(null), useRef(false)];
  const result = retry === item?.variant ? null : item?.last;
  useEffect(() => {
    // The control that was used is gone, so take the keyboard to what replaced it.
    if (acted.current) shown.current?.querySelector<HTMLElement>("[data-arrive]")?.focus();
    acted.current = false;
  }, [at, item?.variant, retry]);
  if (!item) return null;

  const act = (change?: () => void) => {
    acted.current = true;
    change?.();
  };
  const open = (index: number) => {
    setAt(index);
    setRetry(undefined);
  };
  return (
    <Panel title="Transfer cases" class="transfer">
      <p>
        Use the same ideas in other situations. Your first attempt and your later ones are recorded
        separately. This page computes the answers, so it is practice and not a secure exam.
      </p>
      <div class="cases">
        <ol aria-label="Cases">
          {items.map(({ kind, title, state, right }, index) => (
            <li key={kind}>
              <button type="button" aria-current={index === at} onClick={() => open(index)}>
                {title}{" "}
                {right === null ? (
                  <span class="note">{state}</span>
                ) : (
                  <Mark passed={right}>{state}</Mark>
                )}
              </button>
            </li>
          ))}
        </ol>
        <div ref={shown} class="stack" data-testid="transfer-case" key={item.kind + item.variant}>
          <h3 tabIndex={-1} data-arrive={result ? undefined : true}>
            {item.title} {!result && item.last && <span class="tag">retry</span>}
          </h3>
          <Story question={result?.question ?? item.question} />
          {result ? <Explained result={result} /> : <AnswerForm item={item} onSend={act} />}
          {result && (
            <div class="row">
              {at + 1 < items.length && (
                <Button kind="primary" onClick={() => act(() => open(at + 1))}>
                  Next case
                </Button>
              )}
              <Button onClick={() => act(() => setRetry(item.variant))}>Try another like it</Button>
            </div>
          )}
        </div>
      </div>
    </Panel>
  );
}

function Story({ question: { story, steps, table } }: { question: Question }) {
  const [columns, ...rows] = table;
  return (
    <>
      <p>{story}</p>
      {steps.length > 0 && (
        <ol>
          {steps.map((step, number) => (
            <li key={number}>{step}</li>
          ))}
        </ol>
      )}
      {columns && <Table caption="The case’s figures" columns={columns} rows={rows} />}
    </>
  );
}

function AnswerForm({ item, onSend }: { item: TransferItem; onSend: () => void }) {
  const { kind, variant, question } = item;
  const [typed, setTyped] = useState("");
  const [error, setError] = useState<string>();
  const check = (event?: Event) => {
    event?.preventDefault();
    onSend();
    send("AnswerTransfer", { kind, variant, typed }).catch((refusal) =>
      setError(`${messageOf(refusal)} That did not use an attempt.`),
    );
  };
  const change = (text: string) => {
    setTyped(text);
    setError(undefined);
  };
  return (
    <form class="stack" onSubmit={check}>
      {question.options.length ? (
        <>
          <Choice
            label={question.prompt}
            look="list"
            value={typed}
            options={question.options.map(({ key, text }) => [key, text])}
            onChange={change}
          />
          {error && (
            <span class="field-error" role="alert">
              {error}
            </span>
          )}
        </>
      ) : (
        <Field label={question.prompt} value={typed} error={error} onInput={change} />
      )}
      <Button kind="primary" onClick={check} once>
        Check my answer
      </Button>
    </form>
  );
}

function Explained({ result }: { result: TransferResult }) {
  return (
    <>
      <b>{result.question.prompt}</b>
      <div tabIndex={-1} data-arrive data-testid="transfer-result">
        <Notice tone={result.right ? "pass" : "fail"}>
          <div class="stack">
            <p>
              <Mark passed={result.right}>{result.right ? "Right." : "Not right."}</Mark> You
              answered “{result.given}”.{result.right || ` The answer is “${result.answer}”.`}
            </p>
            <p class="working">{result.explanation}</p>
          </div>
        </Notice>
      </div>
    </>
  );
}
