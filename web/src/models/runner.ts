/** The worker that runs saved models. It is read on first use, and lasts for one run of the gate. */

import type { BatchOutputs, FeedBatch } from "../protocol";
import { readPart, readText } from "../runtime/assets";
import { type SiteFile, site } from "../runtime/site";
import type { FromRunner, ToRunner } from "./onnx-messages";

export interface Runner {
  /** The runtime's name and version. */
  runtime: string;
  run(batch: FeedBatch): Promise<BatchOutputs>;
}

/** `stop` ends the worker, also in the middle of a batch. What waits for it then rejects. */
export async function startRunner(
  models: Record<FeedBatch["role"], ArrayBuffer>,
  stop: AbortSignal,
): Promise<Runner> {
  const [source, binary] = await Promise.all([
    readText(site.files["onnx-worker"] as SiteFile),
    readPart(site.files.onnxruntime as SiteFile),
  ]);
  stop.throwIfAborted();
  const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  const worker = new Worker(url, { name: "ONNX" });
  let fail: (reason: unknown) => void;
  stop.addEventListener("abort", () => {
    worker.terminate();
    URL.revokeObjectURL(url);
    fail(stop.reason);
  });
  worker.onerror = (event) => {
    event.preventDefault();
    fail(new Error(`The models’ runtime failed: ${event.message ?? "its worker is forbidden."}`));
  };

  function ask<M extends ToRunner>(message: M, handOver?: ArrayBuffer) {
    return new Promise<FromRunner[M["kind"]]>((resolve, reject) => {
      stop.throwIfAborted();
      fail = reject;
      worker.onmessage = ({ data }) => resolve(data);
      worker.postMessage(message, handOver ? [handOver] : []);
    });
  }

  let loaded: FeedBatch["role"] | undefined;
  return {
    runtime: await ask({ kind: "start", binary }, binary),
    run(batch) {
      const model = batch.role === loaded ? undefined : models[batch.role].slice(0);
      loaded = batch.role;
      return ask({ kind: "run", batch, model }, model);
    },
  };
}
