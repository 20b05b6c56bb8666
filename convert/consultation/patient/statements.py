"""Cuts a reply in a patient's own words into statements, and finds the fact that each one agrees with."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from lemminflect import getAllInflections

from convert.case import Demographics
from convert.consultation.patient.concepts import readable, stem, vocabulary, words_of
from convert.consultation.patient.first_person import about_the_patient
from convert.consultation.patient.replies import ACCEPTED_ADVICE, NOTHING_MORE, STOCK_REPLIES, TOO_MANY_QUESTIONS
from convert.consultation.patient.topics import cue
from convert.layout.sentences import find_sentences
from convert.splitting.record import split_into_facts
from convert.verification.faults import find_faults

_STOCK = (*STOCK_REPLIES.values(), ACCEPTED_ADVICE, NOTHING_MORE, TOO_MANY_QUESTIONS)
_LEAD_IN = re.compile(r"^(?:(?:yes|no|well|doctor|actually|i'm sorry|thank you) ?[,.!-] +)+(?=\w)", re.IGNORECASE)
_OWN_VERB = re.compile(r"(\bI (?:also |still |never |often |\w+ly )?)([a-z]+)\b(?!')")
_COURTESY = re.compile(r"(?:thanks?(?: you)?|(?:i'm |i am )?sorry)(?:,? doctor)?\W*")


@dataclass(frozen=True)
class ReplyStatement:
    text: str
    # Of the facts that support it; none for what the patient made up.
    fact_ids: tuple[int, ...]


def quoted(reply: str, facts: Mapping[int, str]) -> tuple[list[ReplyStatement], str]:
    """The facts that a reply has word for word, and the rest of it without sentences that claim nothing."""
    statements = []
    for text in sorted(set(facts.values()), key=lambda text: (-len(text), text)):
        whole = re.compile(rf"(?:^|(?<=[.!?\"”)\n] )|(?<=\n)){re.escape(text)}(?!\S)")
        reply, times = whole.subn("\n", reply)
        if times:
            statements.append(ReplyStatement(text, tuple(key for key, fact in facts.items() if fact == text)))
    for stock in _STOCK:
        reply = reply.replace(stock, "")
    sentences = [sentence.strip() for sentence in re.split(r"(?<=[.!?])\s+|\n", reply)]
    claims = [sentence for sentence in sentences if any(map(str.isalnum, sentence)) and not _claims_nothing(sentence)]
    return statements, " ".join(claims)


def _claims_nothing(sentence: str) -> bool:
    is_refusal = bool(cue("refusal").search(readable(sentence))) and " but " not in sentence
    return is_refusal or sentence.endswith("?") or bool(_COURTESY.fullmatch(readable(sentence)))


def atomic(text: str) -> list[str]:
    """In the third person, as the facts are."""
    text = _OWN_VERB.sub(_third_person, _LEAD_IN.sub("", text.replace("*", "")))
    text = " ".join(about_the_patient(text).split())
    text = re.sub(r"(?:^|(?<=[.!?] ))the\b", "The", text)
    return [fact.text for fact in split_into_facts(text, find_sentences(text), Demographics())] or (
        [text] if text else []
    )


def _third_person(found: re.Match[str]) -> str:
    forms = {} if found[2] in ("am", "be") else getAllInflections(found[2], upos="VERB")
    return f"{found[1]}{forms['VBZ'][0]}" if "VBZ" in forms else found[0]


def statements_of(reply: str, facts: Mapping[int, str]) -> list[ReplyStatement]:
    """By the checks that facts pass against their source. They know few synonyms, so a paraphrase goes unsupported."""
    statements, rest = quoted(reply, facts)
    return statements + [ReplyStatement(text, _supporting(text, facts)) for text in atomic(rest)]


def _supporting(statement: str, facts: Mapping[int, str]) -> tuple[int, ...]:
    own = _content(statement)
    return tuple(
        key
        for key, fact in facts.items()
        if own & _content(fact)
        and all(
            fault.kind == "lost_finding" and fault.statement is None
            for fault in find_faults(about_the_patient(fact), [statement])
        )
    )


def facts_told(reply: str, facts: Mapping[int, str]) -> tuple[int, ...]:
    """Those whose content a reply mostly has, in clinical or lay words, whether or not it tells them truly."""
    statements, rest = quoted(reply, facts)
    said = _content(rest)
    told = {key for statement in statements for key in statement.fact_ids}
    told |= {key for key, fact in facts.items() if 2 * len(_content(fact) & said) > len(_content(fact))}
    return tuple(sorted(told))


def _content(text: str) -> frozenset[str]:
    text = readable(text)
    mentions = vocabulary().mentions(text)
    numbers = (stem(word) for word in words_of(text) if word.isdigit())
    return frozenset((*numbers, *(min(mention.concepts or mention.stems) for mention in mentions)))
