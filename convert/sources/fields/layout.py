"""Works out which column holds which field."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from convert.errors import ConvertError
from convert.sources.fields.chats import is_chat_reply
from convert.sources.fields.columns import FIELDS, has_word, leaf, option_columns, split_columns, usual_names
from convert.sources.fields.contents import Column, Contents
from convert.sources.fields.options import marks_its_answer
from convert.sources.fields.vignette_columns import map_hint, passed_over, unnamed_vignette, with_parts
from convert.sources.files.rows import plain_name

Fields = dict[str, tuple[str, ...]]

_LISTS = ("vignette", "options", "metadata")
# Longer columns are not carried as metadata: a whole article, say, may be under another licence.
_LONGEST_METADATA = 300
_LONGEST_REPLY = 100
_ROW_INDEX = re.compile(r"#\d+|Unnamed: \d+|__index_level_\d+__")


@dataclass(frozen=True)
class ColumnLayout:
    """The columns of each field that the file has. Only `vignette`, `options` and `metadata` can have several."""

    fields: Mapping[str, tuple[str, ...]]
    unused: tuple[str, ...] = ()
    # Why the case may be in other columns, and how to settle that.
    doubt: str = ""

    def columns(self, field: str) -> tuple[str, ...]:
        return self.fields.get(field, ())

    def value(self, field: str, values: Mapping[str, object]) -> object:
        return values.get(self.fields[field][0]) if self.fields.get(field) else None


def find_layout(contents: Contents, mapped: Mapping[str, str], file: str, own_data: bool) -> ColumnLayout:
    """`mapped` has the columns that the user named. Only in `own_data` is the case looked for in further columns."""
    fields = {field: _named(field, wanted, list(contents), file) for field, wanted in mapped.items()}
    if not all(name.startswith("#") for name in contents):
        fields = {**_recognise(_free(contents, fields)), **fields}
    elif not any(mapped.values()):
        fields = {**_headerless(contents), **fields}
    if "vignette" not in mapped:
        fields |= _vignette(contents, fields, own_data)
    if not fields.get("vignette") and fields.get("question"):
        fields["vignette"] = fields.pop("question")
    if not fields.get("vignette"):
        raise ConvertError(f"{file}: {_no_vignette(contents)}")
    free, vignette = _free(contents, fields), [contents[name] for name in fields["vignette"]]
    if "vignette" not in mapped:
        _require_patients(vignette, free, file)
    rest = [one for one in free if not _ROW_INDEX.fullmatch(one.name)]
    fields.setdefault("metadata", tuple(one.name for one in rest if one.length <= _LONGEST_METADATA))
    return ColumnLayout(
        {field: fields[field] for field in FIELDS if fields.get(field)},
        tuple(one.name for one in rest if one.name not in fields["metadata"]),
        passed_over(vignette, free) if own_data and "vignette" not in mapped else "",
    )


def _free(contents: Contents, fields: Fields) -> list[Column]:
    used = {name for names in fields.values() for name in names}
    return [one for name, one in contents.items() if name not in used]


def _listed(columns: Sequence[str]) -> str:
    return ", ".join(repr(column[:40]) for column in columns[:30]) + (", …" if len(columns) > 30 else "")


def _named(field: str, wanted: str, columns: list[str], file: str) -> tuple[str, ...]:
    if field not in FIELDS:
        raise ConvertError(f"--map {field}={wanted}: {field!r} is not a field. The fields are {', '.join(FIELDS)}.")
    is_one = field not in _LISTS or wanted in columns or (field == "vignette" and _alike(wanted, columns))
    found: list[str] = []
    for name in filter(None, map(str.strip, [wanted] if is_one else split_columns(wanted))):
        matches = [name] if name in columns else _alike(name, columns)[:1]
        if not matches and name.lstrip("#").isdecimal():
            matches = columns[int(name.lstrip("#")) - 1 :][: int(name.lstrip("#")) > 0]
        if not matches and field == "vignette":
            matches = _inside(name, columns)
        if not matches:
            raise ConvertError(f"{file}: there is no column {name!r} for {field}. The columns are {_listed(columns)}.")
        found += matches
    return tuple(found)


def _alike(name: str, columns: list[str]) -> list[str]:
    return [column for column in columns if plain_name(name) in (plain_name(column), leaf(column))]


def _inside(record: str, columns: list[str]) -> list[str]:
    """What a nested record holds of the case. Its answer, above all, is left for its own field."""
    fields = usual_names(*FIELDS[1:-1])
    inside = [column for column in columns if plain_name(record) == plain_name(column.rpartition(".")[0])]
    return [column for column in inside if leaf(column) not in fields and not has_word(column, "commentary")]


def _headerless(contents: Contents) -> Fields:
    """MMLU's layout: the stem, the options, the answer."""
    columns, lengths = list(contents), [one.length for one in contents.values()]
    if len(columns) < 4 or lengths[-1] > max(3, min(lengths)):
        return {}
    return {"vignette": (columns[0],), "options": tuple(columns[1:-1]), "answer": (columns[-1],)}


def _recognise(columns: list[Column]) -> Fields:
    marked = next((one for one in columns if one.mostly(marks_its_answer)), None)
    # Where names are alike, the outermost and then the first wins.
    ordered = sorted((one.name for one in columns if one is not marked), key=lambda name: name.count("."))
    by_name = {leaf(name): name for name in reversed(ordered)}
    fields: Fields = {"options": (marked.name,)} if marked else {}
    for field in FIELDS[:-1]:
        if names := [name for name in usual_names(field) if name in by_name]:
            fields.setdefault(field, (by_name[names[0]],))
    if "options" not in fields and (options := option_columns(by_name)):
        fields["options"] = options
    return _implied({name: one for one in columns if by_name.get(name := leaf(one.name)) == one.name}, fields) | fields


def _implied(columns: Mapping[str, Column], fields: Fields) -> Fields:
    """Fields that a column holds only because of what it is beside, or of its form."""
    replies = [one for one in columns.values() if one.mostly(is_chat_reply)]
    for asked, reply in (("instruction", "output"), ("prompt", "completion")):
        # An output that is an essay is no answer to score by.
        if asked in columns and reply in columns and columns[reply].length <= _LONGEST_REPLY:
            replies.append(columns[reply])
    implied: Fields = {"answer": (replies[0].name,)} if replies else {}
    listed = columns.get("answers")
    # Beside the right one, these are the answers to choose from.
    if (
        listed
        and fields["answer"] != (listed.name,)
        and listed.mostly(lambda cell: isinstance(cell, list) and cell[1:])
    ):
        implied["options"] = (listed.name,)
    return implied


def _vignette(contents: Contents, fields: Fields, own_data: bool) -> Fields:
    question = contents[fields["question"][0]] if fields.get("question") else None
    free = _free(contents, {**fields, "vignette": ()})
    main = contents[fields["vignette"][0]] if "vignette" in fields else unnamed_vignette(free, question)
    is_stem = main is None and question is not None and (question.opens_cases >= 0.25 or not own_data)
    main = question if is_stem else main
    columns = with_parts(main, free) if own_data else [main] if main else []
    return {"vignette": tuple(one.name for one in columns), **({"question": ()} if is_stem else {})}


def _no_vignette(contents: Contents) -> str:
    texts = [one for one in contents.values() if one.words > 2]
    best = max(texts, key=lambda one: (one.opens_cases > 0.5, one.length), default=None)
    columns = f"The columns are {_listed(list(contents))}."
    if best is None:
        return f"no column holds text that could be a vignette. {columns} Put each case in a column named vignette."
    several = ", and repeat --map if the case lies in several" if sum(one.words > 4 for one in texts) > 1 else ""
    hint = map_hint([best.name])
    return f"no column has a usual name for the vignette. {columns} Name the right one, as in {hint}{several}."


def _require_patients(vignette: list[Column], free: list[Column], file: str) -> None:
    """A column of bare questions must not pass for the vignettes while those go under a name that we don't know."""
    if leaf(vignette[0].name) in usual_names("question") and vignette[0].mentions_patients < 0.25:
        others = [one for one in free if not _ROW_INDEX.fullmatch(one.name)]
        best = max(others, key=lambda one: one.mentions_patients, default=None)
        if best and best.mentions_patients > 0.5:
            raise ConvertError(
                f"{file}: {vignette[0].name!r} holds no patients, but {best.name!r} does. "
                f"Say which is the vignette, as in {map_hint([best.name])}."
            )
