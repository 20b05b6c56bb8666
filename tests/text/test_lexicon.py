import ast
from collections import Counter
from pathlib import Path

import convert
from convert.grammar.word_classes import NOUN_CUE_FILES, VERB_CUE_FILES, WORD_CUE_FILES
from convert.text.lexicon import cue_groups

GROUPS = Counter(group for file in (*WORD_CUE_FILES, *NOUN_CUE_FILES, *VERB_CUE_FILES) for group in cue_groups(file))


def test_no_two_token_cue_files_share_a_group_name():
    assert [group for group, count in GROUPS.items() if count > 1] == []


def test_every_group_that_a_rule_asks_for_exists():
    asked = set()
    for file in Path(convert.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "attr", getattr(node.func, "id", "")) == "cued":
                asked |= {argument.value for argument in node.args if isinstance(argument, ast.Constant)}
    assert len(asked) > 40
    assert asked - set(GROUPS) == {"negators"}  # Made in word_classes.py, from the cues of negation.
