import { useState } from "preact/hooks";
import { download, withFile } from "../bridge/files";
import { attempt, reporting, send } from "../bridge/requests";
import { scrubbedTo } from "../bridge/scrubbing";
import { bench, facts } from "../bridge/state";
import { importCandidate } from "../data/OrderDialog";
import { openSample, SAMPLES } from "../guide/samples";
import type { ExportModel } from "../protocol";
import { Button } from "../ui/Button";
import { Select } from "../ui/Field";
import { FileButton } from "../ui/FileButton";
import { count } from "../ui/format";
import { Expander, Panel } from "../ui/Panel";
import { Term } from "../ui/Term";
import { openReceiptFile } from "./ReceiptDialog";

export const importBaseline = (chosen: File) =>
  withFile(chosen, (file) => send("ImportBaseline", { file }));

export function Files() {
  return (
    <Panel title="Checkpoints">
      <div class="row">
        <FileButton label="Import baseline" onFiles={([file]) => importBaseline(file)} />
        <FileButton label="Check a receipt" onFiles={([file]) => openReceiptFile(file)} />
      </div>
      <p class="note">
        A <Term name="checkpoint" /> can be JSON, .npy, .npz, .safetensors, CSV or text. Importing a
        baseline opens a new experiment. {facts.value.terms.import_caveat}
      </p>
      <Expander summary="Paste parameters">
        <Paste />
      </Expander>
      <Expander summary="Export a checkpoint">
        <Export />
      </Expander>
      <Expander summary="Suspect samples">
        <div class="row">
          {Object.entries(SAMPLES).map(([name, { title }]) => (
            <Button key={name} once onClick={() => reporting(() => openSample(name))}>
              {title}
            </Button>
          ))}
        </div>
      </Expander>
    </Panel>
  );
}

function Paste() {
  const [text, setText] = useState("");
  const blocked = text.trim() ? null : "Paste the 13 parameters first.";
  const file = () => new File([text], "");
  return (
    <>
      <label class="field">
        Pasted parameters
        <textarea rows={4} value={text} onInput={(event) => setText(event.currentTarget.value)} />
      </label>
      <div class="row">
        <Button blocked={blocked} onClick={() => importCandidate(file())}>
          Use as candidate
        </Button>
        <Button blocked={blocked} onClick={() => importBaseline(file())}>
          Use as baseline
        </Button>
      </div>
    </>
  );
}

function Export() {
  const [role, setRole] = useState<ExportModel["role"]>("candidate");
  const update = scrubbedTo.value;
  const forms: ExportModel["form"][] = ["json", "npy", "safetensors"];
  return (
    <>
      <Select
        label="Model to export"
        value={role}
        options={[
          [
            "candidate",
            update === null ? "The candidate" : `Training step ${count(update)}, in view`,
          ],
          ["baseline", "The baseline"],
          ["active", "The active model"],
        ]}
        onChange={(chosen) => setRole(chosen as ExportModel["role"])}
      />
      <div class="row">
        {forms.map((form) => (
          <Button
            key={form}
            label={`Export as .${form}`}
            blocked={bench.value ? null : "Train a baseline first."}
            onClick={() => attempt("ExportModel", { role, form, update }).then(download)}
          >
            .{form}
          </Button>
        ))}
      </div>
    </>
  );
}
