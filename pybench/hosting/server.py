"""A small web server for the built page: for one learner, or for a room from one laptop."""

import contextlib
import errno
import gzip
import hashlib
import ipaddress
import os
import socket
import socketserver
import sys
import threading
import webbrowser
from dataclasses import dataclass
from functools import lru_cache
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import ifaddr

from pybench.errors import BenchError
from pybench.hosting.site import INDEX, SINGLE_FILE, SITE, site_files

LOOPBACK = "127.0.0.1"
EVERY_ADDRESS = {"": LOOPBACK, "0.0.0.0": LOOPBACK, "::": "::1"}

# Not a port that other tools use: a browser keeps the offline copy by address, and would show it
# in place of whatever was served there next.
DEFAULT_PORT = 8513
PORTS_TO_TRY = 20

# Named here because the system's own table is often wrong for scripts, on Windows above all.
CONTENT_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".mjs": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".txt": "text/plain; charset=utf-8",
    ".wasm": "application/wasm",
    ".woff2": "font/woff2",
    ".webmanifest": "application/manifest+json",
}
ALREADY_COMPRESSED = {".bin", ".png", ".whl", ".zip"}


@dataclass(frozen=True)
class Body:
    """A file's bytes as they are sent, compressed or not."""

    data: bytes
    etag: str


@lru_cache(maxsize=64)
def _load(path: Path, _modified: int, *, gzipped: bool) -> Body:
    data = gzip.compress(path.read_bytes(), 6, mtime=0) if gzipped else path.read_bytes()
    return Body(data, f'"{hashlib.sha256(data).hexdigest()[:16]}"')


class SiteServer(socketserver.ThreadingTCPServer):
    """Serves the files of one folder, each read and compressed once however many ask for it."""

    daemon_threads = True
    # On Windows this option would let two servers share a port without either noticing.
    allow_reuse_address = os.name != "nt"
    # Thirty browsers open six connections each at the same moment; the default queue holds five.
    request_queue_size = 512

    def __init__(self, host: str, port: int, site: Path = SITE) -> None:
        self.site = site
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        self._loading = {name: threading.Lock() for name in site_files(site)}
        super().__init__((host, port), SiteHandler)
        self.port: int = self.socket.getsockname()[1]

    def body(self, name: str, path: Path, *, gzipped: bool) -> Body:
        with self._loading.setdefault(name, threading.Lock()):
            return _load(path, path.stat().st_mtime_ns, gzipped=gzipped)

    def compress_ahead(self) -> None:
        """Compress every file now, so that the first visitor does not wait for it."""
        for name, path in site_files(self.site).items():
            if name != SINGLE_FILE and path.suffix not in ALREADY_COMPRESSED:
                self.body(name, path, gzipped=True)

    def handle_error(self, request: Any, client_address: Any) -> None:
        # A tab closed in the middle of a download is no fault of the server.
        if not isinstance(sys.exception(), ConnectionError | TimeoutError):
            super().handle_error(request, client_address)


class SiteHandler(BaseHTTPRequestHandler):
    server: SiteServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    # Sending one file must fit in this, with a whole room on one slow wireless network.
    timeout = 900

    def do_GET(self) -> None:
        self.wfile.write(self._send_head())

    def do_HEAD(self) -> None:
        self._send_head()

    def _send_head(self) -> bytes:
        """Send the status and the headers, and return the body that belongs to them."""
        name = unquote(self.path.partition("?")[0]).removeprefix("/") or INDEX
        path = site_files(self.server.site).get(name)
        if path is None:
            self.send_error(HTTPStatus.NOT_FOUND)
            return b""
        gzipped = path.suffix not in ALREADY_COMPRESSED and self._accepts_gzip()
        body = self.server.body(name, path, gzipped=gzipped)
        unchanged = body.etag in self.headers.get("If-None-Match", "")
        # An asset has its content in its name, so a browser need never ask for it again.
        keep = "public, max-age=31536000, immutable" if name.startswith("assets/") else "no-cache"
        self.send_response(HTTPStatus.NOT_MODIFIED if unchanged else HTTPStatus.OK)
        self.send_header("Content-Type", CONTENT_TYPES.get(path.suffix, "application/octet-stream"))
        self.send_header("Content-Length", str(len(body.data)))
        if gzipped:
            self.send_header("Content-Encoding", "gzip")
        self.send_header("Cache-Control", keep)
        self.send_header("ETag", body.etag)
        self.send_header("Vary", "Accept-Encoding")
        self.send_header("X-Content-Type-Options", "nosniff")
        self.end_headers()
        return b"" if unchanged else body.data

    def _accepts_gzip(self) -> bool:
        offers = self.headers.get("Accept-Encoding", "").lower().replace(" ", "").split(",")
        return any(
            coding == "gzip" and (not weight or weight.strip("0."))
            for coding, _, weight in (offer.partition(";q=") for offer in offers)
        )

    def log_message(self, format: str, *args: Any) -> None:
        """Log nothing, so that the address to hand out stays on the screen."""


def listen(host: str, port: int) -> SiteServer:
    """A server on `port` or, if that is busy, on the next free one. Port 0 means any."""
    if not 0 <= port <= 65535:
        raise BenchError(f"The port must be from 0 to 65535, not {port}.")
    ports = range(port, min(port + PORTS_TO_TRY, 65536))
    for candidate in ports:
        try:
            return SiteServer(host, candidate)
        except (OSError, TypeError) as error:  # TypeError: a host name that cannot be encoded.
            code = getattr(error, "errno", None)
            # Windows answers "access denied" for ports that it has set aside.
            if code == errno.EADDRINUSE or (os.name == "nt" and isinstance(error, PermissionError)):
                continue
            if code == errno.EACCES:
                raise BenchError(
                    f"This account may not use port {port}. Try one above 1023."
                ) from error
            raise BenchError(
                f"Cannot serve on {host!r} ({error}). Give one of this computer's own addresses, "
                "without a port, or 0.0.0.0 for all of them."
            ) from error
    raise BenchError(f"Ports {ports[0]} to {ports[-1]} are all busy. Choose another with --port.")


def serve(host: str = LOOPBACK, port: int = DEFAULT_PORT, open_browser: bool = True) -> None:
    """Serve the page until interrupted, and say where it is."""
    with listen(host, port) as server, contextlib.suppress(KeyboardInterrupt):
        server.compress_ahead()
        print(announcement(host, server.port, wanted_port=port), flush=True)
        if open_browser:
            # In a thread, because a text-mode browser does not return until it is closed.
            url = own_url(host, server.port)
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        server.serve_forever()


def own_url(host: str, port: int) -> str:
    """The address that works on the serving computer itself."""
    host = EVERY_ADDRESS.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def announcement(host: str, port: int, wanted_port: int) -> str:
    lines = [f"The bench is at {own_url(host, port)}"]
    if wanted_port not in (0, port):
        lines.append(
            f"Port {wanted_port} was busy. Browsers keep saved work by address, "
            f"so work done on port {wanted_port} will not show here."
        )
    if host in EVERY_ADDRESS:
        lines += [
            f"Hand out this address: {own_url(address, port)} (network {network})"
            for address, network in network_addresses().items()
        ] or ["This computer is on no network, so nobody else can reach it."]
    elif not _is_loopback(host):
        lines.append(f"Hand out this address: {own_url(host, port)}")
    return "\n".join([*lines, "Press Ctrl+C to stop."])


def network_addresses() -> dict[str, str]:
    """This computer's IPv4 addresses that others may reach, each with its adapter's name.

    An adapter that no network has answered, such as an unplugged one, gives itself a link-local
    address, 169.254.x.x.
    """
    return {
        ip.ip: adapter.nice_name
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
        and not (_is_loopback(ip.ip) or ipaddress.ip_address(ip.ip).is_link_local)
    }


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
