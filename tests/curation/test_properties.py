"""Whatever is merged and selected, each case comes out once: as it was, or in rejected.jsonl."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from convert import CheckFailedError, merge_datasets, select_cases
from convert.curation.sampling import Sampler
from convert.dataset import parts
from convert.dataset.folder import check_files, read_cases, read_rejected, read_rows
from tests.curation.cases import case, folder, retold

TARGETS = ("interactive", "structured", "gradient")
CONDITIONS = ["patient.sex=male", "patient.age_years<27", "split=train", "split=test", "source!=a", "flag=none"]


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    home = tmp_path_factory.mktemp("properties")
    contents = {
        "a": ("test", [case(0), case(1), case(1), case(2)]),
        "b": ("train", [retold(0), case(3), case(4), case(2), case(5)]),
        "c": ("test", [{"vignette": "?"}, case(6), case(7), retold(3)]),
        "d": ("validation", [case(8)]),
    }
    return [folder(home / name, rows, split=split, to=TARGETS) for name, (split, rows) in contents.items()]


def rows_of(*converted):
    return sorted(
        ((target, row) for one in converted for target in TARGETS for row in read_rows(one, target)),
        key=lambda pair: (pair[0], pair[1]["id"]),
    )


def cases_of(*converted):
    return Counter((one.id, one.split) for path in converted for one in read_cases(path))


@settings(max_examples=15)
@given(
    order=st.lists(st.integers(0, 3), min_size=1, unique=True),
    rows_per_part=st.integers(1, 9),
    where=st.lists(st.sampled_from(CONDITIONS), max_size=2),
    drop=st.lists(st.sampled_from(["duplicate", "near_duplicate"]), max_size=1),
    against=st.lists(st.integers(0, 3), max_size=1),
    sample=st.none() | st.tuples(st.integers(1, 4), st.sampled_from([None, "split", "flag"]), st.integers(-5, 5)),
)
def test_no_row_is_lost_or_changed(folders, tmp_path_factory, order, rows_per_part, where, drop, against, sample):
    home, parents = tmp_path_factory.mktemp("example"), [folders[number] for number in order]
    options = dict(zip(("count", "stratify", "seed"), sample or (), strict=False))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(parts, "ROWS_PER_PART", rows_per_part)
        merged = merge_datasets(parents, out=home / "merged").out
        assert (rows_of(merged), cases_of(merged)) == (rows_of(*parents), cases_of(*parents))
        try:
            others = [folders[number] for number in against]
            summary = select_cases(merged, out=home / "chosen", where=where, drop=drop, against=others, **options)
        except CheckFailedError:
            assert not (home / "chosen").exists()
            return
    kept = cases_of(summary.out)
    left_out = Counter((row.id, row.split) for row in read_rejected(summary.out / "rejected.jsonl"))
    assert kept + left_out == cases_of(merged)
    assert (summary.counts.kept, summary.counts.rejected) == (options.get("count", kept.total()), left_out.total())
    ids = {name for name, _ in kept}
    assert rows_of(summary.out) == [pair for pair in rows_of(merged) if pair[1]["id"].partition("@")[0] in ids]
    assert check_files(summary.out) == []


@given(st.lists(st.tuples(st.sampled_from("abcde"), st.booleans()), max_size=60), st.integers(), st.data())
def test_each_stratum_is_within_one_case_of_its_share(cases, seed, data):
    cases, sampler = [("a", True), *cases], Sampler(seed)
    for number, (stratum, _) in enumerate(cases):
        sampler.add(str(number), stratum)
    sizes = Counter(stratum for stratum, eligible in cases if eligible)
    count = data.draw(st.integers(1, sizes.total()))
    drawn = [cases[place] for place in np.flatnonzero(sampler.draw(count, np.array([one[1] for one in cases])))]
    assert (len(drawn), all(eligible for _, eligible in drawn)) == (count, True)
    for stratum, size in sizes.items():
        assert abs(drawn.count((stratum, True)) - count * size / sizes.total()) < 1
