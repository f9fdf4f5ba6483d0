/** What the build tells the page about itself, in a JSON block at the top of the HTML. */

import type { AssetName } from "./messages";

export interface SiteFile {
  /** A relative address; in the single file, the id of the element that holds the bytes. */
  path: string;
  size: number;
  gzip: boolean;
}

export interface Site {
  build: string;
  /** The name of the single file beside this page, or null when this is the single file. */
  singleFile: string | null;
  /** Any further name is a part that is read on first use, such as a Python package. */
  files: Record<AssetName | "worker" | "notices", SiteFile> & Partial<Record<string, SiteFile>>;
}

export const site: Site = JSON.parse(document.getElementById("pybench-site")?.textContent ?? "");
export const isSingleFile = site.singleFile === null;
