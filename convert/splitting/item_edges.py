"""Whether a comma or conjunction ends a list's item, or only parts the words of one."""

from itertools import pairwise, starmap

from convert.grammar.clauses import Joint, is_negated, without_adverbs
from convert.grammar.closed_classes import is_usual_verb
from convert.grammar.noun_phrases import (
    RELATIVES,
    core,
    head,
    is_finding,
    is_measure,
    kind_of,
    may_name_place,
    modifiers,
    takes_list,
    trailing,
    without_adjective_joints,
)
from convert.grammar.tokens import Tag, Tokens, cued, has, index_of, last_index_of, says
from convert.splitting.sharing import awaits_head, is_rated_test, shares_modifier, shares_site
from convert.splitting.tails import may_share_tail
from convert.text.operations import OPERATION_ENDINGS

_ITEM_STARTS: tuple[Tag, ...] = ("determiner", "noun", "adjective", "number")
_INNER_OPENERS: tuple[Tag, ...] = ("preposition", "gerund", "to", "subordinator", "relative")
_PROCESS_ENDINGS = ("tion", "sion", "ment", "ance", "ence", "ening")
_SURGERY_ENDINGS = (*OPERATION_ENDINGS, "pexy", "repair", "replacement", "surgery")
_BACK_REFERENCES = ("it", "them", "its", "their", "another", "others", "ones")


def can_start_item(part: Tokens) -> bool:
    bare = without_adverbs(part)
    if (
        not bare
        or part[0].cued("asides")
        or (part[0].cued("summing") and part[0].can_be("ing"))
        or part[0].word in ("up", "down")
    ):
        return False
    # An adverb that says when, or stands before a noun, is the verb's: "and occasionally ibuprofen".
    is_adverbial = part[0].tag == "adverb" and (part[0].cued("times") or bare[0].tag == "noun")
    is_size = bare[0].tag == "number" and says(bare[1:2], "×", "x") and not has(bare[4:5], "noun", "adjective")
    if is_adverbial or is_size or not bare[0].word or _starts_with_verb(bare):
        return False
    # "Present at rest" tells of the item before it.
    if bare[0].word == "present" and has(part[part.index(bare[0]) + 1 :][:1], "adverb", "preposition"):
        return False
    describes = bare[0].tag == "participle" and has(bare[1:2], "noun", "adjective") and not is_usual_verb(bare[0])
    is_symptom = bare[0].tag == "gerund" and (len(part) == 1 or bare[0].word == "feeling")
    return bare[0].tag in _ITEM_STARTS or describes or is_symptom


def _starts_with_verb(bare: Tokens) -> bool:
    """Whether a verb opens the part, however it was tagged: "and orders blood tests"."""
    word, following = bare[0], bare[1:2]
    # "Feeding difficulty" is no act.
    if word.cued("whole", "local") or (word.cued("qualities") and cued(following, "whole", "local")):
        return False
    # A word in "-s" is a verb before a noun.
    if word.can_be("s") and (word.cued("linking") or has(following, "gerund", "to", "noun", "determiner")):
        return True
    is_act = word.cued("care", "usual", "testing", "aspect") and not word.cued(
        "describing", "spreading", "changing", "intransitive"
    )
    has_object = has(following, "noun") or (has(following, "adjective") and word.can_be("past"))
    return is_act and word.can_be("past", "ing") and has_object


def is_boundary(so_far: Tokens, before: Tokens, joints: list[Joint], later: list[Tokens], cuts: list[Joint]) -> bool:
    """Judges the first of `joints`, each of which stands before one of the `later` parts.

    `so_far` is the item up to that joint, `before` its last part, and `cuts` the list's boundaries so far.
    """
    joint, part, phrase = joints[0], later[0], _first_noun_phrase(later)
    if not can_start_item(part) or kind_of(phrase) == "modifier" or _points_back(core(part)):
        return False
    if part[0].word == "no":
        is_inner = joint.conjunction != "but" and _lists_features(so_far) and not says(so_far, "no")
        is_inner &= not (joint.has_comma and joint.conjunction and not has(so_far, ","))
        # In "edema of the legs but no erythema", the denial holds for the legs only.
        is_sited = len(part) == 2 and part[1].cued("sited") and cued(trailing(so_far), "sites")
        return not is_inner and not is_sited and not cued(core(part), "leaning")
    is_joint = any(token.cued("joint") and token.word not in ("both", "total", "each") for token in so_far)
    is_value = is_measure(so_far)
    are_measures = is_value and is_measure(phrase)
    if (is_value and _repeats_value(so_far, phrase)) or (
        is_joint and not are_measures and not _is_closed_value(so_far)
    ):
        return False
    if joint.conjunction == "but" and not _is_contrast(so_far, phrase):
        return False
    # In "an admission at the age of 2 for fever, cough, and wheezing", the item has gone on from its number.
    ends_in_value = is_value and not (so_far[-1].tag == "noun" and is_finding(so_far[-1:]))
    follows_value = ends_in_value and joint.has_comma and (is_finding(phrase) or _is_described(phrase))
    if (
        are_measures
        or follows_value
        or (trailing(phrase) and (_mirrors(so_far, phrase) or _starts_own_list(so_far, phrase)))
    ):
        return True
    are_acts = len(part) == 1 and part[0].word.endswith("ing") and before[-1].word.endswith("ing")
    if are_acts and not is_finding(part) and not says(before, "smoking"):
        return False
    # "Vomiting of blood and back pain" names no "blood pain".
    is_fluid = says(before[-2:-1], "of") and cued(before[-1:], "fluids")
    if is_fluid and head(phrase).word == "pain" and not trailing(phrase):
        return True
    if not has(before, "finite") and awaits_head(
        before[last_index_of(before, "preposition") + 1 :] or before, phrase, joint
    ):
        return False
    item = without_adjective_joints(so_far)
    opener = last_index_of(item, *_INNER_OPENERS)
    if opener > 0 and trailing(item):
        is_outer = bool(cuts) and not cuts[-1].conjunction and _needs_outer_list(so_far, joints, phrase)
        return is_outer or _leaves_inner_phrase(item, opener, joint, phrase, is_series=bool(cuts))
    # Of "wrist and hand pain", only the last part shows what kind of thing the item is.
    item = before if trailing(item) else item
    is_pair = not joint.has_comma and not joint.is_alternative
    return not _reaches_back(item, phrase, joints, later) and not shares_modifier(item, phrase, is_pair=is_pair)


def _is_contrast(item: Tokens, phrase: Tokens) -> bool:
    """After "but", only a second finding is an item: "fever but normal reflexes"."""
    return is_finding(item) and is_finding(phrase) and not trailing(item) and has(phrase, "noun")


def _reaches_back(item: Tokens, phrase: Tokens, joints: list[Joint], later: list[Tokens]) -> bool:
    """Whether the last words of the item that closes this series may be this item's too."""
    closing = next((number for number, joint in enumerate(joints) if joint.conjunction), 0)
    if any(map(trailing, later[:closing])) or joints[0].conjunction == "as well as":
        return False
    if not trailing(phrase) and not any(map(trailing, later[closing:])):
        return False
    if may_share_tail(item, phrase) or shares_site(item, later):
        return True
    if closing:
        # Every sign is at the site in "redness, ulcers, and polyps in the colon".
        return all(kind_of(one) == "local" and may_share_tail(one, later[closing]) for one in (item, *later[:closing]))
    # A pair inside a series has one time: "a fever and cough a week ago, a fall, and a rash".
    is_inner_pair = not joints[0].has_comma and any(joint.has_comma for joint in joints)
    return is_inner_pair and says(phrase[-1:], "ago", "earlier")


def _starts_own_list(item: Tokens, phrase: Tokens) -> bool:
    """A finding shares nothing with the "periods of" after it. "Signs or evidence of" share their "of"."""
    after = trailing(phrase)
    if trailing(item) or not is_finding(item):
        return False
    return takes_list(head(phrase), after[0]) and not takes_list(head(item), after[0])


def _is_closed_value(item: Tokens) -> bool:
    """ "A ratio of 92%" relates nothing to the next item."""
    return is_measure(item) and item[-1].tag == "number" and head(item).cued("joint")


def _needs_outer_list(item: Tokens, joints: list[Joint], phrase: Tokens) -> bool:
    """A list inside the item would need a conjunction of its own, and the only one left closes the open series."""
    is_last_series = not joints[0].conjunction and sum(bool(joint.conjunction) for joint in joints) == 1
    is_plain = not has(item, ",") and not is_negated(item) and not any(starmap(takes_list, pairwise(item)))
    return is_last_series and is_plain and (kind_of(phrase) != "site" or is_finding(phrase))


def _mirrors(item: Tokens, phrase: Tokens) -> bool:
    """Whether each is a noun with words of its own after it, so that the second can't be part of the first.

    "Low levels of A and high levels of B", "gout treated with A and asthma treated with B", "dilatation of the atrium
    and expansion of the ventricle".
    """
    first, second = trailing(item), trailing(phrase)
    if not first or is_negated(item):
        return False
    # "A brother who has gout and an aunt with asthma".
    if head(item).cued(*RELATIVES) and head(phrase).cued(*RELATIVES):
        return has(phrase[:1], "determiner")
    if has(first, ",", "conjunction", "finite") or head(phrase).cued(*RELATIVES):
        return False
    if head(item).classes.singular == head(phrase).classes.singular:
        return bool(modifiers(item)) and bool(modifiers(phrase))
    # "Gout in her brother and asthma in her aunt".
    if cued(first, *RELATIVES) and cued(second, *RELATIVES):
        return True
    if head(phrase).cued("diseases") and second[0].cued("care") and second[0].tag == "participle":
        return any(word.tag == "participle" and word.cued("care") for word in first)
    is_process = (
        head(phrase).word.endswith(_PROCESS_ENDINGS) and kind_of(phrase) == "other" and phrase[0].tag != "determiner"
    )
    is_placed = all(word.cued("places") for word in first if word.tag == "preposition") and first[-1].cued("sites")
    return is_process and is_placed and first[0].tag == second[0].tag == "preposition" and cued(second, "sites")


def _lists_features(item: Tokens) -> bool:
    """True of "a mass with necrosis", but not of "gout treated with allopurinol"."""
    return any(word.word == "with" and before.tag != "participle" for before, word in pairwise(item))


def _repeats_value(item: Tokens, phrase: Tokens) -> bool:
    """In "titers of 1:80 for IgG and 1:20 for IgM", the second value has its name from the first."""
    number = index_of(item, "number")
    has_name = 1 < number < len(item) and phrase[0].tag == "number"
    return has_name and [token.word for token in item[number + 1 :][:1]] == [token.word for token in phrase[1:2]]


def _points_back(phrase: Tokens) -> bool:
    return says(phrase, *_BACK_REFERENCES) or phrase[-1].word == "one"


def _first_noun_phrase(later: list[Tokens]) -> Tokens:
    """In "thin, gray discharge", "thin" is no phrase until its noun has come."""
    phrase = later[0]
    for part in later[1:]:
        has_noun = kind_of(phrase) != "modifier" or trailing(phrase)
        if has_noun or part[0].tag == "determiner" or not can_start_item(part):
            break
        phrase = phrase + part
    return phrase


def _leaves_inner_phrase(item: Tokens, opener: int, joint: Joint, phrase: Tokens, *, is_series: bool) -> bool:
    """After "pain in the knee", "fever" is the next item, but "the ankle" goes on with "in"."""
    inner = item[opener + 1 :]
    if _is_parallel(item, opener, phrase):
        return True
    if not inner:
        return is_finding(phrase)
    if _is_next_object(item, opener, joint, phrase):
        return False
    # A serial comma after an item that holds none shows that the outer list goes on.
    is_serial = joint.has_comma and is_series and not has(item, ",")
    if is_negated(item[1:]):
        return is_serial and bool(joint.conjunction) and not joint.is_alternative
    ends_inner_list = joint.has_comma and has(inner, "conjunction")
    if _is_operation(item) and _is_operation(phrase):
        return True
    is_marked = ends_inner_list or (is_serial and bool(joint.conjunction))
    if _opens_list(item, opener):
        return is_marked
    if _is_found_somewhere(phrase) and not _is_found_somewhere(inner) and item[opener].word != "with":
        return True
    if _may_list_findings(item, opener):
        is_next_disease = head(phrase).cued("diseases") and kind_of(inner) == "other"
        return (
            is_marked or is_next_disease or _stands_apart(phrase, item) or _follows_place(item, opener, joint, phrase)
        )
    if is_finding(phrase):
        return kind_of(phrase) in ("whole", "local") or kind_of(inner) in ("site", "other") or joint.has_comma
    is_ended = item[-1].cued("time units") or item[-1].tag == "adverb"
    is_new = kind_of(inner) == "site" and (phrase[0].word in ("a", "an") or _is_no_place(phrase))
    return has(core(phrase), "noun") and (is_ended or is_new or (is_marked and bool(joint.conjunction)))


def _is_next_object(item: Tokens, opener: int, joint: Joint, phrase: Tokens) -> bool:
    """Whether the phrase goes on with the item's last preposition: "of the liver and spleen"."""
    inner, kind, is_of = item[opener + 1 :], kind_of(phrase), item[opener].word == "of"
    if kind == "site":
        # So does "thick limb" in "necrosis of the tubules and thick limb of the loop".
        is_part = is_of and says(trailing(phrase)[:1], "of") and not joint.has_comma
        if is_part or not (is_finding(phrase) or _is_found_somewhere(phrase)):
            return True
    # "Limitation of flexion and elevation".
    is_motion = is_of and kind == "local" and kind_of(inner) == "other" and len(core(phrase)) == 1
    return is_motion or head(phrase).word == head(inner).word


def _is_found_somewhere(phrase: Tokens) -> bool:
    """Whether the finding is in the words after the head: "areas of necrosis", "blood in the sinus"."""
    noun, after = head(phrase), trailing(phrase)
    if not after[1:]:
        return False
    if noun.cued("fluids"):
        return after[0].word == "in" and cued(after, "sites")
    return noun.cued("extents") and after[0].word == "of" and (is_finding(after[1:]) or head(after[1:]).cued("fluids"))


def _is_described(phrase: Tokens) -> bool:
    """Whether an adjective says how the thing is, and not where: "streaky fat", but not "mesenteric fat"."""
    is_bare = phrase[0].tag == "adjective" and not may_name_place(phrase[0])
    return is_bare and has(core(phrase), "noun") and not head(phrase).cued("aspects")


def _is_operation(phrase: Tokens) -> bool:
    return head(phrase).word.endswith(_SURGERY_ENDINGS)


def _is_no_place(phrase: Tokens) -> bool:
    """After "of the veins and", "hepatofugal flow" can't be a second site."""
    is_rated = kind_of(phrase) == "quality" and bool(modifiers(phrase))
    return phrase[0].tag != "determiner" and (is_rated or _is_described(phrase))


def _is_parallel(item: Tokens, opener: int, phrase: Tokens) -> bool:
    """Whether both are built alike: "pain at rest and pain at night", "ramipril for this and insulin for that"."""
    have_purposes = item[opener].word == "for" and says(trailing(phrase)[:1], "for")
    return head(phrase).word == head(item).word or (have_purposes and kind_of(item) == kind_of(phrase) == "other")


def _opens_list(item: Tokens, opener: int) -> bool:
    """Whether the item opens a list of its own, with words such as "presenting with" or "requiring"."""
    word = item[opener]
    is_nested = takes_list(item[opener - 1], word) and has(item[: opener - 1], "preposition", "subordinator")
    is_stay = word.word == "for" and cued(item[:opener], "stays")
    return is_nested or is_stay or word.cued("opens list")


def _follows_place(item: Tokens, opener: int, joint: Joint, phrase: Tokens) -> bool:
    """Prepositions of place seldom open a list of their own, so after one any comma will do."""
    is_place = item[opener].cued("places") and not takes_list(item[opener - 1], item[opener])
    return is_place and joint.has_comma and not has(item, ",") and is_finding(phrase)


def _stands_apart(phrase: Tokens, item: Tokens) -> bool:
    """A finding that names its own site, or needs none, is true whichever list it belongs to."""
    kind, words = kind_of(phrase), modifiers(phrase)
    if kind == "site":
        return is_finding(phrase) and not head(phrase).cued("aspects", "fluids")
    if (kind == "whole" and head(phrase).cued("whole")) or (kind == "local" and cued(words, "sites")):
        return True
    # What follows a lesion may be one of its features, however it is named.
    if cued(item, "lesions") or not is_finding(phrase):
        return False
    is_placed = any(word.cued("positions") and not word.cued("relative places") for word in words)
    needs_site = head(phrase).cued("of inflammation", "of the chest", "tested by site")
    is_sign = head(phrase).cued("self-placed") and not needs_site
    return (kind == "local" and is_placed) or is_sign or is_rated_test(phrase)


def _may_list_findings(so_far: Tokens, opener: int) -> bool:
    """Whether more findings may follow inside the item: after "a mass with necrosis", but not "pain with urination"."""
    inner = so_far[opener + 1 :]
    is_activity = inner[-1].word.endswith(("ing", "tion", "ment")) and kind_of(inner) in ("quality", "other")
    is_list_opener = so_far[opener].word in ("with", "without", "including") and not is_activity
    holder = last_index_of(so_far[:opener], "preposition")
    is_held = holder > 0 and so_far[holder].word in ("with", "including") and is_finding(so_far[holder + 1 :])
    return is_finding(inner) or is_list_opener or is_held
