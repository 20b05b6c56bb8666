import os
import subprocess
import sys

import pytest

from convert.dataset.folder import read_rows
from tests.small_conversions import convert, question


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_redirected_output_is_utf8_whatever_the_code_page(tmp_path, flags):
    row = question(1)
    folder = convert(tmp_path / "cases", [row | {"question": f"Her folate is 2 μg/L. {row['question']}"}])
    (case,) = read_rows(folder, "interactive")
    command = [sys.executable, "-m", "convert", "show", str(folder), case["id"], *flags]
    done = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True, check=True)
    assert "μg/L" in done.stdout.decode()
