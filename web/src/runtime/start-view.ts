/** The first view in index.html: how far the start has come, or why it failed and what to do. */

import { limits } from "./limits";
import type { OnProgress } from "./messages";

const element = <T extends HTMLElement>(id: string) => document.getElementById(id) as T;

export const showProgress: OnProgress = (step, share) => {
  if (!element("start")) return;
  element("start-step").textContent = step;
  element("start-ways-on").hidden = true;
  element<HTMLProgressElement>("start-progress").hidden = false;
  element<HTMLProgressElement>("start-progress").value = share;
};

/** Does nothing once the bench has started. */
export function showFailure(reason: string, retry = () => location.reload()): void {
  whenParsed(() => {
    if (!element("start")) return;
    element("start-step").textContent = `The bench could not start. ${reason}`;
    element("start-progress").hidden = true;
    element("start-ways-on").hidden = false;
    element("start-retry").onclick = retry;
  });
}

/** The last resort, for a wait that has no limit of its own: a script, or the browser's storage. */
export function watchForStall(): void {
  let before = 0;
  const timer = setInterval(() => {
    const bar = element<HTMLProgressElement>("start-progress");
    if (!bar) return clearInterval(timer);
    if (!bar.hidden && bar.value === before) {
      showFailure("It has stopped making progress. Close its other tabs, then try again.");
    }
    before = bar.value;
  }, limits.stalledStartMs);
}

export function whenParsed(action: () => void): void {
  if (document.readyState !== "loading") action();
  else document.addEventListener("readystatechange", action, { once: true });
}
