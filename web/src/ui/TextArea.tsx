import { useId } from "preact/hooks";

interface Props {
  label: string;
  hint: string;
  value: string;
  onInput: (text: string) => void;
  rows: number;
}

export function TextArea({ label, hint, onInput, ...area }: Props) {
  const id = useId();
  return (
    <div class="field text-area">
      <label for={id}>{label}</label>
      <span id={`${id}-note`} class="note">
        {hint}
      </span>
      <textarea
        id={id}
        dir="auto"
        aria-describedby={`${id}-note`}
        onInput={(event) => onInput(event.currentTarget.value)}
        {...area}
      />
    </div>
  );
}
