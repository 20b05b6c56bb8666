"""Full clauses: "The abdomen is soft, and the liver is enlarged"."""

from convert.grammar.clauses import Clause, joints, parse_clause, trimmed
from convert.grammar.closed_classes import auxiliary_kind
from convert.grammar.noun_phrases import is_person
from convert.grammar.tokens import Tokens, cued, has, index_of, says
from convert.splitting.borrowing import standing_alone
from convert.splitting.clause_edges import is_unfinished, opens_clause, stands_beside
from convert.splitting.context import leans_back, without_linker
from convert.splitting.verbs import closed


def has_semicolon(clause: Clause) -> bool:
    return has(clause.rest, ";")


def split_semicolons(clause: Clause) -> list[Tokens]:
    cut = index_of(clause.rest, ";")
    first, right = clause.up_to(cut), clause.rest[cut + 1 :]
    right = without_linker(right[1:] if has(right[:1], "conjunction") else right)
    second = parse_clause(right) if right else None
    if second and not has(first.rest, ":") and not has(second.head, ";"):
        # A new sentence has begun, so only the setting of an examination carries over.
        first_again = first if cued(first.lead, "examining") else Clause([], first.subject, first.verb, first.rest)
        if completed := standing_alone(first_again, second):
            return [first.tokens, completed]
    return []


def split_concession(clause: Clause) -> list[Tokens]:
    """Both halves of "Although he smokes, he has no cough" are stated as true."""
    lead = clause.lead
    first = parse_clause(lead[1:-1]) if says(lead[:1], "although", "though") and has(lead[-1:], ",") else None
    second = standing_alone(first, Clause([], clause.subject, clause.verb, clause.rest)) if first else None
    return [first.tokens, second] if first and second and not leans_back(first.tokens) else []


def split_clauses(clause: Clause) -> list[Tokens]:
    # What follows a colon is left to the clause that announces it.
    announcing = clause.rest[: index_of(clause.rest, ":")]
    if not has(announcing, "finite") or (announcing != clause.rest and not says(announcing, "vital signs", "vitals")):
        return []
    for joint in joints(announcing):
        right = without_linker(clause.rest[joint.end :])
        if not right or right[0].tag in ("relative", "finite") or joint.conjunction not in ("", "and", "but"):
            continue
        second = parse_clause(right)
        if second is None:
            continue
        first = closed(clause.up_to(joint.start), joint) if joint.conjunction else clause.up_to(joint.start)
        if opens_clause(first, joint, second) and stands_beside(first, joint, second):
            # In "Oxygen is given and a splint is applied by paramedics", they do both.
            shares_agent = first.is_passive and second.is_passive and not first.rest and says(second.rest[:1], "by")
            shares_agent &= not is_person(second.subject)
            if is_unfinished(first.rest) or shares_agent:
                return []
            completed = standing_alone(first, second)
            return [first.tokens, completed] if completed else []
    return []


def split_contrast(clause: Clause) -> list[Tokens]:
    """Between two states, "while" sets them side by side: "The left pupil is wide, while the right pupil is narrow"."""
    first, second = _around_subordinator(clause, "while", "whilst", "whereas")
    if second is None or not has(clause.rest[len(first.rest) :][:1], ",") or second.subject[0].tag == "pronoun":
        return []
    are_states = all(auxiliary_kind(one.main_verb) or one.main_verb.cued("finding") for one in (first, second))
    completed = standing_alone(first, second) if are_states and not has(second.rest[:1], "preposition") else None
    return [first.tokens, completed] if completed and not is_unfinished(first.rest) else []


def _around_subordinator(clause: Clause, *words: str) -> tuple[Clause, Clause | None]:
    cut = index_of(clause.rest, "subordinator")
    first = clause.up_to(len(trimmed(clause.rest[:cut])))
    is_plain = says(clause.rest[cut : cut + 1], *words) and not has(first.rest, "finite") and clause.rest[cut + 1 :]
    return first, parse_clause(clause.rest[cut + 1 :]) if is_plain else None
