import re
import subprocess
import sys
from pathlib import Path

SCRIPTS = Path(__file__).parents[2] / "scripts"


def run(script, *arguments):
    result = subprocess.run([sys.executable, SCRIPTS / script, *arguments], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_the_published_scores_are_reproduced(real_data):
    run("reproduce_aie.py", real_data / "aie/transcripts_chatgpt.json", real_data / "aie/published_scores.csv")


def test_the_patient_finds_and_keeps_silent_about_as_often_as_the_manual_says(real_data):
    printed = run("measure_patient.py", "aie", real_data / "aie/transcripts_chatgpt.json", "--half", "second")
    finds, silent = (float(re.search(r"([\d.]+)% of", line)[1]) for line in printed.splitlines()[:2])
    assert finds >= 66 and silent >= 79
