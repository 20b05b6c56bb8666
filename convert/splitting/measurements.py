"""Chains of measurements with no verbs of their own: "Vital signs are: pulse, 80/min; temperature, 37°C"."""

from convert.grammar.clauses import Clause, is_past, is_plural, trimmed, without_adverbs
from convert.grammar.noun_phrases import head, kind_of
from convert.grammar.tokens import Tag, Tokens, cued, has, index_of, last_index_of, says, supplied
from convert.labelling.sections import cued_sections
from convert.text.lexicon import cue_pattern, cues

_SEPARATORS: tuple[Tag, ...] = (",", ";", "conjunction")
_LONGEST_LABEL = 9
_BE = {(False, False): "is", (False, True): "are", (True, False): "was", (True, True): "were"}


def split_measurements(clause: Clause) -> list[Tokens]:
    tokens = clause.tokens
    if [token.tag for token in tokens].count("number") < 2 or says(tokens[: index_of(tokens, "number")], "medications"):
        return []
    if pieces := _after_summary(clause):
        return pieces
    start = _chain_start(clause)
    readings = _readings(tokens[start:]) if start is not None else []
    if len(readings) < 2:
        return []
    introduction = tokens[:start]
    was = any(token.tag == "finite" and is_past(token) for token in introduction)
    return [_title(introduction) + _statement(reading, was=was) for reading in readings]


def _after_summary(clause: Clause) -> list[Tokens]:
    """The readings in "Vital signs are normal, with a pulse of 70/min and a temperature of 37°C"."""
    rest = clause.rest
    link = index_of(rest, "preposition")
    summary = trimmed(rest[:link])
    is_rated = [token.tag for token in without_adverbs(summary)] == ["adjective"]
    if not (is_rated and says(rest[link:][:1], "with") and clause.verb and head(clause.subject).cued("panels")):
        return []
    stated = [_statement(reading, was=is_past(clause.finite_verb)) for reading in _readings(rest[link + 1 :])]
    return [clause.head + summary, *(clause.lead + one for one in stated)] if stated else []


def split_attached_measurement(clause: Clause) -> list[Tokens]:
    """A second value with no verb: "Pulse is 80/min with a saturation of 88%", "... and temperature 37°C"."""
    rest = clause.rest
    if not clause.is_copular or not has(rest[:1], "number") or has(rest, "finite"):
        return []
    cut = next((at for at, token in enumerate(rest) if token.word == "with" or token.tag in _SEPARATORS), len(rest))
    reading = rest[cut + 1 + has(rest[cut + 1 : cut + 2], "conjunction") :]
    label = _label(reading)
    value = reading[len(label) :]
    has_unit = bool(label) and rest[cut].word != "with" and any("/" in token.word for token in value[:3])
    name = " ".join(token.word for token in label)
    is_known = cue_pattern("text/measurements", "vital signs", "body size", "analytes").search(name)
    is_analyte = bool(label) and rest[cut].word != "with" and cued_sections(name) == {"laboratory"}
    is_specimens = says(clause.head, "urine", "urinary", "fluid", "csf", "fetal")
    if not (has_unit or is_known or is_analyte) or is_specimens or _is_other_side(reading):
        return []
    return [clause.up_to(cut).tokens, clause.lead + _statement(reading, was=is_past(clause.main_verb))]


def _chain_start(clause: Clause) -> int | None:
    """After the colon or the verb that introduces the chain."""
    tokens = clause.tokens
    colon = index_of(tokens, ":")
    if colon < len(tokens) - 1 and tokens[colon + 1].tag != "number":
        is_one_clause = not has(tokens[:colon], ";", "conjunction") or not has(tokens[:colon], "finite")
        return colon + 1 if is_one_clause else None
    if not clause.verb:
        return None if has(tokens, "finite") else 0
    is_panel = head(clause.subject).cued("panels") and clause.is_copular
    rest = clause.rest[2:] if says(clause.rest[1:2], "follows", "for") else clause.rest
    has_articles = says(rest[:1], "a", "an", "that") and not is_panel
    return len(tokens) - len(rest) if (is_panel or clause.main_verb.cued("finding")) and not has_articles else None


def _readings(chain: Tokens) -> list[Tokens]:
    """The chain cut before each new label, or nothing if any part is no label with a value."""
    readings: list[Tokens] = [[]]
    for index, token in enumerate(chain):
        if token.tag not in _SEPARATORS:
            readings[-1].append(token)
        elif readings[-1]:
            following = chain[index + 1 + has(chain[index + 1 : index + 2], "conjunction") :]
            if _label(readings[-1]) and _label(following) and not _is_other_side(following):
                readings.append([])
            else:
                readings[-1].append(token)
    return readings if all(map(_is_one_reading, readings)) else []


def _is_other_side(reading: Tokens) -> bool:
    """The "L arm 140/80" of "BP R arm 180/90, L arm 140/80" doesn't say what was measured."""
    label = _label(reading)
    return says(label[:1], "l", "r", "left", "right") and all(word.cued("sites") for word in label[1:])


def _is_one_reading(reading: Tokens) -> bool:
    """Not where the value runs on into a finding, as in "80/min, and pallor"."""
    label = _label(reading)
    value = reading[len(label) + 1 :]
    if not label or has(value, "finite", ";", ":"):
        return False
    for index, token in enumerate(value[:-1]):
        following = value[index + 1]
        goes_on = following.tag in ("number", "preposition", "conjunction") or following.word.endswith("regular")
        goes_on |= following is value[-1] and following.word in ("labored", "unlabored", "shallow", "weak", "thready")
        if token.tag in _SEPARATORS and not (goes_on or _is_other_side(value[index + 1 :])):
            return says(value[:index], "with")
    return True


def _label(reading: Tokens) -> Tokens:
    """The name before a value, or nothing if the tokens don't start with a name and a value."""
    for index, token in enumerate(reading[1:_LONGEST_LABEL], start=1):
        following = reading[index + 1 : index + 2]
        is_result = token.word in cues("text/tables", "results") and not has(following, "noun", "adjective")
        # The first number in "CA 19-9 of 99" is part of the name.
        is_named = cued(following, "links") and not has(following, ",") and has(reading[index + 2 :][:1], "number")
        if (token.tag == "number" and not is_named) or is_result:
            label = reading[: index - 1] if reading[index - 1].cued("links") else reading[:index]
            return label if _is_name(label) and not cued(reading[index + 1 : index + 3], "times") else []
    return []


def _is_name(label: Tokens) -> bool:
    if not has(label[:1], "noun", "adjective", "determiner") or not has(label[-1:], "noun", "adjective", "number"):
        return False
    is_finding = label[-1].cued("local", "whole", "diseases") and label[-1].word != "pressure"
    is_plain = not has(label, *_SEPARATORS, "finite", ":", "gerund")
    is_plain &= not says(label, "no", "with", "despite", "except", "except for", "past")
    return has(label, "noun") and is_plain and not is_finding and not label[-1].cued("numbered")


def names_measurement(name: str) -> bool:
    return not cued_sections(name).isdisjoint(("laboratory", "vital_signs"))


def _runs_on(value: Tokens) -> bool:
    """Whether another reading follows with no comma, as in the "37.9 HR 118" of "T 37.9 HR 118"."""
    return any(
        before.tag == after.tag == "number" and names_measurement(name.text)
        for before, name, after in zip(value, value[1:], value[2:], strict=False)
    )


def _statement(reading: Tokens, *, was: bool) -> Tokens:
    label = _label(reading)
    value = reading[len(label) :]
    # "A low sodium of 120" and "leukocytosis of 16" are findings, which "is" would turn into names.
    is_rated = cued(label[:2], "essential") or says(label[:2], "rapid", "fast", "slow") or kind_of(label) == "whole"
    if (is_rated or _runs_on(value)) and value[0].tag != "finite":
        return reading
    if value[0].tag != "finite":
        be = supplied(_BE[was, is_plural(head(label))], "finite")
        value = [be, *(value[1:] if value[0].cued("links") else value)]
    return (label[1:] if label[0].word in ("a", "an") else label) + value


def _title(introduction: Tokens) -> Tokens:
    """Of "On arrival, his vital signs are as follows:", this gives "On arrival, his vital signs:"."""
    words = [token for token in introduction if token.tag != ":"]
    verb = index_of(words, "finite")
    is_bare = all(token.word in cues("text/tables", "introducing") or token.tag == "," for token in words[verb:])
    title = words[:verb] if is_bare else words
    lead = title[: last_index_of(title, ",") + 1]
    is_plain = all(token.word in ("the", "his", "her", "patient's") for token in title[len(lead) : -1])
    # Each reading says for itself that it is a vital sign.
    if is_bare and is_plain and says(title[-1:], "vital signs", "vitals"):
        return lead
    title = title[1:] if says(title[:1], "the") and len(title) <= 3 else title
    return [*title, supplied(":", ":")] if title else []
