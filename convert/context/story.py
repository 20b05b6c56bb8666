"""The one pass over a case that gives each fact its context."""

from convert.case import Case, Fact
from convert.context.announcements import without_announcements
from convert.context.glosses import with_operation, with_specimen
from convert.context.joining import goes_on_from, keep_together, rejoined
from convert.context.memory import Memory
from convert.context.named_tests import Test
from convert.context.pieces import belong_together
from convert.context.reading import Reading
from convert.context.references import Unsure, resolved
from convert.context.results import Results
from convert.context.sites import Sites
from convert.context.ties import without_ties
from convert.context.times import Clock


def facts_in_context(case: Case) -> list[list[Fact]]:
    """The facts of each sentence. A sentence has none left if a later fact has taken all of it in."""
    names_care = case.report is None
    memory = Memory(case.patient, names_care=names_care)
    clock, results, sites = Clock(names_care=names_care), Results(), Sites()
    told: list[list[Reading]] = []
    for number, (sentence, facts) in enumerate(zip(case.sentences, case.facts_by_sentence(), strict=True)):
        memory.sentences.append([])
        pieces = [without_ties(Reading(fact, sentence, case.vignette)) for fact in facts]
        unsure = _remember(memory, pieces, results.current)
        told.append([])
        for one in memory.sentences[-1]:
            # Each tracker reads the fact as it stands, and the time goes before the test or the site.
            placed = sites.place(one, results.attribute(one)) if number else one
            dated = clock.date(one, placed, is_introduction=number == 0)
            told[-1].append(with_specimen(memory, with_operation(memory, dated)))
        if unsure:
            keep_together(told, memory.sentences[-1][0], unsure.sentence, case)
        elif number > 1 and told[-1] and goes_on_from(told[-2], told[-1][0], names_care=names_care):
            keep_together(told, told[-1][0], number - 1, case)
    return [[one.fact for one in readings] for readings in without_announcements(told)]


def _remember(memory: Memory, pieces: list[Reading], test: Test | None) -> Unsure | None:
    """Remembers a sentence's pieces with their pointers named, and two as one if the later can't stand alone.

    Returns what the first piece still points at.
    """
    unsure, is_introduction = None, len(memory.sentences) == 1
    for at, piece in enumerate(pieces):
        named = piece if is_introduction else resolved(memory, piece, test)
        may_rejoin = at and not is_introduction and not piece.sentence.headings
        if may_rejoin and (isinstance(named, Unsure) or belong_together(pieces[at - 1], piece)):
            memory.restart_sentence()
            # What it points at may be anywhere before it.
            return _remember(memory, rejoined(pieces, 0 if isinstance(named, Unsure) else at - 1, at), test)
        memory.sentences[-1].append(piece if isinstance(named, Unsure) else named)
        unsure = named if isinstance(named, Unsure) and not at else unsure
    return unsure
