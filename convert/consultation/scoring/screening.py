"""The cases that the baselines show to be unfit, as a corrections file."""

from collections.abc import Sequence
from pathlib import Path

import yaml

_HEADING = (
    "# Each entry rests on one doctor's answer, which may be luck. Delete those that you want to keep,\n"
    "# then convert again with --corrections and this file.\n"
)


def write_corrections(
    path: Path, doctor: str, too_easy: Sequence[str], too_hard: Sequence[str], played: int
) -> str | None:
    """Returns a warning, which heads the file too, if it would drop most of the `played` cases."""
    reasons = {case_id: ["solved it from the opening alone"] for case_id in too_easy}
    for case_id in too_hard:
        reasons.setdefault(case_id, []).append("did not solve it from the full record")
    cases = {case_id: {"reason": f"{doctor} {' but '.join(why)}.", "drop": True} for case_id, why in reasons.items()}
    text = yaml.safe_dump({"format_version": 1, "cases": cases}, sort_keys=False, allow_unicode=True, width=120)
    warning = None
    if 2 * len(cases) > played:
        share = (
            "every case that was played" if len(cases) == played else f"{len(cases):,} of the {played:,} cases played"
        )
        warning = f"{path.name} would drop {share}. That says more about the doctor than about the cases."
    path.write_text((f"# WARNING: {warning}\n" if warning else "") + _HEADING + text, encoding="utf-8")
    return warning
