"""Write the JSON Schemas in schemas/ from the models, or with --check, fail if they are not current."""

import argparse
import json
import sys
from pathlib import Path

from pydantic import BaseModel

from convert.corrections.file import CorrectionsFile
from convert.dataset.manifest import Manifest
from convert.dataset.rows import ROW_TYPES
from convert.sources.spec import SourceSpec

DIALECT = "https://json-schema.org/draft/2020-12/schema"
MODELS: dict[str, type[BaseModel]] = {
    **{str(target): row_type for target, row_type in ROW_TYPES.items()},
    "manifest": Manifest,
    "source-spec": SourceSpec,
    "corrections": CorrectionsFile,
}


def schema_files() -> dict[str, str]:
    return {
        f"{name}.schema.json": json.dumps({"$schema": DIALECT, **model.model_json_schema()}, indent=2) + "\n"
        for name, model in MODELS.items()
    }


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing; exit 1 if a schema is not current")
    parser.add_argument("--folder", type=Path, default=Path(__file__).parents[1] / "schemas")
    options = parser.parse_args(arguments)
    wanted = schema_files()
    found = {path.name: path.read_text(encoding="utf-8") for path in options.folder.glob("*.schema.json")}
    stale = sorted(name for name in wanted.keys() | found.keys() if wanted.get(name) != found.get(name))
    if options.check and stale:
        print(f"Not current in {options.folder}: {', '.join(stale)}. Run `make schemas`.", file=sys.stderr)
        return 1
    for name in stale:
        if name in wanted:
            (options.folder / name).write_text(wanted[name], encoding="utf-8")
        else:
            (options.folder / name).unlink()
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
