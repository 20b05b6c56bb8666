"""Whether an answer has all of a long key, in another order or joined by other words."""

from collections.abc import Iterator, Sequence

from convert.consultation.scoring.answer_parts import CUES, Part, affirmed_parts, affirmed_words, main_part
from convert.consultation.scoring.answer_words import is_designator, is_disease, is_growth, is_site, roots, telling
from convert.consultation.scoring.kinship import are_listed_apart, are_of_one_kind
from convert.consultation.scoring.name_matching import is_another_name
from convert.consultation.scoring.reservations import is_left_open
from convert.text.spelling import spelt_cues

# An answer doesn't have this many of the key's telling words by chance.
_LONG_KEY = 4


def retells(key: Sequence[Part], answer: Sequence[Part]) -> bool:
    """Each phrase of the key has to be in one piece: "lung abscess" is not in "brain abscess from lung cancer"."""
    phrases = [roots(telling(part.words)) for part in key if not part.is_hedged]
    if not is_long(key) or any(part.is_denied for part in key):
        return False
    pieces = [roots(words) for words in _pieces(key, answer)]
    return _leads_to_key(key, answer) and all(any(phrase <= piece for piece in pieces) for phrase in phrases)


def is_long(key: Sequence[Part]) -> bool:
    return len(roots(word for part in key if not part.is_hedged for word in telling(part.words))) >= _LONG_KEY


def _leads_to_key(key: Sequence[Part], answer: Sequence[Part]) -> bool:
    """Whether the answer starts with the key, or with what is neither a rival to it nor the first of a list."""
    wanted, main = main_part(key), main_part(answer)
    if main.is_hedged:
        return False
    own, name = roots(affirmed_words(key)), roots(telling(main.name))
    if name <= own or (len(name & own) > 1 and not _names_another(key, main) and not are_listed_apart(wanted, main)):
        return True
    is_rival = are_of_one_kind(wanted, main) or are_listed_apart(wanted, main)
    rest = affirmed_parts(answer)[1:]
    links = spelt_cues(CUES, "alongside", "effect", "cause") | {"and"}
    is_list = any(part.role == "addition" or part.opener not in links or _names_another(key, part) for part in rest)
    return not is_rival and not is_list


def _pieces(key: Sequence[Part], answer: Sequence[Part]) -> Iterator[list[str]]:
    for at, part in enumerate(answer):
        if part.is_denied or part.is_hedged or _names_another(key, part):
            continue
        words = part.settled_words
        if part.is_spread:
            words = [*words, *main_part(answer).words]
        elif at and part.opener == "and" and all(map(is_site, answer[at - 1].words)):
            # "Brain and bone metastases" are brain metastases too.
            words = [*words, *answer[at - 1].words]
        yield [*words, "tumor"] if "metastatic" in words or any(map(is_growth, words)) else words


def _names_another(key: Sequence[Part], part: Part) -> bool:
    """By a disease that the key lacks, or by a last word such as "repair"."""
    wanted, own = main_part(key), roots(affirmed_words(key))
    added = [word for word in telling(part.name) if not roots([word]) <= own]
    is_renamed = any(word in added and not (is_site(word) or is_designator(word)) for word in part.name[-1:])
    is_changed = is_renamed or any(map(is_disease, added)) or is_another_name(wanted, part, added)
    return is_changed or is_left_open(part, wanted)
