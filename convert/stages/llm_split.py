"""Has a model split and label the facts. A sentence keeps its rule facts unless the model's are at least as good."""

from dataclasses import dataclass, replace

from convert.case import Case, Fact, Section, Sentence
from convert.labelling.model_sections import label_model_facts
from convert.layout.cleaning import clean_text
from convert.llm.client import ChatClient
from convert.llm.splitting import ProposedFact, SentenceTask, ask_for_facts
from convert.verification.cases import sentence_faults
from convert.verification.locate import locate_facts
from convert.verification.rewording import is_as_good, rewording_faults, without_repeats

# A sentence's statements, each with the section that the model gave it.
Proposal = dict[str, Section]

_MOST_FACTS = 60
_FAULTS_NAMED = 5
_CONTEXT_CHARACTERS = 300


@dataclass(frozen=True)
class SplitWithModel:
    client: ChatClient
    model: str

    def __call__(self, case: Case) -> Case:
        if case.facts_given:
            return case
        by_rule = case.facts_by_sentence()
        rule_texts = [[fact.text for fact in facts] for facts in by_rule]
        tasks = [_task(case, number, sentence) for number, sentence in enumerate(case.sentences)]
        sound, repairs = self._attempt(case, tasks, rule_texts)
        repaired, _ = self._attempt(case, repairs, rule_texts)
        accepted = {
            number: proposal
            for number, proposal in (sound | repaired).items()
            if is_as_good(list(proposal), rule_texts[number])
        }
        quality = replace(
            case.quality,
            llm_sentences=len(tasks),
            llm_repaired=len(accepted.keys() & repaired.keys()),
            llm_fallbacks=len(tasks) - len(accepted),
        )
        return label_model_facts(replace(case, facts=_merged(case, by_rule, accepted), quality=quality))

    def _attempt(
        self, case: Case, tasks: list[SentenceTask], rule_texts: list[list[str]]
    ) -> tuple[dict[int, Proposal], list[SentenceTask]]:
        """The proposals that pass the checks, and a repair for each that doesn't."""
        replies = ask_for_facts(self.client, self.model, tasks)
        sound: dict[int, Proposal] = {}
        repairs = []
        for task in (task for task in tasks if task.id in replies):
            proposal = _tidied(replies[task.id], rule_texts[task.id])
            if faults := _faults(case, task, list(proposal), rule_texts[task.id]):
                before = case.sentences[task.id - 1].span.of(case.vignette)[-_CONTEXT_CHARACTERS:] if task.id else ""
                refused = [text[: len(task.heading) + 2 * len(task.text)] for text in proposal]
                repairs.append(replace(task, before=before, refused=refused, faults=faults[:_FAULTS_NAMED]))
            else:
                sound[task.id] = proposal
        return sound, repairs


def _task(case: Case, number: int, sentence: Sentence) -> SentenceTask:
    heading = " ".join(span.of(case.vignette) for span in sentence.headings)
    return SentenceTask(number, sentence.span.of(case.vignette), heading)


def _tidied(facts: list[ProposedFact], by_rule: list[str]) -> Proposal:
    """Each statement once, on one line, in the characters that cleaning leaves in a vignette."""
    sections = {" ".join(clean_text(fact.text).split()): fact.section for fact in facts[:_MOST_FACTS]}
    return {text: sections[text] for text in without_repeats(list(filter(None, sections)), by_rule)}


def _faults(case: Case, task: SentenceTask, texts: list[str], by_rule: list[str]) -> list[str]:
    if not texts:
        return ["the reply had no readable facts for this sentence"]
    verified = sentence_faults(case, case.sentences[task.id], texts)
    return [fault.message for fault in verified] or rewording_faults(task.text, task.heading, texts, by_rule)


def _merged(case: Case, by_rule: list[list[Fact]], accepted: dict[int, Proposal]) -> tuple[Fact, ...]:
    facts: list[Fact] = []
    for number, sentence in enumerate(case.sentences):
        facts += _located(case, sentence, accepted[number], by_rule[number]) if number in accepted else by_rule[number]
    return tuple(replace(fact, id=number) for number, fact in enumerate(facts))


def _located(case: Case, sentence: Sentence, proposal: Proposal, by_rule: list[Fact]) -> list[Fact]:
    known = {fact.text: fact.spans for fact in by_rule}
    found = locate_facts(case.vignette, list(proposal), within=sentence.spans)
    facts = []
    for (text, section), spans in zip(proposal.items(), found, strict=True):
        # A fact is traced to its sentence by its last span.
        if not any(span.overlaps(sentence.span) for span in spans):
            spans = sentence.spans
        facts.append(Fact(0, text, known.get(text, spans), section, method="llm"))
    return sorted(facts, key=lambda fact: fact.spans[-1].end)
