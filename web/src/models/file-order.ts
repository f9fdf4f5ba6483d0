/** Which of several model files is probably the baseline. The user confirms it. */

const OLDER = /(?<![a-z])(base|active|old|current)/i;
const NEWER = /(?<![a-z])(candidate|new)/i;

const age = (name: string) => Number(OLDER.test(name)) - Number(NEWER.test(name));
const stem = (name: string) => name.replace(/\d+/g, "");

/** By the words in their names, or in a series such as v9, v10 by number, or else as given. */
export function oldestFirst<T extends { name: string }>(files: T[]): T[] {
  const series = new Set(files.map(({ name }) => stem(name))).size === 1;
  return [...files].sort((a, b) =>
    series ? a.name.localeCompare(b.name, "en", { numeric: true }) : age(b.name) - age(a.name),
  );
}
