"""Turn static medical cases into interactive benchmarks.

The names below are the whole public interface. They load on first use, so that importing this package is quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from convert.version import VERSION

if TYPE_CHECKING:
    from convert.api.audit import AuditSummary as AuditSummary
    from convert.api.audit import audit_dataset as audit_dataset
    from convert.api.build import BuildSummary as BuildSummary
    from convert.api.build import build_dataset as build_dataset
    from convert.api.compare import ComparisonSummary as ComparisonSummary
    from convert.api.compare import compare_runs as compare_runs
    from convert.api.consult import ConsultationSummary as ConsultationSummary
    from convert.api.consult import run_consultations as run_consultations
    from convert.api.curate import CurationSummary as CurationSummary
    from convert.api.curate import merge_datasets as merge_datasets
    from convert.api.curate import select_cases as select_cases
    from convert.api.diff import DiffSummary as DiffSummary
    from convert.api.diff import diff_datasets as diff_datasets
    from convert.api.export import ExportSummary as ExportSummary
    from convert.api.export import export_dataset as export_dataset
    from convert.api.publish import PublishSummary as PublishSummary
    from convert.api.publish import publish_dataset as publish_dataset
    from convert.api.score_patient import PatientSummary as PatientSummary
    from convert.api.score_patient import score_patient as score_patient
    from convert.api.split import split_facts as split_facts
    from convert.api.validate import ValidationSummary as ValidationSummary
    from convert.api.validate import validate_source as validate_source
    from convert.auditing.findings import Finding as Finding
    from convert.case import Fact as Fact
    from convert.case import Span as Span
    from convert.comparison.preferences import Preference as Preference
    from convert.comparison.results import RunDifference as RunDifference
    from convert.comparison.results import RunScore as RunScore
    from convert.consultation.doctor.visit import Answer as Answer
    from convert.consultation.doctor.visit import Visit as Visit
    from convert.consultation.patient.by_rule import Patient as Patient
    from convert.consultation.patient.replies import PatientReply as PatientReply
    from convert.consultation.scoring.answers import grade_answer as grade_answer
    from convert.consultation.scoring.estimates import Estimate as Estimate
    from convert.consultation.scoring.scores import Scores as Scores
    from convert.consultation.settings import ConfidenceSettings as ConfidenceSettings
    from convert.consultation.settings import DoctorSettings as DoctorSettings
    from convert.consultation.settings import PatientSettings as PatientSettings
    from convert.consultation.settings import ScoringSettings as ScoringSettings
    from convert.consultation.stepping import Consultation as Consultation
    from convert.consultation.transcript import Transcript as Transcript
    from convert.consultation.transcript import Turn as Turn
    from convert.dataset.manifest import Counts as Counts
    from convert.dataset.manifest import Manifest as Manifest
    from convert.diffing.changes import Change as Change
    from convert.errors import CheckFailedError as CheckFailedError
    from convert.errors import ConvertError as ConvertError
    from convert.llm.exchange import Usage as Usage
    from convert.settings import CaseSettings as CaseSettings
    from convert.settings import EndpointSettings as EndpointSettings
    from convert.settings import RunSettings as RunSettings
    from convert.settings import SourceSettings as SourceSettings

__version__ = VERSION
_NAMES = {
    "api.audit": "AuditSummary audit_dataset",
    "api.build": "BuildSummary build_dataset",
    "api.compare": "ComparisonSummary compare_runs",
    "api.consult": "ConsultationSummary run_consultations",
    "api.curate": "CurationSummary merge_datasets select_cases",
    "api.diff": "DiffSummary diff_datasets",
    "api.export": "ExportSummary export_dataset",
    "api.publish": "PublishSummary publish_dataset",
    "api.score_patient": "PatientSummary score_patient",
    "api.split": "split_facts",
    "api.validate": "ValidationSummary validate_source",
    "auditing.findings": "Finding",
    "case": "Fact Span",
    "comparison.preferences": "Preference",
    "comparison.results": "RunDifference RunScore",
    "consultation.doctor.visit": "Answer Visit",
    "consultation.patient.by_rule": "Patient",
    "consultation.patient.replies": "PatientReply",
    "consultation.scoring.answers": "grade_answer",
    "consultation.scoring.estimates": "Estimate",
    "consultation.scoring.scores": "Scores",
    "consultation.settings": "ConfidenceSettings DoctorSettings PatientSettings ScoringSettings",
    "consultation.stepping": "Consultation",
    "consultation.transcript": "Transcript Turn",
    "dataset.manifest": "Counts Manifest",
    "diffing.changes": "Change",
    "errors": "CheckFailedError ConvertError",
    "llm.exchange": "Usage",
    "settings": "CaseSettings EndpointSettings RunSettings SourceSettings",
}
_HOMES = {name: module for module, names in _NAMES.items() for name in names.split()}

# Hidden from type checkers, which read the imports above and would otherwise accept any misspelt name.
if not TYPE_CHECKING:
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'convert' has no attribute {name!r}")
        return getattr(import_module(f"convert.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*_HOMES, "__version__"]
