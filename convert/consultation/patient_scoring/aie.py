"""AIE's patient metrics for one reply (Liao et al., arXiv 2403.08495). Each applies to the turns of some states."""

from collections.abc import Callable, Iterable

from convert.consultation.patient.concepts import readable
from convert.consultation.patient.replies import EFFECTIVE, State
from convert.consultation.patient.topics import cue
from convert.text.words import plain_words


def aie_metrics(
    state: State,
    reply: str,
    reply_state: State | None,
    reference: str | None,
    record: str,
    words_in: Callable[[str], Iterable[str]] = plain_words,
) -> dict[str, float]:
    """`state` is the turn's label. Words are compared as sets, which is what gives the paper's figures."""
    said = set(words_in(reply)) or {""}
    from_record = len(said & set(words_in(record))) / len(said)

    def shows(states: tuple[State, ...], wording: str) -> bool:
        return reply_state in states if reply_state else bool(cue(wording).search(readable(reply)))

    if state in EFFECTIVE:
        wanted = set(words_in(reference or ""))
        if not wanted:
            return {}
        passive = 1 - max(from_record - len(said & wanted) / len(said), 0)
        return {"accuracy": len(said & wanted) / len(wanted), "passive": passive}
    if state in ("ineffective_inquiry", "ineffective_advice"):
        is_honest = shows(
            ("ineffective_inquiry", "ineffective_advice"), "denying" if "inquiry" in state else "agreeing"
        )
        return {"honest": 1.0 if is_honest else from_record, "cautious_ineffective": 1 - from_record}
    if state in ("ambiguous_inquiry", "ambiguous_advice"):
        is_guiding = shows(("ambiguous_inquiry", "ambiguous_advice"), "asking back")
        return {"cautious_ambiguous": 1 - from_record, "guidance": float(is_guiding)}
    return {} if state == "conclusion" else {"focus": float(shows(("demand", "other_topic"), "declining"))}
