"""A person at the terminal as the doctor."""

import sys
from typing import TextIO

from convert.cli.output import printable
from convert.consultation.doctor.parsing import is_answer, read_answer, read_plan
from convert.consultation.doctor.visit import DoctorLeftError, Visit
from convert.consultation.settings import TEST_SETTINGS
from convert.consultation.transcript import Transcript

_VERDICTS = {"correct": "Right.", "wrong": "Wrong."}


class TerminalDoctor:
    def __init__(self, screen: TextIO, *, repeats_cases: bool = False) -> None:
        self._screen = screen
        self._repeats_cases = repeats_cases
        self._replies_shown = 0
        self._is_playing = False
        self._has_left = False
        self._question_shown = ""

    def __call__(self, visit: Visit) -> str:
        if self._has_left:
            raise DoctorLeftError
        if not self._is_playing:
            self._introduce(visit)
        for asked, told in visit.turns[self._replies_shown :]:
            self._say(f"{asked if visit.setting in TEST_SETTINGS else 'Patient'}: {told}")
        self._replies_shown = len(visit.turns)
        if _question_of(visit) != self._question_shown:
            self._show_question(visit)
        while True:
            line = self._read("Your answer: " if visit.must_answer else f"You ({visit.turns_left} left): ")
            if line.lower().strip(" /.!") in ("help", "?"):
                self._explain(visit)
                continue
            answer = read_plan(line) if visit.asks_plan else read_answer(line, visit.options)
            if answer or not (visit.must_answer or is_answer(line, visit.options)):
                return line
            self._say(f"Choose one of {', '.join(visit.options)}." if visit.options else "Name one answer.")

    def debrief(self, transcript: Transcript) -> None:
        if not self._is_playing:
            return
        self._is_playing = False
        if self._repeats_cases or transcript.level is not None:
            self._say("Noted. The answer is not shown, since you meet each case more than once.")
            return
        if transcript.expected is None:
            self._say("This case has no recorded answer.")
            return
        option = transcript.options.get(transcript.expected)
        verdict = _VERDICTS.get(transcript.outcome, "The rules can't tell whether you are right.")
        self._say(f"{verdict} The answer is {transcript.expected}{f'. {option}' if option else ''}")

    def _introduce(self, visit: Visit) -> None:
        self._is_playing, self._replies_shown = True, 0
        self._say(f"\nCase {visit.case_id}\n{visit.context}")
        self._show_question(visit)

    def _show_question(self, visit: Visit) -> None:
        self._question_shown = _question_of(visit)
        self._say(f"\n{self._question_shown}\n")
        self._explain(visit)

    def _explain(self, visit: Visit) -> None:
        example = f"answer: {next(iter(visit.options), 'PLAN' if visit.asks_plan else 'NAME')}"
        moves = "List tests, split by semicolons," if visit.setting in TEST_SETTINGS else "Ask, order a test,"
        how = "Type your answer." if visit.must_answer else f'{moves} or type "{example}".'
        self._say(f'{how} Add ", confidence 0.8" to an answer if you like. "quit" ends the session.')
        if visit.top_k > 1:
            self._say(f'Up to {visit.top_k - 1} more answers count: add ". Differential: NAME; NAME".')

    def _read(self, prompt: str) -> str:
        while True:
            print(prompt, end="", file=self._screen, flush=True)
            line = sys.stdin.readline()
            if not sys.stdin.isatty():
                self._say(line.strip())
            if not line or line.strip().lower() in ("quit", "exit"):
                self._has_left = True
                raise DoctorLeftError
            if line.strip():
                return line.strip()

    def _say(self, text: str) -> None:
        print(printable(text), file=self._screen)


def _question_of(visit: Visit) -> str:
    return "\n".join([visit.question, *(f"  {key}. {text}" for key, text in visit.options.items())])
