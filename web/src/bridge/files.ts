/** Files on their way to and from Python, where bytes travel as base64. */

import type { Download, UploadedFile } from "../protocol";
import { fromBase64 } from "../runtime/base64";
import { reporting } from "./requests";
import { facts, hint } from "./state";

const MEGABYTE = 1_000_000;

export function upload(file: File): Promise<UploadedFile> {
  const limit = facts.value.max_file_bytes;
  if (file.size > limit) {
    const [size, most] = [file.size, limit].map((bytes) => Math.round(bytes / MEGABYTE));
    return Promise.reject(new Error(`${file.name} has ${size} MB; no file may pass ${most} MB.`));
  }
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () =>
      resolve({ name: file.name, data: String(reader.result).split(",")[1] ?? "" });
    reader.onerror = () => reject(new Error(`${file.name} could not be read. Is it a folder?`));
    reader.readAsDataURL(new Blob([file]));
  });
}

/** Does something with a file that the user chose. A refusal is shown under the file's name. */
export function withFile<T>(file: File, action: (sent: UploadedFile) => Promise<T>) {
  return reporting(async () =>
    action(await upload(file)).catch((error: Error) => {
      error.message = `${file.name || "The pasted text"} was refused. ${error.message}`;
      throw error;
    }),
  );
}

export function saveBlob(name: string, content: BlobPart): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  explainHeldDownload(name);
}

/** On a page sent over plain HTTP, Chrome and Edge hold back all but a few kinds of file. */
export function explainHeldDownload(name: string): void {
  const held = !isSecureContext && "chrome" in window && !/\.(json|csv|txt|png)$/i.test(name);
  hint.value = held
    ? `This address is plain HTTP, so the browser may hold back ${name}. ` +
      "Open its downloads list, beside the address bar, and press Keep."
    : null;
}

/** Saves the file that a request answered with, unless the request was refused. */
export function download(file: Download | undefined): void {
  if (file) saveBlob(file.name, fromBase64(file.data));
}
