"""The row types as Arrow schemas."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import pyarrow as pa
from pydantic import BaseModel

from convert.dataset.rows import ROW_TYPES
from convert.settings import Target

_SCALARS = {str: "string", int: "int64", float: "float64", bool: "bool"}


@cache
def arrow_schema(target: Target) -> pa.Schema:
    return pa.schema(list(_arrow_type(ROW_TYPES[target])))


def leaf_names(fields: Iterable[pa.Field], prefix: str = "") -> Iterator[str]:
    """The columns and their parts that hold plain values, as in `facts.spans.start`."""
    for field in fields:
        kind = field.type.value_type if pa.types.is_list(field.type) else field.type
        yield from leaf_names(kind, f"{prefix}{field.name}.") if pa.types.is_struct(kind) else [prefix + field.name]


def _arrow_type(annotation: Any) -> pa.DataType:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin in (Union, UnionType):
        (present,) = (argument for argument in arguments if argument is not NoneType)
        return _arrow_type(present)
    if origin is Literal:
        return pa.string()
    if origin is tuple:
        return pa.list_(_arrow_type(arguments[0]))
    if annotation in _SCALARS:
        return pa.type_for_alias(_SCALARS[annotation])
    if issubclass(annotation, BaseModel):
        return pa.struct({name: _arrow_type(field.annotation) for name, field in annotation.model_fields.items()})
    return pa.struct({name: _arrow_type(hint) for name, hint in get_type_hints(annotation).items()})


def plain_name(name: str) -> str:
    """A column's name however it was typed: "Question type" is question_type."""
    return re.sub(r"[\s-]+", "_", name.strip().casefold())
