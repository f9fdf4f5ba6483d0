// The only script of the studio's sandboxed frame; the page's policy names it by its hash.
// It starts one worker, which inherits the frame's lack of an origin and its ban on requests.
addEventListener("message", function start({ source, data, ports: [python, failures] }) {
  if (source !== parent) return;
  removeEventListener("message", start);
  try {
    const worker = new Worker(URL.createObjectURL(new Blob([data], { type: "text/javascript" })));
    worker.onerror = (event) => {
      event.preventDefault();
      failures.postMessage(event.message ?? "the browser refused to run its worker.");
    };
    worker.postMessage(null, [python]);
    addEventListener("pagehide", () => worker.terminate());
  } catch (error) {
    failures.postMessage(String(error));
  }
});
