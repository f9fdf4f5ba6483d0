import { useId } from "preact/hooks";
import type { LearnerSheet, Part } from "../protocol";
import { Versions } from "../ui/EditedField";
import { editor } from "./learner";

function toNextField(event: KeyboardEvent): void {
  if (event.key !== "Enter" || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const fields = [
    ...document.querySelectorAll<HTMLElement>(".learner-sheet :is(.part input, textarea)"),
  ];
  fields[fields.indexOf(event.target as HTMLElement) + 1]?.focus();
}

/** One part of the rubric: its mark, and what each level means or why points were lost. */
export function PartMark({
  part,
  shown,
  titled,
}: {
  part: Part;
  shown: LearnerSheet;
  titled?: boolean;
}) {
  const id = useId();
  const state = shown.marks.fields[part.key];
  const type = (text: string) => editor.type(state, text);
  return (
    <div class="part">
      <span class="field">
        <input
          id={id}
          type="text"
          inputMode="decimal"
          autocomplete="off"
          maxLength={12}
          aria-label={part.title}
          aria-invalid={part.error ? true : undefined}
          aria-describedby={`${id}-note`}
          value={editor.value(state) ?? ""}
          placeholder={part.computed}
          onInput={(event) => type(event.currentTarget.value)}
          onFocus={(event) => event.currentTarget.select()}
          onKeyDown={toNextField}
        />
      </span>
      <span class="out-of">of {part.weight}</span>
      <div id={`${id}-note`} class="note">
        {titled && <b>{part.title}. </b>}
        {part.error && <span class="field-error">{part.error} </span>}
        {part.in_brief
          ? part.levels.map(({ points, meaning }) => (
              <button key={points} type="button" class="level" onClick={() => type(points)}>
                <b>{points}</b> {meaning}
              </button>
            ))
          : part.reason || (part.computed && part.levels[0].meaning)}
      </div>
      <Versions editor={editor} state={state} label={part.title} />
    </div>
  );
}
