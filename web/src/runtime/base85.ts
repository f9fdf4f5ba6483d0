/** The single file's parts are in base 85, which is a sixteenth shorter than base 64. */

/** That of Python's `base64.b85encode`, with "." for "<", which could end the element. */
const ALPHABET =
  "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;.=>?@^_`{|}~";
const DIGITS = new Uint8Array(128);
for (let digit = 0; digit < ALPHABET.length; digit++) DIGITS[ALPHABET.charCodeAt(digit)] = digit;

export function fromBase85(text: string): Uint8Array<ArrayBuffer> {
  const missing = (5 - (text.length % 5)) % 5;
  const letters = new TextEncoder().encode(text + "~".repeat(missing));
  const words = new DataView(new ArrayBuffer((letters.length / 5) * 4));
  for (let at = 0, to = 0; to < words.byteLength; to += 4) {
    let word = 0;
    for (const end = at + 5; at < end; at++) word = (Math.imul(word, 85) + DIGITS[letters[at]]) | 0;
    words.setInt32(to, word);
  }
  return new Uint8Array(words.buffer, 0, words.byteLength - missing);
}
