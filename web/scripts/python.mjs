// Runs a Python program inside Pyodide under Node, for the build and for the core's tests.
//
//   node python.mjs [--stdlib ZIP] [--mount NAME=FOLDER]... [--path FOLDER]... -- MODULE [ARG]...
//
// Each FOLDER of this computer appears at /NAME. The rest is as for `python -m MODULE`.

import { parseArgs } from "node:util";
import { loadPyodide } from "pyodide";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    stdlib: { type: "string" },
    mount: { type: "string", multiple: true, default: [] },
    path: { type: "string", multiple: true, default: [] },
  },
});

// SOURCE_DATE_EPOCH keeps time stamps out of byte code, so that equal sources give equal builds.
const env = { SOURCE_DATE_EPOCH: "1000000000" };
const pyodide = await loadPyodide({ stdLibURL: values.stdlib, env });
for (const mount of values.mount) {
  const [, name, folder] = mount.match(/^(\w+)=(.*)$/);
  pyodide.mountNodeFS(`/${name}`, folder);
}

const runModule = pyodide.runPython(`
import gc, runpy, sys

gc.enable()  # The page's standard library starts with collection off.

def run_module(path, argv):
    sys.dont_write_bytecode = True
    sys.path[:0] = path
    sys.argv = list(argv)
    try:
        runpy.run_module(sys.argv[0], run_name="__main__")
    except SystemExit as stop:
        return int(stop.code or 0)
    finally:
        sys.stdout.flush()
    return 0

run_module
`);
try {
  process.exitCode = runModule(values.path, positionals);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
