"""Completes a diagnosis with what the article says of it elsewhere: its full name, site, gene or complication."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise, takewhile

from convert.diagnoses.disease_names import DiseaseName, disease_names, is_germ, is_tumor, is_unspecific
from convert.diagnoses.mentions import SearchText, is_site, mentions_of, searchable, telling_stems
from convert.reports.wording import without_title_case
from convert.text.acronyms import BRACKETED
from convert.text.lexicon import any_of, cue_pattern, cues
from convert.text.words import lower_case, plain_words

_CUES = "reports/diagnosis_statements"
_CIRCUMSTANCE = re.compile(rf"^(?:{any_of(cues(_CUES, 'circumstances'))} )+", re.IGNORECASE)
_CAUSED_BY = re.compile(r" (?:caused by|due to|secondary to) (?:an? )?$", re.IGNORECASE)
_LEADS_TO = re.compile(rf",? {any_of(cues(_CUES, 'complications'))} (?:an? )?", re.IGNORECASE)
_HAS_PARTICULARS = re.compile(r" (?:with|by|to|after|following|from|and|causing) ")
_FEATURE = re.compile(
    r" (?:with|involving)(?: [\w-]+){2,8}?(?=[,:.]| (?:(?:in|and|presenting)\b|[(–-])|$)", re.IGNORECASE
)
_ENDS_IN_PART = re.compile(
    rf" (?:of|in) (?:the )?(?P<part>(?:[\w-]+ ){{0,2}}{any_of(cues(_CUES, 'parts'))})$", re.IGNORECASE
)
# "Lipoma, a rare tumor" before its site.
_IN_OTHER_WORDS = re.compile(
    r"[,:] an? (?:\w+ ){0,3}(?:tumou?r|neoplasm|malignancy|lesion) of the ((?:[a-z]+ ?){1,3})", re.IGNORECASE
)
_OF_THE = re.compile(r"(?: \(\w+\))? of (?:the|his|her) ((?:[a-z]+ ?){1,4})", re.IGNORECASE)
_LINKS_TO_CAUSE = (" due to ", " secondary to ", " caused by ")
_DUE_TO = re.compile(rf"(?: \(\w+\))?(?P<link>{any_of(_LINKS_TO_CAUSE)})(?:an? )?")
_ORGAN = re.compile(r"(?:(?:left|right) )?[a-z]+ (?:gland|bone|nerve|muscle)\b")
_OF_THIS_CASE = re.compile(r"\b(?:[Ww]e (?:report|present|describe)|year-old|[Tt]he patient|was diagnosed)\b")
_PRESENTS_AS = re.compile(r" (?:presenting|manifesting) (?:as|with) (?:an? )?", re.IGNORECASE)
_GENE = r"[A-Z][A-Z\d]{2,7}"
_VARIANT = re.compile(
    rf"\b(?P<before>{_GENE})\)? (?i:gene )?(?i:mutation|variant)"
    rf"|(?i:mutation|variant)s? (?:in|of) (?:the )?(?:[a-z ]{{3,40}} \()?(?P<after>{_GENE})\)? gene"
)


@dataclass(frozen=True)
class OwnAccount:
    """What an article says of its own case, as against its discussion of others."""

    title: str
    abstract: str
    narrative: str
    story: SearchText
    # Its abbreviations, spelt out.
    defined: Mapping[str, str]


def with_particulars(wording: str, article: OwnAccount) -> str:
    """Each particular is added only where the wording has none of its kind, and the narrative bears it out."""
    wording = _with_whole_site(_as_infection(wording), article)
    name = next(disease_names(wording), None)
    if name is None or _HAS_PARTICULARS.search(wording):
        return wording
    located = wording + _site(wording, name, article)
    addition = _feature(wording, article) or _complication(name, article) or _spread(name, article)
    return located + (addition or _gene(wording, article) or _cause(wording, name, article))


def _as_infection(wording: str) -> str:
    """A germ is no diagnosis: "Zika virus" gives "Zika virus infection"."""
    words = plain_words(BRACKETED.sub("", wording))
    is_germ_alone = words and (is_germ(words[-1]) or words[-1] == "virus") and not _HAS_PARTICULARS.search(wording)
    return f"{wording} infection" if is_germ_alone else wording


def _with_whole_site(wording: str, article: OwnAccount) -> str:
    """ "Of the palmar aspect" is no site. The "of the hand" that follows it in the article takes its place."""
    part = _ENDS_IN_PART.search(wording)
    if not part:
        return wording
    told = f"{article.title}. {article.abstract} {article.narrative}"
    for found in _following(part["part"], _OF_THE, told):
        if whole := _leading_site(found[1]):
            return f"{wording[: part.start()]} of the {whole}"
    return wording[: part.start()]


def _leading_site(words: str) -> str:
    """ "Left hand" of "left hand was swollen"."""
    if organ := _ORGAN.match(words.lower()):
        return organ[0]
    site = list(takewhile(is_site, words.lower().split()))
    while site and site[-1] not in cues("text/body", "sites") - {"left", "right"}:
        site.pop()
    return " ".join(site)


def full_term(wording: str, article: OwnAccount) -> str:
    """The article's own term, if it is longer: it abbreviates "radiation-induced morphea", and not "morphea"."""
    said = telling_stems(BRACKETED.sub("", wording))
    for short, term in article.defined.items():
        is_used = article.story.has_abbreviation(short) or term.lower() in article.title.lower()
        if is_used and said < telling_stems(term) and _last_disease(term) == _last_disease(wording):
            return term
    return _with_agent(_without_circumstance(wording, article), article)


def _with_agent(wording: str, article: OwnAccount) -> str:
    """ "Hepatitis after starting isoniazid" is "isoniazid-induced hepatitis", if the article says so."""
    disease, _, occasion = wording.partition(" after ")
    for agent in occasion.split():
        term = f"{agent}-induced {disease}".lower()
        if term in f"{article.abstract} {article.narrative}".lower():
            return term
    return wording


def _last_disease(text: str) -> list[str]:
    return [word for name in disease_names(text) for word in plain_words(BRACKETED.sub("", name.core))][-1:]


def _without_circumstance(wording: str, article: OwnAccount) -> str:
    """ "Painless" tells how a tumour came to light, but is part of the name in "painless thyroiditis (PT)"."""
    rest = _CIRCUMSTANCE.sub("", wording)
    lowered = wording.lower()
    is_term = lowered in article.narrative.lower() or lowered in map(str.lower, article.defined.values())
    return wording if is_term or len(rest.split()) < 2 else rest


def _site(wording: str, name: DiseaseName, article: OwnAccount) -> str:
    """The "of the lung" that follows this name in the narrative, or else in the title, if there is only one."""
    if " of " in wording or " in " in wording or any(map(is_site, plain_words(wording))):
        return ""
    core = BRACKETED.sub("", name.core).strip()
    places = [found[1] for found in _following(core, _OF_THE, article.narrative)]
    if not places and any(map(is_tumor, plain_words(name.core))):
        places = [found[1] for found in _following(core, _IN_OTHER_WORDS, article.title)]
    sites = {site for site in map(_leading_site, places) if site and not _ENDS_IN_PART.search(f" of the {site}")}
    return f" of the {sites.pop()}" if len(sites) == 1 else ""


def _following(name: str, pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """The pattern where it follows the name. A pattern for each name would be slow to build."""
    lowered, end = lower_case(text), 0
    while name and (start := lowered.find(name.lower(), end)) >= 0:
        end = start + len(name)
        if not text[start - 1 : start].isalnum() and (found := pattern.match(text, end)):
            yield found


def _own_summary(article: OwnAccount) -> str:
    """The abstract's sentences about this case."""
    return " ".join(text for text in article.abstract.split(". ") if _OF_THIS_CASE.search(text))


def _cause(wording: str, name: DiseaseName, article: OwnAccount) -> str:
    """The infection that the title says it presented, or the disease that the patient's is said to be due to."""
    told = f"{article.narrative} {_own_summary(article)}"
    if not _PRESENTS_AS.search(article.title) and not any(link in told for link in _LINKS_TO_CAUSE):
        return ""
    own = mentions_of(wording, article.defined)
    for first, second in pairwise(disease_names(article.title)):
        is_shown_as = _PRESENTS_AS.fullmatch(article.title[first.end : second.start])
        if is_shown_as and first.core.lower().endswith("infection") and own.names_fully(searchable(second.core)):
            return f" secondary to {without_title_case(first.text, article.narrative, article.title)}"
    names = [BRACKETED.sub("", name.core).strip(), *sorted(own.abbreviations & article.defined.keys())]
    for found in (found for one in names for found in _following(one, _DUE_TO, told)):
        before, after = told[: found.start()].rpartition(". ")[2], told[found.end() : found.end() + 80]
        short = re.match(r"[\w-]*", after)
        cause = next(disease_names(article.defined.get(short[0], after) if short else after), None)
        is_sure = not cue_pattern(_CUES, "doubted", "history").search(before.lower())
        if (
            cause
            and cause.start == 0
            and is_sure
            and not is_unspecific(cause)
            and not own.names(searchable(cause.core))
        ):
            return f"{found['link']}{cause.text}"
    return ""


def _feature(wording: str, article: OwnAccount) -> str:
    """The title's "with vanishing white matter", if the prose repeats it after the same word."""
    wording = BRACKETED.sub("", wording).strip()
    at = lower_case(article.title).find(wording.lower())
    found = _FEATURE.match(article.title, at + len(wording)) if at >= 0 else None
    if not found:
        return ""
    repeated = re.search(
        rf"(?i){re.escape(wording.split()[-1])}({re.escape(found[0])})", f"{article.abstract} {article.narrative}"
    )
    # A figure or an abbreviation tells of a test's result.
    return repeated[1] if repeated and not re.search(r"[A-Z]{2}|\d", repeated[1]) else ""


def _complication(name: DiseaseName, article: OwnAccount) -> str:
    """A disease that the title says this one has caused. It comes last, since the doctor may be told of it."""
    own = telling_stems(BRACKETED.sub("", name.core))
    for first, second in pairwise(disease_names(article.title)):
        link = article.title[first.end : second.start]
        cause, effect = (second, first) if _CAUSED_BY.fullmatch(link) else (first, second)
        is_linked = _CAUSED_BY.fullmatch(link) or _LEADS_TO.fullmatch(link)
        is_told = not is_unspecific(effect) and mentions_of(effect.core, article.defined).names(article.story)
        if is_linked and is_told and telling_stems(cause.core) <= own:
            return f" complicated by {_from_title(effect.text, article)}"
    return ""


def _spread(name: DiseaseName, article: OwnAccount) -> str:
    """The metastasis that the title is about, where the diagnosis is the tumor that it came from."""
    subject = next(disease_names(article.title), None)
    if subject is None or subject.core != subject.text or plain_words(subject.core)[-1] != "metastasis":
        return ""
    is_primary = any(map(is_tumor, plain_words(name.core))) and "metastasis" not in plain_words(name.text)
    return f" with {_from_title(subject.text, article)}" if is_primary else ""


def _from_title(words: str, article: OwnAccount) -> str:
    """Words of the title, without the capital that its first word has."""
    first = words.split()[0].lower()
    return without_title_case(
        first + words[len(first) :] if is_site(first) else words, article.narrative, article.title
    )


def _gene(wording: str, article: OwnAccount) -> str:
    """The only gene whose variant the title or the abstract names, if the narrative has it too."""
    words = plain_words(wording)
    if any(is_tumor(word) or is_germ(word) or word in ("tumor", "cancer", "mutation") for word in words):
        return ""
    genes = {found["before"] or found["after"] for found in _VARIANT.finditer(f"{article.title}. {article.abstract}")}
    genes = {gene for gene in genes if article.story.has_abbreviation(gene) and gene not in wording}
    return f" with a variant in {genes.pop()}" if len(genes) == 1 else ""
