"""Which rare-disease vocabulary a run used, for the manifest, the card and the summary."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class VocabularyInfo:
    name: str
    release: str
    # A sentence that credits the vocabulary's makers.
    credit: str
    diseases: int
    # True for the small vocabulary that comes with the package, which has no synonyms and misses many diseases.
    embedded: bool
    # Of the nomenclature file; None for the embedded vocabulary.
    sha256: str | None = None
