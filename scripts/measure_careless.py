"""Measure how many careless cuts get past --llm, by planting them in a model's reply.

    python scripts/measure_careless.py medqa --input dev.jsonl [--reviewer MODEL]

Each cut spoils the rules' facts of one sentence, with plain regular expressions that share nothing with the checks.
Those that pass the checks, outright or with a doubt, meet a reviewer that passes everything, one that tosses a coin,
and any model that is named.
"""

import argparse
import json
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, cast

from convert.case import Case
from convert.llm.client import ChatClient, Reply, Request
from convert.llm.revising import ProposedFact
from convert.pipeline.converter import run_stages
from convert.pipeline.plan import fact_stages
from convert.revision.changes import Draft
from convert.revision.composing import tidied
from convert.settings import CaseSettings, EndpointSettings
from convert.sources.stream import open_source
from convert.stages.llm_revise import ReviseWithModel

Texts = list[str]
Complete = Callable[[Request], Reply]
_CUTS_A_CASE = 5
_VALUE = r"\b\d+(?:\.\d+)?(?= ?(?:/min|%|°|m?g/|mEq|mmol|U/))"
_ADJECTIVES = (
    "severe|mild|moderate|sharp|dry|chronic|acute|progressive|intermittent|bilateral|diffuse|decreased|increased"
)


def _replaced(pattern: str, new: str) -> Callable[[Texts], Texts | None]:
    def cut(texts: Texts) -> Texts | None:
        at = next((at for at in reversed(range(len(texts))) if re.search(pattern, texts[at])), None)
        return None if at is None else [*texts[:at], re.sub(pattern, new, texts[at], count=1), *texts[at + 1 :]]

    return cut


def _lost_item(texts: Texts) -> Texts | None:
    return texts[:-1] if len(texts) > 2 else None


def _swapped_values(texts: Texts) -> Texts | None:
    for at, (one, other) in enumerate(pairwise(re.search(_VALUE, text) for text in texts)):
        if one and other and one[0] != other[0]:
            swapped = [re.sub(_VALUE, new[0], old.string, count=1) for old, new in ((one, other), (other, one))]
            return [*texts[:at], *swapped, *texts[at + 2 :]]
    return None


def _moved_modifier(texts: Texts) -> Texts | None:
    """From one item of a list to the next."""
    for at, (one, other) in enumerate(pairwise(texts)):
        found = re.search(rf"\b(?:{_ADJECTIVES}) ", one)
        if found and other.startswith(lead := one[: found.start()]) and lead and found[0] not in other:
            return [*texts[:at], one.replace(found[0], "", 1), lead + found[0] + other[len(lead) :], *texts[at + 2 :]]
    return None


CUTS: dict[str, Callable[[Texts], Texts | None]] = {
    "lost item": _lost_item,
    "lost negation": _replaced(r"\b(has|had|is|are|shows) (?:no|not) ", r"\1 "),
    "swapped values": _swapped_values,
    "other side": _replaced(r"\bleft (?=\w+)", "right "),
    "relative made patient": _replaced(
        r"^(?:His|Her) (?:mother|father|sister|brother) (?=has|had|died)", "The patient "
    ),
    "moved modifier": _moved_modifier,
    "cut at a preposition": _replaced(r"(?<=[a-z]{4}) (in|on|over|with|after) (?=the \w+ \w+)", r". There is "),
    "subject lost": _replaced(r"^(?:The|His|Her) (?!patient)[a-z ]+? (?=is \d|has |began |started )", "It "),
    "reversed order": _replaced(
        r"^(.*? (?:has|had|shows|reveals) )([\w ]+?) (after|when|with) ([\w ]+)\.$", r"\1\4 \3 \2."
    ),
    "present made past": _replaced(r"^(He|She|The patient) (?:takes|is taking) (?!no)", r"\1 had taken "),
}


@dataclass(frozen=True)
class Planted:
    case: Case
    # By the sentence's position: the kind of cut, and its facts.
    cuts: dict[int, tuple[str, Texts]]

    def proposals(self) -> dict[int, list[dict[str, Any]]]:
        return {number: [{"text": text} for text in texts] for number, (_, texts) in self.cuts.items()}

    def past_checks(self, *, with_doubt: bool) -> list[str]:
        proposed = {at: list(map(ProposedFact.model_validate, facts)) for at, facts in self.proposals().items()}
        changes = Draft(self.case).changes(proposed, range(len(self.case.sentences)))
        passed = (change for change in changes if not change.faults and bool(change.doubts) == with_doubt)
        return [self.cuts[change.numbers[-1]][0] for change in passed]

    def got_in(self, review: Complete) -> list[tuple[str, Texts]]:
        writer = cast(ChatClient, _Writer(self, review))
        groups = ReviseWithModel(writer, "careless", "reviewer")(self.case).facts_by_sentence()
        kept = {number: {fact.text for fact in groups[number]} for number in self.cuts}
        return [cut for number, cut in self.cuts.items() if kept[number] == set(map(tidied, cut[1]))]


@dataclass(frozen=True)
class _Writer:
    """Replies with the planted cuts, and passes each review on."""

    planted: Planted
    review: Complete

    def complete(self, request: Request) -> Reply:
        if request.model != "careless":
            return self.review(request)
        sentences = [{"id": number, "facts": facts} for number, facts in self.planted.proposals().items()]
        return Reply(json.dumps({"sentences": sentences}))


def plant(cases: Iterator[Case], count: int) -> Iterator[Planted]:
    """As many of each kind as of any other, if the cases allow."""
    left = Counter(dict.fromkeys(CUTS, -(-count // len(CUTS))))
    for case in cases:
        cuts: dict[int, tuple[str, Texts]] = {}
        for number, facts in enumerate(case.facts_by_sentence()):
            for kind, _ in (+left).most_common() if len(cuts) < _CUTS_A_CASE else ():
                if texts := CUTS[kind]([fact.text for fact in facts]):
                    # A cut may have put two statements in one string.
                    cuts[number] = kind, [part for text in texts for part in re.split(r"(?<=\.) (?=There is)", text)]
                    left[kind] -= 1
                    break
        if cuts:
            yield Planted(case, cuts)
        if not +left:
            return


def _scripted(verdict: Callable[[], str]) -> Complete:
    def review(request: Request) -> Reply:
        shown = json.loads(request.messages[-1]["content"])
        facts = [*shown["facts"], *shown["openings"]]
        return Reply(json.dumps({"verdicts": [{"id": fact["id"], "verdict": verdict()} for fact in facts]}))

    return review


def report(planted: Sequence[Planted], reviewers: dict[str, Complete]) -> None:
    columns = {
        "planted": Counter(kind for one in planted for kind, _ in one.cuts.values()),
        "pass the checks": Counter(kind for one in planted for kind in one.past_checks(with_doubt=False)),
        "pass with a doubt": Counter(kind for one in planted for kind in one.past_checks(with_doubt=True)),
    }
    for name, review in reviewers.items():
        cuts = [cut for one in planted for cut in one.got_in(review)]
        columns[f"get past {name}"] = Counter(kind for kind, _ in cuts)
        for kind, texts in cuts:
            print(f"Got past {name} ({kind}): {' | '.join(texts)}")
    print("", *columns, sep="\t")
    for kind in CUTS:
        print(kind, *(counts[kind] for counts in columns.values()), sep="\t")
    print("all", *(counts.total() for counts in columns.values()), sep="\t")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("source")
    parser.add_argument("--input", action="append", default=[])
    parser.add_argument("--sample", action="store_true")
    parser.add_argument("--cuts", type=int, default=100)
    parser.add_argument("--reviewer", metavar="MODEL")
    parser.add_argument("--cache-dir", type=Path)
    options = parser.parse_args()
    rows = open_source(options.source, inputs=options.input, sample=options.sample).cases()
    stages = fact_stages(CaseSettings())
    drafts = (run_stages(stages, row) for row in rows if isinstance(row, Case))
    planted = list(plant((case for case in drafts if isinstance(case, Case)), options.cuts))
    coin = random.Random(0)
    reviewers = {"a yes": _scripted(lambda: "sound"), "a coin": _scripted(lambda: coin.choice(["sound", "untrue"]))}
    if not options.reviewer:
        report(planted, reviewers)
        return
    with ChatClient(EndpointSettings(cache_dir=options.cache_dir)) as client:

        def by_model(request: Request) -> Reply:
            return client.complete(Request(options.reviewer, request.messages, request.schema))

        report(planted, reviewers | {options.reviewer: by_model})
        print(f"Reviews without a reply: {client.usage.failed}")


if __name__ == "__main__":
    main()
