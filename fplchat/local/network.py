"""This machine on the home network. Interfaces are listed; nothing is sent to find out."""

import socket
from ipaddress import IPv4Address

import ifaddr

# How the interfaces of containers, virtual machines and VPNs begin. A phone reaches none of them.
VIRTUAL_INTERFACES = (
    *("br-", "bridge", "cni", "docker", "lxc", "lxd", "podman", "ppp", "tailscale"),
    *("tap", "tun", "utun", "vboxnet", "veth", "virbr", "vmnet", "wg", "zt"),
)


def list_lan_addresses() -> list[str]:
    """Its private IPv4 addresses, starting with the one that a phone is likeliest to reach."""
    found = [
        (adapter.name.startswith(VIRTUAL_INTERFACES), not ip.ip.startswith("192.168."), ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and _is_private(IPv4Address(ip.ip))  # IPv6 comes as a tuple.
    ]
    return [address for *_, address in sorted(found)]


def get_mdns_name() -> str:
    """The name that macOS and Avahi announce, which outlasts a change of address."""
    return f"{socket.gethostname().partition('.')[0].lower()}.local"


def _is_private(address: IPv4Address) -> bool:
    return not (address.is_global or address.is_loopback or address.is_link_local)
