"""Holds a case's facts against its text, and keeps a sentence whole where they fail."""

from collections.abc import Sequence
from dataclasses import replace

from convert.case import Case, Fact, Sentence
from convert.verification.carried import carried_spans
from convert.verification.cases import sentence_faults, whole_text
from convert.verification.shares import shares, stated_record


def keep_failed_sentences_whole(case: Case) -> Case:
    facts: list[Fact] = []
    kept_whole = 0
    for sentence, own in zip(case.sentences, case.facts_by_sentence(), strict=True):
        if sentence_faults(case, sentence, [fact.text for fact in own]):
            facts.append(_whole(case, sentence, own))
            kept_whole += 1
        else:
            facts += own
    if not kept_whole:
        return case
    return replace(
        case,
        facts=tuple(replace(fact, id=number) for number, fact in enumerate(facts)),
        quality=replace(case.quality, sentences_kept_whole=kept_whole),
    )


def _whole(case: Case, sentence: Sentence, failed: Sequence[Fact]) -> Fact:
    text, spans = whole_text(case, sentence), sentence.spans
    # A reader that supplies facts has labelled them, and nothing will label them again.
    return replace(failed[0], text=text, spans=spans) if failed else Fact(0, text, spans)


def measure_quality(case: Case) -> Case:
    record = stated_record(case)
    groups = zip(case.sentences, case.facts_by_sentence(), strict=True)
    in_context = any(carried_spans(fact, sentence) or fact.time for sentence, own in groups for fact in own)
    coverage, grounding = shares(record, [fact.text for fact in case.facts], in_context=in_context)
    quality = replace(case.quality, coverage=coverage, grounding=grounding, sentences=len(case.sentences))
    measured = replace(case, quality=quality)
    return measured.flagged("unverified_fact") if grounding < 1 else measured
