/** The same chain on many seeds, a step at a time so that it can be cancelled. */

import { useEffect, useRef, useState } from "preact/hooks";
import { download } from "../bridge/files";
import { attempt, reporting, send } from "../bridge/requests";
import type { ChainSweepView } from "../protocol";
import { Button } from "../ui/Button";
import { Field } from "../ui/Field";
import { Table } from "../ui/Table";

export function ChainSweep() {
  const [seeds, setSeeds] = useState("200");
  const [result, setResult] = useState<ChainSweepView>();
  const [busy, setBusy] = useState(false);
  const wanted = useRef(false);
  const cancel = () => {
    wanted.current = false;
  };
  useEffect(() => cancel, []);
  const run = async () => {
    wanted.current = true;
    setBusy(true);
    await reporting(async () => {
      let now = await send("BeginChainSweep", { seeds });
      setResult(now);
      while (wanted.current && now.done < now.seeds) {
        now = await send("StepChainSweep", {});
        setResult(now);
      }
    });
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
