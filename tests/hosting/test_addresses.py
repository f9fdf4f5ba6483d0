import ifaddr
import pytest

from pybench.hosting.server import announcement


def adapter(name, *addresses):
    return ifaddr.Adapter(name, name, [ifaddr.IP(address, 24, name) for address in addresses])


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "::1"])
def test_loopback_has_nothing_to_hand_out(host):
    assert "Hand out" not in announcement(host, 8513, 8513)


def test_a_lan_address_is_the_one_to_hand_out():
    assert "Hand out this address: http://192.0.2.7:80/" in announcement("192.0.2.7", 80, 80)


def test_serving_on_every_address_lists_those_that_others_can_use(monkeypatch):
    adapters = [
        adapter("lo", "127.0.0.1"),
        adapter("Unplugged", "169.254.7.7"),
        adapter("Wi-Fi", "192.0.2.7", ("fe80::1", 0, 2)),
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert announcement("0.0.0.0", 8513, 8513).splitlines()[:-1] == [
        "The bench is at http://127.0.0.1:8513/",
        "Hand out this address: http://192.0.2.7:8513/ (network Wi-Fi)",
    ]
    adapters.pop()
    assert "on no network" in announcement("0.0.0.0", 8513, 8513)


def test_another_port_comes_with_a_warning_about_saved_work():
    assert "work done on port 8513 will not show" in announcement("127.0.0.1", 8514, 8513)
    assert "busy" not in announcement("127.0.0.1", 40000, 0)
