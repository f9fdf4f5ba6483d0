/** Requests to Python, one at a time. Whatever a reply records is saved before it is shown. */

import { batch } from "@preact/signals";
import type { Protocol, Reply } from "../protocol";
import type { OnProgress } from "../runtime/messages";
import { hasStopped, type Python, startPython } from "../runtime/python";
import { allRows, profile, rowsFromOtherTabs, save } from "../storage/autosave";
import { problem, reuse, revision, stopped, training, unreadableRows, view } from "./state";

type Requests = Protocol["requests"];
export type RequestName = keyof Requests;
export type Fields<N extends RequestName> = Omit<Requests[N]["message"], "type">;
export type Answer<N extends RequestName> = Requests[N]["answer"];

const PART_CHARACTERS = 4_000_000;

let python: Python;
let queue: Promise<unknown> = Promise.resolve();

/** Sends a request. A refusal rejects with Python's own words. */
export function send<N extends RequestName>(name: N, fields: Fields<N>): Promise<Answer<N>> {
  return sendUntyped(name, fields);
}

/** `send` without its types, for the runner of jobs. */
export function sendUntyped<T>(name: string, fields: object): Promise<T> {
  return inTurn(async () => {
    if (name !== "StepJob") await takeNews(); // a job keeps its pace, whatever other tabs do
    return exchange<T>(name, fields);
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
    const rows = await allRows();
    unreadableRows.value = await exchange<Answer<"Restore">>("Restore", {
      rows,
      controls: profile.value.controls,
    });
    revision.value += 1;
  });
}

export function catchUp(): void {
  if (!training.value && !stopped.value) inTurn(takeNews).catch(() => {}); // `stopped` says why
}

async function takeNews(): Promise<void> {
  const rows = await rowsFromOtherTabs();
  if (!rows.length) return;
  unreadableRows.value += await exchange<Answer<"CatchUp">>("CatchUp", { rows });
  revision.value += 1; // an edit that is revised in place adds no record to the count
}

function inTurn<T>(task: () => Promise<T>): Promise<T> {
  const result = queue.then(task);
  queue = result.catch(() => {});
  return result;
}

function message<N extends RequestName>(type: N, fields: Fields<N>): string {
  return JSON.stringify({ ...fields, type });
}

/** A long message, such as one with a large file, is staged a few megabytes at a time. */
async function callInParts(whole: string): Promise<Reply> {
  if (whole.length <= PART_CHARACTERS) return call(whole);
  for (let start = 0, end = 0; start < whole.length; start = end) {
    end = start + PART_CHARACTERS;
    if ((whole.codePointAt(end - 1) ?? 0) > 0xffff) end += 1; // keep a surrogate pair together
    const part = { text: whole.slice(start, end), first: start === 0 };
    const reply = await call(message("StagePart", part));
    if (reply.error) return reply;
  }
  return call(message("RunStaged", {}));
}

async function call(request: string): Promise<Reply> {
  const text = await python.call(request).catch((error) => {
    if (hasStopped(error)) stopped.value = messageOf(error);
    throw error;
  });
  return JSON.parse(text);
}

async function exchange<T>(type: string, fields: object): Promise<T> {
  const reply = await callInParts(JSON.stringify({ ...fields, type }));
  while (reply.more) {
    const { save, more } = await call(message("TakeRows", {}));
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
  return reply.answer as T;
}
