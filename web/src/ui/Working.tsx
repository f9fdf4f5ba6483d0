import { Button } from "./Button";

interface Props {
  label: string;
  /** From 0 to 1, or null while nothing is running. */
  share: number | null;
  onCancel: () => unknown;
}

/** How far some long work has got, and a way to stop it. */
export function Working({ label, share, onCancel }: Props) {
  if (share === null) return null;
  return (
    <div class="row">
      <progress aria-label={label} value={share} />
      <Button onClick={onCancel}>Cancel</Button>
    </div>
  );
}
