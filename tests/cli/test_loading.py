import subprocess
import sys


def test_spacy_is_not_loaded_with_the_converter_and_can_be_afterwards(tmp_path):
    (tmp_path / "spacy.py").write_text("STAND_IN = True\n")
    code = (
        "import gc, sys; from convert.cli.loading import load_converter; load_converter(); "
        "assert 'lemminflect' in sys.modules and 'spacy' not in sys.modules and gc.isenabled(); "
        "from spacy import STAND_IN"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=False).returncode == 0
