import { facts } from "../bridge/state";
import { Term, type TermName } from "../ui/Term";

/**
 * A paragraph of lesson text. `**bold**` is stressed, and `{name}` is a number from the package.
 * `[[term]]` and `[[words on the page|term]]` show a definition from the glossary.
 */
export function Prose({ children }: { children: string }) {
  const filled = children.replace(/\{(\w+)\}/g, (whole, name) => facts.value.terms[name] ?? whole);
  return (
    <p>
      {filled.split("**").map((part, at) => (at % 2 ? <b key={at}>{part}</b> : withTerms(part)))}
    </p>
  );
}

function withTerms(text: string) {
  return text.split(/\[\[(.+?)\]\]/).map((part, at) => {
    if (at % 2 === 0) return part;
    const [words, name = words.toLowerCase()] = part.split("|");
    return (
      <Term key={part} name={name as TermName}>
        {words}
      </Term>
    );
  });
}
