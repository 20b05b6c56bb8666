"""Small converted folders, for tests of cards, diffs and publishing."""

import hashlib
import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from convert.api.build import build_dataset
from convert.dataset.folder import read_manifest, read_rows
from convert.dataset.hashing import hash_file
from convert.dataset.rows import json_lines
from convert.settings import SourceSettings

OPTIONS = {"A": "Gout", "B": "Cellulitis", "C": "Septic arthritis", "D": "Fracture"}


def question(number: int, **replaced: object) -> dict:
    """A row in MedQA's layout, different for each number."""
    text = (
        f"A {20 + number % 60}-year-old man comes to the clinic because of a swollen toe for {number + 2} days. "
        "He has no fever. He takes hydrochlorothiazide. His pulse is 82/min. What is the most likely diagnosis?"
    )
    return {"question": text, "options": OPTIONS, "answer": "Gout", "answer_idx": "A", **replaced}


def questions(count: int) -> list[dict]:
    return [question(number) for number in range(count)]


def write_lines(path: Path, rows: list[dict]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def convert(out: Path, splits: dict[str, list[dict]] | list[dict], *, to=("interactive",), **options) -> Path:
    """Rows as MedQA. A bare list is the test split."""
    splits = splits if isinstance(splits, dict) else {"test": splits}
    inputs = [write_lines(out.parent / f"{out.name}-input" / f"{name}.jsonl", rows) for name, rows in splits.items()]
    build_dataset("medqa", to=to, inputs=inputs, out=out, **options)
    return out


def convert_own_file(out: Path, rows: list[dict], license: str | None = None, **options) -> Path:
    source = write_lines(out.parent / "ward_cases.jsonl", rows)
    build_dataset(source, to="interactive", out=out, source_settings=SourceSettings(license=license), **options)
    return out


def convert_articles(out: Path, license_paths: list[str], title: str = "Gout: a case report", **options) -> Path:
    """One case report for each licence, given as the end of its address: by-nc/4.0."""
    folder = out.parent / f"{out.name}-articles"
    folder.mkdir(exist_ok=True)
    for number, path in enumerate(license_paths):
        (folder / f"PMC{9000 + number}.xml").write_text(
            f"""<article article-type="case-report" xmlns:xlink="http://www.w3.org/1999/xlink"><front><article-meta>
            <article-id pub-id-type="pmc">{9000 + number}</article-id>
            <title-group><article-title>{title}</article-title></title-group>
            <pub-date pub-type="epub"><day>4</day><month>3</month><year>2021</year></pub-date>
            <permissions><license xlink:href="https://creativecommons.org/licenses/{path}/"/></permissions>
            </article-meta></front><body><sec><title>Case presentation</title>
            <p>A {30 + number}-year-old woman presented with a painful ankle for {number + 2} days. She had no fever.
            She was taking furosemide. On examination the ankle was red. Her serum urate level was 9.8 mg/dL.
            She was diagnosed with gout. She was treated with colchicine. She recovered within a week.</p>
            </sec></body></article>""",
            encoding="utf-8",
        )
    build_dataset("pmc", to=("interactive", "structured"), inputs=folder, out=out, **options)
    return out


def rewrite(folder: Path, change, target: str = "interactive") -> Path:
    """Make the folder what another release might have written: `change` maps a shard's table to a new one."""
    manifest = read_manifest(folder).model_dump(mode="json")
    for split, table in manifest["targets"][target].items():
        for name in table["files"]:
            pq.write_table(change(pq.read_table(folder / name)), folder / name)
            manifest["files"][name] = dict(hash_file(folder / name))
        table["row_hash"] = hashlib.sha256(json_lines(read_rows(folder, target, split))).hexdigest()
    (folder / "manifest.json").write_text(json.dumps(manifest))
    return folder


def first_row(edit):
    """A change for `rewrite` that edits the first row in place."""

    def change(table: pa.Table) -> pa.Table:
        rows = table.to_pylist()
        edit(rows[0])
        return pa.Table.from_pylist(rows, table.schema)

    return change
