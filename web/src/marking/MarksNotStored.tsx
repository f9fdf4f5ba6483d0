import { download } from "../bridge/files";
import { attempt } from "../bridge/requests";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { marksStore } from "./vault";

export function MarksNotStored() {
  if (!marksStore.error.value) return null;
  return (
    <Notice tone="fail" alert>
      <span>
        {marksStore.error.value} Your marks are not being stored. Save them before you leave.
      </span>
      <Button onClick={() => attempt("DownloadMarks", { what: "typed" }).then(download)}>
        Save them as a file
      </Button>
    </Notice>
  );
}
