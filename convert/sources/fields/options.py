"""Reads a row's options: from a dict, a list, columns, one cell, or the end of the stem."""

import ast
import json
import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from string import ascii_uppercase
from typing import TypeGuard

from convert.case import Option
from convert.sources.files.rows import RowError, cell_text, plain_name
from convert.sources.ids import letters_and_digits

_KEY_NAMES = ("key", "letter", "label", "id")
_TEXT_NAMES = ("text", "value", "content", "option", "choice", "answer", "answertext", "optiontext")
_MARK_NAMES = ("correct", "iscorrect", "isanswer", "isright")
_LABEL = r"[(\[]?([A-Za-z]|\d\d?)(?:[)\]]|[.:](?!\S)|\.\)| [-–](?= ))"
_LEADING_LABEL = re.compile(rf"{_LABEL}\s*")
_LINE_LABEL = re.compile(rf"^[ \t]{{0,8}}(?:[-*] )?{_LABEL}", re.MULTILINE)
_INLINE_LABEL = re.compile(rf"(?<![^\s;,|]){_LABEL}")
_OPTIONS_HEADING = re.compile(r"(?:^|(?<=[\n.?:]))\s*(?:answer )?(?:choices|options)\s*:?\Z", re.IGNORECASE)
_QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""")
_NUMPY_LIST = re.compile(rf"\[(?:\s*+(?:{_QUOTED.pattern}))*+\s*\]")
_ANSWER_OR_EXPLANATION = re.compile(r"(?i)\W*(?:the )?(?:correct|right|ans|key|explanation|rationale)")
_KEY_ENDING = re.compile(r"(?:\d{1,2}|[A-Z])$")


def read_options(cells: Sequence[object]) -> tuple[Option, ...]:
    """From one cell that holds them all, or one cell each. Empty options are left out; the rest keep their keys."""
    value = cells[0] if len(cells) == 1 else cells
    if isinstance(value, str):
        value = _parse_cell(value.strip())
    if _is_marks(value):
        return _lettered(list(value))
    if isinstance(value, Mapping):
        return _from_mapping(value)
    if isinstance(value, list | tuple):
        return _from_list(value)
    if not cell_text(value):
        return ()
    raise RowError("bad_options", f"the options are {cell_text(value)[:60]!r}, which is not a list. Correct the row.")


def marks_its_answer(value: object) -> bool:
    """Whether these are options that say which is right: [{"text": "Asthma", "is_correct": true}, ...]."""
    return not isinstance(value, Mapping) and any(
        _pick(item, _MARK_NAMES) is not None and _pick(item, _TEXT_NAMES) is not None for item in _records(value)
    )


def marked_correct(value: object) -> str:
    marked = (item for item in _records(value) if cell_text(_pick(item, _MARK_NAMES)).lower() in ("true", "1", "yes"))
    return " and ".join(cell_text(_pick(item, _TEXT_NAMES)) for item in marked)


def _records(value: object) -> list[Mapping[object, object]]:
    if isinstance(value, str) and value.lstrip("[ \n").startswith("{"):
        value = _parse_literal(value.strip())
    if _is_marks(value):
        return [{"text": text, "correct": mark} for text, mark in value.items()]
    return [item for item in value if isinstance(item, Mapping)] if isinstance(value, list) else []


def _is_marks(value: object) -> TypeGuard[Mapping[object, bool]]:
    """{"Asthma": true, "Croup": false}, and not {"A": true, "B": false}, whose options are true and false."""
    is_marked = isinstance(value, Mapping) and all(isinstance(mark, bool) for mark in value.values())
    return is_marked and isinstance(value, Mapping) and any(len(str(text)) > 1 for text in value)


def with_letters(options: tuple[Option, ...]) -> tuple[Option, ...]:
    if all(len(option.key) == 1 and option.key in ascii_uppercase for option in options):
        return options
    return tuple(Option(letter, option.text) for letter, option in zip(ascii_uppercase, options, strict=False))


def _labelled(pairs: Iterable[tuple[object, object]]) -> tuple[Option, ...]:
    options = []
    for label, text in pairs:
        if isinstance(text, dict | list):
            raise RowError("bad_options", f"option {label} is {str(text)[:60]}, not text. Correct the row.")
        if cell_text(text):
            options.append(Option(cell_text(label).strip("().:").upper(), cell_text(text)))
    if len({option.key for option in options}) < len(options):
        raise RowError("bad_options", "two options have the same letter. Correct the row.")
    if len(options) > len(ascii_uppercase):
        raise RowError("bad_options", f"there are {len(options)} options; the limit is {len(ascii_uppercase)}.")
    return tuple(options)


def _lettered(texts: Sequence[object]) -> tuple[Option, ...]:
    return _labelled((ascii_uppercase[index] if index < 26 else index, text) for index, text in enumerate(texts))


def _pick(item: Mapping[object, object], names: Sequence[str]) -> object:
    by_name = {plain_name(str(name)): value for name, value in item.items()}
    return next((by_name[name] for name in names if name in by_name), None)


def _from_mapping(value: Mapping[object, object]) -> tuple[Option, ...]:
    labels, texts = _pick(value, _KEY_NAMES), _pick(value, _TEXT_NAMES)
    if isinstance(labels, list) and isinstance(texts, list) and len(labels) == len(texts):
        return _labelled(zip(labels, texts, strict=True))
    options = _labelled(value.items())
    # JSON writers may reorder keys. Letters and numbers tell the order; words such as "first" don't.
    if len({_KEY_ENDING.sub("", option.key) for option in options}) > 1:
        return options
    return tuple(sorted(options, key=lambda option: (len(option.key), option.key)))


def _from_list(items: Sequence[object]) -> tuple[Option, ...]:
    if items and all(isinstance(item, Mapping) and _pick(item, _TEXT_NAMES) is not None for item in items):
        pairs = [(_pick(item, _KEY_NAMES), _pick(item, _TEXT_NAMES)) for item in items if isinstance(item, Mapping)]
        return _labelled(pairs) if all(cell_text(key) for key, _ in pairs) else _lettered([text for _, text in pairs])
    options = _lettered(items)
    # Options that were typed with their own letters: "A. Asthma", "B. Croup".
    labels = [_LEADING_LABEL.match(option.text) for option in options]
    typed = [(label[1], label.string[label.end() :]) for label in labels if label and label.end() < len(label.string)]
    if len(options) > 1 and [label.upper() for label, _ in typed] == [option.key for option in options]:
        return _labelled(typed)
    return options


def _parse_cell(text: str) -> object:
    """A list or dict as JSON, Python or NumPy prints it, lettered options, or options with a separator."""
    if text[:1] + text[-1:] in ("[]", "{}") and (parsed := _parse_literal(text)) is not None:
        return parsed
    for pattern in (_LINE_LABEL, _INLINE_LABEL):
        start, options = _trailing_options(text, pattern)
        if options and not text[:start].strip():
            return {option.key: option.text.rstrip(";,| ") for option in options}
    return next((text.split(separator) for separator in "\n|;" if separator in text), text)


def _parse_literal(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        pass
    if _NUMPY_LIST.fullmatch(text):
        # NumPy prints no commas, and Python would join the strings.
        text = f"[{','.join(_QUOTED.findall(text))}]"
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None


def _trailing_options(text: str, pattern: re.Pattern[str]) -> tuple[int, tuple[Option, ...]]:
    """The last run of labels A, B, C or 1, 2, 3 in one style, and where it starts."""
    run: list[re.Match[str]] = []
    best: list[re.Match[str]] = []
    for label in pattern.finditer(text):
        if (
            run
            and len(run) < 26
            and label[0].strip() == run[0][0].strip().replace(run[0][1], _nth(run[0][1], len(run)))
        ):
            run.append(label)
            best = run
        elif label[1] in ("A", "a", "1") and not (len(run) > 1 and _is_inside_option(label, run)):
            run = [label]
    ends = [label.start() for label in best[1:]] + [len(text)]
    options = _labelled((label[1], text[label.end() : end]) for label, end in zip(best, ends, strict=False))
    return (best[0].start(), options) if options and len(options) == len(best) else (len(text), ())


def _nth(first: str, count: int) -> str:
    return str(count + 1) if first == "1" else chr(ord(first) + count)


def _is_inside_option(label: re.Match[str], run: list[re.Match[str]]) -> bool:
    """ "(B) Vitamin A. (C) ..." starts no new run, but a label after a question does."""
    return "?" not in label.string[run[-1].end() : label.start()] and label[0].strip() != run[0][0].strip()


def _without_heading(stem: str) -> str:
    stem = stem.rstrip()
    heading = _OPTIONS_HEADING.search(stem, max(0, len(stem) - 30))
    return stem[: heading.start()].rstrip() if heading else stem


def cut_options(stem: str) -> tuple[str, tuple[Option, ...]]:
    """Splits off the lettered options that end a stem, if it has any."""
    for pattern, fewest in ((_LINE_LABEL, 2), (_INLINE_LABEL, 3)):
        start, options = _trailing_options(stem, pattern)
        before = _without_heading(stem[:start])
        if len(options) < fewest or not before:
            continue
        asked = "?" in before[-200:] or before != stem[:start].rstrip()
        # Findings are listed too ("Problems: 1. Asthma 2. Gout"), and then the record or the question goes on.
        last, others = options[-1].text, "".join(option.text for option in options[:-1])
        if "?" in last and "?" not in others:
            continue
        goes_on = "\n" in last and "\n" not in others
        if asked and goes_on:
            text = last.partition("\n")[2].strip()[:40]
            # The question stage reads these, once wrapped lines have been joined.
            if text[:1].islower() or _ANSWER_OR_EXPLANATION.match(text):
                return stem, ()
            raise RowError("bad_options", f"{text!r} follows the last option. Move it above the options, or remove it.")
        if asked or (pattern is _LINE_LABEL and options[0].key == "A" and not goes_on):
            return before, options
    return stem, ()


def without_options(stem: str, options: Sequence[Option]) -> str:
    """The stem without a copy of these options at its end."""
    if options[-1].text.rstrip(".")[-12:] not in stem[-40:]:
        return stem
    copy = letters_and_digits("".join(option.key + option.text for option in options))
    starts = [label.start() for label in _INLINE_LABEL.finditer(stem) if label[1].upper() == options[0].key]
    for start in reversed(starts[-30:]):
        if letters_and_digits(stem[start:]) == copy:
            return _without_heading(stem[:start].rstrip().removesuffix("-"))
    return stem
