/** What the UI may want to know about where this copy of the bench lives. */

import { signal } from "@preact/signals";
import { readText } from "./assets";
import { isSingleFile, site } from "./site";

/** "update-waiting": a newer build is stored, and the next reload will start it. */
export type OfflineStatus =
  "unavailable" | "preparing" | "ready" | "update-waiting" | "single-file";

/** Browsers keep one store per host, so each copy names its own after its folder. */
export const storageScope: string = isSingleFile
  ? "single-file"
  : new URL(".", location.href).pathname;

/** Where to download the whole bench as one file; null in that file itself. */
export const singleFileUrl: string | null = site.singleFile;

/** Plain HTTP on a LAN address is no secure context, and has no service workers. */
const canWorkOffline = !isSingleFile && "serviceWorker" in navigator;

export const offlineStatus = signal<OfflineStatus>(
  isSingleFile ? "single-file" : canWorkOffline ? "preparing" : "unavailable",
);

/** The licences of everything that the bench bundles, as plain text. */
export function loadNotices(): Promise<string> {
  return readText(site.files.notices);
}

/** Has the service worker store this build, and keeps `offlineStatus` true to what it holds. */
export async function prepareOffline(): Promise<void> {
  if (!canWorkOffline) return;
  const workers = navigator.serviceWorker;
  const giveUp = () => {
    if (offlineStatus.value === "preparing") offlineStatus.value = "unavailable";
  };
  workers.onmessage = ({ data: storedBuild }) => {
    if (storedBuild === null) offlineStatus.value = "unavailable";
    else if (storedBuild === site.build) offlineStatus.value = "ready";
    // A page that came straight from the host is the newer of the two, and is being stored now.
    else if (workers.controller) offlineStatus.value = "update-waiting";
  };
  try {
    const registration = await workers.register("service-worker.js", { updateViaCache: "none" });
    const askForBuild = () => registration.active?.postMessage(site.build);
    const follow = () => {
      const worker = registration.installing ?? registration.waiting;
      worker?.addEventListener("statechange", () => {
        if (worker.state === "activated") askForBuild();
        if (worker.state === "redundant") giveUp();
      });
    };
    registration.onupdatefound = follow;
    workers.oncontrollerchange = askForBuild;
    follow();
    askForBuild();
    if (registration.active) await registration.update().catch(() => {}); // Fails when offline.
  } catch {
    giveUp();
  }
}
