import { download } from "../bridge/files";
import { attempt } from "../bridge/requests";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { marksUnsaved } from "./storage";

export function MarksNotStored() {
  if (!marksUnsaved.value) return null;
  return (
    <Notice tone="fail" alert>
      <span>This browser is not storing your marks. Save them before you leave.</span>
      <Button onClick={() => attempt("DownloadMarks", { what: "typed" }).then(download)}>
        Save them as a file
      </Button>
    </Notice>
  );
}
