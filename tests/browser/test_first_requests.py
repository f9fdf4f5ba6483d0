"""The page asks Python for no more before it is ready than the list of imports allows for."""

from tests.browser.bench import Bench
from tests.page.test_start_native import FIRST_REQUESTS

NOTE_EARLY_REQUESTS = """{
  window.early = [];
  const { postMessage } = BroadcastChannel.prototype;
  BroadcastChannel.prototype.postMessage = function (message) {
    const isEarly = message.request && !document.documentElement.dataset.ready;
    if (isEarly) early.push(JSON.parse(message.request).type);
    postMessage.call(this, message);
  };
}"""


def test_the_requests_before_ready(page, site_url):
    page.add_init_script(NOTE_EARLY_REQUESTS)
    Bench(page, site_url, mode=None, pace=None)
    assert page.evaluate("early") == [request["type"] for request in FIRST_REQUESTS]
