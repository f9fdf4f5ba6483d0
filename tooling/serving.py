"""A site served on loopback for as long as a test or a benchmark needs it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from socketserver import BaseRequestHandler, TCPServer

from pybench.hosting.server import LOOPBACK, SiteHandler, SiteServer


@contextmanager
def running(server: TCPServer) -> Iterator[str]:
    """Run a server in a thread, and give its address."""
    with server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"http://{LOOPBACK}:{server.socket.getsockname()[1]}/"
        finally:
            server.shutdown()


@contextmanager
def serving(site: Path, handler: type[BaseRequestHandler] = SiteHandler) -> Iterator[str]:
    """Serve a folder as `pybench serve` would."""
    server = SiteServer(LOOPBACK, 0, site)
    server.RequestHandlerClass = handler
    with running(server) as url:
        yield url
