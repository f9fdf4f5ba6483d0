/**
 * What a tab keeps over a reload: the marker's place and, from disk, the key to the store.
 *
 * It is in the history entry, which only the document of that entry can read. `sessionStorage` would
 * not do: Chromium shows it to any other local file that is opened in the same tab.
 */

import { effect } from "@preact/signals";
import { page } from "../shell/navigation";

interface Memory {
  openClass?: string;
  learner?: string;
  unlocked?: { vault: string; key: Uint8Array<ArrayBuffer> };
}

let memory: Memory = history.state?.marking ?? {};

export const tabMemory = (): Memory => memory;

export function keepInTab(change: Memory): void {
  memory = { ...memory, ...change };
  stamp();
}

function stamp(): void {
  if (Object.keys(memory).length) history.replaceState({ ...history.state, marking: memory }, "");
}

// Each step through the bench is an entry of its own.
effect(() => page.value && stamp());
for (const event of ["popstate", "beforeunload"]) addEventListener(event, stamp);
