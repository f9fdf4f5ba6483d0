import { useEffect } from "preact/hooks";
import { addFiles, resume } from "./batch";
import { droppedFiles } from "./folders";
import { LearnerPanel } from "./LearnerPanel";
import { sheet } from "./learner";
import { MakeAssignment } from "./MakeAssignment";
import { MarkClass } from "./MarkClass";
import { Passphrase } from "./Passphrase";
import { lock } from "./vault";

export function MarkingPanel() {
  useEffect(() => void resume(), []);
  const drop = (event: DragEvent) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    event.stopPropagation();
    droppedFiles(event.dataTransfer).then(addFiles);
  };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the file pickers do the same
    <div class="page stack marking" onDrop={drop} data-testid="marking">
      {sheet.value ? (
        <LearnerPanel shown={sheet.value} />
      ) : (
        <>
          {lock.value ? <Passphrase /> : <MarkClass />}
          <MakeAssignment />
        </>
      )}
    </div>
  );
}
