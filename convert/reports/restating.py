"""Words as a finding what a statement gives as the detail of a verdict, or as the grounds of a diagnosis or of care."""

import re
from collections.abc import Iterator

from convert.diagnoses.disease_names import is_germ
from convert.reports.joints import BOUND_WITH, BRACKETS, HAS_VALUE, POINTS_BACK, SHOWS, SIZE, GivesAway, any_cue
from convert.reports.role_cues import cues_in
from convert.text.words import plain_words

_LONGEST_VERDICT = 9
_VERDICT_VERB = re.compile(
    rf"(?<! was)(?<! were) (?:{SHOWS}|confirm(?:ed|s)|indicated|suggested|(?:was|were|is|are) (?:\w+ly )?"
    r"(?:consistent with|compatible with|suggestive of|diagnostic of|in keeping with)) "
)
_DETAIL = re.compile(
    rf",? {any_cue('details')} (?!(?:an? |the )?(?:\w+ )?(?:diameter|size|dimensions?|length|diagnosis|its)\b)"
)
_PROVED_BY = re.compile(
    r"\b(?:confirmed|established|made|diagnosed|supported|suspected|reached|based)\b[^,;]*?,? "
    r"(?:by|on the basis of|based on|on|upon|through|via|due to|after) (?P<proof>.+)"
)
_REPORTS = re.compile(
    rf"(?P<test>[^,;]+?),? (?:(?:which|that) (?:{SHOWS}|indicated)|showing|revealing|demonstrating) (?P<found>.+)"
)
_GROUNDS = re.compile(r"(?:Given|Due to|Because of|Owing to|In view of|Based on) (.+), (?=the|s?he|we|an?\b|\S+ was )")
_PRESENCE = re.compile(
    r"^The presence of (?P<subject>[^,;]+?) (?:(?:was|is) (?:\w+ )?(?:indicative|suggestive|consistent|typical)"
    r"|suggested|indicated|supported|confirmed|favou?red|raised|hinted|pointed|led) "
    r"|\b(?:considered|suspected|diagnosed|made) (?:due to|because of|given|based on) (?:the )?presence of "
    r"(?P<reason>[^;]+)$"
)
_BECAUSE = re.compile(r"(?:Since|Because|As) ((?:the|his|her) [^,]+ (?:had|was|were) [^,]+), ")
_SINCE_PATIENT_HAD = re.compile(r" (?:as|since|because) (s?he|the patient)( had (?:no|an?) [^;]+)$")
_FOR_FINDING = re.compile(
    r"(?:^Due to| (?:due to|because of|owing to)) (?:the presence of (?=an? )|(?=an? positive |the growth of )"
    r"|(?=an? (?:\w+ ){1,2}(?:level|count) of \d))([^,;]+)"
)
_FOR_SIGNS = re.compile(r" (?:due to|because of|owing to) (signs of (?:(?! w(?:as|ere) )[^;])+)$")
_SEEN_IN_THEATRE = re.compile(r"(?:anesthesia|otomy|scopy|exploration|surgery),? which (?:showed|revealed) (.+)")
_REMOVED = re.compile(
    r"\b[Aa] (\d[^;]{0,30}?[cm]m\b(?:(?! was | were )[^;])+) was (?:\w+ly )?(?:removed|excised|resected)\b"
)
_TRAITS = re.compile(r"\bw(?:as|ere) (?:observed|seen|noted|found)[^,;]*, characteri[sz]ed by ([^;]+)$")
_STAINED = re.compile(
    rf"(?P<test>[^;]+?) {SHOWS} (?:[\w-]+ ){{0,4}}\w+oma(?:,| that was|,? which was) "
    r"(?P<stains>(?:\w+ly )?(?:positive|negative) for .+)"
)
_REMOVED_WITH_SIZE = re.compile(
    r"(?P<growth>.*\b[Tt]he (?:mass|tumou?r|lesion|cyst)\b[^,;]*?) was (?:\w+ly )?(?:removed|excised|resected),? "
    r"with (?P<size>(?:\w+ ){0,2}(?:dimensions|size|diameter|weight) of \d[^,;]+)"
)
_NO_PHRASE = re.compile(
    r"\b(?:was|were|is|are|had|that|which|these|this|above|criteria|risk|(?:19|20)\d\d)\b"
    r"|(?<!-)\b(?:day|week|month)s?\b"
)


def details_of(text: str, gives_away: GivesAway) -> Iterator[str]:
    """ "Biopsy showed spindle cells", of "Biopsy confirmed a sarcoma composed of spindle cells"."""
    if stained := _STAINED.match(text):
        yield f"{stained['test']} {'were' if re.search('[^si]s$', stained['test']) else 'was'} {stained['stains']}"
    for verb in () if POINTS_BACK.match(text) else _VERDICT_VERB.finditer(text):
        for detail in _DETAIL.finditer(text, verb.end()):
            verdict, told = text[verb.end() : detail.start()], text[: detail.start()]
            is_name = len(verdict.split()) <= _LONGEST_VERDICT and not re.search(
                ", | (?:and|with|which|that|was|were) ", verdict
            )
            is_name |= detail[0].startswith(", ") and detail[0].endswith((" by ", " of "))
            is_name &= not BOUND_WITH.search(verdict) and not SIZE.search(verdict)
            # A germ's resistance is nobody's once the germ is gone.
            is_name &= not any(map(is_germ, plain_words(verdict)))
            stands_alone = not re.search(r"^no |\b(?:it|its|respectively)\b", text[detail.end() :])
            if is_name and stands_alone and "negated" not in cues_in(told) and gives_away(told):
                shows = verb[0] if re.fullmatch(SHOWS, verb[0].strip()) else " showed "
                yield text[: verb.start()] + shows + text[detail.end() :]
                # The verifier may not follow the test's name across the verdict.
                if detail[0].strip(", ") != "with":
                    yield f"Findings included {text[detail.end() :]}"


def grounds_in(text: str) -> Iterator[str]:
    """The findings that are given as the grounds of a diagnosis or a treatment."""
    proved = _PROVED_BY.search(text) if re.search("diagnos|confirmed", text) else None
    if proved and (report := _REPORTS.fullmatch(proved["proof"])):
        yield f"{report['test']} showed {report['found']}"
        return
    if removed := _REMOVED.search(text):
        yield f"Findings included a {removed[1]}"
    if (present := _PRESENCE.search(text)) and not _NO_PHRASE.search(found := present["subject"] or present["reason"]):
        yield f"Findings included {found}"
    if (traits := _TRAITS.search(text)) and "negated" not in cues_in(text[: traits.start()]):
        yield f"Findings included {traits[1]}"
    if sized := _REMOVED_WITH_SIZE.match(text):
        yield f"{sized['growth']} had {sized['size']}"
    reason = _GROUNDS.match(text)
    for grounds in filter(None, (proved and proved["proof"], reason and reason[1])):
        if HAS_VALUE.search(BRACKETS.sub("", grounds)) and not _NO_PHRASE.search(grounds):
            yield f"Findings included {grounds.removeprefix('the presence of ')}"


def reasons_for_care(text: str) -> Iterator[str]:
    """ "The mass had grown to 7 cm", of "Since the mass had grown to 7 cm, it was resected"."""
    if (found := _BECAUSE.match(text)) and re.search(r"\d", found[1]):
        yield found[1]
    if found := _SINCE_PATIENT_HAD.search(text):
        yield found[1].capitalize() + found[2]
    if found := _FOR_FINDING.search(text) or _FOR_SIGNS.search(text) or _SEEN_IN_THEATRE.search(text):
        yield f"Findings included {found[1]}"
