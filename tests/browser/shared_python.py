"""One booted Python that serves test after test, because a boot costs more than most tests do.

It is the page's real worker, kept alive in a tab of its own. A test's tab reaches it over a
BroadcastChannel, and resets it as every page does on loading: by restoring the stored work.
"""

import contextlib
import json

LEND = """async (name) => {
  const python = await earlyLaunch.python;
  const channel = new BroadcastChannel(name);
  channel.onmessage = ({ data: { id, request } }) => python.call(request).then(
    (text) => channel.postMessage({ id, text }),
    (error) => channel.postMessage({ id, error: { name: error.name, message: error.message } }),
  );
}"""
BORROW = """(url, name) => {
  if (window !== top || !location.href.startsWith(url)) return;
  const channel = new BroadcastChannel(name);
  const waiting = new Map();
  channel.onmessage = ({ data }) => waiting.get(data.id)?.(data);
  const call = (request) => new Promise((resolve, reject) => {
    const id = crypto.randomUUID();
    waiting.set(id, ({ text, error }) =>
      error ? reject(Object.assign(new Error(), error)) : resolve(text));
    channel.postMessage({ id, request });
  });
  globalThis.earlyLaunch = { python: Promise.resolve({ call }), watch() {} };
}"""
# A tab behind another one draws once a second, and every click waits for that. A window does not.
OPEN_WINDOW = "() => { open('about:blank', '', 'popup,noopener'); }"
IS_ALIVE = "earlyLaunch.python.then((python) => python.call('{}')).then(() => true, () => false)"


class SharedPython:
    def __init__(self, context, url, name):
        self.context = context
        self.url = url
        self.name = name
        self.lender = context.new_page()
        # Without the UI's script, this tab starts Python and never touches storage.
        self.lender.route(
            "**/assets/index-*.js", lambda route: route.fulfill(content_type="text/javascript")
        )
        self._boot()

    def _boot(self):
        self.lender.goto(self.url)
        self.lender.evaluate(LEND, self.name)

    @contextlib.contextmanager
    def tab(self):
        """A blank tab. At `url` it uses the booted Python, also after a reload."""
        if not self.lender.evaluate(IS_ALIVE):
            self._boot()
        with self.context.expect_page() as opened:
            self.lender.evaluate(OPEN_WINDOW)
        with opened.value as page:
            page.add_init_script(f"({BORROW})({json.dumps(self.url)}, {json.dumps(self.name)})")
            yield page

    def clear_storage(self):
        devtools = self.context.new_cdp_session(self.lender)
        stored = {"origin": self.url.rstrip("/"), "storageTypes": "all"}
        devtools.send("Storage.clearDataForOrigin", stored)
        devtools.detach()
