"""Checks the words that a fact carries over from earlier sentences, by its own reading of how far they reach."""

import re
from collections.abc import Callable, Iterator

from convert.case import Fact, Sentence, Span
from convert.text.lexicon import cue_pattern, cues
from convert.verification.pairing import Fault
from convert.verification.people import other_people
from convert.verification.words import BLANK, Term, read_terms, term_offsets

_TEST = re.compile(
    r"\b(?:\w{4,}(?:graphy|graph|gram|scopy|centesis)|ct|mri|x-ray|ultrasound|biopsy|physical exam\w*)\b"
)


def carried_spans(fact: Fact, sentence: Sentence) -> list[Span]:
    earlier = (span for span in fact.spans if span.end <= sentence.span.start)
    return [span for span in earlier if not any(map(span.overlaps, sentence.headings))]


def own_words(fact: Fact, sentence: Sentence, vignette: str) -> str:
    """The fact without what it carries, which leaves what its own sentence has to support."""
    text = fact.text
    says_they = re.search(r"(?i)\bthe(?:y|m|ir)\b", sentence.span.of(vignette))
    # The longest first, since a short quote may recur inside a long one.
    for span in sorted(carried_spans(fact, sentence), key=lambda span: span.start - span.end):
        quoted = read_terms(span.of(vignette))
        # The check of persons needs the name of whom "he" or "she" stood for.
        if says_they or not other_people().issuperset(term.key for term in quoted if _counts(term)):
            text = _without(text, quoted, sentence.span.of(vignette).lower())
    return text


def _counts(term: Term) -> bool:
    return term.role not in ("grammar", "break", "frame")


def _without(text: str, quoted: list[Term], source: str) -> str:
    """Without these terms and the words that lead up to them, if it has them all in a row."""
    terms, offsets = read_terms(text), term_offsets(text)
    run = _run_of(terms, quoted, lambda term: term.role != "break") or _run_of(terms, quoted, _counts)
    if not run:
        return text
    first, last = run[0], run[-1]
    # In "after the [boating] accident", the "after" is the sentence's own.
    while first and _is_glue(terms[first - 1]) and not _is_own_lead(terms[first - 1 : first + 1], source):
        first -= 1
    while last + 1 < len(terms) and terms[last + 1].role in ("frame", "grammar") and _ends_soon(terms, last + 1):
        last += 1
    return f"{text[: offsets[first][0]]} {text[offsets[last][1] :]}".lstrip(" ,.")


def _run_of(terms: list[Term], quoted: list[Term], counts: Callable[[Term], bool]) -> list[int]:
    wanted = [term.key for term in quoted if counts(term)]
    places = [at for at, term in enumerate(terms) if counts(term)]
    runs = (places[start : start + len(wanted)] for start in range(len(places)))
    return next((run for run in runs if [terms[at].key for at in run] == wanted), [])


def _is_glue(term: Term) -> bool:
    return (term.role == "grammar" and term != BLANK) or term.text in cues("verification/words", "glue")


def _is_own_lead(pair: list[Term], source: str) -> bool:
    return [term.text for term in pair] == ["after", "the"] and "after the " in source


def _ends_soon(terms: list[Term], at: int) -> bool:
    """Whether only empty words are left of a clause, as "is given" is of "after penicillin is given,"."""
    rest = next((term for term in terms[at:-1] if term.role not in ("frame", "grammar")), None)
    return rest is not None and rest.text in (",", ".")


def reach_faults(fact: Fact, sentence: Sentence, vignette: str) -> Iterator[Fault]:
    """How its time or its test is not the source's, or no longer holds at its sentence."""
    own = sentence.span.of(vignette).lower()
    for name, words in (("time", fact.time), ("test", fact.test)):
        if not words:
            continue
        quoting = [span for span in fact.spans if _plain(words) in _plain(span.of(vignette))]
        if _plain(words) not in _plain(fact.text) or not (quoting or _plain(words) in _plain(own)):
            yield Fault("wrong_context", f'has the {name} "{words}", which its text and its spans don\'t both state')
        elif quoting and quoting[-1] in carried_spans(fact, sentence) and not _is_joined(fact, quoting[-1], vignette):
            end = vignette.find(".", quoting[-1].end) + 1 if name == "test" else quoting[-1].end
            between = vignette[end : sentence.span.start].lower()
            has_ended = _has_time_ended if name == "time" else _has_report_ended
            # A time further on in its sentence belongs to the next fact.
            so_far = vignette[sentence.span.start : max(span.end for span in fact.spans)].lower()
            if has_ended(words.lower(), between, so_far if name == "time" else own):
                yield Fault("wrong_context", f'carries "{words}" past where the source has moved on')


def _is_joined(fact: Fact, quote: Span, vignette: str) -> bool:
    """Whether the quote stays in a sentence of its own within the fact, and so speaks only for that one."""
    return _plain(quote.of(vignette)).rstrip(".") + ". " in _plain(fact.text)


def _plain(text: str) -> str:
    return " ".join(text.lower().split())


def _has_time_ended(time: str, between: str, own: str) -> bool:
    # A history that is taken at a later visit doesn't end that visit.
    between = between.replace(" ago", "") if time.endswith("later") else between
    if cue_pattern("verification/words", "other times").search(f"{between} {own}"):
        return True
    verb = cue_pattern("verification/words", "verbs").search(own)
    return "ago" in time.split() and verb is not None and verb[0] in cues("verification/words", "present tense")


def _has_report_ended(test: str, between: str, own: str) -> bool:
    names_other = any(name not in test for name in _TEST.findall(f"{between} {own}"))
    return names_other or own.startswith(("he ", "she ", "the patient "))
