"""Matches the tests that a doctor ordered with those that the case hides. The patient's replies play no part."""

from collections.abc import Hashable, Sequence

from convert.case import Fact
from convert.consultation.judging.judge import Judge, Numbered, by_id, texts_in
from convert.consultation.judging.verdicts import ExaminationVerdicts, Item
from convert.consultation.patient.by_rule import Patient
from convert.consultation.patient.concepts import readable, vocabulary, words_of
from convert.consultation.patient.entries import ANY_TEST, SPECIMENS, Entry, entries_of
from convert.consultation.settings import TEST_SETTINGS
from convert.consultation.transcript import Transcript
from convert.llm.tasks import Shape, read_items, with_ids

_LIST = """You get the `results` of a patient's laboratory, imaging and other tests. List the tests that were done, \
each by its name and, after a colon, what it was meant to find out. Values that are ordered together are one test, as \
a blood count is, and so are repeats of a test. Leave out whatever is no test.
Reply with JSON only: {"tests": ["Name: purpose", ...]}"""

_MATCH = """You compare a doctor's `orders` with the `done_tests` of a case.
1. List the distinct tests in the orders. Tests that serve one purpose may share an entry. An entry hits if the done \
tests include it under any name, or include a test that serves the same purpose.
2. For every done test: it hits if the orders include it under any name, or include a test that serves the same purpose.
One test may account for several on the other side. Don't judge whether an order was wise.
Reply with JSON only: {"ordered": [{"test": "...", "hit": true}, ...], "done": [{"id": 1, "hit": false}, ...]}"""

_SAYS_NO_TEST = ANY_TEST | {"imaging", "microbiology", "antibodies", "antigen", "hormone levels"}


class DoneTests(Shape):
    tests: list[str]


class OrderMatch(Shape):
    test: str
    hit: bool


class DoneMatch(Numbered):
    hit: bool


class Matches(Shape):
    ordered: list[OrderMatch]
    done: list[DoneMatch]


def match_tests(transcript: Transcript, hidden: Sequence[Fact], judge: Judge | None) -> ExaminationVerdicts | None:
    """Null outside the settings that order tests, and for a case that hides none."""
    if transcript.conditions.setting not in TEST_SETTINGS or transcript.failure or not hidden:
        return None
    orders = list({turn.doctor.lower(): turn.doctor for turn in transcript.turns}.values())
    return _by_judge(judge, orders, hidden) if judge and judge.rubric == "medrbench" else _by_rule(orders, hidden)


def _by_judge(judge: Judge, orders: Sequence[str], hidden: Sequence[Fact]) -> ExaminationVerdicts:
    # Asked apart, so that the cache gives every doctor the same list.
    done = texts_in(judge.ask(_LIST, {"results": [fact.text for fact in hidden]}, DoneTests).get("tests"))
    reply = judge.ask(_MATCH, {"orders": orders, "done_tests": with_ids(done)}, Matches) if orders and done else {}
    ordered = [Item(each.test, each.hit) for each in read_items(reply.get("ordered"), OrderMatch)]
    hits = {key: each.hit for key, each in by_id(reply.get("done"), DoneMatch).items()}
    listed = [Item(test, hits.get(key) if orders else False) for key, test in enumerate(done, 1)]
    return ExaminationVerdicts(
        judge=judge.model,
        ordered=tuple(ordered or map(Item, orders)),
        hidden=tuple(listed or (Item(fact.text) for fact in hidden)),
    )


def _by_rule(orders: Sequence[str], hidden: Sequence[Fact]) -> ExaminationVerdicts:
    entries = entries_of(hidden)
    # Whoever played the patient, and under whatever cap, every order is looked up in the same way.
    uncapped = Patient({"facts": hidden}, max_questions=2 * len(hidden))
    found = {order: {*uncapped.ask(f"Please order: {order}").fact_ids, *_naming(order, entries)} for order in orders}
    asked = set().union(*found.values())
    return ExaminationVerdicts(
        judge=None,
        ordered=tuple(Item(order, bool(ids)) for order, ids in found.items()),
        hidden=tuple(
            Item(" ".join(fact.text for fact in test), any(fact.id in asked for fact in test))
            for test in _tests_of(entries)
        ),
    )


def _naming(order: str, entries: Sequence[Entry]) -> list[int]:
    """The facts that have the order word for word, as they do a test that the vocabulary lacks."""
    phrase = " ".join(words_of(readable(order)))
    if len(phrase) < 3 or not list(vocabulary().mentions(phrase)) or vocabulary().concepts_in(phrase):
        return []
    return [entry.fact.id for entry in entries if f" {phrase} " in f" {' '.join(entry.words)} "]


def _tests_of(entries: Sequence[Entry]) -> list[list[Fact]]:
    """The facts of each procedure, specimen or panel. A finding that names no test goes on from the one before."""
    tests: dict[Hashable, list[Fact]] = {}
    test: Hashable = None
    for entry in entries:
        test = _test_of(entry) or (entry.fact.id if entry.fact.section == "laboratory" or test is None else test)
        tests.setdefault(test, []).append(entry.fact)
    return list(tests.values())


def _test_of(entry: Entry) -> Hashable:
    words = vocabulary()
    if specimens := entry.implied & SPECIMENS if entry.fact.section == "laboratory" else None:
        return min(specimens)
    if entry.procedure and (methods := entry.procedure.methods - _SAYS_NO_TEST):
        return methods, entry.procedure.sites
    named = entry.names("tests") - _SAYS_NO_TEST
    panels = {name for name in words.with_broader(named) if "blood work" in words.next_broader([name])} - _SAYS_NO_TEST
    # Of "metabolic panel" and "comprehensive metabolic panel", the narrower.
    return min(panels - words.next_broader(panels) or named, default=None)
