/**
 * Where the learner's code runs: a second Python, in a worker inside a sandboxed frame.
 *
 * The frame has no origin, so it has no storage, and its policy allows no request. It is handed
 * the runtime's bytes and one job, and all that comes back is text for the bench to validate.
 */

import type { StudioJob } from "../protocol";
import { loadRuntime, type Runtime } from "../runtime/assets";
import { connect, type Python, TimeLimitExceeded } from "../runtime/connection";
import { limits } from "../runtime/limits";
import { reasonOf } from "../runtime/messages";
import frameScript from "./frame.js?raw";

// This applies on top of the page's policy, which allows no inline script but `frame.js`.
const POLICY =
  "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval'; worker-src blob:";

export interface Transcript {
  text: string;
  /** Why the messages end where they do, unless the last of them says so itself. */
  ending: "time" | "stopped" | "crashed";
  reason: string;
}

const STOPPED = "Stopped.";

let runtime: Promise<Runtime> | undefined;

/** Starts at once and serves one job, so that nothing one run leaves behind can touch the next. */
export class Sandbox {
  readonly #frame = document.createElement("iframe");
  readonly #end = new AbortController();
  readonly ready: Promise<Python>;

  constructor() {
    const ended = new Promise<never>((_, reject) =>
      this.#end.signal.addEventListener("abort", () => reject(new Error(this.#end.signal.reason))),
    );
    this.ready = Promise.race([this.#start(), ended]);
    this.ready.catch(() => this.close("Python could not start.")); // `run` reports why
  }

  get closed(): boolean {
    return this.#end.signal.aborted;
  }

  /** Never rejects: whatever happens, the messages up to then are returned. */
  async run(job: StudioJob, onStep: (steps: number) => void): Promise<Transcript> {
    let text = "";
    try {
      const python = await this.ready;
      const deadline = performance.now() + job.seconds * limits.studioSecondMs;
      for (let steps = 0; text.length <= job.max_transcript; steps++) {
        onStep(steps);
        const left = deadline - performance.now();
        if (left <= 0) throw new TimeLimitExceeded();
        const part = await python.call(steps === 0 ? job.json : "", left);
        if (!part) break;
        text += part;
      }
      return { text: text.slice(0, job.max_transcript), ending: "crashed", reason: "" };
    } catch (error) {
      const stopped = this.#end.signal.reason === STOPPED;
      const ending = error instanceof TimeLimitExceeded ? "time" : stopped ? "stopped" : "crashed";
      return { text, ending, reason: reasonOf(error).slice(0, 300) };
    } finally {
      this.close();
    }
  }

  close(reason = STOPPED): void {
    this.#end.abort(reason);
    this.#frame.remove();
  }

  async #start(): Promise<Python> {
    try {
      runtime ??= loadRuntime();
      const { workerSource, assets } = await runtime;
      await Promise.all(Object.values(assets));
      return await this.#connect(workerSource, assets);
    } catch (error) {
      if (!this.closed) runtime = undefined; // a failed download must not fail the next try too
      throw error;
    }
  }

  async #connect(workerSource: string, assets: Runtime["assets"]): Promise<Python> {
    const frame = this.#frame;
    this.#end.signal.throwIfAborted();
    frame.hidden = true;
    frame.title = "Sandbox for your code";
    frame.setAttribute("sandbox", "allow-scripts");
    frame.srcdoc = `<meta http-equiv="Content-Security-Policy" content="${POLICY}"><script>${frameScript}</script>`;
    await new Promise((loaded) => {
      frame.onload = loaded;
      document.body.append(frame);
    });
    const python = new MessageChannel();
    const failures = new MessageChannel();
    failures.port1.onmessage = ({ data }) => this.close(`Python failed: ${data}`);
    frame.contentWindow?.postMessage(workerSource, "*", [python.port2, failures.port2]);
    return connect({
      port: python.port1,
      assets,
      entry: "pybench.studio.runner",
      failure: this.#end.signal,
      terminate() {
        failures.port1.close();
        frame.remove();
      },
    });
  }
}
