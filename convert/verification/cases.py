"""Holds the facts of a case against its text."""

from collections.abc import Sequence, Set
from dataclasses import replace
from itertools import chain

from convert.case import Case, Fact, Sentence
from convert.layout.headings import is_bare, is_kind, part_of, part_title
from convert.layout.lines import has_subject
from convert.layout.sentences import find_sentences
from convert.layout.statements import as_stated, labels_of
from convert.layout.table_headings import table_title
from convert.questions.finding import find_question
from convert.text.lexicon import cues
from convert.verification.carried import carried_spans, own_words, reach_faults
from convert.verification.faults import Fault, find_faults
from convert.verification.pairing import SourceText, Statement
from convert.verification.record import RecordCheck
from convert.verification.shares import record_text
from convert.verification.wording import losses
from convert.verification.words import keys

_CONTEXT_CHARACTERS = 1200


def sentence_faults(
    case: Case, sentence: Sentence, texts: Sequence[str], excused: Set[str] = frozenset()
) -> list[Fault]:
    """How these facts fail to say all that one sentence of the case says, and only that."""
    if sentence.headings and len(texts) == 1 and texts[0] == whole_text(case, sentence):
        return []
    start = sentence.span.start
    context = case.vignette[max(0, start - _CONTEXT_CHARACTERS) : start]
    source = as_stated(case.vignette, sentence).text
    names = labels_of(case.vignette, sentence)
    specimen = table_title(names[-1]) if names and sentence.is_row else ""
    # "Ketones negative" under "Urine" denies urine ketones.
    if (
        specimen.lower() in cues("text/tables", "specimens")
        and f"{specimen} {source[:2]}".lower() in " ".join(texts).lower()
    ):
        names, source = names[:-1], f"{specimen} {source}"
    part = part_of(case.vignette, sentence)
    # A statement such as "None" needs the name of its part of the record, and any other may have it.
    if part and ((is_bare(source) and not names) or any(part in text.lower() for text in texts)):
        names.insert(0, f"{part_title(case.vignette, sentence)}:")
    return find_faults(source, texts, context=context, headings="\n".join(names), excused=excused)


def fact_faults(case: Case, sentence: Sentence, facts: Sequence[Fact], later: Sequence[Fact]) -> list[Fault]:
    """Like `sentence_faults`, for facts that may carry context. Without any, `later` ones must hold the sentence."""
    pointing = keys("verification/words", "pointing")
    if not facts:
        source = SourceText(sentence.span.of(case.vignette))
        holding = [one.text for one in later if any(span.overlaps(sentence.span) for span in one.spans)]
        return list(
            losses(
                source, [Statement(text, source, exact=True) for text in holding], "", pointing if holding else set()
            )
        )
    if len(facts) == 1 and _only_quotes(facts[0], sentence, case.vignette):
        return []
    texts = [own_words(fact, sentence, case.vignette) for fact in facts]
    carries = any(carried_spans(fact, sentence) or fact.time for fact in facts)
    faults = sentence_faults(case, sentence, texts, pointing if carries else frozenset())
    reaching = (
        replace(fault, statement=at)
        for at, fact in enumerate(facts)
        for fault in reach_faults(fact, sentence, case.vignette)
    )
    return [*faults, *reaching]


def _only_quotes(fact: Fact, sentence: Sentence, vignette: str) -> bool:
    """Whether it is the whole sentence after its headings, sign for sign, as stored folders may have it."""
    if not sentence.is_row and not sentence.headings:
        return False
    # An earlier release may have found other headings above a table's row.
    spans = fact.spans if sentence.is_row else sentence.spans
    quoted = ": ".join(span.of(vignette).rstrip(":. ") for span in spans)
    return spans[-1] == sentence.span and fact.text.rstrip(".") == quoted


def whole_text(case: Case, sentence: Sentence) -> str:
    stated, part = as_stated(case.vignette, sentence).text, part_of(case.vignette, sentence)
    titles = [title for name in labels_of(case.vignette, sentence) if (title := table_title(name))]
    if part and not has_subject(stated) and (is_bare(stated) or not is_kind(part, "unspoken")):
        titles.insert(0, part_title(case.vignette, sentence))
    return ": ".join([*titles, stated]).replace("\n", " ")


def case_faults(case: Case) -> list[Fault]:
    """What a finished case's facts get wrong or leave out, whoever made them.

    Facts that pass the exact checks of their sentence are sound. The others are read as paraphrases of the record.
    """
    if not any(fact.spans for fact in case.facts):
        return RecordCheck(case.vignette, case.question_spans).faults(case.facts)
    if not case.sentences:
        case = replace(case, sentences=stored_sentences(case))
    groups = case.facts_by_sentence()
    checked = [
        (sentence, own, fact_faults(case, sentence, own, list(chain.from_iterable(groups[at + 1 : at + 4]))))
        for at, (sentence, own) in enumerate(zip(case.sentences, groups, strict=True))
    ]
    passed = [(sentence, own) for sentence, own, faults in checked if not faults]
    if passed and len(passed) == len(case.sentences):
        return []
    sound = {fact for _, own in passed for fact in own}
    covered = [span for sentence, _ in passed for span in sentence.spans]
    faults = RecordCheck(case.vignette, (*case.question_spans, *set(covered))).faults(case.facts)
    misplaced = [
        replace(fault, statement=case.facts.index(own[fault.statement or 0]))
        for _, own, found in checked
        for fault in found
        if fault.kind == "wrong_context"
    ]
    return [
        fault for fault in faults if fault.statement is None or case.facts[fault.statement] not in sound
    ] + misplaced


def stored_sentences(case: Case) -> tuple[Sentence, ...]:
    """No row stores its sentences, so they are found again in the way that the conversion found them."""
    question = find_question(case.vignette, has_options=bool(case.options)) if case.question_spans else None
    if question and question.spans == case.question_spans:
        return question.record
    return tuple(find_sentences(record_text(case.vignette, case.question_spans)))
