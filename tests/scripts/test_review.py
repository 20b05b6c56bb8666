import pytest

from convert import build_dataset
from scripts import draw_review_sample, score_review


def test_each_folder_gives_the_same_cases_in_one_shuffled_list(tmp_path):
    folders = [build_dataset("medqa", to=["interactive"], sample=True, out=tmp_path / name).out for name in "ab"]
    items = draw_review_sample.drawn(folders, 6, seed=1)
    ids = [sorted(case.id for folder, case in items if folder == one) for one in folders]
    assert ids[0] == ids[1] and len(set(ids[0])) == 6
    assert [folder for folder, _ in items] != folders * 6


def test_a_grave_fault_spoils_play_a_lesser_one_cleanness_and_filler_neither():
    cases = [(10, ["wrong"]), (10, ["section", "section"]), (10, ["filler"]), (10, [])]
    counts = {name: (count, total) for name, count, total in score_review.figures(cases)}
    assert (counts["playable cases"], counts["clean cases"], counts["section"]) == ((3, 4), (2, 4), (2, 40))


def test_a_misspelt_kind_is_refused_rather_than_counted_as_clean():
    with pytest.raises(SystemExit, match="wrnog"):
        score_review.by_folder({"1": {"folder": "a", "facts": 3}}, [{"item": 1, "faults": [{"kind": "wrnog"}]}])
