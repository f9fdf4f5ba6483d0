import { bench, view } from "../bridge/state";
import { useAnswer } from "../bridge/useAnswer";
import { Notice } from "../ui/Notice";

/** On a task from data: its diagnosis before training, and after it a word on a weak baseline. */
export function DataNotes() {
  return view.value.picture.measured ? <Notes /> : null;
}

function Notes() {
  const about = useAnswer("DescribeData", {});
  const notes = bench.value ? [about?.weak_baseline] : about?.diagnosis;
  return (
    <>
      {notes?.filter(Boolean).map((note) => (
        <Notice key={note} tone="warning">
          <p data-testid="data-note">{note}</p>
        </Notice>
      ))}
    </>
  );
}
