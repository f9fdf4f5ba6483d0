/** Starts Python behind the first view in index.html, then hands the page to the app. */

import { render } from "preact";
import { catchUp, connect, messageOf, send } from "./bridge/requests";
import { facts } from "./bridge/state";
import { openFiles } from "./open/routes";
import { prepareOffline } from "./runtime/hosting";
import { showFailure, showProgress } from "./runtime/start-view";
import { App } from "./shell/App";
import { followAddress, followStep } from "./shell/address";
import { addTypeface } from "./shell/typeface";
import { openStorage, otherTabs, profile, storageError } from "./storage/autosave";

const OTHER_TAB_MS = 250;
const storageOpen = openStorage();

async function start(): Promise<void> {
  try {
    await connect(showProgress, storageOpen);
    facts.value = await send("StateFacts", {});
    await followAddress();
    render(<App />, document.getElementById("app") as HTMLElement);
  } catch (error) {
    return showFailure(messageOf(error), start);
  }
  document.getElementById("start")?.remove();
  listen();
  document.documentElement.dataset.ready = "true";
  // Only now, so that the offline copy comes from the browser's cache and delays nothing.
  prepareOffline();
}

function listen(): void {
  let timer: number | undefined;
  otherTabs.onmessage = () => {
    clearTimeout(timer);
    timer = window.setTimeout(catchUp, OTHER_TAB_MS);
  };
  addEventListener("focus", catchUp);
  addEventListener("hashchange", followAddress);
  addEventListener("popstate", followStep);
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

addTypeface();
start();
