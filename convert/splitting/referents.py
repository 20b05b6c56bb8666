"""Names whom a pronoun stands for, so that a fact about the mother never reads as one about the patient."""

from functools import cache

from convert.case import Demographics
from convert.grammar.clauses import is_plural, parse_clause
from convert.grammar.noun_phrases import head
from convert.grammar.tokens import Tokens, cued, has, says, supplied
from convert.text.lexicon import cue_pattern, cues

_SEX_OF = {"she": "female", "her": "female", "he": "male", "his": "male"}
_OPPOSITE = {"female": "male", "male": "female"}
# Below these ages a patient doesn't speak at all, and is usually spoken for.
_SPEAKING_AGE = 3
_INDEPENDENT_AGE = 10
_ADULT_AGE = 18


@cache
def _relatives() -> dict[str, str]:
    """The sex of each word for a relative, and of its possessive."""
    names = {name: sex for sex in _OPPOSITE for name in cues("text/people", f"{sex} relatives")}
    return names | {f"{name}'s": sex for name, sex in names.items()}


class Referents:
    """The people last spoken of. Feed it each sentence of a case in turn."""

    def __init__(self, patient: Demographics) -> None:
        self._sex = patient.sex
        self._pronouns = [word for word, sex in _SEX_OF.items() if sex == patient.sex]
        self._age = float("inf") if patient.age_years is None else patient.age_years
        self._latest: dict[str, str] = {}
        self._previous: Tokens = []
        # From the patient's first vital sign until a relative is named, a pronoun of the other sex is a slip.
        self._is_measuring = False

    def resolve(self, piece: Tokens) -> Tokens:
        """The piece with its subject named, where that is a pronoun which does not mean the patient."""
        for index, token in enumerate(piece):
            if token.tag == "finite":
                break
            if token.word in _SEX_OF and (named := self._with_person(piece, index)) is not piece:
                return named
        return piece

    def mention(self, piece: Tokens) -> None:
        words, relatives = {token.word for token in piece}, _relatives()
        if not self._is_measuring and not words.isdisjoint(self._pronouns):
            self._is_measuring = _is_vital(piece)
        if relatives.keys().isdisjoint(words):
            return
        for index, token in enumerate(piece):
            if sex := relatives.get(token.word):
                name = token.word.removesuffix("'s")
                # A child is somebody's "son", or "4-year-old brother".
                has_age = any(earlier.word.endswith("-old") for earlier in piece[max(0, index - 2) : index])
                is_patient = self._age < _ADULT_AGE and (name in ("son", "daughter") or (has_age and sex == self._sex))
                if not is_patient:
                    self._latest[sex], self._is_measuring = name, False

    def end_sentence(self, last_piece: Tokens) -> None:
        self._previous = last_piece

    def _previous_subject(self) -> Tokens:
        clause = parse_clause(self._previous) if self._previous and self._previous[0].tag != "pronoun" else None
        return clause.subject if clause else []

    def _with_person(self, piece: Tokens, index: int) -> Tokens:
        pronoun, after = piece[index], piece[index + 1 :]
        name = self._person(_SEX_OF[pronoun.word], after) if pronoun.end else None
        name = "patient" if name and self._is_measuring and _is_vital(after) else name
        is_owner = pronoun.tag == "determiner"
        if name is None or says(piece, name, f"{name}'s") or (is_owner and not has(after[:1], "noun", "adjective")):
            return piece
        if is_owner and self._age < _ADULT_AGE and says(after[:1], "son", "daughter"):
            return [*piece[: index + 1], after[0].reworded(f"{after[0].text} (the patient)", "noun"), *after[1:]]
        named = pronoun.reworded(f"{name}'s", "determiner") if is_owner else pronoun.reworded(name, "noun")
        return [*piece[:index], supplied("the", "determiner"), named, *after]

    def _person(self, sex: str, after: Tokens) -> str | None:
        is_opposite = self._sex == _OPPOSITE[sex]
        subject = self._previous_subject()
        if cued(subject[-1:], "clinicians") and _is_said_of_clinicians(after):
            return subject[-1].word
        if not is_opposite and not (self._age < _INDEPENDENT_AGE and _is_said_of_adults(after)):
            return None
        other = head(subject) if 0 < len(subject) <= 3 else None
        if other and other.cued(f"{sex} relatives", "companions", "clinicians") and not is_plural(other):
            # A child who is the patient is somebody's "son".
            may_be_patient = self._age < _ADULT_AGE and other.word in ("son", "daughter")
            return None if may_be_patient or other.word in ("family", "team", "staff", "police") else other.word
        return self._latest.get(sex) if is_opposite or self._age < _SPEAKING_AGE else None


def _is_vital(piece: Tokens) -> bool:
    return bool(cue_pattern("text/measurements", "vital signs").search(" ".join(token.word for token in piece)))


def _is_said_of_adults(predicate: Tokens) -> bool:
    speaks = any(token.tag == "finite" and token.cued("speech") for token in predicate[:3])
    return speaks or cued(predicate, "of parents")


def _is_said_of_clinicians(predicate: Tokens) -> bool:
    verb = next((token for token in predicate[:2] if token.tag == "finite"), None)
    return verb is not None and verb.classes.verb in cues("text/verbs", "clinical", "attending")
