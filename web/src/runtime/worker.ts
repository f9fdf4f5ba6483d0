/** The Python worker. Its first message carries the port on which it speaks `messages.ts`. */

import { type Booted, boot, isFatal, pollWhileRunning, unpack } from "./boot";
import { type AssetName, eachAsset, type FromWorker, reasonOf, type ToWorker } from "./messages";

const BUSY_EVERY_MS = 500;
/** Time for Python to report an interrupt itself, before it is interrupted without pause. */
const GRACE_MS = 1000;

function serve(port: MessagePort): void {
  const send = (message: FromWorker) => port.postMessage(message);
  const deliver = new Map<AssetName, (bytes: ArrayBuffer) => void>();
  const assets = eachAsset((name) => new Promise<ArrayBuffer>((done) => deliver.set(name, done)));
  let booted: Booted;
  let nextBusy = 0;
  let deadline = Infinity;
  let interrupted = false;

  /** Python calls this as it computes: the page can tell a long call from a dead worker. */
  function shouldInterrupt(): boolean {
    const now = Date.now();
    if (now >= nextBusy) {
      nextBusy = now + BUSY_EVERY_MS;
      send({ kind: "busy" });
    }
    if (now < deadline + (interrupted ? GRACE_MS : 0)) return false;
    interrupted = true;
    return true;
  }

  async function start(entry: string): Promise<FromWorker> {
    try {
      booted = await boot(assets, entry, (step, share) => send({ kind: "progress", step, share }));
      pollWhileRunning(booted.pyodide, shouldInterrupt);
      return { kind: "answer", text: "" };
    } catch (error) {
      return { kind: "crashed", reason: lastLine(error) };
    }
  }

  function call(request: string, limitMs = Infinity): FromWorker {
    nextBusy = Date.now() + BUSY_EVERY_MS;
    deadline = Date.now() + limitMs;
    interrupted = false;
    try {
      return { kind: "answer", text: booted.handle(request) };
    } catch (error) {
      if (isFatal(error)) return { kind: "crashed", reason: lastLine(error) };
      return interrupted ? { kind: "interrupted" } : { kind: "raised", reason: lastLine(error) };
    } finally {
      deadline = Infinity;
    }
  }

  function install(bytes: ArrayBuffer): FromWorker {
    try {
      unpack(booted.pyodide, bytes);
      booted.pyodide.runPython("import sys; sys.path_importer_cache.clear()");
      return { kind: "answer", text: "" };
    } catch (error) {
      return { kind: "crashed", reason: lastLine(error) };
    }
  }

  port.onmessage = async ({ data }: MessageEvent<ToWorker>) => {
    if (data.kind === "asset") deliver.get(data.name)?.(data.bytes);
    else if (data.kind === "start") send(await start(data.entry));
    else if (data.kind === "install") send(install(data.bytes));
    else send(call(data.request, data.limitMs));
  };
}

/** The end of a traceback says what went wrong; the whole of it goes to the console. */
function lastLine(error: unknown): string {
  console.warn(reasonOf(error));
  return reasonOf(error).trim().split("\n").at(-1) ?? "";
}

addEventListener("message", ({ ports }) => serve(ports[0]), { once: true });
