"""Holds a model's facts to what the rules do by construction: cut a sentence, and supply only grammar.

Verification compares findings, and lets grammar and order go. That suits the rules, which never reword, but a model
could turn "from the back to the groin" round, or "takes" into "was given", and pass.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import groupby, pairwise

from convert.grammar.word_classes import verb_forms, word_classes
from convert.text.lexicon import cues
from convert.verification.words import Term, keys, read_terms

_PUNCTUATION = frozenset(" .,:'-")
_STOP = Term(".", ".", "break")
# As many as in "The patient has had no".
_MOST_WORDS_SUPPLIED = 5
_CONTENT = ("word", "label", "number", "unit")


class _Text:
    def __init__(self, text: str) -> None:
        self.text = text
        self.words = [word for word in read_terms(text) if word.text]

    @cached_property
    def terms(self) -> list[Term]:
        """The words that a fact must copy. Negations are left to verification, which knows their scope."""
        free = _free_words()
        return [
            w
            for w in self.words
            if w.role not in ("break", "negation") and w.text not in free and w.text not in "A:()/"
        ]

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(word.key for word in self.terms)

    @cached_property
    def spellings(self) -> frozenset[str]:
        return frozenset(word.text for word in self.words)

    @cached_property
    def neighbours(self) -> dict[tuple[str, str], tuple[str, str]]:
        """The words that follow one another within a phrase: their keys, and their spellings."""
        phrases = (list(words) for is_joint, words in groupby(self.words, _is_joint) if not is_joint)
        pairs = (pair for words in phrases for pair in pairwise(w for w in words if w.role in (*_CONTENT, "frame")))
        return {(first.key, second.key): (first.text, second.text) for first, second in pairs}

    @cached_property
    def negations(self) -> int:
        return sum(word.role == "negation" or word.negated for word in self.words)

    @cached_property
    def has_verb(self) -> bool:
        later = [word.text for word in self.words[1:]]
        auxiliaries = cues("text/words", "be", "have", "do", "modals")
        return any(word in auxiliaries or word_classes(word).forms & {"s", "past"} for word in later)


def rewording_faults(sentence: str, heading: str, statements: Sequence[str], by_rule: Sequence[str]) -> list[str]:
    """How the statements go beyond cutting the sentence. Whatever the rule facts do, they may do too."""
    source, title = _Text(sentence), _Text(heading)
    facts, rules = [_Text(text) for text in statements], [_Text(text) for text in by_rule]
    faults = [
        f'"{fact.text[:300]}" {fault}'
        for fact in facts
        if fact.text not in by_rule and (fault := _own_fault(fact, source, title, rules))
    ]
    kept = frozenset[str]().union(*(fact.keys for fact in facts))
    if lost := {word.text: None for rule in rules for word in rule.terms if word.key in source.keys - kept}:
        return [*faults, f"no fact has {_listed(list(lost))}"]
    return [*faults, *_broken_phrases(source, facts, rules), *_freed_claims(source, facts, rules)]


def is_as_good(statements: Sequence[str], by_rule: Sequence[str]) -> bool:
    """Whether the statements are the rule facts, or cut them further. Other wording alone is all risk and no gain."""
    if len(statements) <= len(by_rule):
        return {text.rstrip(".") for text in statements} == {text.rstrip(".") for text in by_rule}
    facts, rules = [_Text(text) for text in statements], [_Text(text) for text in by_rule]
    own = [rule.keys.difference(*(other.keys for other in rules if other is not rule)) for rule in rules]
    for rule, part in zip(rules, own, strict=True):
        # The facts that stand in for a rule fact need all its words, such as "the pain" in place of "it".
        heirs = (fact.keys for fact in facts if not part or part & fact.keys)
        if {word.key for word in rule.terms if word.role in _CONTENT}.difference(*heirs):
            return False
    new = (fact for fact in facts if fact.text not in by_rule)
    return not any(sum(bool(part) and part <= fact.keys for part in own) > 1 for fact in new)


def without_repeats(statements: Sequence[str], by_rule: Sequence[str]) -> list[str]:
    """Leaves out each statement that only says part of another: "He has pain" beside "He has pain on exertion"."""
    said = [_Text(text).keys for text in statements]
    return [
        text
        for at, (text, own) in enumerate(zip(statements, said, strict=True))
        if text in by_rule or not (own in said[:at] or any(own < other for other in said))
    ]


def _own_fault(fact: _Text, source: _Text, title: _Text, rules: Sequence[_Text]) -> str | None:
    known = [source, title, *rules]
    if marks := sorted({c for c in fact.text if not c.isalnum()}.difference(_PUNCTUATION, *(k.text for k in known))):
        return f"adds {_listed(marks)}"
    if added := [word.text for word in fact.terms if not any(word.key in one.keys for one in known)]:
        return f"adds {_listed(added)}; use only the sentence's own words"
    if joiners := sorted(cues("text/words", "coordinators") & fact.spellings - source.spellings - title.spellings):
        return f"adds {_listed(joiners)}"
    if fact.negations > source.negations + title.negations:
        return "adds a negation"
    if not _is_in_order(fact, source, title) and not any(fact.terms == rule.terms for rule in rules):
        return "changes the order of the sentence's words"
    if _changes_tense(fact, known):
        return "changes the tense"
    if _is_ill_formed(fact, known) or (not fact.has_verb and all(rule.has_verb for rule in rules)):
        return "is not one full statement"
    return None


def _is_ill_formed(fact: _Text, known: Sequence[_Text]) -> bool:
    """It starts or ends in mid-air, or is stuffed with small words."""
    words = [word for word in fact.words if word.text != "."]
    given = [word.text for one in known for word in (*one.words, _STOP)]
    ends = {first for first, second in pairwise(given) if second in (".", ",", ";", "and", "but")}
    starts = {one.words[0].text for one in known if one.words}
    supplied = Counter(word.text for word in words) - Counter(word.text for word in known[0].words)
    return (
        not words
        or words[0].text in _false_starts() - starts
        or (words[-1].role not in _CONTENT and words[-1].text not in ends | {")"})
        or sum(supplied[word] for word in _free_words()) > _MOST_WORDS_SUPPLIED
    )


def _is_in_order(fact: _Text, source: _Text, title: _Text) -> bool:
    ordered = source.keys - title.keys
    rest = (word.key for word in source.terms)
    return all(word.key in rest for word in fact.terms if word.key in ordered)


def _changes_tense(fact: _Text, known: Sequence[_Text]) -> bool:
    present, past = cues("verification/rewording", "present"), cues("verification/rewording", "past")
    given = frozenset[str]().union(*(one.spellings for one in known))
    # "Has had" is no past tense.
    new = fact.spellings - given - ({"had"} if not fact.spellings.isdisjoint(("has", "have")) else set())
    is_past = not given.isdisjoint(past) or any(word.endswith("ed") for word in given)
    only_past = not given.isdisjoint(past) and given.isdisjoint(present)
    # "He is 40 years old" holds whenever his story is told.
    return (not is_past and bool(new & past)) or (only_past and bool(new & present) and "old" not in fact.spellings)


def _broken_phrases(source: _Text, facts: Sequence[_Text], rules: Sequence[_Text]) -> Iterator[str]:
    """Neighbours that no fact holds together, as when "pain on exertion" becomes "pain" and "exertion"."""
    # A fact may put a verb between them: "a pulse of 70" becomes "Her pulse is 70".
    members = ([word.key for word in fact.terms if word.role != "grammar" and not _is_joint(word)] for fact in facts)
    kept = {pair for fact in facts for pair in fact.neighbours}.union(*map(pairwise, members))
    for pair in dict.fromkeys(pair for rule in rules for pair in rule.neighbours):
        if pair in source.neighbours and pair not in kept:
            first, second = source.neighbours[pair]
            yield f'no fact keeps "{first}" together with "{second}"'


def _freed_claims(source: _Text, facts: Sequence[_Text], rules: Sequence[_Text]) -> Iterator[str]:
    """What the sentence only says is feared, planned or claimed, stated as true."""
    governor: Term | None = None
    uses = Counter(word.key for word in source.words)
    for word in source.words:
        if word.role == "break":
            governor = None
        elif word.key in keys("verification/rewording", "governors"):
            governor = word
        elif governor and word.role == "word" and uses[word.key] == 1:
            by_model, by_rule = (
                any(word.key in t.keys and governor.key not in t.keys for t in texts) for texts in (facts, rules)
            )
            if by_model and not by_rule:
                yield f'a fact has "{word.text}" without the "{governor.text}" that governs it'


def _is_joint(word: Term) -> bool:
    is_verb = word.role == "frame" and word.text in verb_forms()
    return is_verb or word.role == "break" or word.text in cues("verification/rewording", "joints", "present", "past")


def _free_words() -> frozenset[str]:
    return cues("verification/rewording", "subjects", "links", "present", "past")


@cache
def _false_starts() -> frozenset[str]:
    return cues("text/words", "be", "have", "do", "coordinators", "relatives") | verb_forms(
        "finding", "speech", "personal"
    )


def _listed(words: Sequence[str]) -> str:
    return ", ".join(f'"{word}"' for word in words[:8])
