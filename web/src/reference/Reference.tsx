/** The one reference: a page of its own, and each topic again wherever it is wanted. */

import { useState } from "preact/hooks";
import GLOSSARY from "../../../static/lesson/glossary.json";
import TOPICS from "../../../static/lesson/reference.json";
import { facts } from "../bridge/state";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Expander, Panel } from "../ui/Panel";
import { Calculator } from "./Calculator";
import { ComputedFigure, ReceiptDiagram, ReleaseDiagram } from "./Figures";
import { Prose } from "./Prose";

export type Topic = keyof typeof TOPICS;

export function ReferencePage() {
  return (
    <div class="page reference">
      {(Object.keys(TOPICS) as Topic[]).map((topic) => (
        <Panel key={topic} title={TOPICS[topic].title}>
          <Body topic={topic} folded />
        </Panel>
      ))}
      <Panel title="Glossary" class="glossary">
        <Expander summary="Every term">
          <dl>
            {Object.entries(GLOSSARY).map(([name, definition]) => (
              <div key={name}>
                <dt>{name}</dt>
                <dd>{definition}</dd>
              </div>
            ))}
          </dl>
        </Expander>
      </Panel>
    </div>
  );
}

export function Explain({ topic }: { topic: Topic }) {
  return (
    <Expander summary={TOPICS[topic].question}>
      <Body topic={topic} />
    </Expander>
  );
}

/** Opens a topic over the page, for a place that is too narrow for its picture. */
export function ReferenceLink({ topic }: { topic: Topic }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button kind="link" onClick={() => setOpen(true)}>
        {TOPICS[topic].question}
      </Button>
      {open && (
        <Dialog title={TOPICS[topic].title} onClose={() => setOpen(false)}>
          <Body topic={topic} folded />
        </Dialog>
      )}
    </>
  );
}

/** With `folded`, the calculator and the list of proofs also wait behind a click. */
function Body({ topic, folded }: { topic: Topic; folded?: boolean }) {
  const { text, details } = TOPICS[topic];
  const paragraphs = (all: string[]) => all.map((each) => <Prose key={each}>{each}</Prose>);
  const extra = topic === "gate" ? <Calculator /> : topic === "record" && <Proofs />;
  const extraName = topic === "gate" ? "Calculator" : "What each phrase means";
  return (
    <div class="topic stack">
      {paragraphs(text)}
      <Picture topic={topic} />
      {extra && (folded ? <Expander summary={extraName}>{extra}</Expander> : extra)}
      <Expander summary="Details">{paragraphs(details)}</Expander>
    </div>
  );
}

function Picture({ topic }: { topic: Topic }) {
  if (topic === "rollback") return <ReleaseDiagram />;
  if (topic === "record") return <ReceiptDiagram />;
  return <ComputedFigure name={topic} />;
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
