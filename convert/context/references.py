"""Names what "it", "they", "the lesion" and "during this time" stand for, where only one thing fits."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from convert.context.antecedents import sentence_leaned_on
from convert.context.glosses import at_birth, with_operation
from convert.context.memory import Memory
from convert.context.moments import ANY_UNIT
from convert.context.named_tests import Test, named_test
from convert.context.periods import period_meant
from convert.context.pointers import Pointer, pointers_in
from convert.context.reading import Quote, Reading, Wording, mid_sentence
from convert.context.things import Thing, is_a, is_many
from convert.grammar.clauses import Clause, agreeing
from convert.grammar.noun_phrases import kind_of
from convert.grammar.tokens import cued, has, says
from convert.text.demographics import is_child
from convert.text.lexicon import cues

# A fact with more of them is a tangle that is better left as it is.
_MOST_POINTERS = 3


@dataclass(frozen=True)
class Unsure:
    """A fact points at something that can't be named for sure, and this sentence tells of it."""

    sentence: int


def resolved(memory: Memory, reading: Reading, test: Test | None) -> Reading | Unsure:
    reading = at_birth(memory, reading)
    for pointer in reversed(pointers_in(reading, memory.patient.sex)[:_MOST_POINTERS]):
        if _may_be_patient(memory, pointer):
            if _may_be_findings(memory, pointer, reading):
                return Unsure(len(memory.sentences) - 2)
            reading = _of_patient(memory, pointer, reading)
        elif wording := _wording(memory, pointer, reading, test):
            reading = reading.reworded(pointer.tokens[0].start, pointer.end, wording[0], *wording[1])
        elif pointer.kind in ("definite", "vague") and with_operation(memory, reading) is not reading:
            continue
        elif (told := sentence_leaned_on(memory, pointer, reading)) is not None:
            return Unsure(told)
    return reading


def _may_be_patient(memory: Memory, pointer: Pointer) -> bool:
    """A grown patient of unstated sex is called "they", where the case names no other people who could be."""
    return _is_called_they(memory) and pointer.kind == "pronoun" and pointer.is_plural and memory.group() is None


def _is_called_they(memory: Memory) -> bool:
    patient = memory.patient
    return patient.sex is None and patient.age is not None and not is_child(patient)


def _may_be_findings(memory: Memory, pointer: Pointer, reading: Reading) -> bool:
    """As in "They began on Monday", and in "They are itchy" after "blisters"."""
    clause = reading.clause
    if pointer.noun.word == "their" or _is_done_by_people(pointer, clause):
        return False
    is_course = clause and clause.subject == pointer.tokens and _tells_course(clause)
    return bool(is_course or memory.only_fit(pointer))


def _of_patient(memory: Memory, pointer: Pointer, reading: Reading) -> Reading:
    """ "They smoke" gives "The patient smokes". In any doubt, or with a second verb to agree, the words stay."""
    they, after = pointer.noun, reading.tokens[reading.tokens.index(pointer.noun) + 1 :]
    if any(is_many(one.noun) and one.is_finding for things in memory.things(last=2) for one in things):
        return reading
    if they.word == "their":
        return reading.reworded(they.start, they.end, "the patient's")
    has_second_verb = any(a.tag in ("conjunction", ",") and b.can_be("base") for a, b in pairwise(after))
    if they.word != "they" or not has(after[:1], "finite") or has(after[1:], "finite") or has_second_verb:
        return reading
    if not (after[0].cued("speech", "personal") or after[0].classes.verb in ("have", "take")):
        return reading
    return reading.reworded(they.start, after[0].end, f"the patient {agreeing(after, plural=False)[0].text}")


def _wording(memory: Memory, pointer: Pointer, reading: Reading, test: Test | None) -> Wording | None:
    match pointer.kind:
        case "period" if not (pointer.is_plural or _follows_own_time(pointer, reading)):
            return period_meant(memory)
        case "findings" if _sums_up(pointer, reading):
            return f"the {pointer.noun.word}", ()
        case "findings" if test and not (test.is_adverb or test.name.text.lower().endswith(("findings", "results"))):
            return f"the {pointer.noun.word} of the {mid_sentence(test.name.text, reading.vignette)}", (test.name,)
        case "pronoun":
            return _for_pronoun(memory, pointer, reading)
        case "person":
            return _for_person(memory, pointer, reading)
        case "demonstrative" if not is_a(pointer.noun, "care"):
            return _for_noun(memory, pointer, reading) or _without_demonstrative(memory, pointer, reading)
        case "vague" | "definite" if not _is_in_time(pointer, reading):
            return _for_noun(memory, pointer, reading)
    return None


def _sums_up(pointer: Pointer, reading: Reading) -> bool:
    """A diagnosis rests on all that was found, and not on the last test alone."""
    return says(pointer.tokens, "these") and says(reading.tokens, "diagnosis", "diagnosed")


def _is_in_time(pointer: Pointer, reading: Reading) -> bool:
    """A time such as "a day after the accident" stays in the source's words, so that later facts can carry it."""
    lead = reading.clause.lead if reading.clause else []
    return pointer.noun in lead and cued(lead, "time units")


def _follows_own_time(pointer: Pointer, reading: Reading) -> bool:
    """Whether its own sentence has given the time that it means, in a part that was cut off."""
    words = reading.quote(pointer.tokens)
    return words is not None and bool(ANY_UNIT.search(reading.vignette, reading.sentence.span.start, words.span.start))


def _for_pronoun(memory: Memory, pointer: Pointer, reading: Reading) -> Wording | None:
    clause = reading.clause
    is_subject = bool(clause and clause.subject == pointer.tokens)
    last = memory.last_fact
    shows = clause and is_subject and clause.main_verb.cued("finding") and not clause.is_passive
    if shows and last and (test := named_test(last)):
        return mid_sentence(test.name.text, reading.vignette), (test.name,)
    if shows and last and cued(last.tokens[-1:], "testing"):
        # In "..., so a scan was done. It showed", the earlier sentence's subject is not what showed it.
        return None
    if pointer.noun.word == "it" and any(map(_has_open_it, (*memory.sentences[-2], *memory.sentences[-1]))):
        # After "Wine sets it off", the next "it" is not the wine.
        return None
    thing = memory.group() if _is_done_by_people(pointer, clause) else memory.only_fit(pointer)
    if thing is None or _may_include_patient(thing, pointer, reading) or _is_site_for_event(thing, pointer, reading):
        return None
    # After "They have two flatmates", the next "they" may be the patient again.
    if thing.is_person and not thing.is_subject and _is_called_they(memory):
        return None
    words, quotes = _named(thing, reading)
    is_owner = pointer.noun.word in ("its", "their")
    return words + ("" if not is_owner else "'" if words.endswith("s") else "'s"), quotes


def _may_include_patient(people: Thing, pointer: Pointer, reading: Reading) -> bool:
    """After "He is brought by his friends", "They were at a match" tells of him too, and "They say" doesn't."""
    clause = reading.clause
    if clause is None or clause.subject != pointer.tokens or people.is_subject:
        return False
    if not people.noun.cued("kin", "companions"):
        return False
    is_told = clause.main_verb.cued("speech", "opinion", "perceiving") or has(clause.rest[:1], "adjective")
    names_patient = says(reading.tokens, "he", "she", "him", "her", "his", "patient", "child", "baby")
    return not (is_told or names_patient or clause.is_passive)


def _is_site_for_event(thing: Thing, pointer: Pointer, reading: Reading) -> bool:
    """After "Her heart raced", what "lasted an hour" is the racing."""
    clause = reading.clause
    if clause is None or clause.subject != pointer.tokens or kind_of([thing.noun]) != "site":
        return False
    return _tells_course(clause) or cued(clause.rest, "time units")


def _has_open_it(reading: Reading) -> bool:
    """Whether it has an "it" that nothing was found for."""
    clause = reading.clause
    is_object = clause is not None and says(clause.rest[:1], "it")
    return is_object or says(reading.tokens[:1], "it's") or any(one.noun.word == "it" for one in pointers_in(reading))


def _for_person(memory: Memory, pointer: Pointer, reading: Reading) -> Wording | None:
    """The only relative of that sex whom the case has named."""
    others = [quote for _, quote in memory.others()]
    names = {quote.text.lower() for quote in others}
    if len(names) != 1 or not names <= cues("text/people", "female relatives", "male relatives"):
        return None
    following = reading.tokens[reading.tokens.index(pointer.noun) + 1 :][:1]
    is_owner = pointer.noun.word == "his" or (pointer.noun.tag == "determiner" and has(following, "noun", "adjective"))
    return f"the {names.pop()}" + "'s" * is_owner, (others[-1],)


def _without_demonstrative(memory: Memory, pointer: Pointer, reading: Reading) -> Wording | None:
    is_illness = is_a(pointer.noun, "illness", "bouts")
    is_clear = _means_present_illness(memory, pointer) if is_illness else kind_of(pointer.tokens) in ("whole", "local")
    if not is_clear or says(pointer.tokens, "same"):
        return None
    return f"the {reading.fact.text[pointer.tokens[1].start : pointer.end]}", ()


def _means_present_illness(memory: Memory, pointer: Pointer) -> bool:
    """Whether "the symptoms" can stand for "these symptoms"."""
    if len(memory.sentences) <= 2 or not memory.sentences[-2]:
        return True
    last = memory.sentences[-2][-1]
    # Not after "Last year he had a rash".
    if last.is_background and last.is_past:
        return False
    # "These episodes" are the last sentence's, unless the case began with them.
    if is_a(pointer.noun, "bouts"):
        return memory.is_of_complaint(pointer.noun)
    # Nor after a list that the opening lacks.
    return sum(one.is_finding for one in memory.things(last=2)[0]) <= 1


def _for_noun(memory: Memory, pointer: Pointer, reading: Reading) -> Wording | None:
    """Adds the side or site with which the same noun was first named, unless it was named in two ways."""
    # "These findings" are the last sentence's, whatever other findings have been named.
    if is_a(pointer.noun, "summing"):
        return None
    saying = "" if is_a(pointer.noun, "any lesion") else pointer.noun.word
    earlier = [one for things in memory.things(saying=saying) for one in things]
    same = [one for one in earlier if one.noun.word == pointer.noun.word]
    if not same and is_a(pointer.noun, "any lesion"):
        same = [one for one in earlier if is_a(one.noun, "lesions") and is_many(one.noun) == pointer.is_plural]
    if is_a(pointer.noun, "paired"):
        if reading.clause is None or says(reading.tokens, "left", "right", "it", "they"):
            return None
        same = [one for one in same if one.placing and re.match(r"(?i)(?:left|right)\b", one.placing.text)]
    described = [one for one in same if one.placing or one.site]
    # The noun itself was named before, and not only another word for a lesion.
    is_own = bool(same) and same[0].noun.word == pointer.noun.word
    if not described and not (is_own and pointer.kind == "definite") and not is_a(pointer.noun, "bouts"):
        # "The 2-cm cyst" tells which lesion is meant, but "the 30 tablets" doesn't say what they are.
        wanted = "[a-z]{3}" if is_own else r"\d"
        described = [one for one in same if one.modifiers and re.search(wanted, one.modifiers.text)]
    is_bare = len(pointer.tokens) == 2 + says(pointer.tokens, "same")
    if len({_named(one, reading)[0].lower() for one in described}) != 1 or not is_bare:
        return None
    since = earlier[earlier.index(same[-1]) + 1 :]
    if is_a(pointer.noun, "any lesion") and any(
        is_a(one.noun, "lesions") or (one.is_finding and one.site) for one in since
    ):
        return None
    return _named(described[0], reading, own_noun=is_own)


def _is_done_by_people(pointer: Pointer, clause: Clause | None) -> bool:
    """As in "they say" and "they applied a toxin". Findings mostly are something, or do something to nobody."""
    if clause is None or clause.subject != pointer.tokens or clause.is_passive or not pointer.is_plural:
        return False
    verb = clause.main_verb
    if _tells_course(clause) or clause.is_copular:
        return False
    has_object = has(clause.rest[:1], "noun", "determiner", "adjective", "number", "relative", "subordinator")
    is_advice = verb.classes.verb in cues("context/tests", "not done")
    return has_object or is_advice or verb.cued("speech", "opinion", "personal", "perceiving", "narrated")


def _tells_course(clause: Clause) -> bool:
    return clause.main_verb.classes.verb in cues("context/references", "course", "of findings")


def _named(thing: Thing, reading: Reading, *, own_noun: bool = False) -> Wording:
    """With `own_noun`, the fact has the noun already, and only the words around it are carried."""
    is_placed = thing.is_finding and (thing.placing or thing.site)
    modifiers = thing.placing if is_placed else thing.modifiers
    start = thing.name.span.end - len(thing.noun.text)
    noun = Quote(thing.noun.text, replace(thing.name.span, start=start))
    parts = [quote for quote in (modifiers, noun, thing.site) if quote]
    words = mid_sentence(" ".join(quote.text for quote in parts), reading.vignette)
    return f"the {words}", tuple(quote for quote in parts if quote is not noun or not own_noun)
