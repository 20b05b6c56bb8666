"""Adjectives before a part of the body: "Examination shows a soft, nontender abdomen"."""

from convert.grammar.clauses import Clause, cut_at, is_negated, joints
from convert.grammar.noun_phrases import may_name_place
from convert.grammar.rendering import with_article
from convert.grammar.tokens import Tokens, cued, has, says
from convert.splitting.attachments import frame_length


def split_descriptions(clause: Clause) -> list[Tokens]:
    start = frame_length(clause, clause.rest)
    frame, rest = clause.head + clause.rest[:start], clause.rest[start:]
    is_found = bool(start) or clause.main_verb.cued("finding") or clause.main_verb.classes.verb == "have"
    article = rest[:1] if says(rest[:1], "a", "an") else []
    # With no article, the words may be one sign's name: "fixed, dilated pupils".
    is_part = cued(rest[-1:], "examined whole") or (article and cued(rest[-1:], "sites"))
    if not is_found or not rest[2:] or not is_part or is_negated(clause.verb + rest):
        return []
    site = rest[-2:] if says(rest[-2:-1], "left", "right") else rest[-1:]
    words = rest[len(article) : -len(site)]
    found = list(joints(words))
    parts = cut_at(words, found)
    if not found or any(joint.is_alternative for joint in found) or not all(map(_describes, parts)):
        return []
    phrases = [part + site for part in parts]
    return [frame + (with_article(phrase, article[0]) if article else phrase) for phrase in phrases]


def _describes(part: Tokens) -> bool:
    is_short = len(part) == 1 or (len(part) == 2 and part[0].tag == "adverb")
    return (
        is_short
        and has(part[-1:], "adjective", "participle")
        and (part[-1].cued("sizes") or not may_name_place(part[-1]))
    )
