import pytest

from convert.consultation.doctor.parsing import read_plan
from convert.consultation.judging.steps import reasoning_in, reference_steps_of, steps_of

FIRST, SECOND = "The toe is hot.", "Urate is high."


@pytest.mark.parametrize(
    "reply",
    [
        f"Step 1: {FIRST}\nStep 2: {SECOND}\nANSWER: Gout\nCONFIDENCE: 0.9",
        f"Let me see.\n**Step 1.** {FIRST}\n\n**Step 2.** {SECOND}\n\n**Final answer:** Gout",
        f"<think>Step 1: Hmm.</think>### Chain of Thought:\n<step 1> {FIRST}\n<step 2> {SECOND}\n### Answer:\n1. Gout",
        f"Step 1: {FIRST} Step 2: {SECOND} ANSWER: Gout",
        f"1. {FIRST}\n2) {SECOND}\nDiagnosis: gout",
        f"The toe\nis hot.\n\n{SECOND}\n\nANSWER: Gout",
        f"- {FIRST}\n- {SECOND}\nANSWER: Gout\nDIFFERENTIAL: Cellulitis",
        f"REASONING: {FIRST} {SECOND}\nANSWER: Gout",
        f"ANSWER: Gout\nCONFIDENCE: 0.9\nREASONING: {FIRST} {SECOND}",
        f"Step 1: {FIRST}\r\nStep 2: {SECOND}\r\nTESTS: urate; joint fluid",
    ],
)
def test_steps_are_cut_however_they_are_marked(reply):
    assert steps_of(reasoning_in(reply)) == [FIRST, SECOND]


@pytest.mark.parametrize("reply", ["Gout", "ANSWER: Gout\nCONFIDENCE: 0.9", "<think>Hot toe.</think>Gout", ""])
def test_an_answer_is_no_step(reply):
    assert steps_of(reasoning_in(reply)) == []


def test_only_ten_steps_count():
    assert steps_of("\n".join(f"Step {n}: Point {n}." for n in range(1, 14)))[-1] == "Point 10."


def test_a_long_reference_is_joined_and_loses_nothing():
    points = [f"Cause {n} was excluded." for n in range(25)]
    *steps, last = reference_steps_of("1. **Excluded:**\n" + "\n".join(f"   - {point}" for point in points), "Gout")
    assert (len(steps), " ".join(steps), last) == (9, " ".join(points), "Gout")


@pytest.mark.parametrize(
    "reply",
    [
        "Step 1: The plan: calm it.\nANSWER: Give colchicine.\nRest the foot.\nCONFIDENCE: 0.8",
        "### Answer:\nGive colchicine.\n\nRest the foot.",
        "Treatment plan: Give colchicine. Rest the foot. Confidence: 80%",
        "answer: Give colchicine. Rest the foot., confidence 0.8",
        "Give colchicine. Rest the foot.",
    ],
)
def test_a_plan_is_read_whole(reply):
    assert read_plan(reply) == "Give colchicine. Rest the foot."
