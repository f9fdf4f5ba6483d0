/**
 * Starts Pyodide from bytes in memory, inside a classic worker, with no request of its own.
 *
 * This is the one file that leans on Pyodide's internals. It assumes nothing about its host, so
 * the hosted page, the single file and the studio's sandbox all start the same way. A classic
 * blob worker is the only kind that every engine starts from `file://`.
 */

import type { loadPyodide as LoadPyodide, PyodideAPI } from "pyodide";
import type { Assets, OnProgress } from "./messages";

type Options = NonNullable<Parameters<typeof LoadPyodide>[0]>;

// `tooling/runtime.py` defines these three ahead of this script, from Pyodide's own files.
declare const loadPyodide: typeof LoadPyodide;
declare const _createPyodideModule: Options["createPyodideModule"];
declare const pyodideLockFile: Options["lockFileContents"];

/** Pyodide wants an address for its files. Nothing is ever sent to this one. */
const NOWHERE = "https://pyodide.invalid/";
const SITE_PACKAGES = "/packages";
const TAR_BLOCK = 512;

export interface Booted {
  pyodide: PyodideAPI;
  handle(request: string): string;
}

/** Starts Python, and imports `handle` from the module named `entry`. */
export async function boot(assets: Assets, entry: string, onProgress: OnProgress): Promise<Booted> {
  const pyodide = await startInterpreter(assets);
  onProgress("Loading NumPy", 0.4);
  unpack(pyodide, await assets.packages);
  unpack(pyodide, await assets.pybench);
  pyodide.pyimport("numpy").destroy();
  onProgress("Loading the bench", 0.8);
  const { handle } = pyodide.pyimport("importlib").import_module(entry);
  // Collection was off for the imports, and need never look at what they made.
  pyodide.runPython("import gc; gc.freeze(); gc.enable()");
  return { pyodide, handle: replyingInBytes(pyodide, handle) };
}

/** Pyodide converts a `str` one character at a time, which on a long reply exhausts the memory. */
function replyingInBytes(pyodide: PyodideAPI, handle: unknown): Booted["handle"] {
  const call = pyodide.runPython("lambda handle, text: handle(text).encode(errors='replace')");
  const decoder = new TextDecoder();
  return (request) => {
    const reply = call(handle, request);
    try {
      return decoder.decode(reply.toJs());
    } finally {
      reply.destroy();
    }
  };
}

/**
 * Has Python call `shouldInterrupt` every few dozen byte codes, and raise KeyboardInterrupt when
 * it says so. Pyodide only reads and resets element 0 of its interrupt buffer, so a getter can
 * stand in for the shared memory that static hosts and `file://` do not allow.
 */
export function pollWhileRunning(pyodide: PyodideAPI, shouldInterrupt: () => boolean): void {
  const SIGINT = 2;
  const element = { get: () => (shouldInterrupt() ? SIGINT : 0), set() {} };
  pyodide.setInterruptBuffer(Object.defineProperty({}, 0, element) as Int32Array);
}

/** Whether the interpreter is beyond use after this error, as after a stack overflow in C. */
export function isFatal(error: unknown): boolean {
  return !(error instanceof Error && error.name === "PythonError");
}

function startInterpreter(assets: Assets): Promise<PyodideAPI> {
  const { fetch } = globalThis;
  const { instantiateStreaming } = WebAssembly;
  return new Promise<PyodideAPI>((resolve, reject) => {
    globalThis.fetch = async (url) =>
      new Response(String(url).endsWith(".zip") ? await assets.stdlib : null);
    // Pyodide only logs a failure to instantiate, and then waits for ever.
    WebAssembly.instantiateStreaming = (_, imports) => {
      const instance = assets.interpreter.then((bytes) => WebAssembly.instantiate(bytes, imports));
      instance.catch(reject);
      return instance;
    };
    loadPyodide({
      indexURL: NOWHERE,
      packageBaseUrl: NOWHERE,
      lockFileContents: pyodideLockFile,
      createPyodideModule: _createPyodideModule,
      env: { PYTHONPATH: SITE_PACKAGES },
      fsInit: async (files) => files.mkdirTree(SITE_PACKAGES),
    }).then(resolve, reject);
  }).finally(() => {
    globalThis.fetch = fetch;
    WebAssembly.instantiateStreaming = instantiateStreaming;
  });
}

/**
 * Lays out a tar archive of plain files that our build wrote. Each file becomes a view of the
 * archive's own memory, which is far quicker than Pyodide's `unpackArchive`.
 */
export function unpack(pyodide: PyodideAPI, archive: ArrayBuffer): void {
  const bytes = new Uint8Array(archive);
  const decoder = new TextDecoder();
  const field = (start: number, length: number) =>
    decoder.decode(bytes.subarray(start, start + length)).split("\0")[0];
  let lastFolder = "";
  for (let header = 0; bytes[header]; ) {
    const path = `${SITE_PACKAGES}/${field(header + 345, 155)}/${field(header, 100)}`;
    const size = Number.parseInt(field(header + 124, 12), 8);
    const start = header + TAR_BLOCK;
    const folder = path.slice(0, path.lastIndexOf("/"));
    if (folder !== lastFolder) pyodide.FS.mkdirTree(folder);
    lastFolder = folder;
    pyodide.FS.writeFile(path, bytes.subarray(start, start + size), { canOwn: true });
    header = start + Math.ceil(size / TAR_BLOCK) * TAR_BLOCK;
  }
}
