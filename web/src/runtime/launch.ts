/** One attempt to start the bench's own Python worker. */

import { loadRuntime, readPart } from "./assets";
import { browserFault } from "./browsers";
import { connect, type Python } from "./connection";
import type { OnProgress } from "./messages";
import { isSingleFile, site } from "./site";

export interface Launch {
  python: Promise<Python>;
  /** Reports the present step at once, and every later one. */
  watch(onProgress: OnProgress): void;
}

declare global {
  /** The attempt that `launcher.ts` began before the UI's script had arrived. */
  var earlyLaunch: Launch | undefined;
}

/** The part of the progress bar that stands for getting the bytes. */
const READING_SHARE = 0.6;

export function launch(): Launch {
  const reading = isSingleFile ? "Unpacking Python" : "Downloading Python";
  let listener: OnProgress | undefined;
  let settled = false;
  let read = 0;
  let booted = 0;
  let bootStep = "Starting Python";

  function report(): void {
    if (settled) return;
    listener?.(read < 1 ? reading : bootStep, READING_SHARE * read + (1 - READING_SHARE) * booted);
  }

  async function start(): Promise<Python> {
    const fault = browserFault();
    if (fault) throw new Error(fault);
    const { workerSource, assets } = await loadRuntime((share) => {
      const changed = Math.floor(share * 100) > Math.floor(read * 100);
      read = share;
      if (changed) report();
    });
    const url = URL.createObjectURL(new Blob([workerSource], { type: "text/javascript" }));
    const worker = new Worker(url, { name: "Python" });
    const failure = new AbortController();
    worker.onerror = (event) => {
      event.preventDefault();
      failure.abort(
        `Python failed: ${event.message ?? "the browser or the host forbids its worker."}`,
      );
    };
    const { port1, port2 } = new MessageChannel();
    worker.postMessage(null, [port2]);
    return connect({
      port: port1,
      assets,
      handOver: true,
      entry: "pybench.page",
      failure: failure.signal,
      readPackage(module) {
        const file = site.files[module];
        return file && readPart(file);
      },
      terminate() {
        worker.terminate();
        URL.revokeObjectURL(url);
      },
      onProgress(step, share) {
        [bootStep, booted] = [step, share];
        report();
      },
    });
  }

  return {
    // After a failure, parts that are still arriving must not talk over its message.
    python: start().finally(() => {
      settled = true;
    }),
    watch(onProgress) {
      listener = onProgress;
      report();
    },
  };
}
