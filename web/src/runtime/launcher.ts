/** Inlined at the top of the HTML, so that Python is on its way before the UI's script arrives. */

import { launch } from "./launch";
import { site } from "./site";

/** Browsers refuse a page on disk its neighbouring scripts, so the static site cannot run. */
function explainOpeningFromDisk(singleFile: string): void {
  const link = Object.assign(document.createElement("a"), { href: singleFile });
  link.append(`Open ${singleFile}`);
  const heading = document.createElement("h1");
  heading.append("This copy of the bench needs a web server");
  const advice = document.createElement("p");
  advice.append(
    link,
    " instead. It is in the same folder, holds the whole bench and needs no server or network." +
      " To use this page, put the whole folder on any static web host.",
  );
  const main = document.createElement("main");
  main.style.cssText =
    "font: 1.1rem/1.5 system-ui; max-width: 40rem; margin: 4rem auto; padding: 1rem";
  main.append(heading, advice);
  document.body.replaceChildren(main);
}

const { singleFile } = site;
if (singleFile !== null && location.protocol === "file:") {
  addEventListener("DOMContentLoaded", () => explainOpeningFromDisk(singleFile));
} else {
  globalThis.earlyLaunch ??= launch();
  // `startPython` reports a failure once the UI is there to show it.
  globalThis.earlyLaunch.python.catch(() => {});
}
