/** Runs the gate or a release: Python asks for each batch, and the runner answers. */

import { signal } from "@preact/signals";
import { upload } from "../bridge/files";
import { cancelJob, runJob } from "../bridge/jobs";
import { reporting, send } from "../bridge/requests";
import type { CaseSource, GateFiles, ModelBench, RunProgress, SavedModel } from "../protocol";
import { onWorkspaceChange } from "../storage/autosave";
import { startRunner } from "./runner";
import {
  type Choices,
  choices,
  files,
  fileWith,
  load,
  noteTable,
  type StoredFile,
  tables,
} from "./stored";

type Job = "GateModelFiles" | "ReleaseModel";
export type RunFiles = Record<keyof GateFiles, StoredFile>;

/** What is running, and how far it has got, from 0 to 1. */
export const running = signal<{ job: Job; share: number } | null>(null);
export const WHILE_RUNNING = "The models are running.";

let stopper = new AbortController();
onWorkspaceChange(stop);

/** Nothing has been recorded by then. */
export function stop(): void {
  stopper.abort();
  if (running.value) cancelJob(running.value.job);
}

/** Resolves to the experiment's ID, or to undefined if the run was refused or stopped. */
export function gate(
  given: RunFiles,
  { experiment, grid, form }: Pick<Choices, "experiment" | "grid" | "form">,
): Promise<string | undefined> {
  return withRunner("GateModelFiles", given, async (sent, options) => {
    const end = await runJob("GateModelFiles", { ...sent, experiment, grid, form }, options);
    if (end === "cancelled") return undefined;
    await noteTable(end.answer.receipt, given.cases.sha256);
    return end.answer.experiment;
  });
}

export function release({ id: experiment, selection }: ModelBench): Promise<unknown> {
  return reporting(async () => {
    if (!selection) return;
    await load();
    const [baseline, candidate] = [selection.baseline, selection.candidate].map(modelFor);
    const { receipt } = selection;
    const cases =
      fileWith(tables.value[receipt]) ?? fileWith(choices.value.cases) ?? tableFor(selection);
    if (!cases) throw new Error(`A release runs the files again. Add ${selection.cases.label}.`);
    const end = await withRunner("ReleaseModel", { baseline, candidate, cases }, (sent, options) =>
      runJob("ReleaseModel", { ...sent, experiment, receipt }, options),
    );
    if (end && end !== "cancelled") await noteTable(receipt, cases.sha256);
  });
}

function modelFor({ sha256, label }: SavedModel): StoredFile {
  const found = fileWith(sha256);
  if (!found) throw new Error(`A release runs the files again. Add ${label}.`);
  return found;
}

/** The file that held a receipt's cases, or else one of their name. Python checks its content. */
export function tableFor({
  receipt,
  cases,
}: {
  receipt: string;
  cases: CaseSource;
}): StoredFile | undefined {
  const named = files.value.find(({ kind, name }) => kind === "table" && name === cases.label);
  return fileWith(tables.value[receipt]) ?? named;
}

export const uploadStored = ({ bytes, name }: StoredFile) => upload(new File([bytes], name));

interface JobOptions {
  nextStep(progress: RunProgress): Promise<unknown>;
}

async function withRunner<T>(
  job: Job,
  given: RunFiles,
  start: (sent: { files: GateFiles; runtime: string }, options: JobOptions) => Promise<T>,
): Promise<T | undefined> {
  if (running.value) return undefined;
  const own = new AbortController();
  stopper = own;
  running.value = { job, share: 0 };
  const work = async () => {
    const [baseline, candidate, cases] = await Promise.all(
      [given.baseline, given.candidate, given.cases].map(uploadStored),
    );
    const models = { baseline: given.baseline.bytes, candidate: given.candidate.bytes };
    const { runtime, run } = await startRunner(models, own.signal);
    const nextStep = async ({ share, batch }: RunProgress) => {
      running.value = { job, share };
      const answer = batch ? await run(batch) : { outputs: [], failure: null };
      return send("SendModelOutputs", { job, answer });
    };
    return start({ files: { baseline, candidate, cases }, runtime }, { nextStep });
  };
  const unlessStopped = (error: unknown) => {
    if (!own.signal.aborted) throw error;
    return undefined;
  };
  const result = await reporting(() => work().catch(unlessStopped));
  own.abort(); // the worker's memory is given back only when it ends
  running.value = null;
  return result;
}
