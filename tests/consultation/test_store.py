import gc
from dataclasses import replace

import pytest

from convert import ConvertError, compare_runs, run_consultations
from convert.comparison import page
from convert.consultation.store import TranscriptFile
from convert.consultation.transcript import Transcript
from tests.labelled_cases import labelled_case, write_folder

CASES = 30


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_folder(tmp_path_factory.mktemp("store") / "cases", list(map(labelled_case, range(CASES))))


def play(folder, out, **options):
    return run_consultations(folder, doctor=lambda _: "B", doctor_name="brief", out=out, **options)


def transcripts_in_memory():
    gc.collect()
    return sum(type(each) is Transcript for each in gc.get_objects())


def test_neither_playing_nor_resuming_nor_comparing_holds_the_transcripts(folder, tmp_path, monkeypatch):
    others, held, side = transcripts_in_memory(), [], page._side

    def count_at_the_last(transcript):
        if transcript.id == f"ward-{CASES - 1}":
            held.append(transcripts_in_memory() - others)

    def counting_side(name, transcript, beside):
        count_at_the_last(transcript)
        return side(name, transcript, beside)

    monkeypatch.setattr(page, "_side", counting_side)
    for resumed in (0, CASES):
        assert play(folder, tmp_path / "run", on_transcript=count_at_the_last).resumed == resumed
    compare_runs(tmp_path / "run", out=tmp_path / "out", by="rarity", cases=folder)
    assert len(held) == 3 and max(held) <= 4


def test_the_later_of_two_lines_stands_and_half_a_line_is_dropped(folder, tmp_path):
    path = play(folder, tmp_path, limit=3).out / "interactive.jsonl"
    file = TranscriptFile(path)
    file.save(file["ward-0"])
    file.save(replace(file["ward-1"], answer="C"))
    assert len(path.read_bytes().splitlines()) == 4
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n") + b'{"format_version":1,"id":"wa')

    file = TranscriptFile(path)
    file.tidy(first=["ward-2"])
    assert len(path.read_bytes().splitlines()) == 3
    for read in (file, TranscriptFile(path)):
        assert [(each.id, each.answer) for each in read.values()] == [("ward-2", "B"), ("ward-0", "B"), ("ward-1", "C")]


def test_a_file_that_changes_under_its_reader_is_noticed(folder, tmp_path):
    path = play(folder, tmp_path, limit=1).out / "interactive.jsonl"
    file = TranscriptFile(path)
    path.write_bytes(path.read_bytes().replace(b'"answer":"B"', b'"answer":"C"'))
    with pytest.raises(ConvertError, match="was changed while it was being read"):
        file["ward-0"]
