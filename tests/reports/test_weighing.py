"""The phases are weighed along the whole story."""

import pytest

from convert.reports import phases
from convert.reports.phases import PHASES, Story, follows, phase_weights


def favouring(**weights):
    return [weights.get(phase, 0.0) for phase in PHASES]


@pytest.fixture(autouse=True)
def small_table(monkeypatch):
    table = {
        "scan": favouring(imaging=8),
        "healed": favouring(outcome=8),
        "torn": favouring(imaging=5, treatment=4.6, outcome=4.6),
        **{follows(phase, in_new_paragraph=False): favouring(**{phase: 4}) for phase in PHASES},
    }
    monkeypatch.setattr(phases, "phase_weights", lambda: table)


@pytest.mark.parametrize(("signs", "phase"), [([["scan"], []], "imaging"), ([[], ["healed"]], "outcome")])
def test_a_sentence_without_signs_goes_with_its_neighbour(signs, phase):
    story = Story(signs, [False, False])
    assert [story.phase(0), story.phase(1)] == [phase, phase]


def test_a_new_paragraph_need_not_go_on_with_the_last():
    assert Story([["healed"], []], [False, True]).phase(1) != "outcome"


def test_a_part_is_weighed_in_its_sentences_place():
    story = Story([["scan"], ["healed"]], [False, False])
    assert [story.phase(1), story.phase(1, []), story.phase(1, ["unknown"])] == ["outcome", "imaging", "imaging"]


def test_the_endings_count_together():
    assert Story([["torn"]], [False]).phase(0) in ("treatment", "outcome")


def test_the_shipped_table_says_what_follows_each_phase():
    steps = {follows(phase, in_new_paragraph=is_new) for phase in PHASES for is_new in (False, True)}
    assert steps <= phase_weights().keys()
