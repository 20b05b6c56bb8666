from convert.case import Article, Case, ReportContext
from convert.pipeline.converter import run_stages
from convert.pipeline.plan import fact_stages
from convert.settings import CaseSettings
from convert.stages.verify import measure_quality


def report(text, diagnosis, title=None):
    case = Case(
        id="a",
        source="own",
        source_id="a",
        vignette=text,
        answer=diagnosis,
        article=Article(title=title),
        report=ReportContext(),
    )
    return run_stages([*fact_stages(CaseSettings()), measure_quality], case)


def askable(case):
    return [fact.text for fact in case.known_facts]
