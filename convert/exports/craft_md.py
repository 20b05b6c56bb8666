"""CRAFT-MD: github.com/rajpurkarlab/craft-md."""

import re
from collections.abc import Iterator

from convert.case import Case
from convert.exports.files import write_csv
from convert.exports.harness import Harness, Reason, Record, choice_refusal, opening_and_facts

# CRAFT-MD takes the question from its first letter to the first full stop or question mark.
_WHOLE_QUESTION = re.compile(r'[A-Za-z][^.!?\n]*\?"?')
# The cells that pandas.read_csv turns into a missing value.
_MISSING = re.compile(r"|None|null|NULL|NA|<NA>|N/A|n/a|#N/A|#N/A N/A|#NA|-?(?:NaN|nan|1\.#IND|1\.#QNAN)")
_SPECIALTY_KEYS = ("category", "specialty", "subject", "subject_name")


def _refusal(case: Case) -> Reason | None:
    if refusal := choice_refusal(case, "ABCD"):
        return refusal
    if any(_MISSING.fullmatch(option.text) for option in case.options):
        return Reason(
            "option_read_as_missing", 'the harness reads an option such as "None" as an empty cell, and stops'
        )
    if not _WHOLE_QUESTION.fullmatch(case.question):
        return Reason("question_not_one_sentence", "the harness would cut the question short, or ask another")
    return None


def _record(case: Case) -> Record:
    specialty = next((item.value for item in case.metadata if item.key in _SPECIALTY_KEYS), "")
    return {
        "case_vignette": f"{' '.join(opening_and_facts(case))}\n{case.question}",
        **{f"choice_{number}": option.text for number, option in enumerate(case.options, 1)},
        "answer": next(option.text for option in case.options if option.key == case.answer_key),
        "category": "General Medicine" if _MISSING.fullmatch(specialty) else specialty,
        "dataset": case.source,
        # It becomes a file's name.
        "case_id": re.sub(r"[^\w.-]", "_", case.id),
    }


def _cautions(case: Case) -> Iterator[Reason]:
    if any("," in option.text for option in case.options):
        yield Reason("comma_in_option", "the harness joins options with commas, so these run together")


HARNESSES = [Harness("usmle_and_derm_dataset.csv", _refusal, _record, write_csv, _cautions)]
