"""Notices a case that is told to its end, though nobody said that it is a case report."""

from convert.case import Case
from convert.reports.acts import Telling, read_statement
from convert.reports.role_cues import PAST


def tells_ending(case: Case) -> bool:
    """Whether its last askable findings are followed by a diagnosis, a treatment or a discharge.

    An item with options or a question of its own was written to be asked, so all that it tells belongs to it.
    """
    if case.options or case.question_spans or case.question_type != "diagnosis":
        return False
    groups = zip(case.sentences, case.facts_by_sentence(), strict=True)
    told = [
        read_statement(sentence.with_headings(case.vignette))
        for sentence, facts in groups
        if any(fact.visibility != "withheld" for fact in facts)
    ]
    for statement in reversed(told[1:]):
        if _is_ending(statement):
            return True
        is_new = not statement.cues & {"follow-up", "response"}
        if "complaint" in statement.cues or ((statement.gives_finding or statement.announces_test) and is_new):
            return False
    return False


def _is_ending(statement: Telling) -> bool:
    own = statement.cues
    if own & (PAST | {"attempt", "weighing", "complaint"}) or ("negated" in own and "end" not in own):
        return False
    is_verdict = "diagnosing" in own and statement.names_trouble
    is_care = statement.gives_care and bool(statement.matter & {"caring", "doing"}) and "specimen" not in own
    is_of_relative = "family" in statement.text.lower() or (not statement.is_about_person and "died" in statement.text)
    return (is_verdict or is_care or "end" in own) and not is_of_relative
