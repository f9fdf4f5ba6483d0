/** The bundled typeface. A script adds it, so that the first view never waits for it. */

import file from "@fontsource-variable/source-sans-3/files/source-sans-3-latin-wght-normal.woff2?url";

export function addTypeface(): void {
  // Enlarged to the size of the system's typeface, which shows until it arrives.
  const options = { weight: "200 900", display: "swap", sizeAdjust: "108%" } as const;
  document.fonts.add(new FontFace("Source Sans 3 Variable", `url("${file}")`, options));
}
