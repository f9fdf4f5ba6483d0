/** Files that were dropped or picked for a gate. Python says what each is, or why it is refused. */

import { signal } from "@preact/signals";
import { withFile } from "../bridge/files";
import { attempt, send } from "../bridge/requests";
import { bench as lessonBench, problem } from "../bridge/state";
import type { ModelBench, UploadedFile } from "../protocol";
import { readText } from "../runtime/assets";
import { fromBase64 } from "../runtime/base64";
import { type SiteFile, site } from "../runtime/site";
import { goTo, page } from "../shell/navigation";
import { profile } from "../storage/autosave";
import { opened } from "../workspace/opening";
import { oldestFirst } from "./file-order";
import { type Choices, choices, choose, keep, load, NO_CHOICES, type StoredFile } from "./stored";

const MEGABYTE = 1_000_000;

/** The name of the file that Python is looking at. */
export const inspecting = signal<string | null>(null);

export const isOnnx = ({ name }: File) => /\.onnx$/i.test(name);

/** If any file is refused, none is added. */
export async function addModelFiles(picked: File[]): Promise<void> {
  goTo("Models");
  const workspace = profile.value.id;
  await load();
  const view = await attempt("ShowModels", { experiment: choices.value.experiment });
  if (!view) return;
  const large = picked.find(({ size }) => size > view.max_file_bytes);
  if (large) {
    problem.value =
      `${large.name} has ${Math.ceil(large.size / MEGABYTE)} MB. ` +
      `The page takes ${view.limits}; pybench gate takes more.`;
    return;
  }
  const added = await inspect(picked);
  if (!added) return;
  if (profile.value.id !== workspace) return; // another one was opened meanwhile
  const change = rolesFor(added, view.bench);
  const contract = picked[added.findIndex(({ kind }) => kind === "contract")];
  if (contract) {
    const form = await withFile(contract, (file) => send("OpenModelContract", { file }));
    if (!form) return;
    const inForce = JSON.stringify({ ...form, version: null }) === JSON.stringify(view.bench?.form);
    if (!inForce || change.experiment === null) change.form = form;
  }
  await keep(added.filter(({ kind }) => kind !== "contract"));
  await choose(change);
}

/** After a workspace is opened: leads to its saved models, if they are all that it holds. */
export async function showSavedModels(): Promise<void> {
  if (!opened.value || (lessonBench.value && page.value !== "Models")) return;
  const latest = (await attempt("ShowModels", { experiment: null }))?.experiments.at(-1);
  if (!latest) return;
  await load();
  await choose({ ...NO_CHOICES, experiment: latest.id });
  goTo("Models");
}

/** Undefined if one is refused, and then the page says why. */
export async function inspect(picked: File[]): Promise<StoredFile[] | undefined> {
  const found = [];
  for (const each of picked) {
    inspecting.value = each.name;
    const about = await withFile(each, (file) => send("InspectModelFile", { file }));
    inspecting.value = null;
    if (!about) return undefined;
    found.push({ ...about, bytes: await each.arrayBuffer() });
  }
  return found;
}

/** A proposal, which the page shows before anything is run. */
function rolesFor(added: StoredFile[], bench: ModelBench | null): Partial<Choices> {
  const table = added.find(({ kind }) => kind === "table");
  const cases = table && { cases: table.sha256, grid: NO_CHOICES.grid };
  const models = added.filter(({ kind }) => kind === "model");
  if (bench) {
    const named = [bench.active, bench.selection?.baseline].map((model) => model?.sha256);
    const others = models.filter(({ sha256 }) => !named.includes(sha256));
    const unrelated = models.length > 1 && others.length === models.length;
    if (unrelated && table) return { ...NO_CHOICES, ...pair(models), ...cases };
    return { ...(others.length > 0 && { candidate: others[0].sha256 }), ...cases };
  }
  const { baseline } = choices.value;
  const setUp = { experiment: null, ...cases };
  if (models.length > 1) return { ...setUp, ...pair(models) };
  if (!models.length || models[0].sha256 === baseline) return setUp;
  return { ...setUp, [baseline ? "candidate" : "baseline"]: models[0].sha256 };
}

function pair(models: StoredFile[]): Partial<Choices> {
  const [baseline, candidate] = oldestFirst(models);
  return { baseline: baseline.sha256, candidate: candidate.sha256 };
}

let digits: Promise<Record<string, string>> | undefined;

/** A file of static/samples/digits. They are read on first use. */
export async function digitsSample(name: string): Promise<UploadedFile> {
  digits ??= readText(site.files.digits as SiteFile).then(JSON.parse, (error) => {
    digits = undefined;
    throw error;
  });
  return { name, data: (await digits)[name] };
}

export const asFile = ({ name, data }: UploadedFile) => new File([fromBase64(data)], name);
