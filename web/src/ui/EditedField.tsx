import type { ComponentChildren } from "preact";
import type { FieldState } from "../protocol";
import type { FieldEditor } from "../storage/edits";
import { Button } from "./Button";

interface Props {
  editor: FieldEditor;
  state: FieldState;
  /** The field's name, for a screen reader. */
  label: string;
  /** A value in words, where the value is a key. */
  describe?: (value: string) => string;
}

/** Any control whose value is kept as edits. Below it, the versions of a conflict. */
export function EditedField({
  children,
  ...props
}: Props & { children: (value: string, onInput: (value: string) => void) => ComponentChildren }) {
  const { editor, state } = props;
  return (
    <div class="edited">
      {children(editor.value(state) ?? "", (value) => editor.type(state, value))}
      <Versions {...props} />
    </div>
  );
}

/** Nothing, unless the field is in conflict. */
export function Versions({ editor, state, label, describe = (value) => value }: Props) {
  const versions = editor.versions(state);
  if (versions.length < 2) return null;
  return (
    <fieldset class="versions" aria-label={`Versions of ${label}`}>
      <p role="status">This was also changed in another tab or file. Keep one version.</p>
      {versions.map(({ value }, index) => (
        <div key={value}>
          <pre dir="auto">{value ? describe(value) : "(empty)"}</pre>
          <Button
            label={`Keep this version (${index + 1}) of ${label}`}
            onClick={() => editor.replace(state, value)}
          >
            Keep this version
          </Button>
        </div>
      ))}
    </fieldset>
  );
}
