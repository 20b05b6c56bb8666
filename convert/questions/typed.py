"""Finds the options and the answer that were typed at the end of a stem, or marked among the options."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from convert.case import Option, Span
from convert.layout.lead_ins import denies
from convert.layout.lines import BULLET, NUMBER, has_subject, is_clause
from convert.layout.prose import prose_sentences
from convert.layout.tables import is_row
from convert.questions.asks import first_word, is_ask
from convert.text.lexicon import cues

_ANSWER = re.compile(
    r"(?:^|(?<=\n)|(?<=[\w.?:)*] )(?=[(\[]?[A-Z]))[#\- ]*[(\[]?"
    r"(?i:(?:the )?(?:correct |right |best |final )?(?:answer|ans\.?)(?: key)?"
    r"(?: ?[:=]| ?[-–—] |\n|(?P<told> is):? | (?=\(?[A-J]\)?\.?(?:\n|$))|(?<=\.) )"
    r"|correct (?:option|choice) ?(?::|is )|(?:key|correct): ?(?=\(?[A-J]\b)) *"
)
_EXPLANATION = re.compile(r"(?:^|(?<=\s))[#\- ]*(?:Explanation|EXPLANATION|Rationale|RATIONALE|Reasoning)(?: ?:|\n)\s*")
_LETTER = re.compile(r"(?i:option |choice )?\(?([A-Za-z])(?:[.):,]\)?(?: |$)|$| [-–] | \()")
_MARK = re.compile(
    r"^(?:\*|[✓✔✅]|\[[xX]\]) ?(?=\S)| ?(?:(?<!\*)\*{1,2}|[✓✔✅]|[(\[](?i:correct|correct answer|answer|right)[)\]]"
    r"|<-+(?: ?(?i:correct|answer))?|[-–] (?i:correct(?: answer)?))\.?$"
)
_LINE_LABEL = re.compile(r"(?:- )?(\* ?)?\(?([A-Za-z])(?:[.):]\)? ?| (?:[-–] )?)(?=\S)")
_INLINE_LABEL = re.compile(r"(?<!\S)(\*?)\(?([A-Za-z])[.)] ")
_OPTIONS_HEADING = re.compile(r"\s*(?:#+ )?(?i:(?:answer )?(?:choices|options))\s*:?\s*\Z")
_CHECKBOX = re.compile(r"^\[ \] ")


@dataclass(frozen=True)
class TypedAnswer:
    # What stands before it.
    before: str
    answer: str = ""
    explanation: str = ""


def cut_answer(text: str) -> TypedAnswer:
    """Parts "Answer: B", and any explanation, from the end of a stem or of its last option."""
    lowered = text.lower()
    marks = list(_ANSWER.finditer(text)) if "ans" in lowered or "correct" in lowered or "key:" in lowered else []
    # "Answer:" also starts each of a patient's replies in an interview.
    if not marks or sum(not mark["told"] for mark in marks) > 2 or not text[: marks[0].start()].strip():
        return TypedAnswer(text)
    mark = marks[0]
    rest = text[mark.end() :]
    first_line, _, more = rest.strip().partition("\n")
    if not _is_answer_mark(mark, first_line, more):
        return TypedAnswer(text)
    answer, *explained = _EXPLANATION.split(first_line, maxsplit=1)
    explanation = "\n".join(filter(None, [*explained, _EXPLANATION.sub("", more, count=1).strip()]))
    answer = answer.strip().rstrip(".")
    is_bracketed = mark[0].lstrip("#- ")[:1] in "(["
    return TypedAnswer(text[: mark.start()].rstrip(), answer.rstrip(")]") if is_bracketed else answer, explanation)


def _is_answer_mark(mark: re.Match[str], answer: str, more: str) -> bool:
    """As against a patient's reply, "the answer is not known", and a note's "ANS:" for the autonomic system."""
    is_explained = _EXPLANATION.search(f"{answer}\n{more}") is not None
    if (more or answer).endswith("?") and not is_explained:
        return False
    if _LETTER.match(answer) or is_explained:
        return True
    asked = re.search(r"[^.\n]*\?", mark.string[max(0, mark.start() - 1000) : mark.start()])
    if mark["told"] or more or "ANS" in mark[0].replace("ANSWER", ""):
        return bool(answer and asked) and not (asked and re.search(r"(?i)\b(?:do|did|are|have) you\b", asked[0]))
    return True


def cut_reply(stem: str) -> TypedAnswer:
    """A flash card has its answer straight after the question: "What is the diagnosis? Gout"."""
    before, mark, reply = stem[-300:].rpartition("?")
    reply = reply.strip()
    is_name = (
        re.fullmatch(r"[^\W\d][^\n:|()\[\]=.,]{1,80}\.?", reply)
        and len(reply.split()) <= 6
        and not re.search(r" \d", reply)
    )
    if (
        not mark
        or not is_name
        or is_clause(reply)
        or denies(reply)
        or first_word(reply) in cues("questions/asks", "instructions", "orders")
    ):
        return TypedAnswer(stem)
    asked = stem[: stem.rfind("?") + 1]
    is_asked = (
        re.search(r"(?i)\b(?:what|which|diagnosis|dx)\b[^.?]*$", before) and _ends_in_ask(asked) and not is_row(reply)
    )
    return TypedAnswer(asked, reply.rstrip(".")) if is_asked else TypedAnswer(stem)


def cut_explanation(stem: str) -> TypedAnswer:
    """An explanation after the question gives its answer away."""
    mark = _EXPLANATION.search(stem, stem.find("?") + 1) if "?" in stem else None
    if mark is None or stem.rstrip().endswith("?"):
        return TypedAnswer(stem)
    return TypedAnswer(stem[: mark.start()].rstrip(), "", stem[mark.end() :].strip())


def unmarked(options: Sequence[Option]) -> tuple[tuple[Option, ...], Option | None]:
    """The options without the mark of the right one, and that one. A star on several is a footnote's."""
    marked = [option for option in options if _MARK.search(option.text) and _MARK.sub("", option.text).strip()]
    if len(marked) != 1 or len(options) < 2:
        return tuple(options), None
    right = Option(marked[0].key, _MARK.sub("", marked[0].text).strip())
    return tuple(right if option is marked[0] else option for option in options), right


def option_named(answer: str, options: Sequence[Option]) -> Option | None:
    """By its text, its letter, or both."""
    by_text = {option.text.lower().rstrip("."): option for option in options}
    if named := by_text.get(answer.lower().rstrip(".")):
        return named
    letter = _LETTER.match(answer)
    lettered = next((option for option in options if letter and option.key == letter[1].upper()), None)
    # In "B. Asthma", the two must agree.
    worded = by_text.get(answer[letter.end() :].lower().rstrip(".)")) if letter else None
    return lettered if worded in (None, lettered) else None


def cut_options(stem: str) -> tuple[str, tuple[Option, ...]]:
    """Parts a list of options from the question above it, whether they have letters, bullets or neither."""
    for find in (_lettered_lines, _lettered_inline, _listed_lines):
        start, texts = find(stem)
        before = _OPTIONS_HEADING.sub("", stem[max(0, start - 30) : start])
        before = (stem[: max(0, start - 30)] + before).rstrip()
        if 2 <= len(texts) <= len(ascii_uppercase) and _ends_in_ask(before):
            return before, tuple(
                Option(key, text.strip(" ,;")) for key, text in zip(ascii_uppercase, texts, strict=False)
            )
    return stem, ()


def _ends_in_ask(text: str) -> bool:
    spans = list(prose_sentences(text, Span(text.rfind("\n") + 1, len(text))))
    return bool(spans) and is_ask(spans[-1].of(text))


def _last_lines(stem: str) -> list[tuple[int, str]]:
    """Where each starts, and its words; the last comes first."""
    start = max(0, len(stem) - 5000)
    return [(start + line.start(), line[0].strip()) for line in re.finditer(r"[^\n]+", stem[start:])][:0:-1]


def _lettered_lines(stem: str) -> tuple[int, list[str]]:
    found: list[tuple[str, str]] = []
    wrapped = ""
    for start, line in _last_lines(stem):
        label = _LINE_LABEL.match(line)
        if label is None and not line[:1].islower():
            break
        if label is None:
            wrapped = f" {line}{wrapped}"
            continue
        found.insert(0, (label[2].upper(), "*" * bool(label[1]) + line[label.end() :] + wrapped))
        wrapped = ""
        if label[2] in "Aa":
            is_in_order = ascii_uppercase.startswith("".join(letter for letter, _ in found))
            return start, [text for _, text in found] if is_in_order else []
    return 0, []


def _lettered_inline(stem: str) -> tuple[int, list[str]]:
    run: list[re.Match[str]] = []
    for label in _INLINE_LABEL.finditer(stem, stem.rfind("\n") + 1):
        if label[2] in "Aa" and (len(run) < 2 or "?" in stem[run[-1].end() : label.start()]):
            run = [label]
        elif run and ord(label[2]) == ord(run[-1][2]) + 1:
            run.append(label)
    ends = [label.start() for label in run[1:]] + [len(stem)]
    texts = [label[1] + stem[label.end() : end].strip() for label, end in zip(run, ends, strict=False)]
    return (run[0].start(), texts) if run and all(texts) and "?" not in texts[-1] else (0, [])


def _listed_lines(stem: str) -> tuple[int, list[str]]:
    """Findings may follow a question too, so rows and sentences are options only if it asks for a choice."""
    texts: list[str] = []
    start, are_marked = 0, True
    for begin, line in _last_lines(stem):
        mark = BULLET.match(line) or NUMBER.match(line)
        if "?" in line or line.endswith(":") or "|" in line or (texts and are_marked and not mark) or len(line) > 200:
            break
        are_marked &= mark is not None
        start = begin
        texts.insert(0, _CHECKBOX.sub("", line[mark.end() :] if mark else line))
    asks_choice = re.search(r"(?i)of the following|of these|except\b", stem[max(0, start - 300) : start]) is not None
    are_findings = any(is_row(text, needs_value=True) or has_subject(text) for text in texts)
    if not are_marked and any(_INLINE_LABEL.match(text) for text in texts):
        return 0, []
    if are_marked:
        return start, [] if are_findings and (not asks_choice or any(is_row(text) for text in texts)) else texts
    return start, texts if len(texts) > 2 and not are_findings and not any(text.endswith(".") for text in texts) else []
