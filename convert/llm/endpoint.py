"""The endpoint that the user named: its address, its key and the sampling parameters to send."""

import os
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from convert.errors import ConvertError
from convert.settings import EndpointSettings

OPENAI_URL = "https://api.openai.com/v1"
# Anything shorter is a placeholder such as "EMPTY", which may also be a word of a reply.
SHORTEST_SECRET = 8


@dataclass(frozen=True)
class Endpoint:
    url: str
    sampling: dict[str, float | str]
    key: str = field(repr=False)

    def redact(self, text: str) -> str:
        """Servers and proxies sometimes quote the key back."""
        return text.replace(self.key, "[key]") if len(self.key) >= SHORTEST_SECRET else text

    def check_key(self) -> None:
        if not self.key and self.url == OPENAI_URL:
            raise ConvertError(
                "No model endpoint is set up. Set OPENAI_API_KEY to use OpenAI, or give the address of another "
                "compatible server with --base-url or OPENAI_BASE_URL, such as http://127.0.0.1:8080/v1."
            )
        if not (self.key.isascii() and self.key.isprintable()):
            raise ConvertError("OPENAI_API_KEY holds a line break or a character outside ASCII. Copy the key again.")


def resolve_endpoint(settings: EndpointSettings) -> Endpoint:
    sampling: dict[str, float | str | None] = {
        # Floats throughout, so that a temperature of 0 and of 0.0 share their cached replies.
        "temperature": None if settings.temperature is None else float(settings.temperature),
        "top_p": None if settings.top_p is None else float(settings.top_p),
        "max_tokens": settings.max_tokens,
        "seed": settings.sampling_seed,
        "reasoning_effort": settings.reasoning_effort,
    }
    return Endpoint(
        url=_base_url(settings.base_url or os.environ.get("OPENAI_BASE_URL") or OPENAI_URL),
        sampling={name: value for name, value in sampling.items() if value is not None},
        key=os.environ.get("OPENAI_API_KEY", "").strip(),
    )


def _base_url(typed: str) -> str:
    url = typed.strip().rstrip("/").removesuffix("/chat/completions")
    if "?api-version=" in url:
        raise ConvertError(
            "The base URL is that of an Azure deployment. Give https://RESOURCE.openai.azure.com/openai/v1, with no "
            "api-version, and the deployment's name as the model."
        )
    # Such a URL would carry a secret into messages, so it is not quoted.
    if "@" in url or "?" in url:
        raise ConvertError("The base URL must hold no user name, password or query. Put the key in OPENAI_API_KEY.")
    try:
        parts = urlsplit(url)
        sound = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        sound = False
    if not sound:
        raise ConvertError(f"The base URL {typed!r} is not a web address. Write it like http://127.0.0.1:8080/v1.")
    return url
