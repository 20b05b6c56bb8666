from convert.case import Case, ReportContext
from convert.pipeline.converter import run_stages
from convert.pipeline.plan import fact_stages
from convert.reports import phases
from convert.settings import CaseSettings
from convert.stages.withhold import withhold_facts
from scripts.fit_phases import FEWEST_REPORTS, Report, Sentences, faults, fit

TEXT = "A 40-year-old man presented with pain. The knee was warm. A zorp was noted. He went home."


def report(*labels):
    stages = fact_stages(CaseSettings())
    case = Case(id="a", source="own", source_id="a", vignette=TEXT, answer="Gout", report=ReportContext())
    return Report(run_stages(stages[: stages.index(withhold_facts)], case), list(labels), is_check=False)


def test_a_fitted_table_gives_the_labelled_phases(monkeypatch):
    labelled = report("H", "E", "I", "C")
    weights = fit(Sentences([labelled] * FEWEST_REPORTS * 10))
    monkeypatch.setattr(phases, "phase_weights", lambda: weights)
    assert [fact.section for fact in withhold_facts(labelled.case).facts[-3:]] == [
        "physical_exam",
        "imaging",
        "outcome",
    ]


def test_an_ending_that_can_be_asked_for_counts_as_a_leak():
    assert faults(report("H", "T", "", ""))["leaked"] == 1
    assert faults(report("H", "E", "", ""))["leaked"] == 0
