import json

from scripts.measure_grader import count_grades, is_set_aside, shares


def test_shares_count_only_labelled_answers_of_the_chosen_part(tmp_path):
    verdicts = [("Acute gout", True), ("Gout", False), ("Asthma", False), ("Gout and asthma", True), ("Gout", None)]
    path = tmp_path / "verdicts.jsonl"
    path.write_text(
        "".join(json.dumps({"gold": "Gout", "predicted": said, "gpt": gpt}) + "\n" for said, gpt in verdicts)
    )
    assert list(shares(count_grades(path, is_set_aside("Gout"))).values()) == [(3, 4), (2, 3), (1, 2), (1, 1)]
    assert not count_grades(path, not is_set_aside("Gout"))
