/** How the UI gets its Python. */

import type { Python } from "./connection";
import { launch } from "./launch";
import type { OnProgress } from "./messages";

export type { Python };

/**
 * Resolves once `pybench.page.handle` can answer. A failure says why in plain words; call again
 * to retry, or to replace a worker that has died.
 */
export function startPython(onProgress: OnProgress): Promise<Python> {
  const attempt = globalThis.earlyLaunch ?? launch();
  globalThis.earlyLaunch = undefined;
  attempt.watch(onProgress);
  return attempt.python;
}

/** Whether this failure of a call means that the worker is gone, and `startPython` is needed. */
export function hasStopped(error: unknown): boolean {
  // By name: the early launch has its own copy of the class.
  return error instanceof Error && error.name === "PythonStopped";
}
