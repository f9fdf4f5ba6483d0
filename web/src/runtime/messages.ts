/** What the page and a Python worker say to each other over their MessagePort. */

/** The parts of the runtime, in the order in which the worker needs them. */
export const ASSET_NAMES = ["interpreter", "stdlib", "packages", "pybench"] as const;
export type AssetName = (typeof ASSET_NAMES)[number];

/** Each part resolves on its own, so that Python starts while NumPy is still downloading. */
export type Assets = Record<AssetName, Promise<ArrayBuffer>>;

export function eachAsset<T>(make: (name: AssetName) => T): Record<AssetName, T> {
  return Object.fromEntries(ASSET_NAMES.map((name) => [name, make(name)])) as Record<AssetName, T>;
}

/** `share` runs from 0 to 1. */
export type OnProgress = (step: string, share: number) => void;

export type ToWorker =
  /** `entry` names a Python module that has `handle(request: str) -> str`. */
  | { kind: "start"; entry: string }
  | { kind: "asset"; name: AssetName; bytes: ArrayBuffer }
  /** A further Python package, as a tar archive. */
  | { kind: "install"; bytes: ArrayBuffer }
  | { kind: "call"; request: string; limitMs?: number };

/** `start` and every `install` and `call` get one `answer`, `raised`, `interrupted` or `crashed`, in order. */
export type FromWorker =
  | { kind: "progress"; step: string; share: number }
  | { kind: "busy" }
  | { kind: "answer"; text: string }
  | { kind: "raised"; reason: string }
  | { kind: "interrupted" }
  | { kind: "crashed"; reason: string };

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
