"""What keeps two neighbours in a list together: a shared head, a shared modifier or a shared site."""

from convert.grammar.clauses import Joint, is_plural
from convert.grammar.noun_phrases import (
    core,
    head,
    is_finding,
    is_measure,
    is_own_site,
    kind_of,
    may_name_place,
    modifiers,
    shared_tail,
    trailing,
)
from convert.grammar.tokens import Token, Tokens, cued, has, says
from convert.text.lexicon import cue_pattern


def awaits_head(before: Tokens, phrase: Tokens, joint: Joint) -> bool:
    """Whether the first part lacks a noun that comes later: "cervical and axillary nodes", "chest and back pain"."""
    last, own = before[-1], modifiers(phrase)
    if _is_modifier(last, phrase):
        is_predicate = has(before[-2:-1], "noun") and (last.cued("each") or last.tag == "participle")
        return not is_predicate and not _ends_itself(before, phrase)
    if last.tag == "number" or len(last.word) == 1:
        is_letter = len(phrase[0].word.rstrip("0123456789")) == 1 and phrase[0].tag == "noun"
        return phrase[0].tag == "number" or is_letter
    if last.cued("incomplete") and joint.is_alternative and len(core(phrase)) == 1 and not modifiers(before):
        return bool(trailing(phrase))
    # Nouns that here describe: "cold, clammy skin", "back and pelvic pain".
    if last.word in ("cold", "back") and not trailing(before) and phrase[0].tag == "adjective":
        return True
    if own and not is_measure(phrase) and _are_kinds(last, phrase):
        return True
    if last.cued("time units") and cued(phrase[:2], "time units") and not says(phrase[1:3], "of", "history"):
        return True
    if trailing(before) or phrase[0].tag == "determiner" or not own or is_measure(before) or is_plural(head(before)):
        return False
    if before[0].word in ("a", "an") and kind_of(before) == "other" and modifiers(before):
        # One article for both: "a mixed radiopaque and radiolucent lesion", "a slow spike and wave pattern".
        noun = head(phrase)
        return noun.cued("local", "forms") and not is_plural(noun) and not joint.has_comma
    if not joint.conjunction:
        # Nouns that share a head stand before it in one series, so "A, B head, and C" has none.
        return False
    return _is_first_site(before, own) or _shares_last_word(before, phrase)


def _are_kinds(last: Token, phrase: Tokens) -> bool:
    """Whether two names are kinds of one noun: "EGFR and KRAS status", "Proteus and Candida infections"."""
    first, noun = phrase[0], head(phrase)
    if _is_symbol(first):
        return _is_symbol(last) and not _is_symbol(noun)
    are_names = all(word.tag == "noun" and kind_of([word]) == "other" for word in (last, first))
    has_kinds = is_plural(noun) and noun.cued("general heads", "local")
    return are_names and has_kinds and len(core(phrase)) == 2


def _ends_itself(before: Tokens, phrase: Tokens) -> bool:
    """The last words of "difficulty walking" and "on the right" describe no finding that follows."""
    if not is_finding(phrase) or phrase[0].word.endswith("ing") or phrase[0].cued("positions"):
        return False
    is_side = [token.word for token in before] in (["the", "left"], ["the", "right"])
    return is_side or (before[-1].word.endswith("ing") and cued(before[-2:-1], "abilities"))


def _is_symbol(word: Token) -> bool:
    """Whether the word has a capital inside, as the name of a gene does: "EGFR", "c-Myc"."""
    return word.tag == "noun" and any(map(str.isupper, word.text[1 : len(word.word)]))


def _is_first_site(before: Tokens, next_modifiers: Tokens) -> bool:
    """Whether the part only names a place for the later noun: "leg" in "leg and foot atrophy", but not "dry mouth"."""
    if kind_of(before) != "site" or before[0].word in ("a", "an", "the", "his", "her"):
        return False
    first = next_modifiers[0]
    is_next_site = first.cued("sites") and first.tag == "noun"
    return is_next_site or (
        not is_finding(before)
        and (first.cued("positions") or not first.cued("essential"))
        and any(map(may_name_place, next_modifiers))
    )


def _is_modifier(word: Token, phrase: Tokens) -> bool:
    if word.word.endswith("ing") and len(phrase) > 1:
        # "Aching and burning pain", "alleviating or aggravating factors".
        if word.cued("whole", "local", "qualities", "shared heads"):
            describes = head(phrase).word == "pain" or (word.cued("local") and kind_of(phrase) == "site")
            return describes and phrase[0].word.endswith("ing")
        return phrase[0].tag != "determiner"
    if word.cued("predicative"):
        return False
    # "New onset and worsening dyspnea".
    return (
        word.word == "onset"
        or word.tag in ("adjective", "determiner", "preposition", "participle")
        or word.word.endswith("-")
    )


def _shares_last_word(before: Tokens, phrase: Tokens) -> bool:
    noun = head(phrase)
    if kind_of(before) in ("whole", "local") or (kind_of(before) == "quality" and cued(modifiers(phrase), "sites")):
        return False
    if before[1:] and says(modifiers(phrase)[-1:], before[-1].word):
        # "T cell and B cell counts".
        return True
    if phrase[0].cued("essential") and not phrase[0].cued("positions") and not cued(before, "essential"):
        return False
    if noun.cued("general heads"):
        return not (cued(before[-2:], "substances") and noun.cued("substances"))
    if not noun.cued("shared heads") or head(before).cued("shared heads", "tests", "panels of tests"):
        return False
    return not is_finding(before) or (is_plural(noun) and not cued(modifiers(phrase), "essential"))


def shares_modifier(item: Tokens, phrase: Tokens, *, is_pair: bool) -> bool:
    """Whether the item's modifier may hold for the next too: "elevated ESR and CRP", "scrotal pain and swelling"."""
    kind, next_kind = kind_of(item), kind_of(phrase)
    if next_kind == "site" and not is_finding(phrase) and kind != "other":
        return True
    own = modifiers(item)
    if not own or phrase[0].tag == "determiner" or is_measure(phrase) or head(item).word == head(phrase).word:
        return False
    is_stated = is_finding(phrase) or cued(modifiers(phrase), "describing", "manners")
    if any(token.cued("essential") and not token.cued("positions") for token in own) and not is_stated:
        return True
    if says(own, "left", "right", "left-sided", "right-sided") and head(phrase).cued("sided") and not modifiers(phrase):
        return True
    # "Normal libido and erectile function": with no word of its own to say how it is, the second is normal too.
    is_unrated = next_kind == "quality" and all(map(may_name_place, modifiers(phrase)))
    is_unrated |= head(phrase).word == "function" and not cued(phrase, "essential")
    if is_unrated and cued(own, "essential"):
        return True
    if modifiers(phrase) or head(phrase).cued("diseases"):
        return False
    if next_kind == "quality" and kind != "other":
        return True
    has_own_place = cued(trailing(phrase)[:1], "places") and not shared_tail(phrase)
    has_own_place |= cued(trailing(phrase)[:3], "routines")
    is_placed = kind == "local" or (head(item).cued("diseases") and cued(own, "sites"))
    if next_kind == "local" and is_placed and not has_own_place:
        return not head(phrase).cued("general findings")
    # Without "recurrent" or "mild", the second is as true as with it.
    is_own = has_own_place or (next_kind == "whole" and not head(phrase).cued("sided"))
    is_needed = cued(own, "binding") or (cued(own, "essential", "positions") and not is_own)
    is_needed |= cued(own, "courses") and not (has_own_place and (_is_placed(item) or next_kind == "whole"))
    is_needed |= not is_finding(phrase) or has(phrase, "relative")
    is_needed &= not all(word.cued("routes") for word in own if word.cued("spreading"))
    return is_pair and cued(own, "spreading") and is_needed and not head(item).cued("diseases")


def is_rated_test(phrase: Tokens) -> bool:
    """True of "a low phosphorus" and "elevated ESR", which are results wherever they stand."""
    name = " ".join(token.word for token in core(phrase))
    is_test = cue_pattern("text/measurements", "analytes").search(name) or head(phrase).text.isupper()
    return cued(modifiers(phrase), "essential") and bool(is_test)


def shares_site(item: Tokens, later: list[Tokens]) -> bool:
    """Whether a later item's trailing words may be this one's too: "pain and swelling of the knee"."""
    kind = kind_of(item)
    if (
        _is_placed(item)
        or is_own_site(item)
        or is_measure(item)
        or cued(item, "everywhere")
        or head(item).cued("diseases")
    ):
        return False
    for part in later:
        part_kind = kind_of(part)
        if part_kind == "modifier":
            continue
        after = part[len(part) - len(trailing(part)) : len(part) - len(shared_tail(part))]
        if kind == "whole":
            # "Nausea and vomiting after meals."
            return part_kind == "whole" and not modifiers(part) and says(after[:1], "after", "when", "while", "during")
        is_apart = part[0].tag == "determiner" or head(part).cued("time units", "bouts")
        is_apart |= _is_placed(part) and not (head(item).cued("sited") and part is later[0])
        if part_kind == "whole" or is_apart or is_measure(part) or head(part).word == head(item).word:
            return False
        if says(after[:1], "to") and cued(after, "examining") and not cued(after, "sites"):
            return False
        if after:
            is_alike = kind == part_kind or "quality" in (kind, part_kind)
            is_place = cued(after[:1], "places") and not (after[1:] and kind_of(after[1:]) == "quality")
            return is_alike and (is_place or (kind == "local" and after[0].tag != ","))
    return False


def _is_placed(phrase: Tokens) -> bool:
    return any(token.cued("positions", "sites") and not token.cued("relative places") for token in modifiers(phrase))
