"""A connection to Ray: the caller's own, one to a named cluster, or a private Ray on this machine."""

import atexit
import logging
import os
import site
import socket
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

from convert.errors import ConvertError

_QUIET = {"logging_level": logging.ERROR, "log_to_driver": False}
_CONNECT_SECONDS = 5


def check_ray(address: str | None) -> None:
    if not (find_spec("ray") and find_spec("psutil")):
        raise ConvertError("--engine ray needs Ray. Install it: pip install 'medconvert[ray]'")
    if address not in (None, "auto"):
        _host_and_port(str(address))


@contextmanager
def ray_session(address: str | None, cores: int) -> Iterator[None]:
    variables = {"RAY_USAGE_STATS_ENABLED": "0"}
    if address is None:
        # Read on import, on Linux too. Without it, Ray listens on all interfaces and aims a socket at public DNS.
        variables["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    with _environment(variables):
        import ray

        if ray.is_initialized():
            yield
            return
        with ExitStack() as stack:
            try:
                if address:
                    _join(address)
                else:
                    from convert.pipeline.ray_watchdog import descendants, watching

                    others = descendants()
                    _start(cores)
                    stack.enter_context(watching(descendants() - others, _private_home().name))
                yield
            finally:
                ray.shutdown()


@cache
def _private_home() -> tempfile.TemporaryDirectory[str]:
    """One for the life of this process, because Ray saves its access token there only on its first start."""
    home = tempfile.TemporaryDirectory(prefix="medconvert-ray-")
    atexit.register(home.cleanup)
    # Ray asks the clouds' metadata addresses where it runs, even with its statistics off, unless it finds this file.
    Path(home.name, "ray_bootstrap_config.yaml").write_text("{}")
    return home


def _start(cores: int) -> None:
    import ray

    home = _private_home().name
    with _environment({"HOME": home, "USERPROFILE": home, "PYTHONUSERBASE": site.getuserbase()}):
        try:
            ray.init(address="local", num_cpus=cores, include_dashboard=False, **_QUIET)
        except RuntimeError as error:
            raise ConvertError(f"Ray did not start ({error}). Leave out --engine ray to convert without it.") from error


def _join(address: str) -> None:
    import ray

    try:
        if address != "auto":
            # Ray itself would retry for minutes.
            socket.create_connection(_host_and_port(address), _CONNECT_SECONDS).close()
        ray.init(address=address, **_QUIET)
    except (OSError, RuntimeError) as error:
        raise ConvertError(
            f"Cannot join a Ray cluster at {address} ({error}). Run this on one of the cluster's machines, with the "
            "address that `ray start --head` printed, or leave out --ray-address to start Ray here."
        ) from error


def _host_and_port(address: str) -> tuple[str, int]:
    try:
        parts = urlsplit(f"//{address}")
        if parts.hostname and parts.port and not parts.path:
            return parts.hostname, parts.port
    except ValueError:
        pass
    raise ConvertError(
        f"--ray-address is {address!r}. Give HOST:PORT of the cluster's head, or auto, and run this on one of the "
        "cluster's machines: ray:// and http:// addresses are not supported."
    )


@contextmanager
def _environment(values: Mapping[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in values if name in os.environ}
    os.environ.update(values)
    try:
        yield
    finally:
        for name in values:
            os.environ.pop(name, None)
        os.environ.update(before)
