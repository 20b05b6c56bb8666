"""Splitting one vignette, with no files involved."""

from convert.case import Case, Fact, Rejected, Stage
from convert.errors import ConvertError
from convert.labelling.facts import label_facts
from convert.stages.clean import clean_case
from convert.stages.opening import ChooseOpening
from convert.stages.question import separate_question
from convert.stages.split import split_record
from convert.stages.verify import keep_failed_sentences_whole

_STAGES: tuple[Stage, ...] = (
    clean_case,
    separate_question,
    split_record,
    keep_failed_sentences_whole,
    label_facts,
    ChooseOpening(),
)


def split_facts(text: str) -> list[Fact]:
    """The verified, labelled facts of one vignette, without its question.

    Spans index the text as cleaned, which is `text` itself unless that holds scraping junk or extra white space.
    """
    case = Case(id="text", source="text", source_id="0", vignette=text)
    for stage in _STAGES:
        result = stage(case)
        if isinstance(result, Rejected):
            raise ConvertError(result.message)
        case = result
    return list(case.facts)
