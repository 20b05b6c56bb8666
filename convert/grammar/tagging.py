"""Gives each token its word class in context. Above all it finds the finite verbs, on which every cut depends."""

from functools import lru_cache
from itertools import pairwise

from convert.grammar.closed_classes import (
    BREAKS,
    OPENERS,
    auxiliary_kind,
    fixed_tag,
    in_context,
    is_likely_verb,
    is_usual_verb,
)
from convert.grammar.tokens import Tag, Token, Tokens, has, index_of, supplied, tokenise

# The tagger and the constructions look back and forth, so a bound on a sentence keeps the time linear in the text.
MAX_SENTENCE_CHARACTERS = 800
_EDGE = supplied("", ";")
_ALSO_SUBORDINATORS = ("after", "before", "since", "until", "as", "like", "than")
_REPORT_VERBS = ("presented", "presents", "showed", "revealed")
# "Most of the day" and "every night" are no objects.
_ALSO_TIMES = ("each", "every", "this", "all", "several", "most")
_ALSO_PRONOUNS = ("this", "these", "both", "all", "some", "as")
_NOMINAL_GROUPS = ("whole", "diseases", "local", "qualities", "sites", "shared heads", "nouns", "plurals", "time units")


@lru_cache(maxsize=1024)
def tagged(sentence: str) -> Tokens:
    """Its tagged tokens, or none if it is too long to parse. Every stage shares them, so none may change them."""
    return tag(tokenise(sentence)) if len(sentence) <= MAX_SENTENCE_CHARACTERS else []


def tag(tokens: Tokens) -> Tokens:
    for token in tokens:
        if token.tag == "untagged":
            token.tag = fixed_tag(token.word)
    for before, token in pairwise(tokens):
        if token.word in ("best", "loudest") and before.can_be("participle"):
            token.tag = "adverb"
        if before.word == "best" and token.can_be("participle"):
            before.tag = "adverb"
    _Tagger(tokens).run()
    _find_subordinators(tokens)
    return tokens


def _is_nominal(token: Token) -> bool:
    """Whether a token that is not tagged yet can go on a noun phrase."""
    if token.tag == "untagged":
        return token.classes.noun or token.classes.adjective or token.can_be("ing") or token.cued("describing")
    return token.tag in ("noun", "adjective") or token.word == "back"


def _starts_object(token: Token) -> bool:
    return token.tag in ("determiner", "object") and token.word not in _ALSO_TIMES


class _Tagger:
    """Reads left to right. A segment runs from the last comma, conjunction or clause opener."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.index = 0
        # The last token that is no adverb, and the next one.
        self.previous = self.following = _EDGE
        self.last_finite: Token | None = None
        # Relative and subordinate clauses that still lack their verb, and whether the main verb has come.
        self.pending = 0
        self.has_main_verb = False
        self.segment_start = 0
        self.segment_has_verb = False

    def run(self) -> None:
        for index, (token, following) in enumerate(pairwise([*self.tokens, _EDGE])):
            self.index, self.following = index, following
            if token.tag == "untagged":
                token.tag = self._as_verb(token) or self._as_nominal(token)
            else:
                token.tag = in_context(token, self.previous, following)
            if token.tag == "finite":
                self.last_finite, self.segment_has_verb = token, True
                self.has_main_verb |= not self.pending and self.previous.tag != "conjunction"
                self.pending = max(0, self.pending - 1)
            elif token.tag in BREAKS or token.tag in OPENERS:
                self.pending += token.tag in OPENERS
                self.segment_start, self.segment_has_verb = index + 1, False
            if token.tag != "adverb":
                self.previous = token

    def _as_verb(self, token: Token) -> Tag | None:
        previous = self.previous
        if not token.classes.forms:
            follows_modal = previous.tag == "finite" and auxiliary_kind(previous) == "modals"
            return "base" if follows_modal and not token.classes.adverb else None
        if previous.tag == "to":
            return "base"
        if kind := auxiliary_kind(previous):
            return self._after_auxiliary(token, kind)
        if token.can_be("ing"):
            return "gerund" if self._is_gerund(token) else None
        if previous.tag == "pronoun" or (previous.tag == "relative" and self._is_relatives_verb(token)):
            return "finite" if token.can_be("s", "past", "base") else "participle"
        is_pronoun = previous.word in _ALSO_PRONOUNS and not token.cued("positions")
        if previous.tag in ("determiner", "preposition") and not is_pronoun:
            return None
        if previous.word == "these" and token.classes.noun and self.following.tag == ",":
            return None
        if not self.has_main_verb and self._is_typical_main_verb(token):
            return "finite"
        if token.can_be("past", "participle") and (not token.can_be("base") or self._is_unmarked_past(token)):
            return self._past(token)
        return self._present(token)

    def _is_typical_main_verb(self, token: Token) -> bool:
        """However long the subject is, "comes to" and "presented with" are its verb."""
        is_active = token.can_be("s") or token.cued("active pasts")
        has_complement = self.following.tag in ("preposition", "determiner", "gerund") and self.following.word != "of"
        is_after_subject = self.index > 1 and self.previous.tag != "conjunction" and not self._verb_follows()
        is_typical = token.cued("arriving", "suffering") and not token.cued("plurals")
        return is_typical and is_active and has_complement and is_after_subject

    def _is_relatives_verb(self, token: Token) -> bool:
        following = self.following
        is_subject = following.tag == "finite" or (following.can_be("s", "past") and is_usual_verb(following))
        return not is_subject and (is_likely_verb(token) or not token.can_be("base"))

    def _is_unmarked_past(self, token: Token) -> bool:
        """Whether a verb that looks like its base form is a past tense: "began on the face and spread"."""
        return self.previous.tag in BREAKS and is_usual_verb(token) and not _is_nominal(self.following)

    def _after_auxiliary(self, token: Token, kind: str) -> Tag | None:
        if kind in ("do", "modals"):
            return "base" if token.can_be("base") else None
        if token.can_be("participle"):
            describes = token.cued("describing", "positions") and _is_nominal(self.following)
            return None if describes else "participle"
        # "There is thickening of the wall", but "she is complaining of pain".
        is_noun = (self.following.word == "of" or self._follows_there()) and token.cued("local")
        return "gerund" if token.can_be("ing") and kind == "be" and not is_noun else None

    def _follows_there(self) -> bool:
        verb = self.tokens.index(self.previous)
        return verb > 0 and self.tokens[verb - 1].word == "there"

    def _is_gerund(self, token: Token) -> bool:
        previous, following = self.previous, self.following
        if following.word == "of" and not token.cued("speech"):
            return False
        if token.cued(*_NOMINAL_GROUPS) or previous.tag in ("determiner", "adjective"):
            is_counted = token.cued("personal") and following.tag == "number"
            return _starts_object(following) or is_counted or (previous.cued("abilities") and token.cued("qualities"))
        if following.cued("whole", "diseases", "local"):
            return token.cued("speech", "finding", "suffering") or token.word == "causing"
        if _is_nominal(following) and previous.tag != "noun":
            return token.cued("personal", "speech", "finding", "linking")
        return not (token.classes.noun and previous.tag == "noun" and following.tag in (*BREAKS, "finite"))

    def _past(self, token: Token) -> Tag | None:
        following = self.following
        describes = token.cued("describing", "positions") and token.word != "continued"
        is_active = is_usual_verb(token) and not describes
        if not token.can_be("participle") and is_likely_verb(token) and not token.cued("nouns", "local"):
            return "finite"
        if not self._follows_subject(token):
            if describes and following.tag == "," and self.previous.cued("finding"):
                return None
            is_verb = is_active and self.previous.tag in BREAKS
            return None if token.word == "left" or (_is_nominal(following) and not is_verb) else "participle"
        if token.cued("finding") and token.word != "found" and following.tag not in ("preposition", *BREAKS):
            return "finite" if token.can_be("past") else "participle"
        if self._is_main_past(token, is_active):
            return "finite"
        return None if _is_nominal(following) or token.word == "left" else "participle"

    def _follows_subject(self, token: Token) -> bool:
        if self.previous.tag == "adjective":
            return token.cued("finding", "arriving") and self.last_finite is None
        return self.previous.tag in ("noun", "number", "determiner", "object")

    def _is_main_past(self, token: Token, is_active: bool) -> bool:
        """Whether the word is a past tense, not a participle that describes a noun: "a biopsy performed today"."""
        following = self.following
        if not token.can_be("past") or following.word == "by" or (not self.pending and self._verb_follows()):
            return False
        if self.last_finite is None:
            in_lead = following.tag == "preposition" and not token.cued("intransitive") and self._subject_follows()
            return not in_lead and not self._presents_later() and (is_active or not _is_nominal(following))
        is_reported = self.last_finite.cued("speech") and self.tokens[self.index - 2].tag == "determiner"
        if self.segment_has_verb and not is_reported:
            return False
        is_intransitive = token.cued("intransitive", "linking") or token.word == "started"
        is_intransitive |= token.cued("changing") and self._segment_is_definite()
        has_object = _starts_object(following) or following.tag == "relative" or (is_active and _is_nominal(following))
        return is_intransitive or has_object

    def _presents_later(self) -> bool:
        """In "A man enrolled in a trial of A and B presented with", the sentence's verb is still to come."""
        rest = self.tokens[self.index :]
        if self.pending or self.following.tag != "preposition" or rest[0].cued("arriving", "intransitive"):
            return False
        verbs = [before for before, token in pairwise(rest) if token.word in _REPORT_VERBS]
        has_other_clause = has(rest, "pronoun", "relative", "subordinator", "finite", ";")
        return not has_other_clause and any(before.tag not in (*BREAKS, "adverb") for before in verbs)

    def _subject_follows(self) -> bool:
        rest = self.tokens[self.index :]
        return has(rest[index_of(rest, ",") + 1 :][:1], "determiner", "pronoun") and self.tokens[0].tag != "determiner"

    def _segment_is_definite(self) -> bool:
        return self.tokens[self.segment_start].word in ("the", "his", "her", "their")

    def _verb_follows(self) -> bool:
        """Whether the segment goes on to a verb of its own, as in "a biopsy performed today shows"."""
        for token in self.tokens[self.index + 1 :]:
            if token.tag in (*BREAKS, *OPENERS, "pronoun") or token.word in ("since", "until", "as", "like", "than"):
                return False
            is_usual = token.cued("finding", "main verbs")
            if (token.tag == "finite" and token.word not in ("have", "do")) or (is_usual and token.can_be("s", "past")):
                return True
        return False

    def _present(self, token: Token) -> Tag | None:
        following = self.following
        can_be_nominal = token.classes.noun or token.classes.adjective
        if token.can_be("s") and not can_be_nominal and self.previous.tag != "adjective":
            return "finite"
        # A noun before "per" is a unit: "90 beats per minute".
        if following.tag == "finite" or (following.word in ("of", "per") and token.classes.noun):
            return None
        if self.previous.tag in BREAKS:
            return self._present_after_break(token) if self.last_finite else None
        if not self._follows_subject(token) and self.previous.tag != "participle":
            return None
        is_plural = self.previous.classes.singular != self.previous.word or self.previous.cued("panels")
        # Two nouns are a plural subject: "the eyes and mouth appear dry".
        is_plural |= not can_be_nominal and not self.last_finite and has(self.tokens[: self.index], "conjunction")
        if not token.can_be("s") and not is_plural and self.previous.word not in ("data", "menses", "these"):
            return "finite" if token.cued("finding") and not self.last_finite and not self._verb_follows() else None
        return self._present_after_noun(token)

    def _is_sure_verb(self, token: Token) -> bool:
        return is_usual_verb(token) and not token.cued("doubtful") and token.word != "present"

    def _may_be_verb(self, token: Token) -> bool:
        """Whether a word that we don't know as a noun has what looks like a verb's complement."""
        has_complement = self.following.tag in ("preposition", "determiner", "adverb", "number", "object")
        return has_complement and not token.cued(*_NOMINAL_GROUPS) and not token.classes.adjective

    def _changes_value(self, token: Token) -> bool:
        """As in "The pulse drops to 80/min"."""
        return token.cued("changing") and self.following.word in ("to", "by", "from")

    def _has_complement(self, token: Token) -> bool:
        return self.following.tag not in BREAKS and not token.cued(*_NOMINAL_GROUPS) and not self._verb_follows()

    def _present_after_break(self, token: Token) -> Tag | None:
        assert self.last_finite
        is_sure = self._is_sure_verb(token) or _starts_object(self.following)
        # With no noun since the last verb, there is no list that a noun could go on: "looks sad and cries".
        since_verb = self.tokens[self.tokens.index(self.last_finite) : self.index]
        has_no_list = not has(since_verb, "noun", "number", ":", ";") and not self.last_finite.cued("finding")
        is_sure |= has_no_list and self._has_complement(token)
        if token.can_be("s"):
            is_sure |= token.cued("changing") and self.following.word in ("with", "when", "after", "during", "over")
            is_sure |= token.cued("linking") and self.following.can_be("participle")
            # "Often coughs", "sweats profusely".
            has_adverb = self.tokens[self.index - 1].tag == "adverb" or self.following.word.endswith("ly")
            is_sure |= has_adverb and token.cued("objectless") and self.following.tag not in BREAKS
            is_habit = token.cued("personal") and self.following.tag not in BREAKS
            return "finite" if is_sure or is_habit else "doubtful" if self._may_be_verb(token) else None
        is_plural_verb = self.last_finite.word in ("are", "have") or (
            self.last_finite.can_be("base") and not auxiliary_kind(self.last_finite)
        )
        if token.word == "last" and (self.following.word in ("for", "up to") or self.following.tag == "number"):
            return "finite" if is_plural_verb else None
        # In "the second and third toes", two words describe one noun.
        if self.tokens[self.index - 2].tag == "adjective" and _is_nominal(self.following) and not is_usual_verb(token):
            return None
        is_sure = (is_sure and not token.classes.adjective) or not (token.classes.noun or token.classes.adjective)
        return "finite" if is_plural_verb and is_sure else None

    def _present_after_noun(self, token: Token) -> Tag | None:
        if self.last_finite is None:
            is_verb = self._is_sure_verb(token)
            is_likely = is_usual_verb(token) or self._may_be_verb(token) or self._changes_value(token)
            is_verb |= is_likely and not self._verb_follows()
            is_listed = token.classes.noun and self.following.tag in BREAKS[:3]
            is_listed &= not token.cued("intransitive", "changing")
            return "finite" if is_verb and not is_listed else None
        if self.segment_has_verb:
            is_reported = self.last_finite.cued("speech", "opinion") and self.following.tag not in BREAKS
            return "finite" if is_reported and self._is_sure_verb(token) else None
        # A verb of finding has an object, so "television shows" and "slide displays" are nouns where nothing follows.
        if token.cued("finding") and token.classes.noun and self.following.tag in (",", "conjunction", ";"):
            return None
        if self._is_sure_verb(token) or (token.can_be("s") and _starts_object(self.following)):
            return "finite"
        if self._may_be_verb(token) or self._changes_value(token):
            return "finite" if self._segment_is_definite() else "doubtful"
        return None

    def _as_nominal(self, token: Token) -> Tag:
        classes = token.classes
        if classes.adverb and not classes.noun and not classes.adjective:
            return "adverb"
        if classes.adverb and token.word.endswith("ly") and not _is_nominal(self.following):
            return "adverb"
        if "participle" in classes.forms and "base" not in classes.forms and not token.cued("sites"):
            return "adjective"
        if "ing" in classes.forms:
            return "adjective" if not classes.noun and (classes.adjective or _is_nominal(self.following)) else "noun"
        if classes.adjective and classes.noun:
            # "An adult", "on the right": at the end of a phrase that a determiner opened, it is the noun.
            ends_phrase = not _is_nominal(self.following) and self.following.tag not in (*BREAKS[:2], "number")
            is_person = token.cued("female", "male", "neutral", "clinicians")
            return "noun" if is_person or (ends_phrase and self.previous.tag == "determiner") else "adjective"
        return "adjective" if classes.adjective else "noun"


def _find_subordinators(tokens: Tokens) -> None:
    """Words such as "after" open a clause where a verb of their own follows."""
    for index, token in enumerate(tokens):
        if token.word not in _ALSO_SUBORDINATORS:
            continue
        clause = tokens[index + 1 : index + 9]
        clause = clause[: index_of(clause, *BREAKS, *OPENERS)]
        # In "A woman who works as a secretary presents", the verb is the sentence's own.
        is_main = has(tokens[:index], "relative") and tokens[0].tag == "determiner" and not has(clause[:1], "pronoun")
        if not has(clause[1:], "finite") or (is_main and sum(other.tag == "finite" for other in tokens[:index]) == 1):
            continue
        is_lead = index == 0 or tokens[index - 1].cued("time units")
        is_lead &= sum(other.tag == "finite" for other in tokens) > 1 and not has(clause, "pronoun")
        if clause[0].tag == "pronoun" or has(tokens[:index], "finite") or is_lead:
            token.tag = "subordinator"
