"""What our clients of web services share."""

import email.utils
import re
import time
from collections.abc import Mapping

from convert.version import VERSION

HEADERS = {"User-Agent": f"medconvert/{VERSION}"}


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that a server asks us to wait. Its header holds either those or a date."""
    value = headers.get("retry-after", "").strip()
    if re.fullmatch(r"\d+(\.\d+)?", value):
        return float(value)
    date = email.utils.parsedate_tz(value)
    return max(0.0, email.utils.mktime_tz(date) - time.time()) if date else None
