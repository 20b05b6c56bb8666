"""Folds the annotations of a MediTOD dialogue's patient turns into what holds at its end.

The release's own `dialog_state` keeps one entry a label, so it merges a pain in the calf with one in the abdomen.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from convert.case import Assertion
from convert.layout.cleaning import clean_text
from convert.sources.files.rows import RowError, cell_text
from convert.text.lexicon import cues

_POLARITIES: dict[str, Assertion] = {
    **dict.fromkeys(("positive", "avail", "true", "yes", "living", "traveled"), "present"),
    **dict.fromkeys(("negative", "unavail", "false", "no", "not_living", "not_traveled"), "absent"),
    **dict.fromkeys(("unknown", "maybe"), "possible"),
}
# The attribute that tells two findings of one label apart.
_PLACES = {"symptom": "location", "family_history": "relation", "exposure": "where", "travel": "destination"}
_NOT_DETAILS = ("value", "status", "name")


@dataclass
class StateEntry:
    slot: str
    label: str
    place: str
    assertion: Assertion
    # The number of the patient turn that first gave it this polarity.
    turn: int
    # An attribute's value, or one item of a list, under a key that a later value shares if it replaces this one.
    details: dict[str, tuple[str, str]] = field(default_factory=dict)


def final_entries(turns: list[Mapping[str, object]]) -> list[StateEntry]:
    """`turns` are the slots that the patient fills, in order, each as {"positive_symptom": [{"value": ...}]}."""
    entries: list[StateEntry] = []
    for turn, slots in enumerate(turns):
        for name, mentions in slots.items():
            for mention in mentions if isinstance(mentions, list) else [mentions]:
                if not isinstance(mention, dict):
                    raise RowError("bad_value", f'the slot "{name}" holds no objects. Use MediTOD\'s dialogs.json.')
                for entry in _entries(name, mention, turn):
                    _add_details(_merge(entries, entry), mention)
    return entries


def _entries(name: str, mention: Mapping[str, object], turn: int) -> Iterator[StateEntry]:
    prefix, _, rest = name.partition("_")
    slot, polarity = (rest, prefix) if prefix in _POLARITIES else (name, _text(mention.get("status")).lower() or "true")
    # A status that is not known here must not turn into a "yes".
    assertion = _POLARITIES.get(polarity, "possible")
    label = "" if slot == "travel" else _text(mention.get("value"))
    for place in _texts(mention.get(_PLACES.get(slot, ""))) or [""]:
        # "Chest pain" in the chest says nothing new.
        yield StateEntry(slot, label, "" if place in label.split() else place, assertion, turn)


def _merge(entries: list[StateEntry], new: StateEntry) -> StateEntry:
    """Adds `new` or finds the entry that it continues, and removes those that it takes back."""
    related = [entry for entry in entries if (entry.slot, entry.label.lower()) == (new.slot, new.label.lower())]
    for entry in reversed(related):
        refines = new.assertion == "present" and not (new.place and entry.place)
        if entry.assertion == new.assertion and (entry.place == new.place or refines):
            entry.place = entry.place or new.place
            return entry
    everywhere = not new.place and new.slot == "symptom" and new.label not in cues("sources/coded/meditod", "sited")
    for entry in related:
        # A "yes" somewhere takes back an earlier "no" to the whole, except for travel, where "no" means "not lately".
        contradicted = new.assertion == "present" and not entry.place and new.slot != "travel"
        if entry.place == new.place or everywhere or contradicted:
            entries.remove(entry)
    entries.append(new)
    return new


def _add_details(entry: StateEntry, mention: Mapping[str, object]) -> None:
    for attribute, value in mention.items():
        if attribute in (*_NOT_DETAILS, _PLACES.get(entry.slot)):
            continue
        for text in _texts(value):
            if attribute.endswith("_factor"):
                # A factor annotated as both aggravating and not may be an annotator's slip, so neither is trusted.
                earlier = entry.details.get(f"factor {text}", (attribute, text))[0]
                clash = earlier in ("", f"not_{attribute}") or attribute == f"not_{earlier}"
                entry.details[f"factor {text}"] = ("" if clash else attribute, text)
            elif attribute.endswith("_characteristics"):
                exclusive = attribute.startswith("positive") and text in cues("sources/coded/meditod", "exclusive")
                for key, (said, other) in list(entry.details.items()):
                    if exclusive and said == attribute and other in cues("sources/coded/meditod", "exclusive"):
                        del entry.details[key]
                entry.details[f"characteristic {text}"] = (attribute, text)
            else:
                entry.details[f"{attribute} {text}" if isinstance(value, list) else attribute] = (attribute, text)


def _texts(value: object) -> list[str]:
    return [text for item in (value if isinstance(value, list) else [value]) if (text := _text(item))]


def _text(value: object) -> str:
    return " ".join(clean_text(cell_text(value)).split()).rstrip(".")
