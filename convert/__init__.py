"""Turn static medical cases into interactive benchmarks.

The names below are the whole public interface. They load on first use, so that importing this package is quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from convert.errors import ConvertError
from convert.version import VERSION

if TYPE_CHECKING:
    from convert.api.audit import AuditSummary, audit_dataset
    from convert.api.build import BuildSummary, build_dataset
    from convert.api.consult import ConsultationSummary, run_consultations
    from convert.api.diff import DiffSummary, diff_datasets
    from convert.api.export import ExportSummary, export_dataset
    from convert.api.publish import PublishSummary, publish_dataset
    from convert.api.split import split_facts
    from convert.api.validate import ValidationSummary, validate_source
    from convert.case import Fact
    from convert.consultation.doctor.visit import Answer, Visit
    from convert.consultation.patient.by_rule import Patient
    from convert.consultation.patient.replies import PatientReply
    from convert.consultation.settings import DoctorSettings, PatientSettings
    from convert.consultation.transcript import Transcript
    from convert.settings import CaseSettings, EndpointSettings, RunSettings, SourceSettings

__version__ = VERSION
__all__ = [
    "Answer",
    "AuditSummary",
    "BuildSummary",
    "CaseSettings",
    "ConsultationSummary",
    "ConvertError",
    "DiffSummary",
    "DoctorSettings",
    "EndpointSettings",
    "ExportSummary",
    "Fact",
    "Patient",
    "PatientReply",
    "PatientSettings",
    "PublishSummary",
    "RunSettings",
    "SourceSettings",
    "Transcript",
    "ValidationSummary",
    "Visit",
    "audit_dataset",
    "build_dataset",
    "diff_datasets",
    "export_dataset",
    "publish_dataset",
    "run_consultations",
    "split_facts",
    "validate_source",
]

_HOMES = {
    "build_dataset": "api.build",
    "BuildSummary": "api.build",
    "split_facts": "api.split",
    "validate_source": "api.validate",
    "ValidationSummary": "api.validate",
    "audit_dataset": "api.audit",
    "AuditSummary": "api.audit",
    "diff_datasets": "api.diff",
    "DiffSummary": "api.diff",
    "export_dataset": "api.export",
    "ExportSummary": "api.export",
    "publish_dataset": "api.publish",
    "PublishSummary": "api.publish",
    "run_consultations": "api.consult",
    "ConsultationSummary": "api.consult",
    "Patient": "consultation.patient.by_rule",
    "PatientReply": "consultation.patient.replies",
    "Transcript": "consultation.transcript",
    "Answer": "consultation.doctor.visit",
    "Visit": "consultation.doctor.visit",
    "DoctorSettings": "consultation.settings",
    "PatientSettings": "consultation.settings",
    "Fact": "case",
    "CaseSettings": "settings",
    "EndpointSettings": "settings",
    "RunSettings": "settings",
    "SourceSettings": "settings",
}


# Hidden from type checkers, which would otherwise accept any misspelt name.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'convert' has no attribute {name!r}")
        return getattr(import_module(f"convert.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
