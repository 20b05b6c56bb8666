"""MedConf-style confidence: how well what the doctor was told fits a profile of the diagnosis that it gave.

The paper's abstract gives the steps. The weights, the formula and the prompts are medconvert's.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from convert.consultation.doctor.claim import Claim
from convert.consultation.doctor.history import as_statement, is_answered, leans_on_question
from convert.consultation.doctor.visit import RequestFailedError, Visit
from convert.consultation.measurement import Importance, Measurement, ProfileFinding, Relation
from convert.consultation.passages import PassageFolder
from convert.layout.sentences import sentences_of
from convert.llm.client import ChatClient
from convert.llm.tasks import Item, Shape, read_items, read_object, task_request, with_ids

# From a diagnosis to its findings. It is never shown the patient, or the findings would be chosen to fit.
Profiler = Callable[[str], list[ProfileFinding]]
# From the findings and the facts to the finished table; null if it can't be read.
Relater = Callable[[Sequence[ProfileFinding], Sequence[str]], list[ProfileFinding] | None]

_WEIGHTS: dict[Importance, int] = {"strong": 3, "moderate": 2, "weak": 1}
_MOST_FINDINGS = 12
_PASSAGES = 5
_PROFILE = f"""List the findings by which a physician recognises the diagnosis that is named: symptoms, risk factors, \
signs and test results. Give at most {_MOST_FINDINGS}, each a single thing in a few words, as it is in a patient \
who has the disease. Rate each: "strong" if it is a hallmark or all but required, "moderate" if it is usual, "weak" if \
it is occasional or says little. If the name is a cause, such as a germ, a poison or a gene, describe the illness that \
it causes. If it is neither a disease nor a cause, as a treatment or a test is not, give an empty list."""
_FROM_MEMORY = f"""{_PROFILE}
Reply with JSON only: {{"findings": [{{"finding": "...", "importance": "strong"}}, ...]}}"""
_FROM_PASSAGES = f"""{_PROFILE} Use the passages alone, and give for each finding the id of the passage that states \
it. Some passages may be about other diseases: take nothing from those, and give an empty list if all are.
Reply with JSON only: {{"findings": [{{"finding": "...", "importance": "strong", "passage": 1}}, ...]}}"""
_RELATE = """The JSON holds the findings of a disease, and all the facts that are known of one patient. Say for each \
finding how the facts stand to it.
"supported": a fact shows that the patient has it, in any words or as a measured value.
"contradicted": a fact denies it, or gives a value or a normal result that can't go with it.
"missing": the facts don't say. What is not mentioned is missing, never contradicted, and a relative's illness is not \
the patient's.
For a supported or contradicted finding, list the ids of the facts that show it.
Reply with JSON only, one item for each finding: \
{"relations": [{"finding": 1, "relation": "supported", "facts": [2, 5]}, ...]}"""


class RecalledFinding(Shape):
    finding: str
    importance: Importance


class CitedFinding(RecalledFinding):
    passage: int


class RelatedFinding(Shape):
    finding: int
    relation: Relation
    facts: list[int]


class RecalledProfile(Shape):
    findings: list[RecalledFinding]


class CitedProfile(Shape):
    findings: list[CitedFinding]


class Relations(Shape):
    relations: list[RelatedFinding]


def by_evidence(claim: Claim, profile: Profiler, relate: Relater) -> Measurement:
    findings = [] if claim.visit.asks_plan else profile(claim.name)
    if not findings:
        return Measurement(gap="no profile of the answer was found")
    facts = facts_shown(claim.visit)
    table = relate(findings, facts) if facts else findings
    if table is None:
        return Measurement(gap="the model's table could not be read")
    return Measurement(scores={"medconf": fit(table)}, findings=tuple(table))


def fit(table: Sequence[ProfileFinding]) -> float:
    weights: Counter[Relation] = Counter()
    for row in table:
        weights[row.relation] += _WEIGHTS[row.importance]
    return max(0, weights["supported"] - weights["contradicted"]) / weights.total()


def facts_shown(visit: Visit) -> list[str]:
    facts = sentences_of(visit.context)
    for asked, told in visit.turns:
        facts += [as_statement(asked, told)] if leans_on_question(told) and is_answered(told) else sentences_of(told)
    return list(dict.fromkeys(filter(is_answered, facts)))


class ModelReader:
    """A model that writes profiles and fills in tables. The reply cache keeps one profile for each disease."""

    def __init__(self, client: ChatClient, model: str, passages: PassageFolder | None) -> None:
        self._client = client
        self._model = model
        self._passages = passages

    def profile(self, diagnosis: str) -> list[ProfileFinding]:
        # "Gout" and "gout" share a profile, but "ALL" keeps its capitals.
        name = " ".join(word.lower() if word.istitle() and len(word) > 1 else word for word in diagnosis.split())
        found = self._cited(name, self._passages) if self._passages else self._recalled(name)
        distinct = {each.finding.lower(): each for each in found if each.finding.strip()}
        return list(distinct.values())[:_MOST_FINDINGS]

    def relate(self, findings: Sequence[ProfileFinding], facts: Sequence[str]) -> list[ProfileFinding] | None:
        data = {"findings": with_ids([each.finding for each in findings]), "facts": with_ids(facts)}
        rows = {row.finding: row for row in self._ask(_RELATE, data, Relations, RelatedFinding)}
        # A table that was cut short would pass for one with much missing.
        if not rows.keys() >= set(range(1, len(findings) + 1)):
            return None
        table = []
        for number, finding in enumerate(findings, 1):
            row = rows[number]
            cited = tuple(facts[each - 1] for each in dict.fromkeys(row.facts) if 1 <= each <= len(facts))
            is_shown = cited and row.relation != "missing"
            table.append(replace(finding, relation=row.relation, facts=cited) if is_shown else finding)
        return table

    def _recalled(self, name: str) -> list[ProfileFinding]:
        listed = self._ask(_FROM_MEMORY, {"diagnosis": name}, RecalledProfile, RecalledFinding)
        return [ProfileFinding(each.finding, each.importance) for each in listed]

    def _cited(self, name: str, folder: PassageFolder) -> list[ProfileFinding]:
        passages = folder.search(name, _PASSAGES)
        data = {"diagnosis": name, "passages": with_ids([f"{each.source}: {each.text}" for each in passages])}
        return [
            ProfileFinding(each.finding, each.importance, passages[each.passage - 1].source)
            for each in (self._ask(_FROM_PASSAGES, data, CitedProfile, CitedFinding) if passages else ())
            if 1 <= each.passage <= len(passages)
        ]

    def _ask(self, instructions: str, data: Mapping[str, object], shape: type[Shape], item: type[Item]) -> list[Item]:
        reply = self._client.complete(task_request(self._model, instructions, data, shape, 0))
        if reply.text is None:
            raise RequestFailedError(reply.failure)
        (key,) = shape.model_fields
        return read_items(read_object(reply).get(key), item)
