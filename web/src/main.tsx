/** Starts Python behind the first view in index.html, then hands the page to the app. */

import { render } from "preact";
import { attempt, catchUp, connect, messageOf, send } from "./bridge/requests";
import { facts } from "./bridge/state";
import { openFiles } from "./open/routes";
import { App } from "./shell/App";
import { openStorage, otherTabs, profile, storageError } from "./storage/autosave";

const OTHER_TAB_MS = 250;
const element = <T extends HTMLElement>(id: string) => document.getElementById(id) as T;
const storageOpen = openStorage();

async function start(): Promise<void> {
  element("start-retry").hidden = true;
  try {
    await connect((step, share) => {
      element("start-step").textContent = step;
      element<HTMLProgressElement>("start-progress").value = share;
    }, storageOpen);
    facts.value = await send("StateFacts", {});
  } catch (error) {
    element("start-step").textContent = `The bench could not start. ${messageOf(error)}`;
    element("start-retry").hidden = false;
    return;
  }
  await followLink();
  element("start").remove();
  render(<App />, element("app"));
  listen();
  document.documentElement.dataset.ready = "true";
}

/** Applies the settings in the address once, so that a reload returns to the work instead. */
async function followLink(): Promise<void> {
  const query = location.hash.slice(1);
  if (!query.includes("=")) return;
  history.replaceState(null, "", location.pathname + location.search);
  await attempt("FollowLink", { query });
}

function listen(): void {
  let timer: number | undefined;
  otherTabs.onmessage = () => {
    clearTimeout(timer);
    timer = window.setTimeout(catchUp, OTHER_TAB_MS);
  };
  addEventListener("focus", catchUp);
  addEventListener("hashchange", followLink);
  addEventListener("beforeunload", (event) => {
    if (storageError.value && profile.value.unexported) event.preventDefault();
  });
  // Left to itself, the browser would leave the bench to show a dropped file.
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    const [first, ...rest] = event.dataTransfer?.files ?? [];
    if (!first || event.defaultPrevented) return;
    event.preventDefault();
    openFiles([first, ...rest]);
  });
}

element("start-retry").onclick = start;
start();
