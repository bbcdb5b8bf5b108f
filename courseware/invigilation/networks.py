"""Which addresses belong to the room. Pure rules."""

from functools import lru_cache
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network

from courseware.refusal import Refused

MAX_NETWORKS = 100


@lru_cache(maxsize=256)
def _parsed(networks: str) -> list[IPv4Network | IPv6Network]:
    return [ip_network(word) for word in networks.split()]


def tidied(typed: str) -> str:
    """Addresses and ranges, however they were separated, as they are stored."""
    words = typed.replace(",", " ").replace(";", " ").split()
    if len(words) > MAX_NETWORKS:
        raise Refused(f"Give at most {MAX_NETWORKS} networks.")
    found = []
    for word in words:
        try:
            found.append(str(ip_network(word, strict=False)))
        except ValueError as error:
            raise Refused(
                f"“{word[:60]}” is neither an address nor a range such as 192.0.2.0/24."
            ) from error
    return " ".join(found)


def admit(networks: str, address: str) -> bool:
    if not networks:
        return True
    try:
        client = ip_address(address)
    except ValueError:
        return False
    client = getattr(client, "ipv4_mapped", None) or client
    return any(client in network for network in _parsed(networks))
