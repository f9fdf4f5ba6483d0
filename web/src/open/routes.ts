/** The one Open: any of the bench's files, by button or by drop, goes where its kind belongs. */

import { openReceiptFile } from "../bench/ReceiptDialog";
import { withFile } from "../bridge/files";
import { type Answer, send } from "../bridge/requests";
import { problem } from "../bridge/state";
import { openContractFile } from "../contract/drafting";
import { addTables, openTaskFile, sources as tables } from "../data/importing";
import { importCandidate } from "../data/OrderDialog";
import { addFiles } from "../marking/batch";
import { addModelFiles, isOnnx, showSavedModels } from "../models/adding";
import { openAssignment } from "../project/AssignmentPanel";
import { goTo, type PageName, page, showOnBench } from "../shell/navigation";
import { openCode } from "../studio/CodePanel";
import { openManifest } from "../studio/Manifests";
import { openWorkspaceFile } from "../workspace/opening";

interface Route {
  /** Where the result is seen. Without it, the page stays as it is. */
  page?: PageName;
  /** Opens one file, and shows why if it is refused. */
  open: (file: File) => unknown;
  /** Opens several at once, of which the first is of this kind. */
  openMany?: (files: File[]) => unknown;
}

/** A row for each kind that `pybench/importers/kinds.py` tells apart. */
const ROUTES: Record<Answer<"IdentifyFile">, Route> = {
  workspace: { open: (file) => openWorkspaceFile(file).then(showSavedModels), openMany: markClass },
  submission: { open: openWorkspaceFile, openMany: markClass },
  assignment: { page: "Project", open: openAssignment, openMany: markClass },
  marking: { page: "Marking", open: (file) => addFiles([file]), openMany: markClass },
  contract: { page: "Bench", open: openContractFile },
  task: { open: openTaskFile },
  table: { open: openTable, openMany: addTables },
  checkpoint: { page: "Bench", open: importCandidate },
  receipt: { open: openReceiptFile },
  suite: { page: "Evidence", open: declareSuite },
  manifest: { page: "Studio", open: openManifest },
  code: { page: "Studio", open: openCode },
};

/** A larger file is told by its start. */
const WHOLE_BYTES = 8_000_000;
const START_BYTES = 64_000;

export async function openFiles(files: [File, ...File[]]): Promise<void> {
  const onModels = page.value === "Models" && !/\.json$/i.test(files[0].name);
  if (onModels || files.some(isOnnx)) return addModelFiles(files);
  if (page.value === "Marking") return addFiles(files); // gradebooks and folders too
  if (tables.value && !/\.json$/i.test(files[0].name)) return void addTables(files);
  const [first] = files;
  const whole = first.size <= WHOLE_BYTES;
  const sample = whole ? first : new File([first.slice(0, START_BYTES)], first.name);
  const kind = await withFile(sample, (file) => send("IdentifyFile", { file, whole }));
  if (!kind) return;
  const { page: shownOn, open, openMany } = ROUTES[kind];
  if (files.length === 1) {
    await open(first);
    if (problem.value) return;
    if (shownOn === "Bench") showOnBench();
    else goTo(shownOn ?? page.value);
  } else if (openMany) await openMany(files);
  else problem.value = `Open one file at a time: ${first.name} came with others.`;
}

/** Where suites are declared, further measurements are one. Anywhere else they are a new task. */
function openTable(file: File): Promise<unknown> {
  return page.value === "Evidence" ? declareSuite(file) : addTables([file]);
}

function markClass(files: File[]): void {
  goTo("Marking");
  addFiles(files);
}

function declareSuite(picked: File): Promise<unknown> {
  return withFile(picked, (file) => send("DeclareFile", { file }));
}
