import { useState } from "preact/hooks";
import { attempt } from "../bridge/requests";
import { controls } from "../bridge/state";
import { useAnswer } from "../bridge/useAnswer";
import type { HistoryLine } from "../protocol";
import { Button } from "../ui/Button";
import { when } from "../ui/format";
import { Empty, Panel } from "../ui/Panel";
import { Pager, Table } from "../ui/Table";
import { KeepBaselineButton } from "./Decisions";
import { openReceipt } from "./ReceiptDialog";

export function History() {
  const [page, setPage] = useState(0);
  const history = useAnswer("ListHistory", { page });
  return (
    <Panel title="History" class="history" aside={<span class="note">{history?.summary}</span>}>
      <KeepBaselineButton />
      {history?.lines.length ? (
        <>
          <Table
            caption="Events, newest first"
            columns={["No.", "Event", "Detail", "Time", "Action"]}
            numeric={[0]}
            rows={history.lines.map((line) => [
              line.number,
              <b key="act">{line.act}</b>,
              <bdi key="detail">{line.detail}</bdi>,
              when(line.time),
              <LineAction key="action" line={line} />,
            ])}
          />
          <Pager page={page} pages={history.pages} onPage={setPage} />
        </>
      ) : (
        <Empty>Every run, receipt and decision will be listed here. Nothing is ever removed.</Empty>
      )}
    </Panel>
  );
}

function LineAction({ line: { number, receipt, run } }: { line: HistoryLine }) {
  const { experiment } = controls.value;
  if (receipt) {
    return (
      <Button kind="link" label={`Receipt of event ${number}`} onClick={() => openReceipt(receipt)}>
        Receipt
      </Button>
    );
  }
  if (!run || !experiment) return null;
  return (
    <Button
      kind="link"
      label={`Recall run of event ${number}`}
      onClick={() => attempt("Recall", { experiment, run_id: run })}
    >
      Recall run
    </Button>
  );
}
