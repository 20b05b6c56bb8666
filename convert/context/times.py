"""Follows a case from scene to scene, and dates the facts that only an earlier sentence dates."""

import re
from dataclasses import replace

from convert.case import Sentence
from convert.context.care import is_arrival, tells_change
from convert.context.moments import ANY_UNIT, Moment, time_of_return, time_of_table, times_in
from convert.context.reading import Reading, mid_sentence
from convert.context.scenes import StoryScene, opened_scene
from convert.context.steps import Steps
from convert.grammar.tokens import says

_ON_ARRIVAL = re.compile(r"(?i)admission|presentation|arrival|emergency")


class Clock:
    """Feed it each fact of a case in turn."""

    def __init__(self, *, names_care: bool) -> None:
        """`names_care` is off for case reports, whose treatment must not reach a fact that can be asked for."""
        self._names_care = names_care
        self._is_examined = False
        self._is_told_in_past = False
        # None at the visit that the case is told from, whose facts need no time.
        self._scene: StoryScene | None = None
        self._last_dated: Sentence | None = None
        self._steps = Steps()
        self._was_last_time_earlier = False

    def date(self, reading: Reading, tested: Reading, *, is_introduction: bool) -> Reading:
        """Dates `tested`, which is the same fact with the name of its test."""
        if is_introduction:
            self._is_told_in_past |= reading.may_be_past and bool(reading.is_past)
            return tested
        own = self._own_moment(reading)
        if own:
            self._enter(own, reading)
            self._was_last_time_earlier = own.direction == "earlier"
            dated = _with_step(tested, own).noting(time=own.quote)
        elif self._is_examined and (returned := time_of_return(reading)):
            self._scene, dated = self._untimed_scene(returned), tested
        else:
            dated = self._in_scene(reading, tested)
        self._scene = self._untimed_scene(time_of_table(reading)) or self._scene
        if not self._is_examined and not dated.fact.time:
            is_cared_for = not self._is_told_in_past and reading.is_care and not reading.is_past
            self._is_examined = reading.is_result or is_cared_for
        if self._names_care:
            self._steps.note(reading, is_told_in_past=self._is_told_in_past)
        return dated

    def _enter(self, own: Moment, reading: Reading) -> None:
        """Opens the scene of a time that the fact itself gives."""
        # What a patient says of "a month earlier" doesn't end the visit at which it is said.
        if self._scene and self._scene.is_sequel and own.direction == "earlier" and not own.leads:
            return
        # In a history, "The next day she is tired" may tell what usually happens.
        is_history = own.is_past or self._was_last_time_earlier or own.quote.text.lower().startswith("the ")
        is_event = own.step is not None or not is_history or (reading.is_result and not reading.is_about_person)
        self._scene = opened_scene(own, reading, self._is_told_in_past, has_begun=self._is_examined or is_event)

    def _in_scene(self, reading: Reading, tested: Reading) -> Reading:
        scene = self._scene = self._scene or self._untimed_scene(self._after_step(reading))
        if scene is None:
            return tested
        is_same_sentence = reading.sentence == self._last_dated or scene.moment.is_given_in(reading)
        holds = scene.holds(reading, is_tested=bool(tested.fact.test), is_same_sentence=is_same_sentence)
        self._scene = scene.after(reading, is_tested=bool(tested.fact.test), is_dated=holds)
        if not holds:
            return tested
        self._last_dated = reading.sentence
        return _led_by(tested, scene.moment)

    def _untimed_scene(self, moment: Moment | None) -> StoryScene | None:
        return StoryScene(moment, self._is_told_in_past, is_sequel=moment.is_step) if moment else None

    def _after_step(self, reading: Reading) -> Moment | None:
        """In "Oxygen is given. His pulse falls to 90/min", only the oxygen tells this pulse from the last."""
        step = self._steps.treatment
        if step is None or not tells_change(reading) or ANY_UNIT.search(reading.fact.text):
            return None
        is_own_step = reading.sentence.span.overlaps(step.span)
        return None if is_own_step else Moment(step, "later", is_past=self._is_told_in_past, is_seen=True, is_step=True)

    def _own_moment(self, reading: Reading) -> Moment | None:
        current = self._scene.moment if self._scene else None
        for quote, direction in times_in(reading, is_examined=self._is_examined):
            if current and current.quote == quote:
                return current
            # After "A month later he returned", "on admission" means that admission.
            if direction == "now" and self._scene and self._scene.is_return and _ON_ARRIVAL.search(quote.text):
                continue
            is_leaving = says(reading.tokens, "discharged") or "discharge" in quote.text
            is_only_care = reading.is_care and not reading.is_visit
            moment = Moment(
                quote,
                direction,
                is_past=self._is_told_in_past if reading.is_past is None else reading.is_past,
                is_seen=is_arrival(reading) or not (is_only_care or is_leaving),
                is_arrival=is_arrival(reading),
                leads=reading.fact.text.lower().startswith(quote.text.lower()),
            )
            return replace(moment, step=self._steps.before(reading)) if moment.is_bare else moment
        return None


def _wording(moment: Moment, vignette: str) -> str:
    if moment.is_step:
        return f"after {mid_sentence(moment.quote.text, vignette)}"
    if moment.step is None:
        return moment.quote.text
    link = "once" if moment.quote.text.lower().startswith("after") else "after"
    return f"{moment.quote.text}, {link} {mid_sentence(moment.step.text, vignette)}"


def _led_by(reading: Reading, moment: Moment) -> Reading:
    # Naming the step in every row would bury the table.
    if reading.sentence.is_row:
        moment = replace(moment, step=None)
    quotes = filter(None, (moment.quote, moment.step))
    return reading.led_by(_wording(moment, reading.vignette), *quotes).noting(time=moment.quote)


def _with_step(reading: Reading, moment: Moment) -> Reading:
    if moment.step is None or reading.fact.text.startswith(f"{moment.quote.text}:"):
        return reading
    lead = re.match(rf"{re.escape(moment.quote.text)},?", reading.fact.text)
    if lead is None:
        return reading.led_by(f"after {mid_sentence(moment.step.text, reading.vignette)}", moment.step)
    return reading.reworded(0, lead.end(), f"{_wording(moment, reading.vignette)},", moment.step)
