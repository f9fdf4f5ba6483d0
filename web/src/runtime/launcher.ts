/**
 * Inlined at the top of the HTML, so that Python is on its way before the UI's script arrives.
 * It is compiled for very old browsers too, and speaks up when that script cannot run.
 */

import { describeDownload } from "./assets";
import { browserFault } from "./browsers";
import { launch } from "./launch";
import { reasonOf } from "./messages";
import { isSingleFile, site } from "./site";
import { showFailure, watchForStall, whenParsed } from "./start-view";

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
  document.body.textContent = "";
  document.body.append(main);
}

/** A browser does not tell a page why it refused a script, so the host is asked again. */
async function whyScriptFailed(url: string): Promise<string> {
  const response = await fetch(url).catch(() => undefined);
  const type = response?.headers.get("Content-Type") ?? "no type";
  if (!response?.ok || /javascript/.test(type)) return describeDownload(url, response);
  return `Its host sends scripts as ${type}. Ask its owner to send .js files as text/javascript.`;
}

function start(): void {
  addEventListener(
    "error",
    (event) => {
      if (event.target instanceof HTMLScriptElement) {
        whyScriptFailed(event.target.src).then(showFailure);
      } else if (event.message) {
        showFailure(`${event.message}. Try again, or use a newer browser.`);
      }
    },
    { capture: true },
  );
  watchForStall();
  globalThis.earlyLaunch ??= launch();
  // The UI takes the launch over, and reports its failure. A file cut short may hold no UI.
  globalThis.earlyLaunch.python.catch((error) => {
    if (isSingleFile && globalThis.earlyLaunch) showFailure(reasonOf(error));
  });
}

const { singleFile } = site;
const fault = browserFault();
document.documentElement.classList.add("scripted");
if (singleFile !== null && location.protocol === "file:") {
  whenParsed(() => explainOpeningFromDisk(singleFile));
} else if (fault) showFailure(fault);
else start();
