import { view } from "../bridge/state";
import { Notice } from "../ui/Notice";

/** Goes beside every verdict on a task whose devices answer the same inputs differently. */
export function Disagreement() {
  const { disagreement } = view.value.terms;
  if (!disagreement) return null;
  return (
    <Notice tone="warning">
      <p data-testid="disagreement">{disagreement}</p>
    </Notice>
  );
}
