import { facts } from "../bridge/state";

/** A paragraph of lesson text: `**bold**` is stressed, and `{name}` is a number from the package. */
export function Prose({ children }: { children: string }) {
  const filled = children.replace(/\{(\w+)\}/g, (whole, name) => facts.value.terms[name] ?? whole);
  return <p>{filled.split("**").map((part, at) => (at % 2 ? <b key={at}>{part}</b> : part))}</p>;
}
