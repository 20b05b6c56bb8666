"""Parts the evidence in a statement from the verdict or the treatment that it also tells.

Each cut gives a shorter wording. A broken fact is worse than a withheld one, so cuts are made at plain joints only.
"""

from collections.abc import Iterator
from itertools import islice

from convert.grammar.rendering import as_sentence
from convert.grammar.tagging import MAX_SENTENCE_CHARACTERS
from convert.reports.acts import sentences_in
from convert.reports.joints import GivesAway, diseases_in
from convert.reports.masking import renamed, with_place
from convert.reports.remainders import is_finding, is_whole
from convert.reports.shortening import shorter_wordings

_MOST_CUTS = 3
_MOST_TRIED = 100
_MOST_WORDINGS = 3


def evidence_in(text: str, gives_away: GivesAway, plain_name: str | None) -> list[str]:
    """The wordings of the statement that give a finding and nothing away, the fullest first.

    `plain_name` is a word such as "lesion" that the source has, and that may stand for a growth's name.
    """
    # Where a growth is named twice, "a lesion" would no longer say which one is meant.
    may_rename = sum(gives_away(with_place(text, name)) for name in diseases_in(text.rstrip(". "))) == 1

    def cuts(longer: str) -> Iterator[str]:
        yield from shorter_wordings(longer, gives_away)
        yield from renamed(longer, gives_away, plain_name) if may_rename else ()

    seen, found = {text}, []
    # A cut at a comma would leave the quotation mark behind it unclosed.
    level = [text.rstrip(". ").replace(",” ", "”, ")] if len(text) <= MAX_SENTENCE_CHARACTERS else []
    for _ in range(_MOST_CUTS):
        cut = dict.fromkeys(one for longer in level for one in cuts(longer))
        fresh = [one for one in cut if one not in seen and is_finding(one)][:_MOST_TRIED]
        seen.update(fresh)
        level = [one for one in fresh if gives_away(one)]
        found += [one for one in fresh if one not in level]
        # A further cut only shortens a wording, so one that is no longer than the best need not be cut again.
        level = [one for one in level if len(one) > max(map(len, found), default=0)]
    whole = (one for one in sorted(found, key=_rank) if is_whole(one, text))
    wordings = [*islice(whole, _MOST_WORDINGS)]
    # The sentence that a verdict's "these findings" points at needs no cut.
    *earlier, _ = sentences_in(text)
    if earlier and not gives_away(earlier[0]) and not any(one.startswith(earlier[0]) for one in wordings):
        wordings.insert(0, earlier[0])
    return [as_sentence(one) for one in wordings]


def _rank(wording: str) -> tuple[bool, int]:
    """The fullest comes first, but one that has lost the name of its test comes last."""
    return wording.startswith("Findings included"), -len(wording)
