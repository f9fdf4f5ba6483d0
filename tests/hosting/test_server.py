import gzip
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from threading import Barrier
from urllib.parse import urlsplit

import ifaddr
import pytest

from pybench.errors import BenchError
from pybench.hosting import server
from pybench.hosting.site import SINGLE_FILE, SITE, site_files
from tooling.serving import serving

SCRIPT = b"console.log('bench');" * 50


@pytest.fixture
def url(tmp_path):
    site = tmp_path / "site"
    (site / "assets").mkdir(parents=True)
    (tmp_path / "secret.txt").write_text("not part of the site")
    (site / "index.html").write_text("<h1>Bench</h1>")
    for name in ["a.js", "a.mjs", "a.wasm", "a.bin"]:
        (site / "assets" / name).write_bytes(SCRIPT)
    with serving(site) as url:
        yield url


def get(url, path, headers=(), method="GET"):
    with closing(HTTPConnection(urlsplit(url).netloc, timeout=120)) as connection:
        connection.request(method, path, headers=dict(headers))
        response = connection.getresponse()
        return response, response.read()


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        ("/", "text/html"),
        ("/?seed=3", "text/html"),
        ("/assets/a.js", "text/javascript"),
        ("/assets/a.mjs", "text/javascript"),
        ("/assets/a.wasm", "application/wasm"),
    ],
)
def test_types_come_from_the_server_itself(url, path, kind):
    response, _ = get(url, path)
    assert (response.status, response.headers.get_content_type()) == (200, kind)


@pytest.mark.parametrize(
    "path",
    [
        "/../secret.txt",
        "/%2e%2e/secret.txt",
        "/assets/..%2f..%2fsecret.txt",
        "/..\\secret.txt",
        "/assets/",
        "/assets",
        "/missing.js",
        "/%00",
    ],
)
def test_nothing_but_the_sites_files_is_served(url, path):
    assert get(url, path)[0].status == 404


@pytest.mark.parametrize(
    ("accepted", "compressed"),
    [
        ("gzip, deflate, br", True),
        ("br, GZIP;q=0.5", True),
        ("gzip;q=0", False),
        ("identity", False),
    ],
)
def test_files_are_compressed_for_whoever_accepts_it(url, accepted, compressed):
    response, body = get(url, "/assets/a.wasm", {"Accept-Encoding": accepted})
    assert response.headers["Content-Encoding"] == ("gzip" if compressed else None)
    assert (gzip.decompress(body) if compressed else body) == SCRIPT


def test_an_archive_is_not_compressed_twice(url):
    assert get(url, "/assets/a.bin", {"Accept-Encoding": "gzip"})[1] == SCRIPT


def test_assets_are_kept_for_good_and_the_page_is_checked_each_time(url):
    assert "immutable" in get(url, "/assets/a.js")[0].headers["Cache-Control"]
    page, _ = get(url, "/")
    assert page.headers["Cache-Control"] == "no-cache"
    again, body = get(url, "/", {"If-None-Match": page.headers["ETag"]})
    assert (again.status, body) == (304, b"")


def test_head_gives_the_length_and_no_body(url):
    response, body = get(url, "/assets/a.js", method="HEAD")
    assert (response.headers["Content-Length"], body) == (str(len(SCRIPT)), b"")


@pytest.mark.full
def test_thirty_simultaneous_first_loads_all_get_every_byte():
    learners = 30
    files = {name: path.read_bytes() for name, path in site_files().items() if name != SINGLE_FILE}
    together = Barrier(learners)

    def arrives_whole(name):
        response, body = get(url, f"/{name}", {"Accept-Encoding": "gzip"})
        compressed = response.headers["Content-Encoding"] == "gzip"
        return (gzip.decompress(body) if compressed else body) == files[name]

    def first_load(_):
        together.wait()
        with ThreadPoolExecutor(6) as connections:
            return all(connections.map(arrives_whole, files))

    with serving(SITE) as url, ThreadPoolExecutor(learners) as room:
        assert list(room.map(first_load, range(learners))) == [True] * learners


@pytest.mark.full
def test_a_busy_port_gives_way_to_a_later_one():
    with socket.create_server(("127.0.0.1", 0)) as other:
        busy = other.getsockname()[1]
        with server.listen("127.0.0.1", busy) as listening:
            assert busy < listening.port < busy + server.PORTS_TO_TRY


@pytest.mark.full
def test_when_every_port_is_busy_the_message_says_so(monkeypatch):
    monkeypatch.setattr(server, "PORTS_TO_TRY", 1)
    with socket.create_server(("127.0.0.1", 0)) as other, pytest.raises(BenchError, match="busy"):
        server.listen("127.0.0.1", other.getsockname()[1])


@pytest.mark.parametrize("port", [-1, 65536])
@pytest.mark.full
def test_an_impossible_port_is_refused(port):
    with pytest.raises(BenchError, match="from 0 to 65535"):
        server.listen("127.0.0.1", port)


@pytest.mark.full
def test_an_address_that_is_not_this_computers_is_explained(monkeypatch):
    def refuse(_):
        raise OSError(99, "Cannot assign requested address")

    monkeypatch.setattr(server.SiteServer, "server_bind", refuse)
    with pytest.raises(BenchError, match="own addresses"):
        server.listen("127.0.0.1", 0)


def adapter(name, *addresses):
    return ifaddr.Adapter(name, name, [ifaddr.IP(address, 24, name) for address in addresses])


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "::1"])
def test_loopback_has_nothing_to_hand_out(host):
    assert "Hand out" not in server.announcement(host, 8513, 8513)


def test_a_lan_address_is_the_one_to_hand_out():
    assert "Hand out this address: http://192.0.2.7:80/" in server.announcement("192.0.2.7", 80, 80)


def test_serving_on_every_address_lists_those_that_others_can_use(monkeypatch):
    adapters = [
        adapter("lo", "127.0.0.1"),
        adapter("Unplugged", "169.254.7.7"),
        adapter("Wi-Fi", "192.0.2.7", ("fe80::1", 0, 2)),
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    own, handed_out, _ = server.announcement("0.0.0.0", 8513, 8513).splitlines()
    assert own.endswith(" http://127.0.0.1:8513/")
    assert handed_out.endswith(" http://192.0.2.7:8513/ (network Wi-Fi)")
    adapters.pop()
    assert "on no network" in server.announcement("0.0.0.0", 8513, 8513)


def test_another_port_comes_with_a_warning_about_saved_work():
    assert "8513 will not show" in server.announcement("127.0.0.1", 8514, 8513)
    assert "busy" not in server.announcement("127.0.0.1", 40000, 0)
