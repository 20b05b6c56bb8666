"""Scripted writers and reviewers, for the tests of --llm and --judge."""

from typing import get_args
from unittest.mock import patch

from convert.case import Section
from convert.revision import analysis, reviewing


class Reviewer:
    """Gives every control its right verdict, and objects to nothing else unless it is told to.

    It learns the controls by watching them being made, so it works inside `with` only.
    """

    def __init__(self, objections=None, **whole):
        # By a statement's text, or by its text and one of its labels: a section, "withheld" or "askable".
        # An objection is a verdict, or the section that the fact should have.
        self.objections = objections or {}
        self.whole = {"uncovered": [], "reachable": True, **whole}
        self.controls = {}
        self._make = reviewing.controls_for
        self._patches = [patch.object(module, "controls_for", self._watch) for module in (reviewing, analysis)]

    def __enter__(self):
        for one in self._patches:
            one.start()
        return self

    def __exit__(self, *_):
        for one in self._patches:
            one.stop()

    def _watch(self, *arguments, **keywords):
        controls = self._make(*arguments, **keywords)
        for one in controls:
            if "untrue" in one.right_verdicts:
                is_label = "mislabelled" in one.right_verdicts
                key = (one.fact.text, one.fact.section) if is_label else one.fact.text
                self.controls[key] = "mislabelled" if is_label else "untrue"
        return controls

    def verdict(self, shown):
        text, known = shown["text"], self.controls | self.objections
        keys = [(text, shown.get("section")), (text, "withheld" if shown.get("withheld") else "askable"), text]
        return next((known[key] for key in keys if key in known), "sound")

    def __call__(self, call):
        verdicts = {one["id"]: self.verdict(one) for one in _statements(call)}
        labels = [{"id": number, "section": one} for number, one in verdicts.items() if one in get_args(Section)]
        verdicts |= {one["id"]: "mislabelled" for one in labels}
        rulings = [{"id": number, "verdict": one, "why": f"it is {one}"} for number, one in verdicts.items()]
        return {"verdicts": rulings, "labels": labels, **self.whole}


def _statements(call):
    return [one for kind in ("facts", "openings", "claims") for one in call.data.get(kind, [])]


def blanket(verdict):
    """A reviewer that says the same of everything."""

    def review(call):
        shown = _statements(call)
        return {
            "verdicts": [{"id": one["id"], "verdict": verdict} for one in shown],
            "uncovered": [],
            "reachable": True,
        }

    return review


def revision(call, changes, opening=None):
    """`changes` has the new facts of each sentence that is not kept. A fact is its text, or its fields."""
    # A reviser, whose draft has no labels, copies what it keeps. A proofreader leaves that out.
    drafts = {one["id"]: one["draft"] for one in call.data["sentences"]}
    kept = {number: draft for number, draft in drafts.items() if all(isinstance(fact, str) for fact in draft)}
    return {
        "sentences": [
            {"id": number, "facts": [{"text": fact} if isinstance(fact, str) else fact for fact in facts]}
            for number, facts in (kept | changes).items()
        ],
        "opening": opening,
    }
