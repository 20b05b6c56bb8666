"""Holds the name of the diagnosis that a model gives against the case report. A review then checks that it is final."""

from convert.case import Case, ReportContext
from convert.diagnoses.mentions import telling_stems
from convert.diagnoses.naming import find_quote
from convert.reports.concision import capitalised
from convert.text.lexicon import cues
from convert.text.words import name_spellings

_LONGEST_NAME = 15


def quoted_diagnosis(name: str, core: str | None, case: Case, report: ReportContext) -> str | None:
    """The name as the article writes it, or None unless the article affirms its core and has all its other words."""
    words, core = name.strip(" .").split(), core or name
    # The discussion is left out: it also speaks of other people's diseases. A title's capitals are the last choice.
    told = [*(sentence.span.of(case.vignette) for sentence in case.sentences), report.abstract, case.title]
    if len(words) > _LONGEST_NAME or _is_prose(words) or not telling_stems(core) or not find_quote(core, [name]):
        return None
    known = set(name_spellings(" ".join([*told, report.discussion, *report.keywords])))
    is_sourced = all(word in known or word in _links() for word in name_spellings(name))
    if not is_sourced or not find_quote(core, told, affirmed=True):
        return None
    return capitalised(find_quote(name, told[:-1]) or " ".join(words))


def adds_to(name: str, diagnosis: str | None) -> bool:
    """Whether a name is neither the diagnosis in other letters, nor that with less detail."""
    ours, theirs = (set(name_spellings(text)) for text in (name, diagnosis or ""))
    return not ours <= theirs


def _links() -> frozenset[str]:
    return cues("text/words", "prepositions", "coordinators") | cues("verification/rewording", "links in a name")


def _is_prose(words: list[str]) -> bool:
    """Whether it is a sentence or a title around a disease. The capital of "hepatitis A" is no article."""
    lowered = [word if word == "A" and at else word.lower().strip(".,:;") for at, word in enumerate(words)]
    prose = cues("text/words", "be", "have", "do", "modals") | cues("verification/rewording", "never in a name")
    edges = cues("text/words", "prepositions", "coordinators") | {"a", "an"}
    return not prose.isdisjoint(lowered) or not edges.isdisjoint(lowered[:1] + lowered[-1:])
