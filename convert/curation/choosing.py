"""Which of a folder's cases a selection keeps: corrections, then conditions, flags, repeats, and the sample."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from textwrap import shorten

import numpy as np

from convert.auditing.overlap import CaseIndex, Match
from convert.case import Rejected
from convert.curation.correcting import Corrector
from convert.curation.fields import NONE, Criterion, Field, field_named, parse_condition
from convert.curation.parents import OUTLINE_COLUMNS, ParentFolder, StoredRow, as_case_row, in_order, outlines
from convert.curation.sampling import Sampler
from convert.dataset.columns import arrow_schema, leaf_names
from convert.dataset.fields import SHORT_NAMES
from convert.dataset.manifest import SelectOptions
from convert.dataset.rows import ROW_TYPES
from convert.errors import CheckFailedError, ConvertError
from convert.settings import Target

Verdict = tuple[str, str]
_VALUES_REMEMBERED = 200
_VALUES_LISTED = 12


class Selector:
    """Reads the folder once, and then knows the verdict on each case by its position."""

    def __init__(
        self,
        folder: ParentFolder,
        selection: SelectOptions,
        against: Sequence[ParentFolder],
        corrector: Corrector | None,
    ) -> None:
        self._folder, self._selection, self._corrector = folder, selection, corrector
        self._conditions = [parse_condition(typed) for typed in selection.where]
        self._stratify = field_named(selection.stratify, "--stratify") if selection.stratify else None
        self._fields = set(filter(None, [self._stratify, *(condition.field for condition in self._conditions)]))
        # Most verdicts are one of a few, so each case has only the number of its own. 0 keeps it.
        self._numbers: dict[Verdict | None, int] = {None: 0}
        self._verdicts = array("i")
        self._repeats: dict[int, tuple[str, Match, CaseIndex]] = {}
        self._values: defaultdict[Field, Counter[str]] = defaultdict(Counter)
        self._named: set[Criterion] = set()
        self._metadata_keys: set[str] = set()

        compares = bool(against or {"duplicate", "near_duplicate"} & set(selection.drop))
        index, sampler, passed = CaseIndex(), Sampler(selection.seed), array("q")
        for position, row in enumerate(self._rows(compares)):
            verdict = (row.reason, row.message) if isinstance(row, Rejected) else self._filter(row)
            self._verdicts.append(self._number(verdict))
            if verdict is None and not isinstance(row, Rejected):
                passed.append(position)
                sampler.add(row["id"], self._stratum(row))
                if compares:
                    index.add(folder.outline(row))
        self._require_known_keys()
        if compares:
            self._find_repeats(index, against, passed)
        self._draw(sampler, passed)
        self._by_number = list(self._numbers)

    def verdict(self, position: int) -> Verdict | None:
        if position in self._repeats:
            reason, match, others = self._repeats[position]
            return reason, f"the case {match.describe(others)}."
        return self._by_number[self._verdicts[position]]

    def notes(self) -> Iterator[str]:
        """A value that no case has is most likely mistyped."""
        for condition in self._conditions:
            if condition.sign in ("=", "!=") and condition.value != NONE and condition not in self._named:
                values = [shorten(value, 40) for value, _ in self._values[condition.field].most_common()]
                listed = ", ".join(values[:_VALUES_LISTED]) + (", ..." if len(values) > _VALUES_LISTED else "")
                yield f"No case has {condition.field.name}={condition.value}. Its values are: {listed}."

    def _rows(self, compares: bool) -> Iterator[StoredRow | Rejected]:
        columns = {"flags"}.union(*(field.columns for field in self._fields), OUTLINE_COLUMNS if compares else ())
        target = self._target()
        for split, folder in in_order([self._folder]):
            if self._corrector:
                for stored in folder.cases(list(folder.manifest.targets), split):
                    rows = self._corrector(stored, split)
                    yield rows if isinstance(rows, Rejected) else as_case_row(rows[target][0], split)
            else:
                yield from folder.rows(target, split, columns)

    def _target(self) -> Target:
        targets = [target for target in ROW_TYPES if target in self._folder.manifest.targets]
        for field in sorted(self._fields, key=lambda field: field.name):
            if not (targets := [target for target in targets if target in field.targets]):
                raise ConvertError(
                    f"{field.name} is a column of {' and '.join(field.targets)} only, which {self._folder.typed} lacks "
                    "or which lacks another column that you name. Convert with that --to, or select in two steps."
                )
        return targets[0]

    def _filter(self, row: StoredRow) -> Verdict | None:
        values = {field: field.values(row) for field in self._fields}
        self._remember(row, values)
        for condition in self._conditions:
            # Several values of one field are alternatives.
            any_of = [one for one in self._conditions if one.field == condition.field and one.sign == "="]
            any_of = any_of if condition.sign == "=" else [condition]
            if not any(one.holds(values[one.field]) for one in any_of):
                return "not_matched", f"the case does not meet --where {' or '.join(map(str, any_of))}."
        flag = next((flag for flag in self._selection.drop if flag in row["flags"]), None)
        return (flag, f"flagged {flag}, which --drop leaves out.") if flag else None

    def _remember(self, row: StoredRow, values: dict[Field, list[str]]) -> None:
        self._named.update(one for one in self._conditions if one.is_named_in(values[one.field]))
        for field, seen in ((field, self._values[field]) for field in values):
            seen.update(value for value in values[field] or [NONE] if value in seen or len(seen) < _VALUES_REMEMBERED)
        if len(self._metadata_keys) < _VALUES_REMEMBERED:
            self._metadata_keys.update(item["key"] for item in row.get("metadata", ()))

    def _require_known_keys(self) -> None:
        for field in self._fields:
            if field.is_metadata and self._values[field].keys() <= {NONE}:
                keys = sorted(self._metadata_keys)
                columns = [
                    leaf for target in self._folder.manifest.targets for leaf in leaf_names(arrow_schema(target))
                ]
                columns = [leaf for leaf in columns if not leaf.startswith("metadata.")]
                close = [leaf for leaf in columns if leaf.endswith(f".{field.name}")]
                close += get_close_matches(field.name, [*keys, *columns, "split", "rarity", *SHORT_NAMES], n=1)
                raise ConvertError(
                    f"{self._folder.typed} has no column or metadata key {field.name!r}. "
                    f"{f'Did you mean {close[0]}? ' if close else ''}Its metadata keys are: "
                    f"{', '.join(keys) or 'none'}. Its card lists the columns; there are also split and rarity."
                )

    def _stratum(self, row: StoredRow) -> str:
        return "\n".join(sorted(set(self._stratify.values(row)))).casefold() if self._stratify else ""

    def _find_repeats(self, index: CaseIndex, against: Sequence[ParentFolder], passed: Sequence[int]) -> None:
        others = CaseIndex()
        for case in outlines(against):
            others.add(case)
        for match in index.matches(others):
            self._repeats[passed[match.case]] = ("overlap" if match.kind == "same" else "near_overlap", match, others)
        drop = self._selection.drop
        for match in index.matches(index) if "duplicate" in drop or "near_duplicate" in drop else ():
            if match.kind == "same" or "near_duplicate" in drop:
                self._repeats.setdefault(passed[match.case], (match.repeat, match, index))

    def _draw(self, sampler: Sampler, passed: Sequence[int]) -> None:
        eligible = np.fromiter((position not in self._repeats for position in passed), dtype=bool, count=len(passed))
        count, left = self._selection.count, int(eligible.sum())
        if left < (count or 1):
            wanted = f", and --count asks for {count:,}" if left else ""
            raise CheckFailedError(
                "\n".join(
                    [
                        f"The selection leaves {left:,} of the {len(self._verdicts):,} cases of {self._folder.typed}"
                        f"{wanted}. Nothing was written. Ask for less.",
                        *self.notes(),
                    ]
                )
            )
        if count:
            number = self._number(("not_sampled", f"the sample of {count:,} from {left:,} cases did not draw it."))
            for position in np.flatnonzero(eligible & ~sampler.draw(count, eligible)).tolist():
                self._verdicts[passed[position]] = number

    def _number(self, verdict: Verdict | None) -> int:
        return self._numbers.setdefault(verdict, len(self._numbers))
