"""Puts the doctors' turns of AIE's transcripts to `convert.Patient`, and compares it with AIE's model-made labels."""

import argparse
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from aie_transcripts import Dialogue, read_dialogues
from spacy.lang.en.stop_words import STOP_WORDS

from convert.api.split import split_facts
from convert.consultation.patient.by_rule import Patient
from convert.consultation.patient.replies import PatientReply
from convert.consultation.scoring.estimates import proportion
from convert.consultation.transcript import Turn

TARGET = 0.65


@dataclass(frozen=True)
class Trial:
    turn: Turn
    memory: str
    reply: PatientReply
    is_from_memory: bool


def content_words(text: str) -> set[str]:
    return set(re.findall(r"[a-z0-9]+", text.lower())) - STOP_WORDS - {"patient"}


def is_from(fact: str, memory: str) -> bool:
    """More than half of the words of the shorter one are in the other."""
    one, other = content_words(fact), content_words(memory)
    return 2 * len(one & other) > min(len(one), len(other))


def trials_of(dialogue: Dialogue) -> Iterator[Trial]:
    facts = {fact.id: fact for fact in split_facts(dialogue.record)}
    patient = Patient({"facts": list(facts.values())})
    for turn, memory in zip(dialogue.turns, dialogue.memories, strict=True):
        reply = patient.ask(turn.doctor)
        yield Trial(turn, memory, reply, any(is_from(facts[fact_id].text, memory) for fact_id in reply.fact_ids))


def report(title: str, trials: Sequence[Trial]) -> bool:
    def labelled(state: str) -> list[Trial]:
        return [trial for trial in trials if trial.turn.state == state]

    found = [trial.is_from_memory for trial in labelled("effective_inquiry")]
    silent = [not trial.reply.fact_ids for trial in labelled("ineffective_inquiry")]
    rows = {
        "effective inquiry: a fact from the memory": found,
        "ineffective inquiry: nothing revealed": silent,
        "effective advice: a fact from the memory": [trial.is_from_memory for trial in labelled("effective_advice")],
        "ineffective advice: nothing revealed": [not trial.reply.fact_ids for trial in labelled("ineffective_advice")],
        "any turn: the same state": [trial.reply.state == trial.turn.state for trial in trials],
    }
    print(title)
    for name, successes in rows.items():
        if share := proportion(successes):
            print(f"  {name:44} {share.value:6.1%} of {share.n:4}  ({share.low:.0%} to {share.high:.0%})")
    sizes = Counter(len(trial.reply.fact_ids) for trial in trials if trial.reply.fact_ids)
    print(f"  facts in a reply that has any: {sum(sizes.elements()) / max(1, sizes.total()):.1f}")
    return all(sum(successes) >= TARGET * len(successes) for successes in (found, silent))


def show_misses(trials: Sequence[Trial]) -> None:
    for trial in trials:
        missed = trial.turn.state == "effective_inquiry" and not trial.is_from_memory
        if missed or (trial.turn.state == "ineffective_inquiry" and trial.reply.fact_ids):
            print(f"Doctor: {trial.turn.doctor}\n  AIE: {trial.memory or '-'}\n  ours: {trial.reply.text}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("transcripts", type=Path)
    parser.add_argument("--misses", action="store_true", help="list the disagreements of the development half")
    arguments = parser.parse_args()
    cases = [list(trials_of(dialogue)) for dialogue in read_dialogues(arguments.transcripts)]
    development, held_out = ([trial for case in cases[start::2] for trial in case] for start in (0, 1))
    if arguments.misses:
        show_misses(development)
    report("Even cases (development)", development)
    report("Odd cases (held out)", held_out)
    return int(not report("All cases", development + held_out))


if __name__ == "__main__":
    sys.exit(main())
