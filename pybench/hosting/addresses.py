"""Where a running server can be reached, in words for the person who started it."""

import ipaddress

import ifaddr

LOOPBACK = "127.0.0.1"
EVERY_ADDRESS = {"": LOOPBACK, "0.0.0.0": LOOPBACK, "::": "::1"}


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
