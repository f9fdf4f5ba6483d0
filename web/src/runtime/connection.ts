/** The page's end of a Python worker, wherever that worker lives. */

import { limits } from "./limits";
import {
  ASSET_NAMES,
  type Assets,
  type FromWorker,
  type OnProgress,
  type ToWorker,
} from "./messages";

export interface Python {
  /** With `limitMs`, Python gets a KeyboardInterrupt after that long, and is ended if it runs on. */
  call(request: string, limitMs?: number): Promise<string>;
  stop(): void;
}

/** The worker is gone for good: this and every later call fail, and only a new start helps. */
export class PythonStopped extends Error {
  name = "PythonStopped";
}

/** A call ran past its limit. Start a new worker before running more of the same code. */
export class TimeLimitExceeded extends Error {
  name = "TimeLimitExceeded";
  message = "The code ran past its time limit.";
}

export interface Link {
  /** The other end of this port must reach the worker with its first message. */
  port: MessagePort;
  assets: Assets;
  /** Whether the worker may take the assets' memory, which spares a copy and leaves them empty. */
  handOver?: boolean;
  /** A Python module that has `handle(request: str) -> str`. */
  entry: string;
  /** Ends the worker, and whatever holds it. */
  terminate(): void;
  onProgress?: OnProgress;
  /** The archive of a Python package that the worker starts without, if there is one. */
  readPackage?(module: string): Promise<ArrayBuffer> | undefined;
  /** Aborted by the host when it learns that the worker has failed. */
  failure?: AbortSignal;
}

// A computing worker says "busy" twice a second, so silence means death. Time is counted in
// ticks, not read from a clock, so that a laptop waking from sleep does not look like silence.
const TICK_MS = 500;

interface Waiting {
  resolve(text: string): void;
  reject(error: Error): void;
  limitMs: number;
}

/** Sends the runtime to the worker, and resolves once the entry module can answer. */
export async function connect(link: Link): Promise<Python> {
  const { port, failure } = link;
  const queue: Waiting[] = [];
  let stopped: Error | undefined;
  let patienceMs = () => Infinity;
  let silentMs = 0;
  let runningMs = 0;

  function end(error: Error): void {
    if (stopped) return;
    stopped = new PythonStopped(error.message);
    clearInterval(watchdog);
    port.close();
    link.terminate();
    for (const waiting of queue.splice(0)) waiting.reject(error);
  }

  function ask(message: ToWorker, limitMs = Infinity): Promise<string> {
    if (stopped) return Promise.reject(stopped);
    port.postMessage(message);
    return new Promise((resolve, reject) => queue.push({ resolve, reject, limitMs }));
  }

  const watchdog = setInterval(() => {
    if (queue.length === 0) return;
    silentMs += TICK_MS;
    runningMs += TICK_MS;
    // Limited code may sit in one long C call, which is silent; its limit decides instead.
    const { limitMs } = queue[0];
    if (runningMs > limitMs + limits.overrunMs) end(new TimeLimitExceeded());
    else if (limitMs === Infinity && silentMs > patienceMs()) {
      end(new PythonStopped("Python stopped answering. The browser may be short of memory."));
    }
  }, TICK_MS);

  port.onmessage = ({ data }: MessageEvent<FromWorker>) => {
    silentMs = 0;
    if (data.kind === "busy") return;
    if (data.kind === "progress") return link.onProgress?.(data.step, data.share);
    if (data.kind === "crashed") return end(new PythonStopped(`Python failed: ${data.reason}`));
    runningMs = 0;
    const waiting = queue.shift();
    if (data.kind === "answer") waiting?.resolve(data.text);
    else waiting?.reject(data.kind === "raised" ? new Error(data.reason) : new TimeLimitExceeded());
  };
  failure?.addEventListener("abort", () => end(new PythonStopped(failure.reason)));

  const started = ask({ kind: "start", entry: link.entry });
  const sent = ASSET_NAMES.map(async (name) => {
    const bytes = await link.assets[name];
    const message: ToWorker = { kind: "asset", name, bytes };
    port.postMessage(message, link.handOver ? [bytes] : []);
  });
  Promise.all(sent).then(() => {
    silentMs = 0;
    patienceMs = () => limits.silentStartMs;
  }, end);
  await started;
  patienceMs = () => limits.silenceMs;

  /** A call that fails for want of a package is made once more, with that package. */
  function call(request: string, limitMs?: number): Promise<string> {
    const attempt = () => ask({ kind: "call", request, limitMs }, limitMs);
    return attempt().catch(async (error: Error) => {
      const module = /^ModuleNotFoundError: No module named '(\w+)'/.exec(error.message)?.[1];
      const bytes = module && (await link.readPackage?.(module));
      if (!bytes) throw error;
      await ask({ kind: "install", bytes });
      return attempt();
    });
  }

  return {
    call,
    stop: () => end(new PythonStopped("Python was stopped.")),
  };
}
