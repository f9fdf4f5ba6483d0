import { withFile } from "../bridge/files";
import { send } from "../bridge/requests";
import { useAnswer } from "../bridge/useAnswer";
import type { AssignmentForm } from "../protocol";
import { Field } from "../ui/Field";
import { TextArea } from "../ui/TextArea";
import { change, correcting } from "./assigning";
import { CourseTableButton } from "./CourseTableButton";

export function ClassList({ form: { learners, column } }: { form: AssignmentForm }) {
  const load = (chosen: File) =>
    withFile(chosen, async (file) => change({ learners: await send("ReadClassFile", { file }) }));
  return (
    <div class="stack">
      <TextArea
        label={correcting.value ? "Learner IDs to add" : "Learner IDs"}
        hint={`One on each line, or paste a table.${correcting.value ? " IDs that it has already are skipped." : ""}`}
        rows={4}
        value={learners}
        onInput={(learners) => change({ learners })}
      />
      <div class="row">
        <Field
          label="Column of IDs, in a table"
          placeholder="found by its heading"
          value={column}
          onInput={(column) => change({ column })}
        />
        <CourseTableButton label="Open a class list" kind="class list" onFile={load} />
      </div>
      {learners.trim() && <FoundIds learners={learners} column={column} />}
    </div>
  );
}

function FoundIds(list: { learners: string; column: string }) {
  const found = useAnswer("ShowClassList", list);
  if (!found) return null;
  return (
    <div class="stack" data-testid="found-ids">
      <p class={found.learners.length ? "note" : "field-error"} role="status">
        {found.note}
      </p>
      {found.learners.length > 0 && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        <ul class="found-ids" aria-label="IDs found" tabIndex={0}>
          {found.learners.map((learner) => (
            <li key={learner} class="tag" dir="auto">
              {learner}
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
