/** A key from a passphrase, and text that only that key can read or change. */

const ROUNDS = 600_000; // of PBKDF2 with SHA-256
const IV_BYTES = 12;

export type Key = Uint8Array<ArrayBuffer>;

export async function deriveKey(passphrase: string, salt: string): Promise<Key> {
  const typed = bytesOf(passphrase.normalize("NFKC"));
  const source = await crypto.subtle.importKey("raw", typed, "PBKDF2", false, ["deriveBits"]);
  const method = { name: "PBKDF2", hash: "SHA-256", salt: bytesOf(salt), iterations: ROUNDS };
  return new Uint8Array(await crypto.subtle.deriveBits(method, source, 256));
}

export async function encrypt(key: Key, text: string): Promise<unknown> {
  const iv = crypto.getRandomValues(new Uint8Array(IV_BYTES));
  const data = await crypto.subtle.encrypt({ name: "AES-GCM", iv }, await aes(key), bytesOf(text));
  return { iv, data };
}

/** Null for anything that `encrypt` did not make with this key. */
export async function decrypt(key: Key, stored: unknown): Promise<string | null> {
  try {
    const { iv, data } = stored as { iv: Key; data: ArrayBuffer };
    const bytes = await crypto.subtle.decrypt({ name: "AES-GCM", iv }, await aes(key), data);
    return new TextDecoder().decode(bytes);
  } catch {
    return null;
  }
}

function aes(key: Key): Promise<CryptoKey> {
  return crypto.subtle.importKey("raw", key, "AES-GCM", false, ["encrypt", "decrypt"]);
}

function bytesOf(text: string) {
  return new TextEncoder().encode(text);
}
