import { useEffect } from "preact/hooks";
import { commit, discard, type, typed } from "../bridge/controls";
import { Field } from "../ui/Field";

interface Props {
  name: string;
  label: string;
  value: number;
  mode?: "numeric" | "decimal";
  /** The ID of the `Refusals` that shows this field's error, if it is not shown beneath it. */
  errorShownIn?: string;
}

/** A number that takes effect on Enter, or when the learner leaves the field. */
export function ControlField({ name, value, mode = "numeric", ...field }: Props) {
  useEffect(() => () => discard(name), [name]);
  const entry = typed.value[name];
  return (
    <Field
      {...field}
      mode={mode}
      error={entry?.refusal}
      value={entry?.text ?? String(value)}
      onInput={(text) => type(name, text)}
      onDone={() => commit(name)}
    />
  );
}

/** The errors of a row of fields, on a line of their own, where they move and cover no control. */
export function Refusals({ id, names }: { id: string; names: string[] }) {
  const refusals = names.flatMap((name) => typed.value[name]?.refusal ?? []);
  if (!refusals.length) return null;
  return (
    <p id={id} class="field-error" role="alert">
      {refusals.join(" ")}
    </p>
  );
}
