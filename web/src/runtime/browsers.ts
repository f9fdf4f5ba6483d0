/** Whether this browser can run the bench. */

import OLDEST from "../../oldest-browsers.json";

const LATEST_STYLE = "color: color-mix(in srgb, red, blue)";
const ADVICE =
  `Use Chrome or Edge ${OLDEST.chrome}, Firefox ${OLDEST.firefox} or Safari ${OLDEST.safari}, ` +
  "or a newer one.";

/** Why this browser cannot run the bench, if it cannot. */
export function browserFault(): string | undefined {
  if (!("DecompressionStream" in self && "toSorted" in [] && CSS.supports(LATEST_STYLE))) {
    return `This browser is too old. ${ADVICE}`;
  }
  if (!("WebAssembly" in self)) {
    return (
      "This browser has WebAssembly switched off, as Safari's Lockdown Mode and some strict " +
      "security settings do. Make an exception for this page, or use another browser."
    );
  }
}
