"""Parts the evidence in a statement from the verdict or the treatment that it also tells.

Each cut gives a shorter wording. A broken fact is worse than a withheld one, so cuts are made at plain joints only.
"""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice, pairwise, takewhile

from convert.diagnoses.disease_names import DiseaseName, disease_names, is_germ
from convert.grammar.clauses import is_sentence, parse_clause
from convert.grammar.rendering import as_sentence
from convert.grammar.tagging import MAX_SENTENCE_CHARACTERS, tagged
from convert.grammar.tokens import Token, Tokens, has, index_of, says
from convert.grammar.word_classes import word_classes
from convert.reports.acts import read_statement, sentences_in
from convert.reports.role_cues import FINDINGS, cues_in
from convert.text.lexicon import any_of, cues
from convert.text.words import plain_words
from convert.verification.wording import CULTURED_GERM, SIZED_ABBREVIATION

Test = Callable[[str], bool]


def _any(*groups: str) -> str:
    return any_of(cues("reports/parting", *groups))


_MOST_CUTS = 3
_MOST_TRIED = 100
_MOST_WORDINGS = 3
_LONGEST_VERDICT = 9
_LONGEST_ITEM = 4

_SHOWS = r"(?:show(?:ed|s|ing)?|reveal(?:ed|s|ing)?|demonstrat(?:ed|es|ing)|disclosed|exhibited|displayed|identified)"
_BRACKETS = re.compile(r" ?\([^()]*\)")
_LINK = re.compile(
    rf"(?:,| ?[—–] ?|(?= ))\s?\b{_any('readings', 'purposes', 'sequels')}\b"
    r"|, (?:further |\w+ly )?\w{3,}ing (?=(?:the|a|our) )| that (?:would|could|may|might|required)\b"
    r"|, an? (?:\w+ )?(?:finding|feature|sign|pattern|pathogen|organism) (?:that|which|known|seen)\b"
)
_JOINT = re.compile(
    r"[;:] |, (?:and|but|or|as well as|along with|with|without|which|while|whereas) "
    r"| (?:as well as|along with|with|or) "
    r"| (?:and|but) (?=(?:an?|the patient|no|s?he|we|was|were|confirmed|suggested|\w+ was)\b)| but (?=the )"
    r"|(?:(?<=\d [cm]m)|(?<=\d%)|(?<=/[a-z]L)|(?<=/L)) and "
)
_RESUMES = re.compile(
    rf"(?:;|, (?:and|but|with|without|measuring|as well as|along with)| and(?= (?:an?|no|{_SHOWS}) )) "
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
_RESULT_FOLLOWS = re.compile(rf",? (?:which|and) {_SHOWS} |, {_SHOWS} ")
_LEAD_UP = re.compile(
    rf"(?:(?:[,;—–]| and| with)(?:[ ,]*\b{_any('lead-up', 'lead-up nouns')}\b)+|(?:[,:;—–]| {_any('lead-up')})*)\s*$"
)
_BOUND_WITH = re.compile(rf"\b{_any('bound with')}$")
_REASON = re.compile(rf"(?i){_any('reasons')}\b")
_LEADING_ADVERB = re.compile(r"^\w+ly, ")
_VERDICT_VERB = re.compile(
    rf"(?<! was)(?<! were) (?:{_SHOWS}|confirm(?:ed|s)|indicated|suggested|(?:was|were|is|are) (?:\w+ly )?"
    r"(?:consistent with|compatible with|suggestive of|diagnostic of|in keeping with)) "
)
_DETAIL = re.compile(
    rf",? {_any('details')} (?!(?:an? |the )?(?:\w+ )?(?:diameter|size|dimensions?|length|diagnosis|its)\b)"
)
# What is left must be abnormal too, or the test would read as normal.
_FIRST_FINDING = re.compile(
    rf"(?P<frame>[^;]+? {_SHOWS}) (?!that)(?P<first>[^,;]+?)(?:,|,? (?:and|as well as|along with)) "
    r"(?P<rest>(?:an?|multiple|several|mild|moderate|severe|increased(?! in)|elevated|bilateral) .+)"
)
_PROVED_BY = re.compile(
    r"\b(?:confirmed|established|made|diagnosed|supported|suspected|reached|based)\b[^,;]*?,? "
    r"(?:by|on the basis of|based on|on|upon|through|via|due to|after) (?P<proof>.+)"
)
_REPORTS = re.compile(
    rf"(?P<test>[^,;]+?),? (?:(?:which|that) (?:{_SHOWS}|indicated)|showing|revealing|demonstrating) (?P<found>.+)"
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
# A finding may name the treatment in passing: "the nephrectomy specimen", "before starting digoxin", "and excised".
NAMED_CARE = re.compile(
    r"(?<=\b[Tt]he )(?:(?:left|right|radical|partial|total) )*\w+ectomy "
    r"(?=(?:tissue )?specimen)"
    rf"| (?:before|prior to) (?:starting|initiating|(?:the )?(?:initiation|start) of) [\w-]+"
    rf"(?= {_SHOWS} | w(?:as|ere) )"
    r"|,? and (?:w(?:as|ere) )?(?:\w+ly |then )?(?:removed|resected|excised)(?=\.?$)"
    r"|, (?:leading to|prompting|necessitating) (?:[\w-]+ ){0,5}(?:\w+ectomy|surgery|resection|excision)\b[^.;]*"
)
_REMOVED = re.compile(
    r"\b[Aa] (\d[^;]{0,30}?[cm]m\b(?:(?! was | were )[^;])+) was (?:\w+ly )?(?:removed|excised|resected)\b"
)
_TRAITS = re.compile(r"\bw(?:as|ere) (?:observed|seen|noted|found)[^,;]*, characteri[sz]ed by ([^;]+)$")
_STAINED = re.compile(
    rf"(?P<test>[^;]+?) {_SHOWS} (?:[\w-]+ ){{0,4}}\w+oma(?:,| that was|,? which was) "
    r"(?P<stains>(?:\w+ly )?(?:positive|negative) for .+)"
)
_REMOVED_WITH_SIZE = re.compile(
    r"(?P<growth>.*\b[Tt]he (?:mass|tumou?r|lesion|cyst)\b[^,;]*?) was (?:\w+ly )?(?:removed|excised|resected),? "
    r"with (?P<size>(?:\w+ ){0,2}(?:dimensions|size|diameter|weight) of \d[^,;]+)"
)
_HAS_VALUE = re.compile(r"(?i)(?<![\w-])\d|\b(?:positive|elevated|raised|high|growth of|presence of)\b")
_NO_PHRASE = re.compile(
    r"\b(?:was|were|is|are|had|that|which|these|this|above|criteria|risk|(?:19|20)\d\d)\b"
    r"|(?<!-)\b(?:day|week|month)s?\b"
)
_POINTS_BACK = re.compile(r"(?i)(?:\w+ )?(?:it|its|they|their|this|these|that|those|both|which)\b")
_SAYS_NOTHING = re.compile(
    rf"\b(?:(?<!was )(?<!well ){_SHOWS}|confirmed|indicated|suggested|included|was|were|not|no(?! abnormalities))"
    rf"(?: (?:an?|the|\w+al|\w+ic|some|several|significant|multiple))*(?: {_any('empty findings', 'lead-up nouns')})?$"
)
_FALLS_ILL = re.compile(
    r"^(?:S?[Hh]e|The (?:patient|child)) (?:\w+ly )?had (?!\w+ed |been |to )|\b(?:deteriorated|worsened)\b"
)
_DESCRIBES = re.compile(
    r"\b(?:was|were|had|included)\b.*\d|^Findings included |\bincluding evidence of |\b[Tt]here (?:was|were) \w+ \w"
    r"|^[Tt]he (?:(?:\w+ ){1,2}(?:had|(?:was|is) (?:\w+ing|described as))|cells [\w-]+ed) [\w-]+ \w"
)
# What a cut leaves hanging: a reason, a score without its scale, an "adjacent" finding, or "two causes:" with one.
_INCOMPLETE = re.compile(
    rf"^(?i:{_any('reasons')})\b(?!.*, .*\b(?:was|were|had|{_SHOWS})\b)|included a score of"
    rf"|\b{_SHOWS} (?:an? )?(?:associated|adjacent|surrounding|lesser|greater|similar)\b"
    # With its one finding cut out, the test would read as normal.
    rf"|\b{_SHOWS} no (?:[^,;]* )?(?:other|further|additional)\b"
    r"|\b(?i:[2-5]|two|three|four|five) (?:[a-z]+ ){0,2}[a-z]{3,}s\b[^:;,.]*:(?!.*(?:,| and | or ))"
)
_SOUGHT = re.compile(
    rf"(?i)\b(assessment|work-?up|screening|evaluation|examinations?) (?:for|of) [^,;]+?(?= {_SHOWS} )"
)
_OTHER_RESULT = re.compile(r"(?<= (?:was|ere) )positive for [^;]+?,? (?:and|but) (?=negative for )")
_ITEM = re.compile(r"(?<=, )[^,;()]{2,60}(?: \([^()]*\))?(?=,)|\b[A-Z][\w-]+")
_MODIFIER = re.compile(
    rf"\b(?:[Tt]he|[Hh]is|[Hh]er|{_SHOWS}) ((?:[\w.-]+ ){{1,2}}?)"
    r"(?=(?:cells?|isolates?|strain|tissue|wall)\b(?! [a-z]+oma))"
)
_TIME = re.compile(
    r",? (?:(?:about |approximately )?\S+ (?:day|week|month|year)s? (?:after|following|before) [^,;]+$"
    r"|at the time of (?:\S+ ){1,3}diagnosis\b)"
)
_SIZE = re.compile(r"\d ?-?(?:[cm]m|centimet|millimet)")
_AFTER_NOUN = re.compile(
    r"$|[,;.]| (?:\(|\w+(?:ed|ing)\b|(?:in|of|at|on|from|with|within|was|were|and|that|which|be\w+)\b)"
)
_PLACE = re.compile(r"(?: w(?:as|ere) \w+(?:, the largest)?)?(?: \w+(?:ed|ing))? (?:in|at|from|within|between|behind) ")
_IN_PLACE = re.compile(r" (?:in|of|at|within) the(?: (?!and |with |which )[\w-]+){1,6}")
_PLACED = re.compile(r"(?:supra|infra|extra|epi|sub|peri|retro)\w{3,}(?:al|ar)")
_PLAIN_GROWTHS = ("cyst", "abscess", "aneurysm")
_OPEN_TAGS = ("determiner", "preposition", "conjunction", "to", "relative", "subordinator", "finite", "gerund")


def evidence_in(text: str, gives_away: Test, plain_name: str | None) -> list[str]:
    """The wordings of the statement that give a finding and nothing away, the fullest first.

    `plain_name` is a word such as "lesion" that the source has, and that may stand for a growth's name.
    """
    # Where a growth is named twice, "a lesion" would no longer say which one is meant.
    may_rename = sum(gives_away(_with_place(text, name)) for name in _diseases(text.rstrip(". "))) == 1

    def cuts(longer: str) -> Iterator[str]:
        yield from _shorter(longer, gives_away)
        yield from _renamed(longer, gives_away, plain_name) if may_rename else ()

    seen, found = {text}, []
    # A cut at a comma would leave the quotation mark behind it unclosed.
    level = [text.rstrip(". ").replace(",” ", "”, ")] if len(text) <= MAX_SENTENCE_CHARACTERS else []
    for _ in range(_MOST_CUTS):
        cut = dict.fromkeys(one for longer in level for one in cuts(longer))
        fresh = [one for one in cut if one not in seen and _is_finding(one)][:_MOST_TRIED]
        seen.update(fresh)
        level = [one for one in fresh if gives_away(one)]
        found += [one for one in fresh if one not in level]
        # A further cut only shortens a wording, so one that is no longer than the best need not be cut again.
        level = [one for one in level if len(one) > max(map(len, found), default=0)]
    whole = (one for one in sorted(found, key=_rank) if _is_whole(one, text))
    wordings = [*islice(whole, _MOST_WORDINGS)]
    # The sentence that a verdict's "these findings" points at needs no cut.
    *earlier, _ = sentences_in(text)
    if earlier and not gives_away(earlier[0]) and not any(one.startswith(earlier[0]) for one in wordings):
        wordings.insert(0, earlier[0])
    return [as_sentence(one) for one in wordings]


@lru_cache(maxsize=16)
def _diseases(text: str) -> tuple[DiseaseName, ...]:
    return tuple(disease_names(text))


def _with_place(text: str, name: DiseaseName) -> str:
    """An "abscess" gives nothing away, and an "abscess in the liver" may."""
    place = _IN_PLACE.match(text, name.start + len(name.core))
    return name.core + (place[0] if place else "")


def _rank(wording: str) -> tuple[bool, int]:
    """The fullest comes first, but one that has lost the name of its test comes last."""
    return wording.startswith("Findings included"), -len(wording)


def _shorter(text: str, gives_away: Test) -> Iterator[str]:
    for found in _BRACKETS.finditer(text):
        if gives_away(found[0]) or any(disease_names(found[0])):
            yield text[: found.start()] + text[found.end() :]
            value = re.split("[,;] ", found[0])[0]
            if value != found[0] and _HAS_VALUE.search(value):
                yield f"{text[: found.start()]}{value}){text[found.end() :]}"
    *earlier, last = sentences_in(text)
    if earlier:
        yield text.removesuffix(last).rstrip(". ")
    if earlier and not _POINTS_BACK.match(last):
        yield last
    yield _OTHER_RESULT.sub("", text)
    yield _SOUGHT.sub(r"\1", text)
    yield _TIME.sub(lambda time: "" if gives_away(time[0]) else time[0], text)
    yield from _without_modifier(text, gives_away)
    yield from _without_reading(text, gives_away)
    yield from _without_tail(text, gives_away)
    yield from _without_start(text)
    yield from _without_item(text, gives_away)
    yield from _details(text, gives_away)
    yield from _without_first(text, gives_away)
    yield from _grounds(text)
    yield from _reasons_for_care(text)
    yield NAMED_CARE.sub("", text)
    yield from _unnamed(text, gives_away)


def _is_finding(text: str) -> bool:
    """ "MRI showed changes" is none, though it is left of "MRI showed changes typical of ..."."""
    *earlier, last = sentences_in(text)
    statement = read_statement(last)
    is_complaint = statement.names_trouble and (statement.role == "complaint" or _FALLS_ILL.search(last))
    # Whatever follows "On MRI," is its result.
    is_seen = statement.role == "finding" and (statement.cues - statement.matter) & FINDINGS
    has_result = "result" in statement.matter or is_seen or is_complaint or _DESCRIBES.search(last)
    is_comment = re.match(r"(?i)(?:\w+ ){0,3}(?:these|this|the above)\b", last) and not (
        earlier and re.match(rf"\w+ {_SHOWS}", last)
    )
    is_closed = text.count("(") == text.count(")") and not re.search(
        r"\bthat (?!.*\b(?:was|were|is|are|had|\w+ed)\b)", last
    )
    is_closed &= text.count("“") == text.count("”") and not _INCOMPLETE.search(last)
    return bool(has_result) and is_closed and not is_comment and not _SAYS_NOTHING.search(last)


def _is_whole(wording: str, text: str) -> bool:
    """Whichever cuts made it, a wording is a sentence, and each preposition and "showed" in it has its object."""
    last = sentences_in(wording)[-1]
    tokens = tagged(last)
    for at, (word, following) in enumerate(pairwise(tokens), start=1):
        if last[word.start : following.end] not in text and _lacks_object(word, tokens[at:]):
            return False
    clause = parse_clause(tokens)
    if clause is None:
        return parse_clause(tagged(sentences_in(text)[-1])) is None
    return is_sentence(tokens) and not (_REASON.match(last) and not clause.lead)


def _lacks_object(word: Token, rest: Tokens) -> bool:
    if re.fullmatch(_SHOWS, word.word):
        return not has(rest[: index_of(rest, "preposition")], "noun", "number", "gerund")
    return word.tag == "preposition" and has(rest[:1], ",", ";")


def _without_reading(text: str, gives_away: Test) -> Iterator[str]:
    """ "CT showed a mass", of "CT showed a mass, consistent with ...". Findings after the verdict are kept too."""
    if (same := _OF_SAME_MASS.match(text)) and "negated" not in cues_in(same["mass"]):
        yield same["mass"] + same["rest"]
    for link in _LINK.finditer(text):
        head = _LEAD_UP.sub("", text[: link.start()], count=1)
        # "Yeasts were seen", of "Yeasts typical of Candida were seen".
        if (seen := _WAS_SEEN.match(text, link.end())) and _names_finding(text[: link.start()]):
            size = f",{seen['size']}," if seen["size"] else ""
            yield text[: link.start()] + size + seen["verb"]
        if not _can_end(text, head):
            continue
        is_purpose = link[0].strip(", ") in cues("reports/parting", "purposes")
        for rest in (_RESULT_FOLLOWS if is_purpose else _RESUMES).finditer(text, link.end()):
            is_one_verdict = ", " not in text[link.end() : rest.start()] and not _POINTS_BACK.match(text, rest.end())
            if (is_purpose or is_one_verdict) and gives_away(text[: rest.start()]):
                yield head + text[rest.start() :]
        yield head


def _names_finding(subject: str) -> bool:
    last = tagged(subject)[-1:]
    is_empty = says(last, *cues("reports/parting", "empty findings", "lead-up nouns"))
    return has(last, "noun") and not is_empty and "negated" not in cues_in(subject)


def _without_tail(text: str, gives_away: Test) -> Iterator[str]:
    """Up to the last joint before the words that give something away."""
    joints = list(_JOINT.finditer(text))
    for joint, end in zip(joints, [*(one.start() for one in joints[1:]), len(text)], strict=False):
        head, word = text[: joint.start()], joint[0].strip(", ")
        is_bound = word == "with" and (_BOUND_WITH.search(head) or _LINK.match(text, joint.start()))
        is_pair = word == "and" and re.search(r"\b(?:between|both)\b(?!.* and )", head)
        # "No fever, cough" is as true as "no fever, cough or rash". "A cyst" says more than "a cyst or a tumor".
        is_choice = word == "or" and "negated" not in cues_in(head)
        # Before a colon may stand a label, whose value follows it.
        is_label = word == ":" and not re.search(rf"{_SHOWS}(?: \S+){{4}}", head)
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
    if not kept or _BOUND_WITH.search(head) or _takes_verb(lost):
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
        "|, " if _REASON.match(_LEADING_ADVERB.sub("", text)) else ""
    )
    for joint in re.finditer(joints, text):
        before, rest = text[: joint.start()], text[joint.end() :]
        subject = re.match(
            rf"([^;.]{{2,90}}?),? (?:which )?(?:{_SHOWS}|was|were|is|confirmed|indicated|grew|observed)\b", rest
        )
        if not subject or _POINTS_BACK.match(rest) or re.match(r"(?:and|or|\w+ing) ", rest):
            continue
        is_listed = joint[0] != ". " and ("," in subject[1] or re.search(r", [^,]{1,25}$", before))
        has_clause = joint[0] == ", " or re.search(r"\b(?:was|were|\w{3,}ed|underwent)\b", before.rpartition(", ")[2])
        names_test = read_statement(subject[1]).source or cues_in(subject[1]) & {"specimen", "examination"}
        is_of_growth = re.fullmatch("the (?:tumou?r|mass|lesion)(?: cells)?", subject[1])
        is_own_clause = has_clause and not is_listed
        if (names_test and is_own_clause) or (is_of_growth and (is_own_clause or re.search(_SHOWS, before))):
            yield rest


def _without_item(text: str, gives_away: Test) -> Iterator[str]:
    """One word doesn't hide a whole list."""
    spans = [(name.start, name.end) for name in _diseases(text)]
    spans += [found.span() for found in _ITEM.finditer(text)]
    for start, end in spans:
        before, item, after = text[:start], read_statement(text[start:end]), text[end:]
        is_clause = item.cues & {"caring", "doing"} or re.search(rf"\b(?:was|were|such as|{_SHOWS})\b", item.text)
        is_result = "result" in item.cues and not item.text.endswith(")")
        if is_clause or is_result or item.gives_care or _LINK.match(f" {item.text}") or not gives_away(item.text):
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


def _without_modifier(text: str, gives_away: Test) -> Iterator[str]:
    """ "The cells were large", of "The leukemic cells were large"."""
    for found in _MODIFIER.finditer(text):
        if gives_away(found[1]):
            yield text[: found.start(1)] + text[found.end(1) :]


def _details(text: str, gives_away: Test) -> Iterator[str]:
    """ "Biopsy showed spindle cells", of "Biopsy confirmed a sarcoma composed of spindle cells"."""
    if stained := _STAINED.match(text):
        yield f"{stained['test']} {'were' if re.search('[^si]s$', stained['test']) else 'was'} {stained['stains']}"
    for verb in () if _POINTS_BACK.match(text) else _VERDICT_VERB.finditer(text):
        for detail in _DETAIL.finditer(text, verb.end()):
            verdict, told = text[verb.end() : detail.start()], text[: detail.start()]
            is_name = len(verdict.split()) <= _LONGEST_VERDICT and not re.search(
                ", | (?:and|with|which|that|was|were) ", verdict
            )
            is_name |= detail[0].startswith(", ") and detail[0].endswith((" by ", " of "))
            is_name &= not _BOUND_WITH.search(verdict) and not _SIZE.search(verdict)
            # A germ's resistance is nobody's once the germ is gone.
            is_name &= not any(map(is_germ, plain_words(verdict)))
            stands_alone = not re.search(r"^no |\b(?:it|its|respectively)\b", text[detail.end() :])
            if is_name and stands_alone and "negated" not in cues_in(told) and gives_away(told):
                shows = verb[0] if re.fullmatch(_SHOWS, verb[0].strip()) else " showed "
                yield text[: verb.start()] + shows + text[detail.end() :]
                # The verifier may not follow the test's name across the verdict.
                if detail[0].strip(", ") != "with":
                    yield f"Findings included {text[detail.end() :]}"


def _without_first(text: str, gives_away: Test) -> Iterator[str]:
    """ "CT showed a small effusion", of "CT showed a pulmonary embolism and a small effusion"."""
    found = _FIRST_FINDING.match(text)
    if found and "negated" not in cues_in(text[: found.start("rest")]) and gives_away(text[: found.start("rest")]):
        is_clause = re.search(r"\b(?:was|were|is|are|it|its|their)\b", found["rest"].partition(",")[0])
        is_pair = "between" in found["first"] or "respectively" in text
        if not (is_clause or is_pair or _BOUND_WITH.search(found["first"])):
            yield f"{found['frame']} {found['rest']}"


def _grounds(text: str) -> Iterator[str]:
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
        if _HAS_VALUE.search(_BRACKETS.sub("", grounds)) and not _NO_PHRASE.search(grounds):
            yield f"Findings included {grounds.removeprefix('the presence of ')}"


def _reasons_for_care(text: str) -> Iterator[str]:
    """ "The mass had grown to 7 cm", of "Since the mass had grown to 7 cm, it was resected"."""
    if (found := _BECAUSE.match(text)) and re.search(r"\d", found[1]):
        yield found[1]
    if found := _SINCE_PATIENT_HAD.search(text):
        yield found[1].capitalize() + found[2]
    if found := _FOR_FINDING.search(text) or _FOR_SIGNS.search(text) or _SEEN_IN_THEATRE.search(text):
        yield f"Findings included {found[1]}"


def _renamed(text: str, gives_away: Test, plain_name: str | None) -> Iterator[str]:
    """ "A 4-cm lesion in the liver", for "a 4-cm angiosarcoma in the liver". A hydatid cyst may stay "a cyst"."""
    for name in _diseases(text):
        kept = takewhile(_is_plain_modifier, name.core.split()[:-1])
        before, after = text[: name.start] + "".join(f"{word} " for word in kept), text[name.start + len(name.core) :]
        after = re.sub("^ (?:sac|cavity)\\b", "", after)
        head = plain_words(_BRACKETS.sub("", name.core))[-1]
        is_growth = head.endswith(("cyst", "abscess", "aneurysm", "oma"))
        is_seen = read_statement(text).source == "imaging" and "negated" not in cues_in(before)
        is_located = is_seen and _PLACE.match(after)
        is_described = _SIZE.search(text) or is_located or (plain_name and re.search(r"\b[Tt]he $", before))
        # The name may have taken the second word of "supra- and infratentorial" with it.
        is_noun = _AFTER_NOUN.match(after) and not before.endswith(("- and ", "- or "))
        is_verdict = _LINK.search(f" {before}"[-30:]) or "diagnos" in before
        if is_growth and is_described and is_noun and not is_verdict and gives_away(_with_place(text, name)):
            is_plural = bool(re.search(r"[^si]s$", name.core))
            as_kind = _joined(before, head, after, is_plural=is_plural)
            is_harmless = head in _PLAIN_GROWTHS and f"-{head}" not in name.core and not gives_away(as_kind)
            yield as_kind if is_harmless else _joined(before, plain_name or "lesion", after, is_plural=is_plural)


def _unnamed(text: str, gives_away: Test) -> Iterator[str]:
    """That a culture grew something is evidence, and so is the size of what an abbreviation names."""
    if read_statement(text).names_drug:
        return
    for pattern, wider_name in ((CULTURED_GERM, "an organism"), (SIZED_ABBREVIATION, "lesion")):
        if (found := pattern.search(text)) and gives_away(found["name"]):
            yield text[: found.start("name")] + wider_name + text[found.end("name") :]


def _joined(before: str, noun: str, after: str, *, is_plural: bool) -> str:
    before = f"{before[:-2]} " if _ends_in_modifier(before) else before
    before += "a " if not is_plural and re.search(rf"\b(?:of|with|{_SHOWS}) $", before) else ""
    before = re.sub(r"\b([Aa])n? $", r"\1n " if noun[0] in "aeiou" else r"\1 ", before)
    return before + noun + (("es" if noun.endswith("s") else "s") if is_plural else "") + after


def _ends_in_modifier(before: str) -> bool:
    """The comma of "a large, hydatid cyst" goes with the word that is dropped."""
    return before.endswith(", ") and _is_plain_modifier(before[:-2].rpartition(" ")[2] or ",")


def _is_plain_modifier(word: str) -> bool:
    """A size, a shape or a site, which says nothing of a growth's nature."""
    last = word.lower().rpartition("-")[2]
    is_site = not word_classes(last).groups.isdisjoint(("sites", "positions")) or bool(_PLACED.fullmatch(last))
    return is_site or word[0].isdigit() or last in cues("reports/parting", "kept modifiers")
