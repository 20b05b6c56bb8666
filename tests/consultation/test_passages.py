import pytest

from convert import ConvertError
from convert.consultation.passages import PassageFolder

GOUT = "# Crystals\n\nUrate crystals are needles.\n\nColchicine eases a flare, and may cause diarrhoea.\n"


@pytest.fixture
def shelf(tmp_path):
    (tmp_path / "joints").mkdir()
    (tmp_path / "joints" / "acute_gout.md").write_text(GOUT, encoding="utf-8")
    (tmp_path / "lungs.TXT").write_text("Löffler syndrome passes by itself.\r\n\r\nAsthma wheezes.", encoding="utf-16")
    (tmp_path / "._lungs.txt").write_bytes(b"\x00\x05asthma")
    return tmp_path


@pytest.mark.parametrize(
    ("query", "source", "text"),
    [
        ("needle-shaped crystal", "joints/acute_gout.md", "# Crystals Urate crystals are needles."),
        ('diarrhea "NOT" gout*', "joints/acute_gout.md", "Colchicine eases a flare, and may cause diarrhoea."),
        ("Loffler", "lungs.TXT", "Löffler syndrome passes by itself."),
    ],
)
def test_the_best_paragraph_comes_first(shelf, query, source, text):
    (best,) = PassageFolder(shelf).search(query, 1)
    assert (best.source, best.text) == (source, text)


def test_a_files_name_is_searched_and_hidden_files_are_not(shelf):
    folder = PassageFolder(shelf)
    assert [len(folder.search(query, 5)) for query in ("gout", "asthma", "zebra", "?")] == [2, 1, 0, 0]


def test_the_name_changes_with_the_text(shelf):
    before = PassageFolder(shelf).name
    (shelf / "more.txt").write_text("Another passage.", encoding="utf-8")
    assert before != PassageFolder(shelf).name


def test_a_folder_without_passages_is_refused(tmp_path):
    with pytest.raises(ConvertError, match=r"no \.txt or \.md file"):
        PassageFolder(tmp_path)
    with pytest.raises(ConvertError, match="is not a folder"):
        PassageFolder(tmp_path / "missing")
