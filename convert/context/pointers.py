"""Finds the words of a fact that point at something outside it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from convert.case import Sex
from convert.context.definites import kind_of_definite, may_be_unclear
from convert.context.gaps import follows_clause, gap_in
from convert.context.reading import Reading
from convert.context.things import is_a, is_many, names_other, noun_phrases
from convert.grammar.clauses import is_negated, is_past, without_adverbs
from convert.grammar.noun_phrases import is_person, kind_of
from convert.grammar.tokens import Token, Tokens, cued, has, says
from convert.text.lexicon import cues

PointerKind = Literal[
    "pronoun",  # "it", "their"
    "person",  # a "he" or "her" that can't be the patient
    "period",  # "during this time"
    "demonstrative",  # "these measures", "the same ear"
    "vague",  # "the accident", "the same beliefs"
    "definite",  # "the lesion", which may do as it is
    "findings",  # "the results were normal"
    "relation",  # "afterwards", "at that time", "This happens daily", "the overlying skin": these are never named
    "likeness",  # "similar marks"
    "object",  # "was recently diagnosed"
]

_PRONOUNS = {"it": False, "its": False, "they": True, "them": True, "their": True}
_DEMONSTRATIVES = ("this", "these", "that", "those", "same")
_OTHER_SEX: dict[Sex | None, tuple[str, ...]] = {"male": ("she", "her"), "female": ("he", "him", "his")}
_EVENTS = ("this", "these", "both", "neither", "some", "others")
# Every pointer but a gap or a person has one of these words.
_POINTING = frozenset({*_PRONOUNS, *_DEMONSTRATIVES, *_EVENTS, "the", "similar"})
_AFTER_THE = re.compile(r"\bthe ([^\s,;:.]+)")


@dataclass(slots=True)
class Pointer:
    kind: PointerKind
    tokens: Tokens

    @property
    def noun(self) -> Token:
        return self.tokens[-1]

    @property
    def end(self) -> int:
        """In the fact's text, before any brackets that ride on the noun."""
        return self.noun.start + len(self.noun.word)

    @property
    def is_plural(self) -> bool:
        return _PRONOUNS.get(self.noun.word, is_many(self.noun))


def pointers_in(reading: Reading, sex: Sex | None = None) -> list[Pointer]:
    """`sex` is the patient's, whose own "he" or "she" needs no name."""
    if reading.sentence.is_row:
        return []
    found = [Pointer(*gap)] if (gap := gap_in(reading)) else []
    if _may_point(reading):
        others = (*_pronouns(reading.tokens), *_phrases(reading))
        found += [one for one in others if not found or one.noun not in found[0].tokens]
    found += _other_person(reading, sex)
    return sorted(found, key=lambda pointer: pointer.tokens[0].start)


def _may_point(reading: Reading) -> bool:
    pointing = _POINTING & reading.words
    if pointing != {"the"}:
        return bool(pointing)
    return any(map(may_be_unclear, _AFTER_THE.findall(reading.fact.text.lower())))


def _other_person(reading: Reading, sex: Sex | None) -> list[Pointer]:
    """The "her" of "He dreams about her", unless the fact names somebody whom it can mean."""
    others = _OTHER_SEX.get(sex, ())
    if reading.words.isdisjoint(others):
        return []
    pronoun = next((token for token in reading.tokens if token.word in others), None)
    # In a finding, it is a slip of the writer's or means a newborn.
    if pronoun is None or reading.is_result or "(the patient)" in reading.fact.text:
        return []
    is_named = any(names_other(token, sex) and not is_many(token) for token in reading.tokens)
    return [] if is_named else [Pointer("person", [pronoun])]


def _pronouns(tokens: Tokens) -> Iterator[Pointer]:
    """Only the first: once it is named, the others have something in the fact to stand for."""
    for at, token in enumerate(tokens):
        if token.word in _PRONOUNS and not token.text.isupper() and not _is_empty(tokens, at):
            if not _has_antecedent(tokens[:at], plural=_PRONOUNS[token.word]):
                yield Pointer("pronoun", [token])
            return
        if token.word in _EVENTS and _stands_for_event(tokens, at) and not follows_clause(tokens[:at]):
            yield Pointer("relation", [token])
            return


def _stands_for_event(tokens: Tokens, at: int) -> bool:
    following = without_adverbs(tokens[at + 1 :])[:1]
    if tokens[at].word != "this":
        # In "The swabs both grow mould", the fact has named them.
        is_named = has(tokens[max(0, at - 1) : at], "noun") or (tokens[at].word in ("some", "others") and at)
        is_chosen_from = at == 1 and says(tokens[:1], "among", "of") and has(following, ",")
        return (has(following, "finite") and not is_named) or is_chosen_from
    is_this_visit = says(tokens[at + 2 : at + 4], "first", "second", "third") and says(following, "is", "was")
    # "Nothing like this has happened before" means the complaint.
    if is_this_visit or says(tokens[max(0, at - 2) : at], "like", "similar"):
        return False
    return not following or has(following, "finite", ",", "preposition", "pronoun", "to")


def _is_empty(tokens: Tokens, at: int) -> bool:
    """As in "it is hard to", "it was noted that" and "finds it hard"."""
    if tokens[at].word != "it":
        return False
    after = tokens[at + 1 : at + 8]
    # "As it is, we operated."
    if says(tokens[at - 1 : at], "as") and says(after[:1], "is", "was") and has(after[1:2], ",", "pronoun"):
        return True
    if at and tokens[at - 1].classes.verb in cues("context/references", "empty object"):
        return has(without_adverbs(after)[:1], "adjective", "to") or says(after[:3], "to", "hard")
    if any(token.classes.verb in cues("context/references", "empty subject") for token in after[:2]):
        return True
    if says(after[:1], "feels", "felt") and says(after[1:2], "as", "as if", "as though", "like"):
        return True
    end = next((n for n, token in enumerate(after) if token.word in ("to", "that", "for", "whether", "if")), None)
    if not end or has(after[:end], "noun", "preposition"):
        return False
    if after[end].word in ("that", "whether", "if"):
        # "It is unclear if" is empty, and "it hurts less if" is not.
        return after[0].classes.verb == "be" or cued(after[:end], "linking") or has(after[:end], "participle")
    # "It radiates to the back", "it is tender to touch" and "it was thought to be a cyst" are about something.
    rest = tokens[at + end + 2 :]
    if has(after[end - 1 : end], "participle") and says(rest[:1], "be"):
        return False
    is_judged = end > 1 and not after[end - 1].cued("aspect", "linking") and not cued(rest[:1], "examining")
    return is_judged and not says(rest[:1], "touch") and (says(rest[:4], "to") or has(rest[:1], "base"))


def _has_antecedent(before: Tokens, *, plural: bool) -> bool:
    if says(before[-1:], "for", "about") and not follows_clause(before):
        return False
    # "On histology, it was benign" doesn't say that the histology was.
    is_lead_in = says(before[:1], "on", "upon") and has(before[-1:], ",") and not has(before, "finite")
    if is_lead_in and not says(before, "of"):
        return False
    # In "There is no redness and it is not warm", "it" is not the redness.
    phrases = [before[start:end] for start, end in noun_phrases(before) if plural or before[start].word != "no"]
    nouns = [one for one in phrases if not one[-1].cued("time units") and not is_a(one[-1], "no things")]
    if any(not is_person(one) for one in nouns) or has(before, "gerund"):
        return True
    # "His wife says that he spent their savings" names both.
    people = len(nouns) + says(before, "he", "she")
    return plural and (people > 1 or any(is_many(one[-1]) for one in nouns) or says(before, "and", "with"))


def _phrases(reading: Reading) -> Iterator[Pointer]:
    tokens = reading.tokens
    for start, end in noun_phrases(tokens):
        phrase = tokens[start:end]
        if _POINTING.isdisjoint([token.word for token in phrase]):
            continue
        noun, before, after = phrase[-1], tokens[:start], tokens[end : end + 1]
        if says(before, noun.word, noun.classes.singular) or says(after, "of") or len(phrase) < 2 or not noun.word:
            continue
        is_evident = phrase[1].word.removesuffix("'s") in cues("context/references", "self-evident")
        if (is_evident and phrase[0].word != "the") or is_person(phrase):
            continue
        if [token.word for token in phrase] in (["these", "findings"], ["these", "results"]):
            yield from [] if follows_clause(before) else [Pointer("findings", phrase)]
        elif says(phrase, "similar"):
            is_told = is_a(noun, "illness", "bouts") or says(after, "to", "as") or follows_clause(before)
            yield from [] if is_told or is_negated(before) else [Pointer("likeness", phrase)]
        elif says(phrase[:2], *_DEMONSTRATIVES):
            is_told_in_past = any(token.tag == "finite" and is_past(token) for token in tokens)
            yield from _demonstrative(phrase, before, tokens[end:], is_told_in_past=is_told_in_past)
        elif kind := _kind_by_wording(phrase, before, tokens[end:]) or kind_of_definite(reading, start, end):
            yield Pointer(kind, phrase)


def _kind_by_wording(phrase: Tokens, before: Tokens, after: Tokens) -> PointerKind | None:
    noun = phrase[-1]
    if phrase[0].word != "the" or says(after[:1], "in", "on", "over", "at") or has(after[:1], "relative"):
        return None
    if len(phrase) == 3 and says(phrase, "overlying", "surrounding"):
        return None if any(is_a(one, "lesions") or one.cued("sites") for one in before) else "relation"
    is_brief = len(phrase) == 2 and not before and has(after[:1], "finite") and len(after) <= 5
    return "findings" if noun.word in ("findings", "results") and is_brief else None


def _is_finding_word(word: Token) -> bool:
    return kind_of([word]) in ("whole", "local", "quality", "site") and not is_a(word, "care")


def _demonstrative(phrase: Tokens, before: Tokens, after: Tokens, *, is_told_in_past: bool) -> Iterator[Pointer]:
    noun = phrase[-1]
    # "Later that day" is a time of its own, like "an hour later".
    if says(before[-1:], "later", "earlier"):
        return
    if is_a(noun, "periods"):
        if (cued(before, "time units") or says(phrase, "same")) and follows_clause(before):
            return
        if says(before[-1:], "during", "over", "in", "for", "within", "throughout"):
            yield Pointer("period", phrase)
        # In the present tense, "at this time" means now.
        elif says(before[-1:], "at", "on", "since", "around") and (phrase[0].word != "this" or is_told_in_past):
            yield Pointer("relation", [before[-1], *phrase])
    # "The same way" and "the same questions" compare things within the fact.
    elif not says(phrase, "same") or kind_of(phrase) in ("site", "local"):
        # In "She saw a doctor and got pills for this problem", the first clause names no problem.
        is_told = follows_clause(before) and (not is_a(noun, "illness") or any(map(_is_finding_word, before)))
        yield Pointer("definite" if is_told else "demonstrative", phrase)
    elif not (says(after, "as") or follows_clause(before) or is_a(noun, "no things", "surroundings")):
        yield Pointer("vague", phrase)
