/** What turns the project into a longer piece of homework. It stays folded until it is wanted. */

import { useLayoutEffect, useRef } from "preact/hooks";
import type { AssignmentForm, FormHelp } from "../protocol";
import { Button } from "../ui/Button";
import { Choice, Field } from "../ui/Field";
import { TextArea } from "../ui/TextArea";
import { Ticks } from "../ui/Ticks";
import { change, correcting } from "./assigning";

interface Props {
  form: AssignmentForm;
  help: FormHelp;
}

export function AssignmentOptions({ form, help }: Props) {
  return (
    <div class="pair assignment-form">
      <div class="stack">
        {!correcting.value && (
          <Choice
            label="Kind"
            value={form.kind}
            options={Object.entries(help.kinds)}
            onChange={(kind) => change({ kind: kind as AssignmentForm["kind"] })}
          />
        )}
        <p class="note">{help.about}</p>
        <Ticks
          label="Strategies, besides doing nothing"
          titles={help.strategies}
          chosen={form.strategies ?? help.usual_strategies}
          onChange={(strategies) => change({ strategies })}
        />
        <Ticks
          label="Also require"
          titles={help.extras}
          chosen={form.requires}
          onChange={(requires) => change({ requires })}
        />
        {!correcting.value && (
          <Ticks
            label="Feedback, for no points"
            titles={{ withhold: "Measure each shipped model on cases that I withhold" }}
            chosen={form.withhold ? ["withhold"] : []}
            onChange={(chosen) => change({ withhold: chosen.length > 0 })}
          />
        )}
      </div>
      <div class="stack">
        <TextArea
          label="Instructions"
          hint="Plain text. Learners see it at the top of their project."
          rows={5}
          value={form.instructions}
          onInput={(instructions) => change({ instructions })}
        />
        <Questions form={form} help={help} />
        <Weights form={form} help={help} />
      </div>
    </div>
  );
}

function Weights({ form: { weights }, help }: Props) {
  return (
    <fieldset class="weights">
      <legend>Points</legend>
      <div>
        {help.weights.map(({ key, label, usual }) => (
          <Field
            key={key}
            label={label}
            mode="numeric"
            value={weights[key] ?? usual}
            onInput={(text) => change({ weights: { ...weights, [key]: text } })}
          />
        ))}
      </div>
      <p class="note" role="status">
        {help.total} A part with 0 is left out.
      </p>
    </fieldset>
  );
}

function Questions({ form: { questions, weights }, help }: Props) {
  /** The later questions move up, and their points go with them. */
  const remove = (gone: number) => {
    const keys = help.weights.slice(-questions.length).map(({ key }) => key);
    const points = keys.map((key) => weights[key]).filter((_, at) => at !== gone);
    const moved = { ...weights };
    for (const [at, key] of keys.entries()) {
      const typed = points[at];
      if (typed === undefined) delete moved[key];
      else moved[key] = typed;
    }
    change({ questions: questions.filter((_, at) => at !== gone), weights: moved });
  };
  // The keyboard goes to a new question, or to the button once the one that it was on is gone.
  const [list, shown] = [useRef<HTMLDivElement>(null), useRef(questions.length)];
  useLayoutEffect(() => {
    const wanted = questions.length > shown.current ? "input" : "button";
    const last = [...(list.current?.querySelectorAll(wanted) ?? [])].at(-1);
    if (questions.length !== shown.current) last?.focus();
    shown.current = questions.length;
  }, [questions.length]);
  const full = questions.length >= help.most_questions;
  return (
    <div class="stack" ref={list}>
      {questions.map((question, at) => (
        <div key={at} class="row">
          <Field
            label={`Question ${at + 1}`}
            value={question}
            onInput={(text) =>
              change({ questions: questions.map((each, n) => (n === at ? text : each)) })
            }
          />
          <Button label={`Remove question ${at + 1}`} onClick={() => remove(at)} once>
            Remove
          </Button>
        </div>
      ))}
      <Button
        blocked={full ? `A brief has room for ${help.most_questions} of your questions.` : null}
        onClick={() => change({ questions: [...questions, ""] })}
        once
      >
        Add a question to the brief
      </Button>
    </div>
  );
}
