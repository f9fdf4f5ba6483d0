/** A browser may evict what a site stores, unless it has agreed to keep it. */

import { signal } from "@preact/signals";

export const EVICTION_WARNING =
  "This browser has not agreed to keep your work, and may delete it when short of space or " +
  "(Safari) after seven days without a visit. Export it before you leave.";

/** Whether there is work, and the browser has been asked to keep it and has not said yes. */
export const mayBeEvicted = signal(false);

let asked = false;

/** Asks once a visit. Firefox puts the question to the learner, who may never answer it. */
export async function askToPersist(): Promise<void> {
  if (asked) return;
  asked = true;
  const storage: StorageManager | undefined = navigator.storage; // absent over plain HTTP
  mayBeEvicted.value = !(await storage?.persisted().catch(() => false));
  if (mayBeEvicted.value) mayBeEvicted.value = !(await storage?.persist().catch(() => false));
}
