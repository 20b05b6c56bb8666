"""A damaged shard is named, and never read as other cases."""

import random

from convert import ConvertError
from convert.dataset.folder import read_cases
from tests.small_conversions import convert, questions


def test_a_flipped_bit_in_the_data_changes_no_case_silently(tmp_path):
    out = convert(tmp_path / "out", questions(5))
    (shard,) = out.rglob("*.parquet")
    stored, cases, draw, refusals = shard.read_bytes(), list(read_cases(out)), random.Random(0), 0
    footer = 8 + int.from_bytes(stored[-8:-4], "little")
    for _ in range(100):
        damaged = bytearray(stored)
        damaged[draw.randrange(len(stored) - footer)] ^= 1 << draw.randrange(8)
        shard.write_bytes(damaged)
        try:
            assert list(read_cases(out)) == cases
        except ConvertError as error:
            refusals += str(out) in str(error)
    assert refusals > 20
