"""The ways in which a statement can lose its verdict or its treatment, and keep the rest as it is written."""

import re
from collections.abc import Iterator
from itertools import takewhile

from convert.diagnoses.disease_names import disease_names
from convert.grammar.tagging import tagged
from convert.grammar.tokens import Tokens, has, index_of, says
from convert.reports.acts import read_statement, sentences_in
from convert.reports.joints import (
    BOUND_WITH,
    BRACKETS,
    HAS_VALUE,
    LINK,
    POINTS_BACK,
    REASON,
    SHOWS,
    GivesAway,
    any_cue,
    diseases_in,
)
from convert.reports.masking import unnamed
from convert.reports.restating import details_of, grounds_in, reasons_for_care
from convert.reports.role_cues import cues_in
from convert.text.lexicon import cues

_LONGEST_ITEM = 4
_JOINT = re.compile(
    r"[;:] |, (?:and|but|or|as well as|along with|with|without|which|while|whereas) "
    r"| (?:as well as|along with|with|or) "
    r"| (?:and|but) (?=(?:an?|the patient|no|s?he|we|was|were|confirmed|suggested|\w+ was)\b)| but (?=the )"
    r"|(?:(?<=\d [cm]m)|(?<=\d%)|(?<=/[a-z]L)|(?<=/L)) and "
)
_RESUMES = re.compile(
    rf"(?:;|, (?:and|but|with|without|measuring|as well as|along with)| and(?= (?:an?|no|{SHOWS}) )) "
)
# What goes on about the finding, behind a verdict in the middle of the sentence.
_WAS_SEEN = re.compile(
    r"(?:(?<=with)|(?<= of)|(?<= for)|(?<=suggesting)|(?<=representing)|(?<=resembling))"
    r"(?: (?!and |or |that |which )[\w.’'-]+){1,5}?(?: \([A-Z]+\))?,?"
    r"(?:(?P<size> measuring [^,;]+?),?)?"
    r"(?P<verb> (?:was|were) (?:also )?(?:seen|noted|observed|found|identified|detected|visualized).*)"
)
# The size and the site that follow a verdict are the mass's own, as they needn't be another finding's.
_OF_SAME_MASS = re.compile(
    r"(?P<mass>.*\b(?:mass|lesion|nodule|structure|collection)),? (?:consistent with|compatible with|suggestive of)"
    r"(?: (?!and |or |of |from |to )[\w’'-]+){1,4}?(?P<rest>,? measuring .+| (?:in|within) the .+)"
)
_RESULT_FOLLOWS = re.compile(rf",? (?:which|and) {SHOWS} |, {SHOWS} ")
_LEAD_UP = re.compile(
    rf"(?:(?:[,;—–]| and| with)(?:[ ,]*\b{any_cue('lead-up', 'lead-up nouns')}\b)+"
    rf"|(?:[,:;—–]| {any_cue('lead-up')})*)\s*$"
)
_LEADING_ADVERB = re.compile(r"^\w+ly, ")
# What is left must be abnormal too, or the test would read as normal.
_FIRST_FINDING = re.compile(
    rf"(?P<frame>[^;]+? {SHOWS}) (?!that)(?P<first>[^,;]+?)(?:,|,? (?:and|as well as|along with)) "
    r"(?P<rest>(?:an?|multiple|several|mild|moderate|severe|increased(?! in)|elevated|bilateral) .+)"
)
# A finding may name the treatment in passing: "the nephrectomy specimen", "before starting digoxin", "and excised".
NAMED_CARE = re.compile(
    r"(?<=\b[Tt]he )(?:(?:left|right|radical|partial|total) )*\w+ectomy "
    r"(?=(?:tissue )?specimen)"
    rf"| (?:before|prior to) (?:starting|initiating|(?:the )?(?:initiation|start) of) [\w-]+"
    rf"(?= {SHOWS} | w(?:as|ere) )"
    r"|,? and (?:w(?:as|ere) )?(?:\w+ly |then )?(?:removed|resected|excised)(?=\.?$)"
    r"|, (?:leading to|prompting|necessitating) (?:[\w-]+ ){0,5}(?:\w+ectomy|surgery|resection|excision)\b[^.;]*"
)
_SOUGHT = re.compile(rf"(?i)\b(assessment|work-?up|screening|evaluation|examinations?) (?:for|of) [^,;]+?(?= {SHOWS} )")
_OTHER_RESULT = re.compile(r"(?<= (?:was|ere) )positive for [^;]+?,? (?:and|but) (?=negative for )")
_ITEM = re.compile(r"(?<=, )[^,;()]{2,60}(?: \([^()]*\))?(?=,)|\b[A-Z][\w-]+")
_MODIFIER = re.compile(
    rf"\b(?:[Tt]he|[Hh]is|[Hh]er|{SHOWS}) ((?:[\w.-]+ ){{1,2}}?)"
    r"(?=(?:cells?|isolates?|strain|tissue|wall)\b(?! [a-z]+oma))"
)
_TIME = re.compile(
    r",? (?:(?:about |approximately )?\S+ (?:day|week|month|year)s? (?:after|following|before) [^,;]+$"
    r"|at the time of (?:\S+ ){1,3}diagnosis\b)"
)
_OPEN_TAGS = ("determiner", "preposition", "conjunction", "to", "relative", "subordinator", "finite", "gerund")


def shorter_wordings(text: str, gives_away: GivesAway) -> Iterator[str]:
    for found in BRACKETS.finditer(text):
        if gives_away(found[0]) or any(disease_names(found[0])):
            yield text[: found.start()] + text[found.end() :]
            value = re.split("[,;] ", found[0])[0]
            if value != found[0] and HAS_VALUE.search(value):
                yield f"{text[: found.start()]}{value}){text[found.end() :]}"
    *earlier, last = sentences_in(text)
    if earlier:
        yield text.removesuffix(last).rstrip(". ")
    if earlier and not POINTS_BACK.match(last):
        yield last
    yield _OTHER_RESULT.sub("", text)
    yield _SOUGHT.sub(r"\1", text)
    yield _TIME.sub(lambda time: "" if gives_away(time[0]) else time[0], text)
    yield from _without_modifier(text, gives_away)
    yield from _without_reading(text, gives_away)
    yield from _without_tail(text, gives_away)
    yield from _without_start(text)
    yield from _without_item(text, gives_away)
    yield from details_of(text, gives_away)
    yield from _without_first(text, gives_away)
    yield from grounds_in(text)
    yield from reasons_for_care(text)
    yield NAMED_CARE.sub("", text)
    yield from unnamed(text, gives_away)


def _without_reading(text: str, gives_away: GivesAway) -> Iterator[str]:
    """ "CT showed a mass", of "CT showed a mass, consistent with ...". Findings after the verdict are kept too."""
    if (same := _OF_SAME_MASS.match(text)) and "negated" not in cues_in(same["mass"]):
        yield same["mass"] + same["rest"]
    for link in LINK.finditer(text):
        head = _LEAD_UP.sub("", text[: link.start()], count=1)
        # "Yeasts were seen", of "Yeasts typical of Candida were seen".
        if (seen := _WAS_SEEN.match(text, link.end())) and _names_finding(text[: link.start()]):
            size = f",{seen['size']}," if seen["size"] else ""
            yield text[: link.start()] + size + seen["verb"]
        if not _can_end(text, head):
            continue
        is_purpose = link[0].strip(", ") in cues("reports/parting", "purposes")
        for rest in (_RESULT_FOLLOWS if is_purpose else _RESUMES).finditer(text, link.end()):
            is_one_verdict = ", " not in text[link.end() : rest.start()] and not POINTS_BACK.match(text, rest.end())
            if (is_purpose or is_one_verdict) and gives_away(text[: rest.start()]):
                yield head + text[rest.start() :]
        yield head


def _names_finding(subject: str) -> bool:
    last = tagged(subject)[-1:]
    is_empty = says(last, *cues("reports/parting", "empty findings", "lead-up nouns"))
    return has(last, "noun") and not is_empty and "negated" not in cues_in(subject)


def _without_tail(text: str, gives_away: GivesAway) -> Iterator[str]:
    """Up to the last joint before the words that give something away."""
    joints = list(_JOINT.finditer(text))
    for joint, end in zip(joints, [*(one.start() for one in joints[1:]), len(text)], strict=False):
        head, word = text[: joint.start()], joint[0].strip(", ")
        is_bound = word == "with" and (BOUND_WITH.search(head) or LINK.match(text, joint.start()))
        is_pair = word == "and" and re.search(r"\b(?:between|both)\b(?!.* and )", head)
        # "No fever, cough" is as true as "no fever, cough or rash". "A cyst" says more than "a cyst or a tumor".
        is_choice = word == "or" and "negated" not in cues_in(head)
        # Before a colon may stand a label, whose value follows it.
        is_label = word == ":" and not re.search(rf"{SHOWS}(?: \S+){{4}}", head)
        if is_bound or is_label or is_pair or is_choice or gives_away(head) or not gives_away(text[:end]):
            continue
        kept, _ = _parted(text, head)
        is_whole = has(kept[-1:], "noun", "number") or re.search(r"(?:\)|\b(?:was|were) (?:\w+ )?\w+)$", head)
        if is_whole and (word not in ("with", "which") or _can_end(text, head)):
            yield _closed_list(head, word)


def _can_end(text: str, head: str) -> bool:
    """ "No lesion suggestive of lymphoma" doesn't say that there is no lesion."""
    last_clause = re.split(r"; |\. |, (?:and|but) | however ", head)[-1]
    is_set_off = text[len(head) : len(head) + 1] in (",", ";", "—") or text.startswith(" which", len(head))
    kept, lost = _parted(text, head)
    if not kept or BOUND_WITH.search(head) or _takes_verb(lost):
        return False
    # "Wall thickening" can end a sentence, and the "returning" of "tissue returning in favor of" can't.
    is_noun = kept[-1].tag == "gerund" and (is_set_off or kept[-1].cued("whole", "local", "shared heads"))
    is_open = kept[-1].tag in _OPEN_TAGS and not is_noun and not head.endswith((")", "”", '"'))
    return not is_open and (is_set_off or not ("negated" in cues_in(last_clause) or " nor " in last_clause))


def _parted(text: str, head: str) -> tuple[Tokens, Tokens]:
    """The tokens of the text that the head keeps, and those that it loses."""
    tokens = tagged(text)
    count = sum(token.start < len(head) for token in tokens)
    return tokens[:count], tokens[count:]


def _takes_verb(lost: Tokens) -> bool:
    """Whether the last words that stay are a subject: "..., and chemotherapy | with cisplatin was given"."""
    phrase = lost[: index_of(lost, ",", ";", "conjunction", "relative", "subordinator")]
    phrase = list(takewhile(lambda token: not token.text.endswith("."), phrase))
    return has(phrase, "finite") or says(phrase[:1], "suggested", "indicated", "confirmed")


def _closed_list(head: str, conjunction: str) -> str:
    """ "A and B", where "A, B, and C" has lost its last item."""
    last = re.search(r", ((?!(?:and|or|with|which|\w+ing|\w+ed (?:by|in|with))\b)[^,()]+)$", head)
    if last is None or conjunction not in ("and", "or") or len(last[1].split()) > _LONGEST_ITEM:
        return head
    before = head[: last.start()]
    return f"{before} {conjunction} {last[1]}" if cues_in(before) & {"result", "negated"} else head


def _without_start(text: str) -> Iterator[str]:
    """Without a reason that leads it in, or without a first clause if the second names its own test."""
    joints = r"[;.] |,? (?:and|while) |, (?:but|as|since) | because " + (
        "|, " if REASON.match(_LEADING_ADVERB.sub("", text)) else ""
    )
    for joint in re.finditer(joints, text):
        before, rest = text[: joint.start()], text[joint.end() :]
        subject = re.match(
            rf"([^;.]{{2,90}}?),? (?:which )?(?:{SHOWS}|was|were|is|confirmed|indicated|grew|observed)\b", rest
        )
        if not subject or POINTS_BACK.match(rest) or re.match(r"(?:and|or|\w+ing) ", rest):
            continue
        is_listed = joint[0] != ". " and ("," in subject[1] or re.search(r", [^,]{1,25}$", before))
        has_clause = joint[0] == ", " or re.search(r"\b(?:was|were|\w{3,}ed|underwent)\b", before.rpartition(", ")[2])
        names_test = read_statement(subject[1]).source or cues_in(subject[1]) & {"specimen", "examination"}
        is_of_growth = re.fullmatch("the (?:tumou?r|mass|lesion)(?: cells)?", subject[1])
        is_own_clause = has_clause and not is_listed
        if (names_test and is_own_clause) or (is_of_growth and (is_own_clause or re.search(SHOWS, before))):
            yield rest


def _without_item(text: str, gives_away: GivesAway) -> Iterator[str]:
    """One word doesn't hide a whole list."""
    spans = [(name.start, name.end) for name in diseases_in(text)]
    spans += [found.span() for found in _ITEM.finditer(text)]
    for start, end in spans:
        before, item, after = text[:start], read_statement(text[start:end]), text[end:]
        is_clause = item.cues & {"caring", "doing"} or re.search(rf"\b(?:was|were|such as|{SHOWS})\b", item.text)
        is_result = "result" in item.cues and not item.text.endswith(")")
        if is_clause or is_result or item.gives_care or LINK.match(f" {item.text}") or not gives_away(item.text):
            continue
        is_in_list = not re.fullmatch(r"(?:On|In|At|After|Upon|\w+ly)\b[^,]*, [^,]*", before)
        last = re.search(r", ([^,]*\w),? (and|or) (?:an? )?$", before)
        if is_in_list and before.endswith(", ") and re.match(r", (?!\w+ing |which)|,? (?:and|or) ", after):
            yield before[:-2] + after
        elif is_in_list and last and re.match(r"$|[,;.]| (?:were|are) ", after):
            yield f"{before[: last.start()]} {last[2]} {last[1]}{after}"
        elif re.search(r"(?<!ing )\b(?:for|no|including|against|history of|any|denied) $", before) and re.match(
            r", (?!(?:and|or|with|since|for|in|\w+ing) )[^,]{2,40}(?:,| and | or )", after
        ):
            yield before + after[2:]


def _without_modifier(text: str, gives_away: GivesAway) -> Iterator[str]:
    """ "The cells were large", of "The leukemic cells were large"."""
    for found in _MODIFIER.finditer(text):
        if gives_away(found[1]):
            yield text[: found.start(1)] + text[found.end(1) :]


def _without_first(text: str, gives_away: GivesAway) -> Iterator[str]:
    """ "CT showed a small effusion", of "CT showed a pulmonary embolism and a small effusion"."""
    found = _FIRST_FINDING.match(text)
    if found and "negated" not in cues_in(text[: found.start("rest")]) and gives_away(text[: found.start("rest")]):
        is_clause = re.search(r"\b(?:was|were|is|are|it|its|their)\b", found["rest"].partition(",")[0])
        is_pair = "between" in found["first"] or "respectively" in text
        if not (is_clause or is_pair or BOUND_WITH.search(found["first"])):
            yield f"{found['frame']} {found['rest']}"
