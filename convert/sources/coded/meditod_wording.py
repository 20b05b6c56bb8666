"""Turns MediTOD's annotations into sentences. Their values are free text, so almost any phrase has to fit."""

import re
from collections.abc import Iterator

from convert.case import Assertion, Section
from convert.sources.coded.meditod_state import StateEntry
from convert.sources.coded.narrative import WordedFact, rewordings
from convert.text.lexicon import cues

_SECTIONS: dict[str, Section] = {
    "basic_information": "demographics",
    "symptom": "present_illness",
    "medical_history": "past_history",
    "medication": "medications",
    "family_history": "family_history",
    **dict.fromkeys(("habit", "exposure", "residence", "occupation", "travel"), "social_history"),
    "medical_test": "other_tests",
}
_SPAN_OF_TIME = re.compile(r"(?!the |this |last |past ).{0,30}\b(?:hour|day|week|month|year)s?")
_ANSWERS = {"yes": "yes", "true": "yes", "no": "no", "false": "no", "maybe": "maybe", "unknown": "maybe"}


def in_clinical_order(entries: list[StateEntry]) -> list[StateEntry]:
    order = {slot: number for number, slot in enumerate(_SECTIONS)}
    return sorted(entries, key=lambda entry: (order.get(entry.slot, len(order)), entry.assertion == "absent"))


def complaint(entry: StateEntry) -> str:
    return _counted(_term(entry.label)) + _place(entry)


def main_statement(entry: StateEntry, entries: list[StateEntry]) -> WordedFact | None:
    """That the patient has it, or not. None where the details say all, as for an age or an amount smoked."""
    thing = _thing(entry)
    if not thing or (entry.assertion != "absent" and _details_say_it(entry)):
        return None
    if entry.assertion == "absent" and _has_exception(entry, entries) and not thing.startswith("other"):
        thing = f"other {thing}"
    elif entry.slot in ("symptom", "residence", "occupation"):
        thing = _counted(thing)
    templates = rewordings("sources/coded/meditod", entry.assertion)
    keys = [entry.slot, "other"] if thing.startswith("other") else [f"{entry.slot} {entry.label}", entry.slot, "other"]
    text = next(templates[key] for key in keys if key in templates).format(x=thing, at=_place(entry))
    return WordedFact(text, _section(entry, text), entry.assertion)


def _details_say_it(entry: StateEntry) -> bool:
    attributes = {attribute for attribute, _ in entry.details.values()}
    return bool(attributes & {"habit": {"frequency"}, "medication": {"respone_to"}}.get(entry.slot, set()))


def detail_statements(entry: StateEntry) -> Iterator[WordedFact]:
    # The details of something denied only repeat the question: "Any weight loss in the past weeks?"
    if entry.assertion == "absent":
        return
    templates = rewordings("sources/coded/meditod", "details")
    for attribute, value in entry.details.values():
        if not attribute:
            continue
        answer = _ANSWERS.get(value.lower(), "score" if re.fullmatch(r"(?:10|\d(?:\.\d)?)(?:-\d\d?)?", value) else "")
        key = next(
            key
            for key in (f"{entry.slot} {attribute}", f"{attribute} {answer}", attribute, "other")
            if key in templates
        )
        text = templates[key].format(
            x=_subject(entry),
            v=_with_articles(_term(value)),
            time=_time(value),
            circumstance=rewordings("sources/coded/meditod", "circumstances").get(value, f"with {_term(value)}"),
            attribute=attribute.replace("_", " "),
        )
        yield WordedFact(text, _section(entry, text), _detail_assertion(entry, key))


def _detail_assertion(entry: StateEntry, key: str) -> Assertion:
    if key.startswith(("not_", "negative_")) or key.endswith(" no"):
        return "absent"
    return "possible" if key.startswith("unknown_") or key.endswith(" maybe") or _is_doubtful(entry) else "present"


def _is_doubtful(entry: StateEntry) -> bool:
    # An "unknown" habit is one too slight to count as a habit; how much the patient drinks is not in doubt.
    return entry.assertion == "possible" and entry.slot != "habit"


def _subject(entry: StateEntry) -> str:
    """What a detail is about: "pain in the calf", "exposure to dust at work"."""
    thing = (
        rewordings("sources/coded/meditod", "subjects").get(entry.label)
        or _thing(entry)
        or entry.slot.replace("_", " ")
    )
    thing = {"travel": "travel", "exposure": f"exposure to {thing}"}.get(entry.slot, thing)
    return f"{'possible ' if _is_doubtful(entry) else ''}{thing}{_place(entry)}"


def _thing(entry: StateEntry) -> str:
    if entry.label.lower() in ("", "other", "general"):
        return rewordings("sources/coded/meditod", "unnamed").get(entry.slot, "")
    return _term(entry.label)


def _term(label: str) -> str:
    return rewordings("sources/coded/meditod", "terms").get(label.lower()) or re.sub(
        r"(?<=[a-z]{3})/(?=[a-z]{3})", " or ", label
    )


def _place(entry: StateEntry) -> str:
    place = _term(entry.place).removeprefix("the ")
    if not place:
        return ""
    if entry.slot == "travel":
        return f" to {place.title() if place.islower() else place}"
    if entry.slot == "exposure":
        return f" {place}" if re.match(r"(?:at|in|on|from|during|while|when|through)\b", place) else f" at {place}"
    if entry.slot == "family_history":
        relative = re.sub(r"^(?:patient's|his|her) ", "", place)
        return (
            " on the " + relative.replace("r side", "r's side") if relative.endswith("side") else f" in the {relative}"
        )
    return f" {'on' if re.search('derm|skin|rash|lesion', entry.label) else 'in'} the {place}"


def _has_exception(denial: StateEntry, entries: list[StateEntry]) -> bool:
    """Whether the patient affirms a case of what `denial` denies, as an appendectomy is of surgery."""
    narrower = rewordings("sources/coded/meditod", "wider labels").get(denial.label, "").split()
    return any(
        entry.slot == denial.slot
        and entry.assertion != "absent"
        and (not denial.place or entry.place == denial.place)
        and (entry.label == denial.label or any(word in entry.label for word in narrower))
        for entry in entries
    )


def _counted(thing: str) -> str:
    if thing.rpartition(" ")[2] in cues("sources/coded/meditod", "countable") and not thing.startswith(
        ("a ", "an ", "the ")
    ):
        return f"{'an' if thing[0] in 'aeio' or thing.startswith('up') else 'a'} {thing}"
    return thing


def _time(value: str) -> str:
    """A phrase that can follow "dates the cough to"."""
    time = re.sub(r"^(?:since|for|from|(?:over|in|during)(?= the | his | her | last | past )) ", "", value)
    return _with_articles(f"{time} ago" if _SPAN_OF_TIME.fullmatch(time) and not time.startswith("when") else time)


def _with_articles(value: str) -> str:
    value = re.sub(r"^(?=(?:few|couple) )", "a ", value)
    return re.sub(r"^(?=(?:last|past) \w+ \w)", "the ", value)


def _section(entry: StateEntry, text: str) -> Section:
    if entry.slot == "medical_history" and re.search("allerg|hypersensitiv", entry.label):
        return "allergies"
    if entry.slot == "medical_test":
        # It loads the labeller, which listing the sources should not wait for.
        from convert.labelling.sections import section_of

        if (section := section_of(text)) in ("imaging", "laboratory"):
            return section
    return _SECTIONS.get(entry.slot, "other")
