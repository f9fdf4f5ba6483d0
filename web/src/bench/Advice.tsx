/** What a verdict's averages hide: one line until it is opened. */

import { signal } from "@preact/signals";
import { useState } from "preact/hooks";
import { useAdvice } from "../bridge/advice";
import { bench, view } from "../bridge/state";
import { Regions, RegionTable } from "../plots/Regions";
import { Spike } from "../plots/Spike";
import type { AdviceText, AdviceView } from "../protocol";

/** The main picture marks the largest change while this is true. */
export const adviceOpen = signal(false);

/** For the candidate. It goes right under the main picture, whose x axis it shares. */
export function Advice() {
  const [advice, current] = useAdvice();
  if (!bench.value) return null;
  return (
    <details
      class="advice"
      data-testid="advice"
      open={adviceOpen.value}
      onToggle={(event) => {
        adviceOpen.value = event.currentTarget.open;
      }}
    >
      <Summary text={current ? advice?.text : undefined} />
      {adviceOpen.value && advice && (
        <div class={current ? "stack" : "stack outdated"} inert={!current}>
          <Regions advice={advice} task={view.value.picture} />
          <Sentences {...advice.text} />
          <Spike />
        </div>
      )}
    </details>
  );
}

/** For a receipt, on whichever suite it was measured. */
export function WrittenAdvice({ advice }: { advice: AdviceView }) {
  const [open, setOpen] = useState(false);
  return (
    <details class="advice" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <Summary text={advice.text} />
      {open && (
        <div class="stack">
          <Sentences {...advice.text} />
          <RegionTable regions={advice.regions} />
        </div>
      )}
    </details>
  );
}

function Summary({ text }: { text?: AdviceText }) {
  return (
    <summary>
      <b>Under the average</b>
      {text && `: ${text.summary}`}
    </summary>
  );
}

function Sentences({ regions, sampling, largest_change }: AdviceText) {
  return (
    <ul>
      {[regions, ...sampling, largest_change].map((sentence) => (
        <li key={sentence}>{sentence}</li>
      ))}
    </ul>
  );
}
