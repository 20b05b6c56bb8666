"""report.html: one self-contained page of counts and cases, in which the cases can be reviewed."""

import base64
import re
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

from convert.case import Case, Rejected
from convert.reporting.meanings import CHECKS, FLAGS, reason_in_words
from convert.reporting.pages import asset, filled_page
from convert.reporting.report_cases import ReportedCase, rejected_view
from convert.reporting.report_figures import Figures
from convert.reporting.report_shelf import Shelf
from convert.version import VERSION

if TYPE_CHECKING:
    from convert.auditing.findings import Finding

MOST_CASES = 20_000
MOST_BYTES = 80_000_000
MOST_REJECTED = 5_000
MOST_FILE_FINDINGS = 200
# The script unpacks one pack at a time, so the first cases show while the rest are loading.
_ENTRIES_A_PACK = 500
_PACKAGE = "convert.reporting"
_SCRIPTS = ("report_dom.js", "report_search.js", "report_review.js", "report_source.js", "report_case.js", "report.js")


class Report:
    """Counts every row and holds as many as a browser can. The page doesn't depend on the order in which they come."""

    def __init__(self) -> None:
        self._figures = Figures()
        self._cases = Shelf(MOST_CASES, MOST_BYTES)
        self._rejected = Shelf(MOST_REJECTED, MOST_BYTES // 10)
        self._file_findings: list[Finding] = []
        self._checksum = 0

    def add(self, case: Case, findings: Iterable["Finding"] = ()) -> None:
        entry = ReportedCase(case, tuple(findings))
        self._figures.add(entry)
        self._cases.add(entry.rank(), entry.view)
        self._checksum += zlib.crc32(f"{case.id} {case.facts_digest} {case.review}".encode(errors="replace"))

    def add_rejected(self, row: Rejected) -> None:
        self._figures.rejections[row.reason] += 1
        # What a selection leaves out is no fault, and the folder that it selected from shows those cases.
        if row.stage != "select":
            self._rejected.add((not row.broken, row.reason, row.split, row.id), lambda: rejected_view(row))

    def add_file_findings(self, findings: Iterable["Finding"]) -> None:
        """Those that have no case to be shown with: about a file, or a row that can't be read."""
        for finding in findings:
            self._figures.add_finding(finding)
            self._figures.file_findings += 1
            self._file_findings += [finding][: MOST_FILE_FINDINGS - len(self._file_findings)]

    def write(self, path: Path, title: str, *, source_name: str | None = None, is_audit: bool = False) -> None:
        """Only a converted folder takes corrections, so the page offers a review if `source_name` names its source."""
        figures = self._figures
        script = "\n".join(['"use strict";', *(asset(_PACKAGE, name) for name in _SCRIPTS)])
        reasons = {reason: reason_in_words(reason) for reason in figures.rejections}
        page = filled_page(
            _PACKAGE,
            "report",
            script,
            title=title,
            version=VERSION,
            figures=figures,
            tiles=figures.tiles(is_audit=is_audit),
            held=len(self._cases),
            held_rejected=len(self._rejected),
            file_findings=self._file_findings,
            about={"meanings": FLAGS | CHECKS, "reasons": reasons, "name": source_name and self._name(source_name)},
            packs=_packs(chain(self._cases.lines(), self._rejected.lines())),
        )
        with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
            file.writelines(page)

    def _name(self, source_name: str) -> str:
        """For the reviewed folder. It needs no quotes in a shell, and differs between selections of one source."""
        plain = re.sub(r"[^a-z0-9]+", "-", source_name.lower()).strip("-")[:40] or "cases"
        return f"{plain}-reviewed-{self._checksum % 16**6:06x}"


def _packs(lines: Iterator[bytes]) -> Iterator[str]:
    while pack := b"".join(islice(lines, _ENTRIES_A_PACK)):
        yield base64.b64encode(zlib.compress(pack)).decode()
