/** Follows the address: on arrival, on Back and Forward, and when a link is pasted. */

import { attempt } from "../bridge/requests";
import { page, pageAt } from "./navigation";

export async function followAddress(): Promise<void> {
  const { hash } = location;
  page.value = pageAt(hash);
  if (hash.includes("=") && !hash.startsWith("#/")) await followSettings(hash.slice(1));
}

/** Applies the settings once, so that a reload returns to the work instead. */
async function followSettings(query: string): Promise<void> {
  history.replaceState(null, "", location.href.split("#")[0]);
  await attempt("FollowLink", { query });
}
