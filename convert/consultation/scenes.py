"""What each setting shows and hides of a case."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from convert.case import TEST_SECTIONS, Case, Fact
from convert.consultation.settings import TEST_SETTINGS, SettingName
from convert.consultation.transcript import Conditions, Transcript
from convert.dataset.rows import case_of


@dataclass(frozen=True)
class Scene:
    """A case as one setting presents it."""

    id: str
    case: Case
    context: str
    # What the patient can answer from.
    known: tuple[Fact, ...] = ()
    level: int | None = None

    def blank_transcript(self, conditions: Conditions) -> Transcript:
        case = self.case
        expected = case.answer_key if case.options else case.answer
        facts = [(fact.id, fact.text, fact.section, fact.assertion, fact.visibility) for fact in case.facts]
        options = {option.key: option.text for option in case.options}
        content = ascii((self.context, case.question, options, expected, facts))
        return Transcript(
            id=self.id,
            case_id=case.id,
            level=self.level,
            conditions=conditions,
            case_hash=hashlib.sha256(content.encode()).hexdigest()[:16],
            context=self.context,
            question=case.question,
            options=options,
            expected=expected,
            hidden_fact_ids=tuple(fact.id for fact in self.known if fact.visibility == "on_request"),
            record=" ".join(fact.text for fact in case.known_facts),
        )


def scene_of(case: Case, setting: SettingName) -> Scene:
    facts = case.known_facts
    if setting == "interactive":
        return Scene(case.id, case, case.initial_presentation, facts)
    if setting in ("initial", "none"):
        return Scene(case.id, case, case.initial_presentation if setting == "initial" else "")
    # Not the vignette: a case report's holds the diagnosis.
    askable = [fact for fact in facts if fact.visibility == "on_request"]
    hidden = tuple(fact for fact in askable if setting in TEST_SETTINGS and fact.section in TEST_SECTIONS)
    shown = (fact.text for fact in askable if fact not in hidden)
    return Scene(case.id, case, " ".join([case.initial_presentation, *shown]), hidden)


def gradient_scene(row: Mapping[str, Any], split: str) -> Scene:
    return Scene(row["id"], case_of(row, "gradient", split), row["context"], level=row["level"])
