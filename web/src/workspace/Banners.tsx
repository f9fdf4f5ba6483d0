/** What the learner must know about their work before anything else. */

import { signal } from "@preact/signals";
import { useState } from "preact/hooks";
import { saveBlob } from "../bridge/files";
import { connect, reporting } from "../bridge/requests";
import { stopped, unreadableRows } from "../bridge/state";
import { page } from "../shell/navigation";
import { foundWork, profile, storageError, storedRows } from "../storage/autosave";
import { EVICTION_WARNING, mayBeEvicted } from "../storage/persistence";
import { ownerOf } from "../storage/profile";
import { Button } from "../ui/Button";
import { when } from "../ui/format";
import { Notice } from "../ui/Notice";
import { exportWorkspace } from "./exporting";
import { OpenedNotice } from "./Opened";
import { switchTo } from "./switching";

const evictionNoted = signal(false);

export function Banners() {
  const resume = () => {
    foundWork.value = false;
  };
  const saveRows = async () =>
    saveBlob("stored-rows.txt", (await storedRows(profile.value.id)).join("\n"));
  return (
    <div class="banners stack">
      {stopped.value && <Stopped why={stopped.value} />}
      {storageError.value && (
        <Notice tone="fail" alert>
          <p data-testid="storage-error">
            <b>Your work is not being saved.</b> {storageError.value} The bench still works: export
            before you close this tab.
          </p>
          <Button onClick={exportWorkspace}>Export workspace</Button>
        </Notice>
      )}
      {unreadableRows.value > 0 && (
        <Notice tone="warning" alert>
          <p data-testid="unreadable">
            Stored records that could not be read: {unreadableRows.value}. They are left as they
            are, and everything else is here.
          </p>
          <Button onClick={exportWorkspace}>Export workspace</Button>
          <Button onClick={saveRows}>Download the raw records</Button>
        </Notice>
      )}
      {foundWork.value && (
        <Notice>
          <p data-testid="found-work">
            This computer holds the work of{" "}
            <b>
              <bdi>{ownerOf(profile.value)}</bdi>
            </b>
            , last changed {when(profile.value.updated)}.
          </p>
          <Button onClick={resume}>Resume it</Button>
          <Button onClick={() => switchTo(null)}>Start another workspace</Button>
        </Notice>
      )}
      <OpenedNotice />
      {page.value === "Project" && <Eviction />}
    </div>
  );
}

/** Said unasked on the project's page, whose work has to last for weeks. */
function Eviction() {
  const noted = () => {
    evictionNoted.value = true;
  };
  const atRisk = mayBeEvicted.value && profile.value.unexported && !storageError.value;
  if (!atRisk || evictionNoted.value) return null;
  return (
    <Notice>
      <p data-testid="eviction">{EVICTION_WARNING}</p>
      <Button onClick={noted}>Understood</Button>
    </Notice>
  );
}

function Stopped({ why }: { why: string }) {
  const [step, setStep] = useState<string | null>(null);
  const restart = () => reporting(() => connect(setStep)).then(() => setStep(null));
  return (
    <Notice tone="fail" alert>
      <p data-testid="stopped">{why} Restarting returns to the last saved state.</p>
      <Button blocked={step} onClick={restart}>
        Restart Python
      </Button>
    </Notice>
  );
}
