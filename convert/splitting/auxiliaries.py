"""Which auxiliaries a second verb borrows: "was admitted and treated" shares "was"; "... and received" does not."""

from convert.grammar.clauses import Clause, Joint, has_time, is_negated, is_past, without_adverbs
from convert.grammar.closed_classes import auxiliary_kind, is_usual_verb
from convert.grammar.noun_phrases import is_person
from convert.grammar.tokens import Tag, Token, Tokens, cued, has, says

_OBJECT_STARTS: tuple[Tag, ...] = ("determiner", "object", "noun", "adjective", "number")


def with_auxiliaries(first: Clause, right: Tokens, closing: Joint) -> Tokens | None:
    """The second verb phrase made finite, or None if it is no verb phrase, or what it shares is unclear."""
    verb, *after = without_adverbs(right)
    auxiliaries = [token for token in first.verb[:-1] if token.tag != "adverb" or is_negated([token])]
    negated = is_negated(auxiliaries)
    form = "finite" if verb.tag == "finite" and not (negated and closing.is_alternative) else _form(first, verb, after)
    if negated and closing.is_alternative and first.main_verb.tag == "base" and _is_slip(verb):
        return auxiliaries + [token.reworded(verb.classes.verb, "base") if token is verb else token for token in right]
    retagged = [token.retagged(form) if token is verb and form else token for token in right]
    if form == "finite":
        # "Or" is cut only under a negation, and a negation's reach past "and" is unclear.
        is_unclear = negated and verb.tag != "finite" and closing.conjunction != "but"
        is_unclear &= first.main_verb.tag != "gerund"
        return None if closing.is_alternative or is_unclear else retagged
    return auxiliaries + retagged if form and auxiliaries and closing.is_alternative == negated else None


def _is_slip(verb: Token) -> bool:
    """Writers put "drinks" for "drink" in "does not smoke or drinks alcohol"."""
    return verb.can_be("s") and verb.classes.verb in ("smoke", "drink", "use", "take", "consume")


def _form(first: Clause, verb: Token, after: Tokens) -> Tag | None:
    """The second verb's form: that of the first, whose auxiliaries it then shares, or "finite"."""
    main = first.main_verb
    if main.tag == "base" and verb.can_be("base"):
        return "base" if _is_base_verb(first, verb, after) else None
    if main.tag == "gerund" and verb.can_be("ing"):
        # After "is considering stopping work and", another "-ing" word may go on from "stopping".
        has_rival = any(token.word.endswith("ing") for token in first.rest) or main.cued("suffering", "weighing")
        return None if has_rival or (verb.tag != "gerund" and first.rest) else "gerund"
    if verb.tag != "participle":
        return None
    if verb.word == "been":
        return "participle" if auxiliary_kind(first.finite_verb) == "have" and len(first.verb) > 1 else None
    is_active = _is_active(verb, after)
    if has(first.rest, "participle") and not is_active:
        return None
    if first.is_passive:
        return _form_after_passive(first, verb, after, is_active)
    if main.tag == "participle" and (main.word != "been" or verb.cued("linking")):
        is_past_tense = verb.can_be("past") and says(after, "ago", "yesterday", "last", "age")
        return None if not is_active and not verb.cued("changing") else "finite" if is_past_tense else "participle"
    return "finite" if verb.can_be("past") and (is_active or _is_second_past(first, verb, after)) else None


def _is_base_verb(first: Clause, verb: Token, after: Tokens) -> bool:
    """In "does not smoke or use drugs", "use" is a verb, but "cough" in "does not have fever or cough" is none."""
    if has(first.rest, "to") or (first.main_verb.cued("perceiving") and first.rest):
        return False
    is_known = is_usual_verb(verb) or bool(auxiliary_kind(verb))
    has_object = has(after[:1], *_OBJECT_STARTS)
    if not first.rest:
        return is_known or has_object
    if verb.word in ("smoke", "vape", "drink") and first.main_verb.cued("personal"):
        return True
    has_complement = has_object or (has(after[:1], "preposition") and not verb.cued("doubtful"))
    is_only_verb = not (verb.classes.noun or verb.classes.adjective)
    is_finding = verb.cued("whole", "local") or cued(after[:1], "whole")
    return is_only_verb or (is_known and has_complement and not is_finding)


def _is_active(verb: Token, after: Tokens) -> bool:
    starts_to = verb.classes.verb in ("start", "begin") and has(after[:1], "to")
    if verb.cued("intransitive") or verb.word in ("showed", "revealed", "demonstrated", "yielded") or starts_to:
        return True
    is_timed = has_time(after[:3]) and not has(after[:1], "noun") and not verb.cued("personal")
    # "Five days of penicillin" is an object.
    is_timed &= not says(after[2:3], "of")
    return has(after[:1], *_OBJECT_STARTS, "gerund", "relative") and not is_timed and not verb.cued("ditransitive")


def _form_after_passive(first: Clause, verb: Token, after: Tokens, is_active: bool) -> Tag | None:
    if is_active or (verb.cued("spreads") and not is_person(first.subject)):
        is_clear = is_past(first.finite_verb) or verb.classes.verb in ("work", "live")
        return "finite" if verb.can_be("past") and is_clear else None
    # In "Ice was applied to the wound and rinsed with saline", it may be the wound that is rinsed.
    has_target = first.main_verb.cued("applying") and cued(first.rest, "sites")
    if has_target and says(after[:1], "with"):
        return None
    if first.finite_verb.word in ("is", "are") or not verb.can_be("past"):
        return "participle"
    # After "was", an "-ed" word may as well be a past tense: "was put to the breast and sucked well".
    is_done_to = verb.cued("care", "describing") if is_person(first.subject) else not verb.cued("changing")
    return "participle" if is_done_to else None


def _is_second_past(first: Clause, verb: Token, after: Tokens) -> bool:
    """Whether the second verb is a past tense like the first: "sat at 6 months and walked at 12"."""
    main = first.main_verb
    is_simple_past = main.tag == "finite" and is_past(main) and not auxiliary_kind(main)
    is_passive = says(after[:1], "by", "with") or (verb.cued("care") and is_person(first.subject))
    return is_simple_past and not is_passive and not main.cued("finding", "linking")
