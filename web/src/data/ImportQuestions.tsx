import type { ImportQuestion, TablePreview } from "../protocol";
import { Choice, Field } from "../ui/Field";
import { Notice } from "../ui/Notice";
import { choices, choose } from "./importing";

/** What the user must settle: headings that differ, and rows that are named by line. */
export function ImportQuestions({ questions, labels }: TablePreview) {
  return (
    <>
      {questions.map((question) => (
        <Notice key={question.text} tone={isOpen(question) ? "warning" : "info"}>
          <Answer {...question} labels={labels} />
        </Notice>
      ))}
    </>
  );
}

export const isOpen = ({ text }: ImportQuestion) => !Object.hasOwn(choices.value.answers, text);

function Answer({ text, about, labels }: ImportQuestion & Pick<TablePreview, "labels">) {
  const { [text]: given, ...others } = choices.value.answers;
  const answer = (value?: string) =>
    choose({ answers: value ? { ...others, [text]: value as typeof given } : others });
  if (about === "doubtful") {
    const options: [string, string][] = [
      ["drop", "Leave out"],
      ["keep", "Keep"],
    ];
    return <Choice label={text} value={given} options={options} onChange={answer} />;
  }
  const tick = (label: string, value: string) => (
    <label>
      <input type="checkbox" checked={Boolean(given)} onChange={() => answer(given ? "" : value)} />{" "}
      {label}
    </label>
  );
  return (
    <div class="stack">
      <p>{text}</p>
      {about === "unusable" ? (
        tick("Leave out", "drop")
      ) : (
        <div class="row">
          <LabelField name={`${about}_unit`} label="Their unit" labels={labels} />
          {tick("They hold one quantity, in this unit", "keep")}
        </div>
      )}
    </div>
  );
}

export function LabelField(props: { name: string; label: string } & Pick<TablePreview, "labels">) {
  const { labels } = choices.value;
  return (
    <Field
      label={props.label}
      value={labels[props.name] ?? props.labels[props.name] ?? ""}
      onInput={(typed) => choose({ labels: { ...labels, [props.name]: typed } })}
    />
  );
}
