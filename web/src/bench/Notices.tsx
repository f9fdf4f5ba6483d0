import { bench } from "../bridge/state";
import { adapt } from "../bridge/training";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";

/** What to know above the picture: a run cut off, or a forked history. */
export function Notices() {
  const now = bench.value;
  return (
    <>
      {now?.interrupted && (
        <Notice tone="warning">
          <p data-testid="interrupted">
            This run stopped after {now.candidate.updates}, or another tab is still training it.
          </p>
          <Button onClick={() => adapt(true)}>Go on for {now.remaining} more</Button>
        </Notice>
      )}
      {now && now.other_copies.length > 0 && (
        <Notice tone="warning">
          <p data-testid="diverged">
            This history was also continued in another tab or file. That copy is experiment{" "}
            {now.other_copies.join(" and ")}, and may have another active model.
          </p>
        </Notice>
      )}
    </>
  );
}
