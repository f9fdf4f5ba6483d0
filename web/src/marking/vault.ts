/**
 * Where marking is stored, outside every workspace. A site has a store to itself. Local files share
 * one, so from disk all rows are encrypted, and each passphrase opens a vault of its own.
 */

import { signal } from "@preact/signals";
import { storageScope } from "../runtime/hosting";
import { type RowCodec, RowStore } from "../storage/rows";
import { decrypt, deriveKey, encrypt } from "./encryption";
import { keepInTab, tabMemory } from "./tabMemory";

export const isEncrypted = location.protocol === "file:";

/** What the marker must do with a passphrase before marking goes on. */
export const lock = signal<"choose" | "enter" | null>(null);
/** True once a row was met that this vault's key did not write. Such rows are left out. */
export const foreignRows = signal(false);

const codec: RowCodec<string> = {
  async encode(text) {
    if (!isEncrypted) return text;
    const { unlocked } = tabMemory();
    if (!unlocked) throw new Error("There is no key.");
    return encrypt(unlocked.key, text);
  },
  async decode(stored) {
    if (!isEncrypted) return String(stored);
    const { unlocked } = tabMemory();
    const text = unlocked ? await decrypt(unlocked.key, stored) : null;
    if (text === null) foreignRows.value = true;
    return text ?? "";
  },
};

/** A group for each vault, with every edit to a mark. `check` tells the right passphrase. */
export const marksStore = new RowStore<string, { check?: unknown }>(
  `pybench:${storageScope}:marks`,
  codec,
);
/** A group for each class, with its files and settings. `about` is what the list of classes shows. */
export const classStore = new RowStore<string, { about?: unknown }>(
  `pybench:${storageScope}:classes`,
  codec,
);
export const { encode, decode } = codec;

let onUnlocked = (_isFirst: boolean) => {};

export const vault = (): string => tabMemory().unlocked?.vault ?? "marks";

/** Waits for the passphrase if one is needed. Resolves to true if the marker chose the first one. */
export async function openVault(): Promise<boolean> {
  await Promise.all([marksStore.open(), classStore.open()]);
  if (!isEncrypted || marksStore.lost.value) return false;
  const vaults = await marksStore.headers();
  if (vaults.some(({ id }) => id === tabMemory().unlocked?.vault)) return false;
  lock.value = vaults.length ? "enter" : "choose";
  return new Promise((resolve) => {
    onUnlocked = resolve;
  });
}

/** Resolves to false if no vault has this passphrase. */
export async function enterPassphrase(passphrase: string): Promise<boolean> {
  for (const { id, check } of await marksStore.headers()) {
    const key = await deriveKey(passphrase, id);
    if ((await decrypt(key, check)) !== id) continue;
    unlock(id, key);
    return true;
  }
  return false;
}

/** Any other vault stays as it is, in case its passphrase is remembered later. */
export async function choosePassphrase(passphrase: string): Promise<void> {
  if (await enterPassphrase(passphrase)) return;
  const id = crypto.randomUUID();
  const key = await deriveKey(passphrase, id);
  const check = await encrypt(key, id);
  if (!(await marksStore.save(id, [], () => ({ check })))) throw new Error(`${marksStore.error}`);
  unlock(id, key);
}

export async function eraseVaults(): Promise<void> {
  await Promise.all([marksStore.erase(), classStore.erase()]);
  keepInTab({ unlocked: undefined, openClass: undefined, learner: undefined });
  foreignRows.value = false;
  if (lock.value) {
    await Promise.all([marksStore.open(), classStore.open()]);
    lock.value = "choose";
  }
}

function unlock(vault: string, key: Uint8Array<ArrayBuffer>): void {
  keepInTab({ unlocked: { vault, key } });
  onUnlocked(lock.value === "choose");
  lock.value = null;
}
