"""The words with which a case report leads up to its patient."""

from convert.grammar.clauses import trimmed, verb_group
from convert.grammar.closed_classes import VERBS, auxiliary_kind
from convert.grammar.noun_phrases import is_person
from convert.grammar.tokens import Token, Tokens, has, index_of, says, supplied
from convert.grammar.word_classes import finite_form

_LONGEST_FRAME = 12
_ACTIVE_VISITS = ("present", "come", "visit", "attend", "consult")
_FALLING_ILL = ("experience", "suffer", "develop", "complain")


def cut_report_frame(tokens: Tokens) -> tuple[Tokens, Tokens]:
    """Of "We report a boy who presented with fever", this gives "We report" and "a boy presented with fever"."""
    start = next((index for index, token in enumerate(tokens[:_LONGEST_FRAME]) if not token.cued("case frames")), 0) - 1
    if start < 2 or not says(tokens[start : start + 1], "a", "an"):
        return [], tokens
    for index in range(start + 1, len(tokens) - 1):
        token, following = tokens[index], tokens[index + 1 :]
        if token.word == "who" and _starts_with_visit(following):
            return tokens[:start], trimmed(tokens[start:index]) + _joining_second_who(following)
        if token.cued("arriving") and token.can_be("past", "ing") and tokens[index - 1].tag in ("noun", ","):
            return tokens[:start], trimmed(tokens[start:index]) + _made_finite(token) + following
    return [], tokens


def _starts_with_visit(tokens: Tokens) -> bool:
    verbs = [token for token in tokens[:3] if token.tag in VERBS and not auxiliary_kind(token)]
    return bool(verbs) and verbs[0].cued("arriving", "suffering")


def _joining_second_who(visit: Tokens) -> Tokens:
    """Once the first "who" is gone, that of "came to our unit, who had suffered from ..." has no one to stand for."""
    at = index_of(visit, "relative")
    before, after = trimmed(visit[:at]), visit[at + 1 :]
    if not after or visit[at].word != "who" or any(is_person([word]) or word.cued("clinicians") for word in before):
        return visit
    is_patients = verb_group(after)[-1].classes.verb in _FALLING_ILL if has(after[:1], "finite") else False
    return [*before, visit[at].reworded("and", "conjunction"), *after] if is_patients else visit


def _made_finite(verb: Token) -> Tokens:
    """Turns "presenting" into "presented", and "admitted" into "was admitted"."""
    if verb.classes.verb in _ACTIVE_VISITS or verb.can_be("ing"):
        return [verb.reworded(finite_form(verb.classes.verb, past=True), "finite")]
    return [supplied("was", "finite"), verb.retagged("participle")]
