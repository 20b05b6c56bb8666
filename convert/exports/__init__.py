"""Writers for the input files of public evaluation harnesses. The command line's help imports this, so it is light."""

from importlib import import_module
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from convert.exports.harness import Harness

# Each but jsonl has a module of its name in this package, which defines HARNESSES.
Format = Literal["mediq", "agentclinic", "medrbench", "aie", "craft-md", "jsonl"]
Task = Literal["diagnosis", "treatment"]


def harnesses_of(format: Format) -> list["Harness"]:
    """One, or one for each task."""
    return [] if format == "jsonl" else import_module(f"{__name__}.{format.replace('-', '_')}").HARNESSES
