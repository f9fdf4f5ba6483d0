/** Gets the runtime's bytes: from beside the page, or from inside the single file. */

import { fromBase85 } from "./base85";
import { limits } from "./limits";
import { ASSET_NAMES, type AssetName, type Assets } from "./messages";
import { isSingleFile, type SiteFile, site } from "./site";
import { whenParsed } from "./start-view";

export interface Runtime {
  /** The text of a classic worker that speaks `messages.ts`. */
  workerSource: string;
  assets: Assets;
}

/** Starts reading every part, and resolves as soon as the worker can be made. */
export async function loadRuntime(onShare?: (share: number) => void): Promise<Runtime> {
  const total = ASSET_NAMES.reduce((sum, name) => sum + site.files[name].size, 0);
  let received = 0;
  const count = (bytes: number) => {
    received += bytes;
    onShare?.(received / total);
  };
  const workerSource = readText(site.files.worker);
  const part = (name: AssetName) => readPart(site.files[name], count);
  const [interpreter, stdlib] = [part("interpreter"), part("stdlib")];
  // Python can start on these two alone, so the rest arrives while it does.
  const later = Promise.all([interpreter, stdlib]);
  const assets: Assets = {
    interpreter,
    stdlib,
    packages: later.then(() => part("packages")),
    pybench: later.then(() => part("pybench")),
  };
  // Whoever awaits a part hears of its failure; the others need not report it again.
  Promise.allSettled(Object.values(assets));
  return { workerSource: await workerSource, assets };
}

export async function readText(file: SiteFile): Promise<string> {
  return new TextDecoder().decode(await readPart(file));
}

/** The bytes of any part of the build, whether it is hosted, stored offline or embedded. */
export async function readPart(
  file: SiteFile,
  count?: (bytes: number) => void,
): Promise<ArrayBuffer> {
  const stall = new AbortController();
  let timer = setTimeout(() => stall.abort(), limits.stallMs);
  let response: Response | undefined;
  try {
    response = await (isSingleFile ? embedded(file) : download(file, stall));
    const { body, ok } = response;
    if (!ok || !body) throw new Error("it is refused");
    const reader = (
      file.gzip ? body.pipeThrough(new DecompressionStream("gzip")) : body
    ).getReader();
    const bytes = new Uint8Array(file.size);
    let length = 0;
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      clearTimeout(timer);
      timer = setTimeout(() => stall.abort(), limits.stallMs);
      bytes.set(part.value, length);
      length += part.value.length;
      count?.(part.value.length);
    }
    if (length < file.size) throw new Error("it is cut short");
    return bytes.buffer;
  } catch (cause) {
    const message = isSingleFile
      ? "This file is incomplete or damaged. Copy or download it again."
      : describeDownload(file.path, response);
    throw new Error(message, { cause });
  } finally {
    clearTimeout(timer);
  }
}

/** What to tell the user about a download that failed, given the host's answer if any came. */
export function describeDownload(path: string, response?: Response): string {
  const failed = `Could not download ${path}`;
  if (!response) return `${failed}. Check the connection and try again.`;
  if (response.ok) return `${failed} whole. Try again; if it recurs, the host's copy is damaged.`;
  return (
    `${failed}: the host answered ${response.status}. Reload the page. If that does not help, ` +
    "ask the host's owner to serve the whole folder, its .wasm and .bin files too."
  );
}

function download(file: SiteFile, { signal }: AbortController): Promise<Response> {
  // The UI's own script and styles come first: they give the learner something to read.
  return fetch(file.path, { signal, priority: "low" });
}

async function embedded(file: SiteFile): Promise<Response> {
  await new Promise<void>(whenParsed);
  return new Response(fromBase85(document.getElementById(file.path)?.textContent ?? ""));
}
