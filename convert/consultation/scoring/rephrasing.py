"""Puts the parts of a diagnosis in one order, so that two ways of saying the same thing compare equal."""

from dataclasses import replace

from convert.consultation.scoring.answer_parts import CUES, Part
from convert.consultation.scoring.answer_words import (
    is_designator,
    is_disease,
    is_growth,
    is_qualifier,
    is_site,
    telling,
)
from convert.consultation.scoring.kinship import names_disease
from convert.text.spelling import spelt_cues


def rephrased(parts: list[Part]) -> list[Part]:
    for step in (_with_shared_name, _narrowed, _with_details, _primary_first):
        parts = step(parts)
    return parts


def _with_shared_name(parts: list[Part]) -> list[Part]:
    """Reads "oral and cutaneous lichen planus" as one name with two sites."""
    if len(parts) < 2 or parts[1].opener != "and" or parts[0].site or parts[0].is_denied or parts[1].is_denied:
        return parts
    first, second, *rest = parts
    sites = telling(first.name)
    if not sites or not all(map(is_site, sites)) or names_disease(first):
        return parts
    return [
        replace(first, name=first.name + second.name, site=second.site, brackets=first.brackets + second.brackets),
        *rest,
    ]


def _narrowed(parts: list[Part]) -> list[Part]:
    """Reads "nephrotic syndrome, likely amyloidosis" as "amyloidosis (nephrotic syndrome)"."""
    if len(parts) < 2 or parts[0].role != "main" or parts[0].is_hedged or parts[1].is_denied:
        return parts
    broad, narrow, *rest = parts
    if narrow.role != "addition" or narrow.opener not in spelt_cues(CUES, "narrowing") or not names_disease(narrow):
        return parts
    return [replace(narrow, role="main", brackets=[*narrow.brackets, [broad]]), *rest]


def _with_details(parts: list[Part]) -> list[Part]:
    """With a type, a side or a variant that follows the name taken into it: "diabetes, type 2"."""
    while len(parts) > 1 and parts[1].role == "addition" and not (parts[1].is_denied or parts[1].is_hedged):
        details = [word for word in parts[1].words if is_designator(word) or is_qualifier(word)]
        # In "dissection, Stanford type A", the other word only says whose types they are.
        is_type = parts[1].is_description and any(map(is_designator, details)) and len(parts[1].words) == 2
        if any(map(is_disease, parts[1].words)):
            break
        if details and (is_type or details == parts[1].words):
            parts[0].name += details
        elif parts[1].is_description and not details:
            parts[0].brackets.append([parts[1]])
        else:
            break
        del parts[1]
    return parts


def _primary_first(parts: list[Part]) -> list[Part]:
    """Reads "liver metastasis from a melanoma" as "melanoma with liver metastasis"."""
    if not parts or parts[0].role != "main" or parts[0].is_hedged or parts[0].name[-1:] != ["metastatic"]:
        return parts
    first, *rest = parts
    spread = Part("companion", first.name, is_spread=True)
    if any(map(is_growth, first.site)):
        return [replace(first, name=first.site, site=[]), spread, *rest]
    if rest and rest[0].role == "cause" and not rest[0].is_denied and any(map(is_growth, rest[0].name)):
        return [replace(rest[0], role="main"), replace(spread, site=first.site), *rest[1:]]
    return parts
