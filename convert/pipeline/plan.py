"""The stages of a conversion, in order."""

from collections.abc import Sequence
from dataclasses import dataclass

from convert.case import Stage
from convert.corrections.applying import ApplyReview, CorrectCase, ReplaceFacts
from convert.corrections.combining import Corrections, load_corrections
from convert.files import local_paths
from convert.labelling.facts import label_facts
from convert.llm.client import ChatClient
from convert.pipeline.converter import Converter
from convert.settings import CaseSettings, EndpointSettings, Target
from convert.stages.articles import FilterArticles
from convert.stages.categories import categorise
from convert.stages.clean import clean_case
from convert.stages.context import add_context
from convert.stages.diagnosis import find_diagnosis
from convert.stages.flags import DropFlagged, flag_case, require_askable_facts
from convert.stages.judge import JudgeCase
from convert.stages.llm_revise import ReviseWithModel
from convert.stages.llm_structure import StructureWithModel
from convert.stages.newborn import name_newborn
from convert.stages.open_ended import make_open_ended
from convert.stages.opening import ChooseOpening
from convert.stages.question import separate_question, take_typed_answer
from convert.stages.rare import TagRareDiseases
from convert.stages.split import split_record
from convert.stages.structure import fill_structure, find_reasoning
from convert.stages.verify import keep_failed_sentences_whole, measure_quality
from convert.stages.withhold import withhold_facts


@dataclass(frozen=True)
class References:
    """The files that stages consult. They are read once and sent to the workers, which may be on other machines."""

    tagger: TagRareDiseases
    corrections: Corrections | None

    @classmethod
    def load(cls, settings: CaseSettings) -> "References":
        files = local_paths(settings.corrections or ())
        return cls(TagRareDiseases(settings.orphanet), load_corrections(*files) if files else None)


@dataclass(frozen=True)
class Plan:
    """All that a worker needs to convert cases."""

    targets: tuple[Target, ...]
    settings: CaseSettings
    endpoint: EndpointSettings
    references: References
    dry_run: bool = False

    @property
    def uses_model(self) -> bool:
        return bool(self.settings.llm or self.settings.judge)

    def converter(self, client: ChatClient | None = None) -> Converter:
        return Converter(plan_stages(self.settings, self.targets, client, self.references), self.targets, self.settings)


def fact_stages(
    settings: CaseSettings, client: ChatClient | None = None, corrections: Corrections | None = None
) -> list[Stage]:
    """From a row's text to its labelled facts and its opening."""
    llm, filters = settings.llm, settings.allow_licenses or settings.published_after
    stages: list[Stage | None] = [
        clean_case,
        FilterArticles(settings.allow_licenses, settings.published_after) if filters else None,
        take_typed_answer,
        separate_question,
        CorrectCase(corrections, settings.open_ended) if corrections else None,
        split_record,
        keep_failed_sentences_whole,
        add_context,
        name_newborn,
        label_facts,
        ReplaceFacts(corrections) if corrections else None,
        find_diagnosis,
        StructureWithModel(client, llm, settings.judge or llm) if client and llm else None,
        withhold_facts,
        ChooseOpening(settings.opening),
        ReviseWithModel(client, llm, settings.judge or llm, settings.opening) if client and llm else None,
        # The model may have withheld something that the opening says.
        ChooseOpening(settings.opening) if client and llm else None,
        ApplyReview(corrections) if corrections else None,
    ]
    return [stage for stage in stages if stage]


def describing_stages(
    settings: CaseSettings, targets: Sequence[Target], tagger: Stage, client: ChatClient | None = None
) -> list[Stage]:
    """Those that follow `fact_stages`."""
    judge, structured = settings.judge, "structured" in targets
    stages: list[Stage | None] = [
        find_reasoning,
        fill_structure if structured else None,
        measure_quality,
        flag_case,
        require_askable_facts,
        make_open_ended if settings.open_ended else None,
        tagger,
        categorise if structured else None,
        JudgeCase(client, judge) if client and judge else None,
        DropFlagged(settings.drop) if settings.drop else None,
    ]
    return [stage for stage in stages if stage]


def plan_stages(
    settings: CaseSettings,
    targets: Sequence[Target],
    client: ChatClient | None = None,
    references: References | None = None,
) -> list[Stage]:
    references = references or References.load(settings)
    return [
        *fact_stages(settings, client, references.corrections),
        *describing_stages(settings, targets, references.tagger, client),
    ]
