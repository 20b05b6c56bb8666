"""What our clients of web services share."""

import email.utils
import ipaddress
import re
import time
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import httpx2

from convert.errors import ConvertError
from convert.version import VERSION

HEADERS = {"User-Agent": f"medconvert/{VERSION}"}


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that a server asks us to wait. Its header holds either those or a date."""
    value = headers.get("retry-after", "").strip()
    if re.fullmatch(r"\d+(\.\d+)?", value):
        return float(value)
    date = email.utils.parsedate_tz(value)
    return max(0.0, email.utils.mktime_tz(date) - time.time()) if date else None


def proxy_options(url: str) -> dict[str, Any]:
    """For an HTTP client. What is meant for this machine must not leave it for a proxy, even without NO_PROXY."""
    if _is_local(url):
        # The environment may still name the certificates to trust.
        return {"trust_env": False, "verify": httpx2.create_ssl_context()}
    check_proxies()
    return {}


def check_proxies() -> None:
    """The client would crash on any of these that it can't use, even one that it has no need of."""
    proxies = getproxies()
    for name in () if proxies.get("no") == "*" else ("http", "https", "all"):
        scheme, has_scheme, _ = proxies.get(name, "").partition("://")
        if has_scheme and scheme.lower() not in ("http", "https", "socks5", "socks5h"):
            raise ConvertError(
                f"{name.upper()}_PROXY starts with {scheme}://. Use http://, https:// or socks5://, or unset it."
            )


def proxy_for(url: str) -> httpx2.URL | None:
    """The proxy that the environment names for this address."""
    address, proxies = urlsplit(url), getproxies()
    proxy = proxies.get(address.scheme) or proxies.get("all")
    if not proxy or _is_local(url) or proxy_bypass(address.netloc):
        return None
    return httpx2.URL(proxy if "://" in proxy else f"http://{proxy}")


def _is_local(url: str) -> bool:
    host = ""
    try:
        host = urlsplit(url).hostname or ""
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
    # Servers print 0.0.0.0 as their address, and users copy it.
    return address.is_loopback or address.is_unspecified
