"""Cases that pass through the stages together come out as they do alone."""

from convert import CaseSettings
from convert.case import Case, Rejected
from convert.dataset.rows import Kept
from convert.pipeline import converter
from convert.pipeline.plan import plan_stages

STORY = "A {}-year-old man presents with a cough. He has no fever or chills. What is the most likely diagnosis?"


def test_a_batch_gives_each_row_its_own_outcome_in_order(monkeypatch):
    monkeypatch.setattr(converter, "_CHARACTERS_A_RUN", 2 * len(STORY))
    settings, targets = CaseSettings(), ("interactive",)
    convert = converter.Converter(plan_stages(settings, targets), targets, settings)
    texts = [STORY.format(31), "12 34", *map(STORY.format, (42, 53, 64))]
    rows = [Case(id=str(at), source="own", source_id=str(at), vignette=text) for at, text in enumerate(texts)]
    rows.insert(3, Rejected("unread", "test", "read", "broken_row", "not JSON."))

    together = convert.convert_batch(rows)

    assert list(map(type, together)) == [Kept, Rejected, Kept, Rejected, Kept, Kept]
    assert together == [convert.convert(row) for row in rows]
