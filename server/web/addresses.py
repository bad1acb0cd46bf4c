"""The addresses at which other machines can reach this server, for login cards."""

import ipaddress
from collections.abc import Iterable

import ifaddr
from aiohttp import web

_CONTAINER_BRIDGES = ("docker", "br-", "veth", "virbr")


def reachable_addresses(request: web.Request, public_url: str | None, bound: Iterable[str]) -> list[str]:
    """The likeliest first. `bound` are the IP addresses that the server listens on."""
    if public_url:
        return [public_url]
    hosts = [each for host in bound for each in (_own() if ipaddress.ip_address(host).is_unspecified else [host])]
    sockname = request.get_extra_info("sockname")
    direct = [request.url.with_host(host).with_port(sockname[1]) for host in hosts] if sockname else []
    # The organiser's own browser has just shown that its address works.
    return [*dict.fromkeys(f"{url.origin()}/" for url in (request.url, *direct) if not _is_loopback(url.host or ""))]


def _own() -> list[str]:
    adapters = sorted(ifaddr.get_adapters(), key=lambda adapter: adapter.name.startswith(_CONTAINER_BRIDGES))
    found = [each.ip for adapter in adapters for each in adapter.ips if isinstance(each.ip, str)]  # IPv4
    return [each for each in found if not ipaddress.ip_address(each).is_link_local]


def _is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return f".{host.removesuffix('.')}".endswith(".localhost")
    return address.is_loopback or address.is_unspecified
