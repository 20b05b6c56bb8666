"""Splitting one vignette, with no files involved."""

from convert.case import Case, Fact, Rejected
from convert.errors import ConvertError
from convert.pipeline.converter import run_stages
from convert.pipeline.plan import fact_stages
from convert.settings import CaseSettings


def split_facts(text: str) -> list[Fact]:
    """The verified, labelled facts of one vignette, without its question.

    Spans index the text as cleaned, which is `text` itself unless that holds junk, markup or extra white space.
    """
    case = run_stages(fact_stages(CaseSettings()), Case(id="text", source="text", source_id="0", vignette=text))
    if isinstance(case, Rejected):
        raise ConvertError(case.message)
    return list(case.facts)
