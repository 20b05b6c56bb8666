"""Filters cases by licence and by date of publication."""

from collections.abc import Sequence
from datetime import date

from convert.case import Case, Rejected
from convert.licenses import any_version, normalise_license


class FilterArticles:
    """A case whose licence or date is unknown is rejected: it can't be shown to pass."""

    def __init__(self, allow_licenses: Sequence[str] = (), published_after: date | None = None) -> None:
        typed = (name for names in allow_licenses for name in names.split(",") if name.strip())
        self._allowed = tuple(map(normalise_license, typed))
        self._after = published_after

    def __call__(self, case: Case) -> Case | Rejected:
        if self._allowed and case.license is None:
            return case.rejected("filter", "license_unknown", "no licence is stated. Declare one with --license.")
        if self._allowed and case.license and not {case.license, any_version(case.license)} & {*self._allowed}:
            problem = f"the licence is {case.license}; --allow-license keeps {', '.join(self._allowed)}."
            return case.rejected("filter", "license_not_allowed", problem)
        return self._by_date(case, self._after) if self._after else case

    @staticmethod
    def _by_date(case: Case, after: date) -> Case | Rejected:
        # An article is published after it is received, so that date will do where it is the only one.
        received = next((item.value for item in case.metadata if item.key == "received"), None)
        stated = (case.article and case.article.published) or received
        if not stated:
            return case.rejected("filter", "date_unknown", "there is no date for --published-after to check.")
        # A year or a month stands for its first day.
        if f"{stated}-01-01"[:10] > after.isoformat():
            return case
        return case.rejected("filter", "published_too_early", f"dated {stated}, which is not after {after}.")
