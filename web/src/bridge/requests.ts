/** Requests to Python, one at a time. Whatever a reply records is saved before it is shown. */

import { batch } from "@preact/signals";
import type { Protocol, Reply } from "../protocol";
import type { OnProgress } from "../runtime/messages";
import { hasStopped, type Python, startPython } from "../runtime/python";
import { allRows, profile, rowsFromOtherTabs, save } from "../storage/autosave";
import { problem, reuse, revision, stopped, training, unreadableRows, view } from "./state";

type Exchanges = Protocol["exchanges"];
export type RequestName = keyof Exchanges;
export type Fields<N extends RequestName> = Omit<Exchanges[N]["request"], "type">;
export type Answer<N extends RequestName> = Exchanges[N]["answer"];

const BATCH_CHARACTERS = 4_000_000;

let python: Python;
let queue: Promise<unknown> = Promise.resolve();

/** Sends a request. A refusal rejects with Python's own words. */
export function send<N extends RequestName>(name: N, fields: Fields<N>): Promise<Answer<N>> {
  return inTurn(async () => {
    if (name !== "Advance") await takeNews(); // a run keeps its pace, whatever other tabs do
    return exchange(name, fields);
  });
}

/** Sends a request for the user. A refusal is shown, and gives undefined. */
export function attempt<N extends RequestName>(name: N, fields: Fields<N>) {
  return reporting(() => send(name, fields));
}

/** Runs something that the user asked for, and shows why if it fails. */
export async function reporting<T>(action: () => Promise<T>): Promise<T | undefined> {
  problem.value = null;
  try {
    return await action();
  } catch (error) {
    if (!hasStopped(error)) problem.value = messageOf(error);
    return undefined;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Starts Python, or replaces one that has died, and hands it the saved work. */
export async function connect(onProgress: OnProgress, storageOpen?: Promise<void>): Promise<void> {
  python = await startPython(onProgress);
  await storageOpen;
  await restore();
  stopped.value = null;
}

/** Has Python begin again from the open workspace's rows, once `prepare` has chosen it. */
export function restore(prepare?: () => void | Promise<void>): Promise<void> {
  return inTurn(async () => {
    training.value = false;
    await prepare?.();
    const rows = await stage(await allRows());
    unreadableRows.value = await exchange("Restore", { rows, controls: profile.value.controls });
    revision.value += 1;
  });
}

/** Has Python read another workspace's rows, and say what merging them would mean. */
export function previewMerge(rows: string[]): Promise<Answer<"PreviewMerge">> {
  return inTurn(async () => {
    await takeNews();
    return exchange("PreviewMerge", { rows: await stage(rows) });
  });
}

export function catchUp(): void {
  if (!training.value && !stopped.value) inTurn(takeNews).catch(() => {}); // `stopped` says why
}

async function takeNews(): Promise<void> {
  const rows = await rowsFromOtherTabs();
  if (!rows.length) return;
  unreadableRows.value += await exchange("CatchUp", { rows: await stage(rows) });
  revision.value += 1; // a draft that is revised in place adds no record to the count
}

/** Sends rows ahead a few megabytes at a time, and resolves to the last, for the request itself. */
async function stage(rows: string[]): Promise<string[]> {
  let [part, size]: [string[], number] = [[], 0];
  for (const row of rows) {
    if (size > BATCH_CHARACTERS) {
      await exchange("StageRows", { rows: part });
      [part, size] = [[], 0];
    }
    part.push(row);
    size += row.length;
  }
  return part;
}

function inTurn<T>(task: () => Promise<T>): Promise<T> {
  const result = queue.then(task);
  queue = result.catch(() => {});
  return result;
}

async function call<N extends RequestName>(name: N, fields: Fields<N>): Promise<Reply> {
  const text = await python.call(JSON.stringify({ ...fields, type: name })).catch((error) => {
    if (hasStopped(error)) stopped.value = messageOf(error);
    throw error;
  });
  return JSON.parse(text);
}

async function exchange<N extends RequestName>(name: N, fields: Fields<N>): Promise<Answer<N>> {
  const reply = await call(name, fields);
  while (reply.more) {
    const { save, more } = await call("TakeRows", {});
    [reply.save, reply.more] = [reply.save.concat(save), more];
  }
  const [before, next] = [view.peek(), reuse(view.peek(), reply.view)];
  const moved = before && next.controls !== before.controls;
  if (reply.save.length || moved)
    await save(reply.save, { controls: JSON.stringify(next.controls) });
  batch(() => {
    view.value = next;
    if (moved || next.revision !== before?.revision) revision.value += 1;
  });
  if (reply.error) throw new Error(reply.error);
  return reply.answer as Answer<N>;
}
