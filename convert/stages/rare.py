"""Tags a case with the rare diseases that its diagnosis names."""

from dataclasses import replace
from pathlib import Path

from convert.case import Case
from convert.diagnoses.rare.matching import find_rare_diseases
from convert.diagnoses.rare.orphanet import load_vocabulary
from convert.text.acronyms import definitions, spelt_out


class TagRareDiseases:
    def __init__(self, orphanet: Path | None) -> None:
        self._vocabulary, self.vocabulary_info = load_vocabulary(orphanet)

    def __call__(self, case: Case) -> Case:
        if not case.diagnosis:
            return case
        abstract = case.report.abstract if case.report else None
        defined = definitions("\n".join(filter(None, (case.title, abstract, case.vignette))))
        return replace(case, rare_diseases=find_rare_diseases(spelt_out(case.diagnosis, defined), self._vocabulary))
