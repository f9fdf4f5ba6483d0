import { short } from "./format";

/** A SHA-256 digest on one line: its first characters, or as much of it as there is room for. */
export function Digest({ value, whole }: { value: string; whole?: boolean }) {
  return (
    <code class="digest" title={`SHA-256 ${value}`}>
      {whole ? value : short(value)}
    </code>
  );
}
