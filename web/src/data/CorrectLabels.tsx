import { useAnswer } from "../bridge/useAnswer";
import { workspaceEditor } from "../storage/edits";
import { Versions } from "../ui/EditedField";
import { Field } from "../ui/Field";
import { Expander } from "../ui/Panel";

const editor = workspaceEditor();

/** A conflict stands outside the expander, so that it is seen. */
export function CorrectLabels() {
  const labels = useAnswer("ShowLabels", {});
  if (!labels?.length) return null;
  return (
    <>
      <Expander summary="Correct a label or unit">
        <p class="note">
          This renames it in every experiment on this import. No number is converted.
        </p>
        {labels.map(({ title, imported, max_length, state }) => (
          <Field
            key={state.field.join()}
            label={title}
            value={editor.value(state) ?? imported}
            maxLength={max_length}
            onInput={(text) => editor.type(state, text)}
          />
        ))}
        <p class="note">{editor.note}</p>
      </Expander>
      {labels.map(({ title, state }) => (
        <Versions
          key={state.field.join()}
          editor={editor}
          state={state}
          label={title}
          describe={(value) => `${title}: ${value}`}
        />
      ))}
    </>
  );
}
