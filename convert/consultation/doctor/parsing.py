"""Reads a doctor's replies. Whatever could be read in two ways is unparsable, and gives None."""

import re
from collections.abc import Mapping

from convert.consultation.patient.intent import intent_of
from convert.llm.exchange import Reply
from convert.llm.thinking import after_thinking
from convert.text.lexicon import any_of, cues

_MOST_WORDS_IN_BARE_NAME = 15
# Not the full stop of "E. coli" or "St. Louis".
_SENTENCE_END = re.compile(r"(?<=[\w)]{3})\. ")
_DECORATION = re.compile(r"[*`#]|\\boxed|\\text|[${}]")
_NUMBER = re.compile(r"(\d*\.\d+|\d+) ?(%|(?:/|out of) ?(\d+))?")
_ANSWER_LABEL = r"(?:final |correct |best )?(?:answer|choice|diagnosis)"
_REQUEST_LABEL = r"(?:question|order|request|tests?|exam(?:ination)?)"
_INVITATION = re.compile(r"(?:please )?(?:tell me|describe|explain|list)\b", re.IGNORECASE)
_LONGEST_REQUEST = 500
_ANSWER_IN_PROSE = re.compile(r"\b(?:answer|choice|option|diagnosis) is\b[:\s]{0,8}(.+)", re.IGNORECASE)
_TRAILING_CONFIDENCE = re.compile(r"[(,;]? ?\bconfidence\b.*", re.IGNORECASE)
_BESIDE_THE_ANSWER = re.compile(r"[(,;]? ?(?:confidence\b|differential ?:)", re.IGNORECASE)
_KEY = re.compile(r"(?i:option |choice )?(?:[(\[](\w{1,2})[)\]]|(\w{1,2})\b)(.*)")
_AFTER_KEY = re.compile(r"$|[.):,;]| ?[-–—(]| (?:is|because|since)\b")
_NEGATION = re.compile(r"\b(?:not|no|neither|unlikely|except)\b|n't")
_LIST_MARK = re.compile(r"^\W*(?:\d{1,2}[.)] )?")
_LIST_SEPARATOR = re.compile(r"[\n;]|,(?![^()\n]{0,200}\))(?= )")
_NO_TESTS = re.compile(r"(?:none|nothing|done|no|n/a|no (?:more|further|additional|other)\b.*|no tests?\b.*)\W*")


def whole_lines(reply: Reply) -> str:
    """The last line of a reply that ran out of tokens may stop in mid-word."""
    text = reply.text or ""
    return text.rpartition("\n")[0] if reply.truncated else text


def plain(reply: str) -> str:
    """Without Markdown, or the thoughts that a reasoning model writes first."""
    return _DECORATION.sub("", after_thinking(reply)).replace("’", "'").strip()


def labelled(reply: str, label: str) -> str | None:
    """The value of the last "LABEL: value" line."""
    values = re.findall(rf"(?:^[ \t>-]{{0,8}}|[.,;] ){label} ?[:=]\s*(.+)", plain(reply), re.IGNORECASE | re.MULTILINE)
    return values[-1].strip() if values else None


def is_answer(reply: str, options: Mapping[str, str]) -> bool:
    """An option's text alone doesn't count: "Chest x-ray" may be an order."""
    text = plain(reply)
    if labelled(text, _ANSWER_LABEL):
        return True
    if text.endswith("?"):
        return False
    starts_with_key = any(text.startswith((f"{key}. ", f"{key}) ", f"({key})")) for key in options)
    is_key = text.strip("(). ").upper() in options
    return bool(is_key or starts_with_key or _ANSWER_IN_PROSE.search(text)) and read_answer(text, options) is not None


def is_final(reply: str, options: Mapping[str, str]) -> bool:
    """Whether the doctor answers instead of asking. One who does both goes on asking."""
    return is_answer(reply, options) and not labelled(reply, "question")


def read_answer(reply: str, options: Mapping[str, str]) -> str | None:
    """The chosen option's key, or else the open-ended answer."""
    text = plain(reply)
    stated = labelled(text, _ANSWER_LABEL)
    if in_prose := _ANSWER_IN_PROSE.findall(stated or text):
        stated = stated if stated and options and _option_in(stated, options) else in_prose[-1]
    if stated:
        return _option_of(stated, options) if options else _name_in(_SENTENCE_END.split(stated)[0])
    lines = [line for line in text.splitlines() if line.strip() and not _BESIDE_THE_ANSWER.match(line)]
    if len(lines) == 1 and options:
        return _option_of(lines[0], options)
    if len(lines) == 1:
        return _name_in(lines[0]) if len(lines[0].split()) <= _MOST_WORDS_IN_BARE_NAME else None
    # Of a longer reply only an opening "B. ..." counts, and not where it goes on to list the options.
    keys = {key for line in lines if (key := _leading_key(line, options))}
    return _leading_key(lines[0], options) if len(keys) == 1 else None


def read_plan(reply: str) -> str | None:
    """All that follows the label, over however many lines; without a label, the whole reply."""
    text = re.sub(r"(?i)(?:^|[,;(]|(?<=\.) )[ \t]{0,8}confidence(?: ?[:=]| (?=\d)).*", "", plain(reply), flags=re.M)
    for label in ("(?:final )?answer", "(?:treatment )?plan"):
        *before, plan = re.split(rf"(?im)(?:^[ \t>-]{{0,8}}|(?<=\.) ){label} ?:", text)
        if before:
            break
    plan = " ".join(re.split(r"(?im)^[ \t]{0,8}reasoning ?:", plan)[0].split())
    return plan if any(map(str.isalnum, plan)) and not plan.startswith("<") else None


def read_confidence(reply: str) -> float | None:
    """From 0 to 1, whether written as 0.8, 80% or 8/10."""
    stated = re.findall(r"\bconfidence(?: score| level)?(?: is)?[:= ]\s*(.+)", plain(reply), re.IGNORECASE)
    number = _NUMBER.match(stated[-1]) if stated else _NUMBER.fullmatch(plain(reply).rstrip("."))
    if not number:
        return None
    value = float(number[1])
    # A bare 4 might be out of 5, 10 or 100.
    scale = float(number[3]) if number[3] else 100 if number[2] or value > 10 else 1
    return value / scale if 0 < scale >= value else None


def read_differential(reply: str) -> tuple[str, ...]:
    """The names on a DIFFERENTIAL line, or in the list below it."""
    _, *lists = re.split(r"(?i)\bdifferential(?: diagnos[ie]s)? ?:", plain(reply))
    listed = re.split(r"\n\s*\n|\n[A-Za-z ]{4,20}:", lists[-1].strip())[0] if lists else ""
    return tuple(name for item in ranked_items(listed) if (name := _name_in(item)))


def ranked_items(listed: str) -> list[str]:
    """The items of a list: numbered, one a line, split by semicolons or, failing all those, by commas."""
    outside_brackets = r"(?![^()\n]{0,200}\))"
    listed = re.sub(r"(?:^|(?<=\s))(?<!ype )(?<!age )(?<!ade )\d{1,2}[.)] ", "\n", re.sub(r"^[\w ]{1,40}:", "", listed))
    items = [item for item in re.split(rf"\n|;{outside_brackets}", listed) if item.strip()]
    if len(items) == 1:
        items = re.split(rf", {outside_brackets}(?!(?i:type|stage|grade)\b)", items[0])
    return [name for item in items if (name := _LIST_MARK.sub("", item).strip(" .,"))]


def read_rating(reply: str) -> float | None:
    rating = re.match(r"([1-5])(?![\d%]|\.\d| ?(?:-|to|or) ?\d|/10)", labelled(reply, "rating") or plain(reply))
    return float(rating[1]) if rating else None


def read_yes_or_no(reply: str, label: str) -> bool | None:
    word = re.match(r"(yes|no)\b(?!/| or )", (labelled(reply, label) or plain(reply)).lower())
    return word[1] == "yes" if word else None


def read_question(reply: str) -> str | None:
    """A question or an order, with or without its label."""
    lines = [line.strip() for line in plain(reply).splitlines() if line.strip()]
    asked = [line for line in lines if line.strip(' "').endswith("?")]
    ordered = (line for line in reversed(lines) if is_bare_order(line) or _INVITATION.match(line))
    question = labelled(reply, "question") or (asked[-1] if asked else None)
    question = question or labelled(reply, _REQUEST_LABEL) or next(ordered, None)
    return question.strip('"') if question and not question.startswith("<") else None


def is_bare_order(reply: str) -> bool:
    """Whether the patient would take it for an order. A line of reasoning is none, whatever tests it names."""
    text = plain(reply)
    return len(text) <= _LONGEST_REQUEST and not labelled(text, "reasoning") and intent_of(text).act == "advice"


def spoken(move: str) -> str:
    """What the patient hears of a move: not its label, nor the doctor's thoughts before it."""
    question = labelled(move, "question")
    return question.strip('"') if question else move if after_thinking(move) == move else plain(move)


def read_tests(reply: str) -> list[str]:
    """The distinct tests of a list, one a line or split by semicolons or commas."""
    listed = re.split(r"(?im)^[ \t]{0,8}tests? ?:", plain(reply))[-1]
    items = (_LIST_MARK.sub("", item).strip(" .").removeprefix("and ") for item in _LIST_SEPARATOR.split(listed))
    return list({item.lower(): item for item in items if item and not _NO_TESTS.fullmatch(item.lower())}.values())


def _name_in(stated: str) -> str | None:
    name = _TRAILING_CONFIDENCE.sub("", stated).strip(' ."')
    is_name = any(map(str.isalnum, name)) and not name.startswith("<") and not name.endswith("?")
    return name if is_name and not _declines(name) else None


def _option_of(stated: str, options: Mapping[str, str]) -> str | None:
    return _option_in(stated, options) or _option_in(_TRAILING_CONFIDENCE.sub("", stated), options)


def _option_in(stated: str, options: Mapping[str, str]) -> str | None:
    stated = stated.strip(' "')
    if stated.strip("(). ").upper() in options:
        return stated.strip("(). ").upper()
    exact = [key for key, text in options.items() if _words(text) == _words(stated)]
    if len(exact) == 1:
        return exact[0]
    lettered = _KEY.match(stated)
    if (key := _leading_key(stated, options)) or (lettered and lettered[2] in options and lettered[3][:1] in ".)"):
        return key
    named = {key: _words(text) for key, text in options.items() if len(text) > 2 and _words(text) in _words(stated)}
    # "Hepatitis" is also found inside "autoimmune hepatitis".
    longest = [key for key, words in named.items() if not any(words in other != words for other in named.values())]
    if len(longest) != 1 or stated.endswith("?"):
        return None
    rest = stated.lower().replace(options[longest[0]].lower(), "")
    return None if _NEGATION.search(rest) or _declines(rest) else longest[0]


def _leading_key(line: str, options: Mapping[str, str]) -> str | None:
    found = _KEY.match(line.strip())
    if not found or (key := found[1] or found[2]) not in options:
        return None
    rest = found[3]
    if _words(rest).startswith(_words(options[key])):
        return key
    second = re.match(r"\W{0,3}(?:or|and|,|/)\W{0,3}(\w{1,2})\b", rest)
    names_another = any(_words(rest) == _words(text) for text in options.values()) or (second and second[1] in options)
    is_rejected = re.match(r"\W{0,3}is (?:not|incorrect|wrong|unlikely)", rest)
    return key if (found[1] or _AFTER_KEY.match(rest)) and not names_another and not is_rejected else None


def _words(text: str) -> str:
    """Padded with spaces, so that `in` finds whole words. Arrows are kept: options may differ only in them."""
    return " " + " ".join(re.findall(r"\w+(?:\.\d+)?|[↑↓+<>]", text.lower())) + " "


def _declines(text: str) -> bool:
    return bool(re.search(any_of(cues("consultation/scoring/answer_names", "declines")), text.lower()))
