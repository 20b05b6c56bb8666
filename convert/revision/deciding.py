"""Chooses between the rules' facts and a model's, by a reviewer's verdicts on both."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from convert.case import Case, Fact
from convert.labelling.assertions import assertion_of
from convert.revision.changes import Amendment
from convert.revision.composing import closest
from convert.verification.cases import whole_text

# The objections to a wording, the gravest first. "leaks" and "hidden" are, where `withheld` can't mend them.
_TO_WORDING = ("untrue", "leaks", "hidden", "unclear", "compound")


def decide(case: Case, change: Amendment, verdicts: Mapping[Fact, str]) -> tuple[tuple[Fact, ...], str | None]:
    """The facts to keep, and the objection for which the model's were refused, if they were."""
    new, old = _objections(change.facts, change.draft, verdicts), _objections(change.draft, change.facts, verdicts)
    is_sound = not any(new.values()) and not _loses_context(case, change)
    if not new["untrue"] and (is_sound or list(new.values()) < list(old.values())):
        facts = tuple(_mended(fact, change.draft, verdicts) for fact in change.facts)
        return facts, next((verdicts[fact] for fact in change.facts if fact not in facts), None)
    objection = next((name for name, count in new.items() if count), "unclear")
    if old["untrue"]:
        return (_whole(case, change),), objection
    return tuple(_mended(fact, change.facts, verdicts) for fact in change.draft), objection


def is_better_opening(new: str, old: str) -> bool:
    """By the verdicts on the two. A sound opening of the rules' stays, since a longer one makes the case easier."""
    return old != "sound" if new == "sound" else new == "compound" and old in ("untrue", "leaks", "unclear")


def _loses_context(case: Case, change: Amendment) -> bool:
    """A reviewer may not notice that a time or a test is gone, so dropping a carried one needs a faulty draft."""
    own = (case.sentences[number].with_headings(case.vignette) for number in change.numbers)
    said = " ".join([*own, *(fact.text for fact in change.facts)]).lower()
    return any(words.lower() not in said for fact in change.draft for words in (fact.time, fact.test) if words)


def _objections(facts: Sequence[Fact], rivals: Sequence[Fact], verdicts: Mapping[Fact, str]) -> dict[str, int]:
    standing = [verdicts[fact] for fact in facts if _mended(fact, rivals, verdicts) == fact]
    return {name: standing.count(name) for name in _TO_WORDING}


def _mended(fact: Fact, rivals: Sequence[Fact], verdicts: Mapping[Fact, str]) -> Fact:
    """The fact with a label that the reviewer faulted taken from the other side's fact that is most like it."""
    verdict, rival = verdicts[fact], closest(fact.text, rivals)
    is_same = rival.text == fact.text
    if verdict == "leaks" and any(one.visibility == "withheld" for one in rivals):
        mended = replace(fact, visibility="withheld")
    elif verdict == "hidden" and fact.visibility == "withheld" and is_same and verdicts[rival] != "leaks":
        # Only in the very words that the reviewer saw as askable, since others may hold the ending too.
        mended = replace(fact, visibility=rival.visibility)
    elif verdict == "mislabelled" and (fact.method == "llm" or verdicts[rival] != "mislabelled"):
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
