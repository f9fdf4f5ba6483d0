import { signal } from "@preact/signals";
import { useState } from "preact/hooks";
import { download, withFile } from "../bridge/files";
import { attempt, reporting, send } from "../bridge/requests";
import { WeightTable } from "../plots/WeightTable";
import type { OpenedReceipt, Reproductions, UploadedFile } from "../protocol";
import { Explain } from "../reference/Reference";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Digest } from "../ui/Digest";
import { when } from "../ui/format";
import { Notice } from "../ui/Notice";
import { Expander } from "../ui/Panel";
import { Verdict } from "../ui/Verdict";
import { WrittenAdvice } from "./Advice";
import { ModelCard } from "./Models";

interface Shown {
  source: string | UploadedFile;
  receipt: OpenedReceipt;
}

const shown = signal<Shown | null>(null);

async function show(source: string | UploadedFile): Promise<void> {
  shown.value = { source, receipt: await send("OpenReceipt", { source }) };
}

function close(): void {
  shown.value = null;
}

export const openReceipt = (id: string) => reporting(() => show(id));
export const openReceiptFile = (file: File) => withFile(file, show);

export function ReceiptDialog() {
  return shown.value && <Receipt {...shown.value} />;
}

function Receipt({ source, receipt }: Shown) {
  const [reproduced, setReproduced] = useState<Reproductions>();
  const release = async () => {
    if ((await attempt("Release", { receipt: receipt.id })) !== undefined) close();
  };
  return (
    <Dialog title={`Receipt ${receipt.id}`} onClose={close}>
      {receipt.findings.length ? (
        <Notice tone="fail">
          <div>
            <b>Not confirmed.</b> The verdict below is the recomputed one.
            <ul>
              {receipt.findings.map((finding) => (
                <li key={finding}>{finding}</li>
              ))}
            </ul>
          </div>
        </Notice>
      ) : (
        <Notice tone="pass">
          <p>
            <b>Recomputed.</b> Every score and result follows from the two models' weights. That
            does not show that the stated training happened.
          </p>
        </Notice>
      )}
      <Verdict verdict={receipt.verdict} />
      {receipt.notes.map((note) => (
        <p key={note}>
          <bdi>{note}</bdi>
        </p>
      ))}
      {receipt.caution && (
        <Notice tone="warning">
          <p>{receipt.caution}</p>
        </Notice>
      )}
      <WrittenAdvice advice={receipt.advice} />
      <dl>
        <dt>Selection</dt>
        <dd>the {receipt.selection}</dd>
        <dt>Evidence</dt>
        <dd>{receipt.evidence}</dd>
        <dt>Baseline</dt>
        <dd>
          <ModelCard card={receipt.baseline} />
        </dd>
        <dt>Candidate</dt>
        <dd>
          <ModelCard card={receipt.candidate} />
        </dd>
        <dt>Stated recipe</dt>
        <dd>{receipt.recipe ?? "none"}</dd>
        <dt>Task and rule</dt>
        <dd>
          {receipt.task}; {receipt.rule}
        </dd>
        <dt>Cases</dt>
        <dd>
          {receipt.suite} <Digest value={receipt.suite_identity} whole />
        </dd>
        <dt>Stated time</dt>
        <dd>{when(receipt.time)}</dd>
      </dl>
      <div class="row">
        {typeof source === "string" && (
          <Button onClick={() => attempt("DownloadReceipt", { receipt: source }).then(download)}>
            Download receipt
          </Button>
        )}
        <Button onClick={() => attempt("ReproduceReceipt", { source }).then(setReproduced)}>
          Reproduce
        </Button>
        <Button
          blocked={receipt.why_not_release}
          note={receipt.release_warnings.join(" ")}
          onClick={release}
        >
          Release this receipt
        </Button>
      </div>
      {reproduced && (
        <dl aria-live="polite">
          <dt>Baseline</dt>
          <dd>{reproduced.baseline.summary}</dd>
          <dt>Candidate</dt>
          <dd>{reproduced.candidate.summary}</dd>
        </dl>
      )}
      <Expander summary="Weights of both models">
        <WeightTable weights={receipt.weights} caption="The receipt's weights" />
      </Expander>
      <Explain topic="record" />
    </Dialog>
  );
}
