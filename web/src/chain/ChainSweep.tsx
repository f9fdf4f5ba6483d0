/** The same chain on many seeds, a step at a time so that it can be cancelled. */

import { useEffect, useState } from "preact/hooks";
import { download } from "../bridge/files";
import { cancelJob, runJob } from "../bridge/jobs";
import { attempt, reporting } from "../bridge/requests";
import type { ChainSweepView } from "../protocol";
import { Button } from "../ui/Button";
import { Field } from "../ui/Field";
import { Table } from "../ui/Table";

const cancel = () => void cancelJob("SweepChains");

export function ChainSweep() {
  const [seeds, setSeeds] = useState("200");
  const [result, setResult] = useState<ChainSweepView>();
  const [busy, setBusy] = useState(false);
  useEffect(() => cancel, []);
  const run = async () => {
    setBusy(true);
    await reporting(() => runJob("SweepChains", { seeds }, { onProgress: setResult }));
    setBusy(false);
  };
  return (
    <>
      <div class="row">
        <Field label="Number of chains" mode="numeric" value={seeds} onInput={setSeeds} />
        <Button blocked={busy ? "The chains are running." : null} once onClick={run}>
          Run the chains
        </Button>
        {busy && <Button onClick={cancel}>Cancel</Button>}
      </div>
      {result && (
        <>
          <p data-testid="chain-sweep">{result.summary}</p>
          <Table
            caption="How far the chains got"
            columns={["Releases made", "Chains", "First device's median drift"]}
            numeric={[1, 2]}
            rows={result.reach.map(({ releases, chains, drift }) => [releases, chains, drift])}
          />
          {!busy && (
            <Button kind="link" onClick={() => attempt("DownloadChainSweep", {}).then(download)}>
              Download a row for each seed
            </Button>
          )}
        </>
      )}
    </>
  );
}
