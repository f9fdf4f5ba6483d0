// Bundles the TypeScript with Vite into the folder given as the only argument.
// `tooling/site.py` assembles the static site and the single file from these parts.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "vite";

const root = fileURLToPath(new URL("..", import.meta.url));
const [target] = process.argv.slice(2);
const oldest = JSON.parse(readFileSync(join(root, "oldest-browsers.json"), "utf8"));

function bundle(folder, options) {
  return build({
    root,
    base: "./",
    configFile: false,
    publicDir: false,
    logLevel: "warn",
    build: {
      outDir: join(target, folder),
      target: Object.entries(oldest).map(([browser, version]) => browser + version),
      emptyOutDir: false,
      reportCompressedSize: false,
      chunkSizeWarningLimit: 2000,
      ...options,
      rolldownOptions: { checks: { bundlerTimings: false }, ...options.rolldownOptions },
    },
  });
}

/** A classic script that runs on its own, outside the UI's module graph. */
function standalone(name, entry, options) {
  const lib = { entry: join(root, "src/runtime", entry), formats: ["iife"], name };
  return bundle("scripts", { lib: { ...lib, fileName: () => `${name}.js` }, ...options });
}

await Promise.all([
  bundle("hosted", { modulePreload: { polyfill: false } }),
  bundle("single", {
    assetsInlineLimit: () => true,
    cssCodeSplit: false,
    modulePreload: false,
    rolldownOptions: { output: { codeSplitting: false } },
  }),
  standalone("launcher", "launcher.ts", { target: "es2017" }),
  standalone("worker", "worker.ts"),
  standalone("onnx", "../models/onnx-worker.ts"),
  standalone("offline", "offline/service-worker.ts"),
]);
