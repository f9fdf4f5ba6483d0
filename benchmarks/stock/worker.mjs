// Pyodide and NumPy as they are published, loaded the fastest way that Pyodide documents.

import { loadPyodide } from "./pyodide.mjs";

const wheel = fetch("NUMPY_WHEEL").then((response) => response.arrayBuffer());
const pyodide = await loadPyodide();
pyodide.unpackArchive(await wheel, "wheel");
pyodide.runPython("import numpy");
postMessage("ready");
