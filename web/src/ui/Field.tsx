import { useId } from "preact/hooks";

interface FieldProps {
  label: string;
  value: string;
  onInput: (text: string) => void;
  /** On Enter, and on leaving the field. */
  onDone?: (text: string) => unknown;
  /** Numbers are typed as text, so that Python can read a decimal comma. */
  mode?: "text" | "numeric" | "decimal";
  hint?: string;
  error?: string | null;
  /** The ID of an element elsewhere that shows `error`. */
  errorShownIn?: string;
  placeholder?: string;
  maxLength?: number;
  /** For the field that a dialog opens on. */
  autofocus?: boolean;
}

export function Field({ label, value, mode = "text", hint, error, ...input }: FieldProps) {
  const id = useId();
  const elsewhere = error ? input.errorShownIn : undefined;
  const note = elsewhere ? undefined : error || hint;
  return (
    <div class={`field ${mode}`}>
      <label for={id}>{label}</label>
      <input
        id={id}
        type="text"
        inputMode={mode}
        autocomplete="off"
        value={value}
        placeholder={input.placeholder}
        maxLength={input.maxLength}
        autofocus={input.autofocus}
        aria-invalid={error ? true : undefined}
        aria-describedby={note ? `${id}-note` : elsewhere}
        onInput={(event) => input.onInput(event.currentTarget.value)}
        onBlur={(event) => input.onDone?.(event.currentTarget.value)}
        onKeyDown={(event) => event.key === "Enter" && input.onDone?.(event.currentTarget.value)}
      />
      {note && (
        <span
          id={`${id}-note`}
          class={error ? "field-error" : "note"}
          role={error ? "alert" : undefined}
        >
          {note}
        </span>
      )}
    </div>
  );
}

interface SelectProps {
  label: string;
  value: string;
  options: [value: string, text: string][];
  onChange: (value: string) => unknown;
}

export function Select({ label, value, options, onChange }: SelectProps) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select id={id} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {options.map(([key, text]) => (
          <option key={key} value={key}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}

/** Radio buttons: side by side as one control, or as a list of answers. */
export function Choice(props: SelectProps & { look?: "segments" | "list"; hideLabel?: boolean }) {
  const name = useId();
  return (
    <fieldset class={`choice ${props.look ?? "segments"}`}>
      <legend class={props.hideLabel ? "visually-hidden" : undefined}>{props.label}</legend>
      <div>
        {props.options.map(([key, text]) => (
          <label key={key}>
            <input
              type="radio"
              name={name}
              checked={key === props.value}
              onChange={() => props.onChange(key)}
            />
            <span>{text}</span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}
