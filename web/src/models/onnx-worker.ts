/** Runs ONNX models on the arrays that Python made. It computes nothing else. */

import type { FeedBatch, FeedTensor } from "../protocol";
import { fromBase64 } from "../runtime/base64";
import type { FromRunner, ToRunner } from "./onnx-messages";

interface OrtTensor {
  type: string;
  dims: number[];
  data: ArrayBufferView | string[];
}
interface OrtSession {
  run(feed: Record<string, OrtTensor>, outputs: string[]): Promise<Record<string, OrtTensor>>;
  release(): Promise<void>;
}
/** `tooling/onnx_runtime.py` defines this ahead of the script. */
declare const ort: {
  env: { logLevel: string; versions: { web: string }; wasm: object };
  Tensor: new (type: string, data: OrtTensor["data"], dims: number[]) => OrtTensor;
  InferenceSession: { create(model: Uint8Array, options: object): Promise<OrtSession> };
};

const ARRAYS: Record<string, new (buffer: ArrayBuffer) => ArrayBufferView> = {
  bool: Uint8Array,
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  uint64: BigUint64Array,
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  int64: BigInt64Array,
  float16: Uint16Array, // the runtime takes the bits
  float32: Float32Array,
  float64: Float64Array,
};
const ONLY_FATAL_ERRORS = 4; // any other error is thrown, and needs no second copy in the log
const LETTERS_AT_ONCE = 8192;

/** Python finishes with one model before it begins with the next. */
let session: OrtSession;

function start(wasmBinary: ArrayBuffer): FromRunner["start"] {
  Object.assign(ort.env.wasm, { wasmBinary, numThreads: 1 });
  ort.env.logLevel = "fatal";
  return `onnxruntime-web ${ort.env.versions.web}`;
}

async function run({ feeds, output }: FeedBatch, model?: ArrayBuffer): Promise<FromRunner["run"]> {
  try {
    if (model) {
      await session?.release();
      const options = { logSeverityLevel: ONLY_FATAL_ERRORS };
      session = await ort.InferenceSession.create(new Uint8Array(model), options);
    }
    const outputs = [];
    for (const feed of feeds) {
      const inputs = Object.entries(feed).map(([name, tensor]) => [name, forRuntime(tensor)]);
      const results = await session.run(Object.fromEntries(inputs), [output]);
      outputs.push(forPython(results[output]));
    }
    return { outputs, failure: null };
  } catch (error) {
    return { outputs: [], failure: error instanceof Error ? error.message : `error ${error}` };
  }
}

function forRuntime({ type, shape, data, texts }: FeedTensor): OrtTensor {
  const values = type === "string" ? texts : new ARRAYS[type](fromBase64(data).buffer);
  return new ort.Tensor(type, values, shape);
}

function forPython({ type, dims: shape, data }: OrtTensor): FeedTensor {
  if (Array.isArray(data)) return { type, shape, data: "", texts: data };
  const bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  let letters = "";
  for (let at = 0; at < bytes.length; at += LETTERS_AT_ONCE)
    letters += String.fromCharCode(...bytes.subarray(at, at + LETTERS_AT_ONCE));
  return { type, shape, data: btoa(letters), texts: [] };
}

self.onmessage = async ({ data }: MessageEvent<ToRunner>) => {
  postMessage(data.kind === "start" ? start(data.binary) : await run(data.batch, data.model));
};
