// Pyodide and NumPy as they are published, loaded as Pyodide's documentation says to.

import { loadPyodide } from "./pyodide.mjs";

const pyodide = await loadPyodide();
await pyodide.loadPackage(new URL("NUMPY_WHEEL", import.meta.url).href);
pyodide.runPython("import numpy");
postMessage("ready");
