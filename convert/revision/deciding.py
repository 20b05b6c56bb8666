"""Chooses between the rules' facts and a model's, by a reviewer's verdicts on both."""

from collections.abc import Sequence
from dataclasses import replace

from convert.case import Case, Fact
from convert.labelling.assertions import assertion_of
from convert.revision.changes import Amendment
from convert.revision.composing import closest, terms_of
from convert.revision.reviewing import Verdicts
from convert.verification.cases import whole_text

# The objections to a wording, the gravest first. "leaks" and "hidden" count only where `withheld` can't mend them.
GRAVE = ("untrue", "leaks", "hidden", "unclear")
_TO_WORDING = (*GRAVE, "compound", "weak")


def decide(case: Case, change: Amendment, verdicts: Verdicts) -> tuple[tuple[Fact, ...], str | None]:
    """The facts to keep, and why the model's were refused, if they were."""
    new, old = _objections(change.facts, change.draft, verdicts), _objections(change.draft, change.facts, verdicts)
    old["hidden"] += _frees_evidence(change, verdicts)
    # As lists, the counts compare by the gravest objection in which they differ.
    of_model, of_draft = list(new.values()), list(old.values())
    # The model wins a tie, unless its version may have lost something.
    wins_tie = of_model == of_draft and not (change.doubts or _loses_context(case, change))
    if not new["untrue"] and (of_model < of_draft or wins_tie):
        facts = tuple(_mended(fact, change.draft, verdicts) for fact in change.facts)
        return facts, next((f"reviewed_{verdicts.facts[fact]}" for fact in change.facts if fact not in facts), None)
    objections = (f"reviewed_{name}" for name, count in new.items() if count)
    reason = next(objections, change.doubts[0].kind if change.doubts else "reviewed_unclear")
    if old["untrue"]:
        return (_whole(case, change),), reason
    return tuple(_mended(fact, change.facts, verdicts) for fact in change.draft), reason


def is_better_opening(new: str, old: str) -> bool:
    """By the verdicts on the two. Of two sound ones the model's wins, since its facts may lean on it."""
    return new == "sound" or (new in ("compound", "weak") and old in GRAVE)


def _frees_evidence(change: Amendment, verdicts: Verdicts) -> bool:
    """A reviewer that sees the model's askable fact has no cause to say that the draft hides its evidence."""
    askable = (fact for fact in change.facts if fact.visibility != "withheld" and verdicts.facts[fact] not in GRAVE)
    return any(closest(fact.text, change.draft).visibility == "withheld" for fact in askable)


def _loses_context(case: Case, change: Amendment) -> bool:
    """A reviewer may not notice that a time or a test is gone, so dropping a carried one needs a faulty draft."""
    own = (case.sentences[number].with_headings(case.vignette) for number in change.numbers)
    # "Two days later" may become "two days after the biopsy".
    said = terms_of(" ".join([*own, *(fact.text for fact in change.facts), "later"]))
    return any(not terms_of(words) <= said for fact in change.draft for words in (fact.time, fact.test) if words)


def _objections(facts: Sequence[Fact], rivals: Sequence[Fact], verdicts: Verdicts) -> dict[str, int]:
    standing = [verdicts.facts[fact] for fact in facts if _mended(fact, rivals, verdicts) == fact]
    # A finer cut has more facts to find a lesser fault with, and is no worse for that.
    return {name: standing.count(name) if name in GRAVE else int(name in standing) for name in _TO_WORDING}


def _mended(fact: Fact, rivals: Sequence[Fact], verdicts: Verdicts) -> Fact:
    """The fact with the reviewer's labels, or else with those of the other side's fact that is most like it."""
    verdict, rival = verdicts.facts[fact], closest(fact.text, rivals)
    is_same = rival.text == fact.text
    if fact in verdicts.relabelled:
        mended = verdicts.relabelled[fact]
    elif verdict == "leaks" and any(one.visibility == "withheld" for one in rivals):
        mended = replace(fact, visibility="withheld")
    elif verdict == "hidden" and fact.visibility == "withheld" and is_same and verdicts.facts[rival] != "leaks":
        # Only in the very words that the reviewer saw as askable, since others may hold the ending too.
        mended = replace(fact, visibility=rival.visibility)
    elif verdict == "mislabelled" and (fact.method == "llm" or verdicts.facts[rival] != "mislabelled"):
        assertion = rival.assertion if is_same else assertion_of(fact.text)
        mended = replace(fact, section=rival.section, assertion=assertion, subject=rival.subject)
    else:
        return fact
    return rival if replace(mended, method=rival.method) == rival else mended


def _whole(case: Case, change: Amendment) -> Fact:
    sentences = [case.sentences[number] for number in change.numbers]
    text = " ".join(whole_text(case, one) for one in sentences)
    is_withheld = any(fact.visibility == "withheld" for fact in change.draft)
    first = change.draft[0]
    return Fact(
        0,
        text,
        tuple(sorted({span for one in sentences for span in one.spans})),
        first.section,
        assertion_of(text),
        first.subject,
        "withheld" if is_withheld else "on_request",
    )
