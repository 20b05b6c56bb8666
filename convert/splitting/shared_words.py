"""Lists whose items plainly share words, which each item then repeats: "pain and swelling of the left knee".

`sharing.py` keeps such items together. Once the rest of their list has been cut off, they are spelled out here.
"""

from itertools import takewhile

from convert.grammar.clauses import cut_at, has_time, is_negated, is_plural, joints
from convert.grammar.noun_phrases import (
    core,
    head,
    is_finding,
    kind_of,
    may_name_place,
    modifiers,
    shared_tail,
    trailing,
)
from convert.grammar.tokens import Token, Tokens, cued, has, index_of, says
from convert.splitting.items import Items
from convert.text.lexicon import cue_pattern, cues

_FAMILIES = ("of inflammation", "of nerves", "of the skin", "of irritation", "of voiding", "of flow")


def spelled_out(tokens: Tokens, *, shares_head: bool) -> Items | None:
    """With `shares_head`, words that only describe are items too: "cervical or axillary lymphadenopathy"."""
    end = index_of(tokens, "preposition", "subordinator", "relative", "finite", "to", ";", ":")
    found = list(joints(tokens[:end]))
    parts = cut_at(tokens, found)
    if (
        not found
        or not all(parts)
        or [bool(joint.conjunction) for joint in found[::-1]] != [True] + [False] * len(found[1:])
    ):
        return None
    if found[-1].conjunction == "but" or any(map(trailing, parts[:-1])) or has(tokens, "doubtful"):
        return None
    items = (
        _with_amount(parts)
        or (shares_head and (_with_head(parts) or _with_study(parts)))
        or _with_site_and_modifiers(parts)
    )
    items = items or _with_circumstance(parts, is_denied=found[-1].is_alternative) or _with_rating(parts)
    return Items(items, found[-1].is_alternative) if items else None


def _with_amount(parts: list[Tokens]) -> list[Tokens]:
    """Substances before "levels", which also share the first one's "normal" or "serum"."""
    specimens = cues("text/tables", "specimens")
    opening = list(
        takewhile(lambda word: word.tag == "determiner" or word.cued("essential") or word.word in specimens, parts[0])
    )
    amount = parts[-1][-1]
    names = [parts[0][len(opening) :], *parts[1:-1], parts[-1][:-1]]
    if not amount.cued("amounts") or not all(names) or any(map(trailing, names)):
        return []
    has_own = any(
        word.tag == "determiner" or word.cued("essential") or word.word in specimens for name in names for word in name
    )
    # "A complete blood count" in such a list is no level.
    bare = [name for name in names if not head(name).cued("panels of tests", "tests", "studies")]
    is_other = names[-1] not in bare or any(
        kind_of(name) != "other" or head(name).cued("shared heads", "examining") or _is_several(name) for name in bare
    )
    return [] if has_own or is_other else [[*opening, *name, *([amount] if name in bare else [])] for name in names]


def _is_several(name: Tokens) -> bool:
    return is_plural(head(name)) and not head(name).cued("analytes")


def _with_circumstance(parts: list[Tokens], *, is_denied: bool) -> list[Tokens]:
    """How often or when: "2 beers and 3 whiskeys daily", "no itching or burning while urinating"."""
    phrases, tail = [*parts[:-1], core(parts[-1])], trailing(parts[-1])
    if not tail or has(tail, "conjunction", ",", "relative") or not all(has(one[-1:], "noun") for one in phrases):
        return []
    if tail[0].cued("every day"):
        are_counted = all(has(phrase[:1], "number") for phrase in phrases)
        is_shared = are_counted or all(len(phrase) == 1 and kind_of(phrase) == "other" for phrase in phrases)
    else:
        # A denial is true with the circumstance, however far that reaches.
        are_alike = all(len(phrase) == 1 and head(phrase).cued(*_FAMILIES) for phrase in phrases)
        are_alike |= all(len(one) == 1 and kind_of(one) == "whole" and cued(one, "passing") for one in phrases)
        # "Weight loss or gain" shares its first word too.
        are_denied = is_denied and not (modifiers(phrases[0]) and says(phrases[-1][:1], "gain", "loss"))
        is_shared = says(tail[:1], "while", "when", "during", "after") and (are_denied or are_alike)
    return [phrase + tail for phrase in phrases] if is_shared else []


def _with_rating(parts: list[Tokens]) -> list[Tokens]:
    """Tests that say nothing without the first one's rating: "an elevated CRP and aldolase"."""
    start = index_of(parts[0], "adjective", "participle", "noun")
    rating, first = [word for word in parts[0][: start + 1] if word.tag != "determiner"], parts[0][start + 1 :]
    if not first or not rating[-1].cued("essential") or rating[-1].cued("positions") or is_negated(parts[0]):
        return []
    names = [first, *parts[1:]]
    has_own = any(cued(name, "essential", "describing") or has(name, "determiner") or trailing(name) for name in names)
    is_specimens = says(first, *(cues("text/tables", "specimens") - {"serum", "blood"}))
    # In "increased bladder size and volume", the second would lose its site.
    is_placed = any(word.cued("sites") and not word.cued("relative places") for word in modifiers(first))
    are_unrated = all(map(_is_unrated, names)) and not is_placed
    if has_own or is_specimens or not (are_unrated or all(map(_is_test, names))):
        return []
    return [parts[0], *(rating + name for name in parts[1:])]


def _is_unrated(name: Tokens) -> bool:
    """ "Capillary refill" and "muscle tone" state nothing until they are rated."""
    return kind_of(name) == "quality" and all(word.tag == "noun" or may_name_place(word) for word in modifiers(name))


def _is_test(name: Tokens) -> bool:
    noun = head(name)
    if cue_pattern("text/measurements", "analytes").search(" ".join(token.word for token in name)):
        return kind_of(name) in ("other", "quality")
    is_named = noun.cued("tests", "studies", "panels of tests", "body size", "dipstick") or noun.text[1:].isupper()
    return not is_finding(name) and (is_named or (noun.word.endswith("ase") and len(noun.word) > 5))


def _with_head(parts: list[Tokens]) -> list[Tokens]:
    """Each part but the last is one describing word, and the last is such a word before the noun."""
    first, last = parts[0], parts[-1]
    opening = first[:-1]
    words = [first[-1:], *parts[1:-1], last[:1]]
    noun = last[1:]
    is_plain = all(token.tag == "determiner" or token.cued("narrowing") for token in opening)
    if not is_plain or len(core(last)) != 2 or has(noun, "conjunction", ",") or noun[0].tag != "noun":
        return []
    are_kinds = all(len(word) == 1 and word[0].tag in ("adjective", "noun") for word in words)
    are_nouns = any(word[0].tag == "noun" and kind_of(word) in ("whole", "local", "quality") for word in words)
    is_first_kind = words[0][0].tag == "adjective" or words[0][0].cued("sites", "narrowing")
    if not are_kinds or are_nouns or not (is_first_kind or noun[0].cued("one each", "of each cause")):
        return []
    if noun[0].cued("one each"):
        noun = [noun[0].reworded(noun[0].classes.singular, "noun"), *noun[1:]]
    # A family's history is not the "past" one.
    later = [token for token in opening if not token.cued("negators")]
    shorter = [token for token in later if token.word != "past"]
    return [first + noun, *((shorter if says(word, "family") else later) + word + noun for word in words[1:])]


def _with_study(parts: list[Tokens]) -> list[Tokens]:
    """Systems before a longer name: "cardiac and mental status examinations", "liver and kidney function tests"."""
    last = parts[-1]
    are_systems = all(kind_of(part) in ("modifier", "site") and not is_finding(part) for part in parts[:-1])
    if not last[2:] or not last[-1].cued("one each") or not are_systems or any(map(trailing, parts)):
        return []
    if any(cued(part, "negators", "narrowing", "essential", "fluids") for part in parts):
        return []
    is_of_function = last[-2].cued("shared heads")
    noun = last[-2:] if is_of_function else [last[-1].reworded(last[-1].classes.singular, "noun")]
    return [*(part + noun for part in parts[:-1]), last[: -len(noun)] + noun]


def _with_site_and_modifiers(parts: list[Tokens]) -> list[Tokens]:
    phrases = [*parts[:-1], core(parts[-1])]
    tail = trailing(parts[-1])
    # In "guarding and tenderness to palpation over the liver with rebound", only the place is shared.
    is_tested = says(tail[:1], "to") and head(phrases[-1]).cued("tested by site")
    start = 1 + index_of(tail[1:], "preposition") if is_tested else 2 if tail[2:] and tail[1].cued("methods") else 0
    end = next((at for at, word in enumerate(tail) if word.word in ("with", "that") and at > start), len(tail))
    end -= has(tail[end - 1 : end], ",")
    method, tail, ending = tail[:start], tail[start:end], tail[end:]
    if (method and not tail) or has_time(ending):
        return []
    if not all(has(phrase[-1:], "noun") for phrase in phrases) or any(
        has(one[:1], "determiner", "gerund") for one in phrases[1:]
    ):
        return []
    are_of_one_site = all(head(phrase).cued("of one site", *_FAMILIES) for phrase in phrases)
    if tail and shared_tail(parts[-1]) != tail:
        # The words in "bronchial sounds" and "ankle reflexes" name a kind of sign, which is then placed.
        words = [word for one in phrases for word in modifiers(one) if not head(one).cued("of the chest")]
        words = [word for word in words if word not in phrases[-1] or not head(phrases[-1]).cued("tested by site")]
        is_placed = any(may_name_place(word) and not word.cued("relative places", "manners") for word in words)
        # "Muscle pain" is a complaint as it stands, so "... and swelling of the eyelids" adds no site to it.
        is_placed |= has(modifiers(phrases[0]), "noun") and says(phrases[0][-1:], "pain")
        are_of_one_site |= all(head(phrase).cued("of the chest") for phrase in phrases)
        are_of_one_site |= all(_needs_site(phrase, tail) for phrase in phrases)
        are_bare = not words and all(
            head(phrase).cued("of inflammation", "of one site", "of the skin") for phrase in phrases
        )
        if is_placed or not _is_site(tail, is_sure=are_bare) or not are_of_one_site or _may_be_general(phrases):
            return []
    elif not modifiers(phrases[0]) or any(map(modifiers, phrases[1:])):
        return []
    shared = _reaching_modifiers(phrases, are_of_one_site=are_of_one_site)
    if shared is None:
        return []
    items = [phrases[0], *(phrase if modifiers(phrase) else shared + phrase for phrase in phrases[1:])]
    return [*(item + tail for item in items[:-1]), items[-1] + method + tail + ending]


def _needs_site(phrase: Tokens, site: Tokens) -> bool:
    """Whether the finding says little until it is placed, so that the site after its neighbour is its own too."""
    is_sign = kind_of(phrase) == "local" and not head(phrase).cued("placed or not")
    # In "blurred vision and pain under the ribs", only the pain is there.
    if head(phrase).cued("senses of the head"):
        return cued(site, "sense organs") and not says(site, "front")
    return is_sign or (head(phrase).cued("tested by site") and cued(site, "tested limbs"))


def _may_be_general(phrases: list[Tokens]) -> bool:
    """In "weakness and swelling of the legs", the whole patient may be weak."""
    is_alone = not all(head(phrase).cued("of nerves", "of one site", "tested by site") for phrase in phrases)
    return is_alone and any(head(one).cued("general findings") and head(one).cued("of nerves") for one in phrases[:-1])


def _is_site(tail: Tokens, *, is_sure: bool) -> bool:
    """Whether the words name places and perhaps a time, and go on to no other finding or clause."""
    has_finding = any(token.cued("whole", "local", "diseases") for token in tail)
    has_clause = has(tail, "finite", "relative", "subordinator", "gerund", "participle") or cued(
        tail, "negators", "examining"
    )
    later = [tail[joint.end :] for joint in joints(tail)]
    are_sites = all(kind_of(one) in ("site", "modifier") and not is_finding(one) for one in later)
    return (
        tail[0].cued("places")
        and tail[0].word != "to"
        and (cued(tail, "sites") or (is_sure and has(tail[1:2], "determiner")))
        and are_sites
        and not has_finding
        and not has_clause
    )


def _stays_with_first(word: Token, later: list[Tokens]) -> bool:
    """In "left ear pain and fever", the fever has no side."""
    need_no_site = all(kind_of(phrase) == "whole" and not head(phrase).cued("sided") for phrase in later)
    is_spare = word.cued("severities", "manners")
    return is_spare or (need_no_site and (word.cued("positions") or not word.cued("spreading")))


def _reaching_modifiers(phrases: list[Tokens], *, are_of_one_site: bool) -> Tokens | None:
    """Those of the first item's modifiers that hold for the others, or None if one may or may not."""
    # A denial repeats its own narrowing words.
    own = [word for word in modifiers(phrases[0]) if not (word.cued("narrowing") and is_negated(phrases[0]))]
    later = phrases[1:]
    if not own or all(map(modifiers, later)):
        return None if any(may_name_place(word) and not word.cued("manners") for word in own) else []
    is_qualified = own[0].cued("narrowing") and all(kind_of(phrase) == "local" for phrase in phrases)
    if own[0].cued("essential") and not own[0].cued("positions") and not is_qualified:
        # "Elevated ESR and CRP": without the word, the second would state nothing.
        are_rated = all(
            kind_of(one) == "quality" or (head(one).text.isupper() and not is_finding(one)) for one in later
        )
        if kind_of(phrases[0]) == "quality" and own[0].cued("lessened") and all(map(is_finding, later)):
            # "Reduced tone and hyperreflexia": the second is a finding as it stands.
            return []
        return own if len(own) == 1 and are_rated and not has(phrases[0], "determiner") else None
    if says(own, "muscle") and len(own) == 1 and all(kind_of(phrase) == "quality" for phrase in phrases):
        return []
    are_alike = any(all(head(phrase).cued(family) for phrase in phrases) for family in _FAMILIES)
    if not all(map(is_finding, phrases)) and not are_alike:
        return None
    if has(phrases[0][:1], "determiner") and not are_of_one_site:
        # The article of "a chronic cough and dyspnea" shows that the modifier is the first item's.
        return [] if all(kind_of(phrase) == "whole" and not head(phrase).cued("sided") for phrase in later) else None
    shared: Tokens = []
    for word in own:
        if word.cued("courses") or (may_name_place(word) and are_alike and not word.cued("manners")):
            shared.append(word)
        elif not _stays_with_first(word, later):
            return None
    return shared if len(phrases) == 2 or are_of_one_site else None
