"""What each setting shows and hides of a case."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from pydantic import ValidationError

from convert.case import TEST_SECTIONS, Case, Fact, MetadataItem
from convert.consultation.settings import TEST_SETTINGS, SettingName
from convert.consultation.transcript import Conditions, Transcript
from convert.dataset.fields import columns_of
from convert.dataset.rows import case_of
from convert.errors import ConvertError
from convert.settings import Target

# Such as "Continuous positive airway pressure at night"; anything longer says what to do.
_MOST_WORDS_IN_NAME = 8


@dataclass(frozen=True)
class Scene:
    """A case as one setting presents it."""

    id: str
    case: Case
    setting: SettingName
    context: str
    # What the patient can answer from.
    known: tuple[Fact, ...] = ()
    level: int | None = None

    def blank_transcript(self, conditions: Conditions) -> Transcript:
        case = self.case
        expected = case.answer_key if case.options else case.answer
        facts = [(fact.id, fact.text, fact.section, fact.assertion, fact.visibility) for fact in case.facts]
        options = {option.key: option.text for option in case.options}
        # A doctor who was asked for one name can't be marked on a plan, so such a saved case is played again.
        content = ascii((self.context, case.question, options, expected, facts)) + "plan" * _has_plan(case)
        blank = Transcript(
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
            asks_plan=_has_plan(case),
        )
        return self.described(blank)

    def described(self, transcript: Transcript) -> Transcript:
        """With what grading and comparing need of the case as it is now."""
        texts = {fact.id: fact.text for fact in self.case.facts}
        # A judge's verdict holds only for the answers that were accepted when it was given.
        judge = transcript.judge if transcript.accepted_answers == self.case.accepted_answers else None
        return replace(
            transcript,
            judge=judge,
            accepted_answers=self.case.accepted_answers,
            hidden_facts=tuple(texts[fact_id] for fact_id in transcript.hidden_fact_ids),
            columns=columns_of(self.case),
        )

    def patient_row(self, conditions: Conditions) -> dict[str, Any]:
        # What a setting has shown already is kept from the patient, who then doesn't call such a test normal either.
        others = [fact for fact in self.case.facts if fact not in self.known] if conditions.max_turns else []
        return {"facts": self.known, "withheld_facts": others}


def _has_plan(case: Case) -> bool:
    is_declared = MetadataItem("task", "treatment") in case.metadata
    is_long = case.question_type == "treatment" and len((case.answer or "").split()) > _MOST_WORDS_IN_NAME
    return not case.options and (is_declared or is_long)


def scene_of(case: Case, setting: SettingName) -> Scene:
    facts = case.known_facts
    if setting == "interactive":
        return Scene(case.id, case, setting, case.initial_presentation, facts)
    if setting in ("initial", "none"):
        return Scene(case.id, case, setting, case.initial_presentation if setting == "initial" else "")
    # Not the vignette: a case report's holds the diagnosis.
    askable = [fact for fact in facts if fact.visibility == "on_request"]
    hidden = tuple(fact for fact in askable if setting in TEST_SETTINGS and fact.section in TEST_SECTIONS)
    shown = (fact.text for fact in askable if fact not in hidden)
    return Scene(case.id, case, setting, " ".join([case.initial_presentation, *shown]), hidden)


def gradient_scene(row: Mapping[str, Any], split: str) -> Scene:
    return Scene(row["id"], case_of(row, "gradient", split), "gradient", row["context"], level=row["level"])


def scene_of_row(row: Mapping[str, Any], setting: SettingName | None) -> Scene:
    """Of a row of any config. A row doesn't say which split it is from."""
    remedy = 'Give one row of a converted folder, such as load_dataset(DIR, "interactive", split="test")[0].'
    if not isinstance(row, Mapping):
        raise ConvertError(f"The row is a {type(row).__name__}. {remedy}")
    target: Target = "gradient" if "level" in row else "structured" if "sections" in row else "interactive"
    if setting == "gradient" and target != "gradient":
        raise ConvertError(f"The gradient setting needs a row of the gradient config, and this is of {target}.")
    try:
        if target == "gradient" and setting in (None, "gradient"):
            return gradient_scene(dict(row), "")
        return scene_of(case_of(dict(row), target, ""), setting or "interactive")
    except ValidationError as error:
        column = error.errors()[0]["loc"][0]
        raise ConvertError(f"The row has no readable {column!r} column. {remedy}") from error
