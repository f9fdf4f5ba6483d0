/** The one reference: a page of its own, and each topic again wherever it is wanted. */

import TOPICS from "../../../static/lesson/reference.json";
import { facts } from "../bridge/state";
import { Expander, Panel } from "../ui/Panel";
import { Calculator } from "./Calculator";
import { Prose } from "./Prose";

type Topic = keyof typeof TOPICS;

export function ReferencePage() {
  const panels = (topics: Topic[]) => (
    <div class="stack">
      {topics.map((topic) => (
        <Panel key={topic} title={TOPICS[topic].title}>
          <Body topic={topic} />
        </Panel>
      ))}
    </div>
  );
  return (
    <div class="page pair reference">
      {panels(["improvement", "gate", "strategies"])}
      {panels(["rollback", "record", "advice", "data", "chains"])}
    </div>
  );
}

export function Explain({ topic }: { topic: "improvement" | "gate" | "rollback" | "record" }) {
  return (
    <Expander summary={TOPICS[topic].question}>
      <Body topic={topic} />
    </Expander>
  );
}

function Body({ topic }: { topic: Topic }) {
  return (
    <>
      {TOPICS[topic].text.map((paragraph) => (
        <Prose key={paragraph}>{paragraph}</Prose>
      ))}
      {topic === "gate" && <Calculator />}
      {topic === "record" && <Proofs />}
    </>
  );
}

function Proofs() {
  return (
    <dl class="proofs">
      {Object.entries(facts.value.proofs).map(([phrase, [means, never_means]]) => (
        <div key={phrase}>
          <dt>“{phrase}”</dt>
          <dd>
            <b>Means:</b> {means}
          </dd>
          <dd>
            <b>Never means:</b> {never_means}
          </dd>
        </div>
      ))}
    </dl>
  );
}
