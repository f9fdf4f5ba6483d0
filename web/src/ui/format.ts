/** How numbers and times are written. A verdict's own digits come ready-made from Python. */

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export const when = (time: string | number) => WHEN.format(new Date(time));
export const count = (value: number | null | undefined) => value?.toLocaleString("en") ?? "unknown";
export const decimal = (value: number | null | undefined, places = 4) =>
  value
    ?.toFixed(places)
    .replace(/^-(?=[0.]*$)/, "")
    .replace("-", "−") ?? "none";
export const percent = (share: number) => `${(100 * share).toFixed(1)}%`;
export const short = (digest: string) => digest.slice(0, 8);
