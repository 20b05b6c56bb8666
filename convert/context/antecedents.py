"""Finds the sentence that a fact must be kept with, where what it points at can't be named."""

from convert.context.care import is_by_people, mentions_care
from convert.context.definites import OF_CARE, VAGUE
from convert.context.memory import Memory
from convert.context.pointers import Pointer
from convert.context.reading import Reading
from convert.context.things import is_a, is_many
from convert.grammar.noun_phrases import kind_of
from convert.grammar.tokens import Token, says
from convert.questions.figures import cites_missing_figure
from convert.text.lexicon import cues

_FURTHEST_BACK = 4


def sentence_leaned_on(memory: Memory, pointer: Pointer, reading: Reading) -> int | None:
    """Its number, or None where the fact will do as it is or no sentence would help."""
    match pointer.kind:
        case "definite" if reading.clause and pointer.noun in reading.clause.lead:
            # It only sets the scene for what the fact tells.
            return None
        case "definite" | "vague":
            return _for_definite(memory, pointer, reading)
        case "likeness":
            # What a relative has is likened to the complaint.
            is_of_complaint = reading.is_background or memory.first_to_name(pointer.noun) == 0
            return _last_sentence(memory) if memory.names_care and not is_of_complaint else None
        case "person":
            return next((number or None for number, _ in reversed(memory.others())), None)
        case "object":
            return _last_sentence(memory) if _may_supply_object(memory, pointer.noun, reading) else None
    introduction = _introduction(memory, pointer.noun) if is_a(pointer.noun, *VAGUE) else None
    return introduction or len(memory.sentences) - 2


def _introduction(memory: Memory, noun: Token) -> int | None:
    """Where "the accident" was told of, unless in the first sentence, which the doctor has heard."""
    told = memory.first_to_name(noun)
    is_hidden = is_a(noun, *OF_CARE) and not memory.names_care
    return told if told and len(memory.sentences) - told <= _FURTHEST_BACK and not is_hidden else None


def _for_definite(memory: Memory, pointer: Pointer, reading: Reading) -> int | None:
    noun, is_same = pointer.noun, pointer.kind == "vague" and says(pointer.tokens, "same", "both")
    if kind_of(pointer.tokens) != "other" and not is_a(noun, *VAGUE) and not is_same:
        # "The mass is firm" needs the finding of the mass. In a report, the joined fact might be withheld.
        is_described = not (reading.is_care or is_by_people(reading) or cites_missing_figure(reading.fact.text))
        is_sign = noun.cued("lesions") or (reading.is_result and kind_of(pointer.tokens) == "local")
        is_needed = memory.names_care and is_described and is_sign
        return _introduction(memory, noun) if is_needed else None
    is_of_last = is_same or (pointer.kind == "vague" and _is_part_of_last(memory, noun))
    # "The antibiotic" is the one that has just been given, whichever was named first.
    if memory.first_to_name(noun) is not None and not (is_of_last and is_a(noun, "doses")):
        return _introduction(memory, noun)
    return _last_sentence(memory) if is_of_last else None


def _is_part_of_last(memory: Memory, noun: Token) -> bool:
    """Of a thing that nothing has named. "The dose" is a part of "She takes a statin"."""
    # The other facts of its sentence may share the words.
    earlier = [one for readings in memory.sentences[-2:] for one in readings if not says(one.tokens, noun.word)]
    if not earlier:
        return False
    last = earlier[-1]
    if last in memory.sentences[-1] and is_a(noun, *VAGUE):
        # A report's result would be withheld with the operation that gave the specimen.
        return memory.names_care or not is_a(noun, "samples")
    if is_a(noun, *OF_CARE):
        return memory.names_care and mentions_care(last) and not is_a(noun, "any operation")
    if is_a(noun, "bouts") and is_many(noun):
        return not memory.is_of_complaint(noun)
    if is_a(noun, "bouts", "mishaps"):
        # "His wife found him twitching" is about her, and still tells of the episode.
        is_history = last.is_background and not says(last.tokens, "him", "her", "his")
        # What happened "a week ago" is not the episode that the patient has come with.
        return bool(last.is_past) and not (last.is_result or is_history or says(last.tokens, "ago"))
    return is_a(noun, "general") or not last.is_result


def _last_sentence(memory: Memory) -> int | None:
    """That of the last fact, unless it is the first sentence, which the doctor has heard."""
    return len(memory.sentences) - (1 if memory.sentences[-1] else 2) or None


def _may_supply_object(memory: Memory, word: Token, reading: Reading) -> bool:
    last = memory.last_fact
    if last is None or (mentions_care(last) and not memory.names_care):
        return False
    if memory.sentences[-1] and not is_of_visit(reading):
        return True
    if not cues("context/references", "needing care").isdisjoint((word.classes.verb, word.classes.singular)):
        return mentions_care(last)
    return not is_of_visit(reading) and (bool(last.is_past) or not last.is_result)


def is_of_visit(reading: Reading) -> bool:
    """ "Treatment is begun" needs no object: it is for the illness that the case is about."""
    return reading.clause is not None and reading.clause.is_passive and not reading.is_past
