import { useState } from "preact/hooks";
import { explainHeldDownload } from "../bridge/files";
import { reporting } from "../bridge/requests";
import { facts, view } from "../bridge/state";
import { loadNotices, type OfflineStatus, offlineStatus, singleFileUrl } from "../runtime/hosting";
import { mayBeEvicted } from "../storage/persistence";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";

const SINGLE_FILE = "bench.html";
const OFFLINE: Record<OfflineStatus, string> = {
  unavailable: "This copy needs its server to start.",
  preparing: "Storing the bench for offline use…",
  ready: "Ready to start offline.",
  "update-waiting": "A newer version is stored, and starts at your next reload.",
  "single-file": "This file holds the whole bench, and needs no network.",
};

export function Footer() {
  const [notices, setNotices] = useState<string>();
  const { terms, version } = facts.value;
  return (
    <footer>
      <p>
        {!view.value.terms.is_contract && terms.threshold_caveat} {terms.review_caveat}
      </p>
      <div class="row">
        <span>pybench {version}</span>
        <span role="status" data-testid="offline-status" data-status={offlineStatus.value}>
          {OFFLINE[offlineStatus.value]}
        </span>
        {mayBeEvicted.value && (
          <span>This browser may delete your work. Export it to keep a copy.</span>
        )}
        {singleFileUrl && (
          <a
            href={singleFileUrl}
            download={SINGLE_FILE}
            onClick={() => explainHeldDownload(SINGLE_FILE)}
          >
            Download the bench as one file
          </a>
        )}
        <Button kind="link" onClick={() => reporting(loadNotices).then(setNotices)}>
          Licences
        </Button>
      </div>
      {notices && (
        <Dialog title="Licences" onClose={() => setNotices(undefined)}>
          <pre>{notices}</pre>
        </Dialog>
      )}
    </footer>
  );
}
