"""Lists the splitter's tests for literal words that no example pins, and fails if there is one.

A guard is pinned if some example comes out differently with the guard switched off. The splitter is loaded once, with
a switch around each guard, and an example is run again only for the guards that it sets off.
"""

import ast
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType

SPLITS = Path(__file__).parents[1] / "tests" / "splitting" / "examples.txt"
REPORT_SPLITS = SPLITS.with_name("report_examples.txt")
TAGS = Path(__file__).parents[1] / "tests" / "grammar" / "examples.txt"
# The other modules of the grammar look words up out of context, and cache what they find.
_CHECKED = re.compile(r"convert\.(splitting\.\w+|grammar\.(?!tokens|dictionary|word_classes)\w+)")
_WORD = re.compile(r"\bword\)?$|\.classes\.(verb|singular)$")
_CONSTANTS = re.compile(r"_[A-Z_]+")


def _is_literal(node: ast.expr) -> bool:
    if isinstance(node, ast.Tuple):
        return any(map(_is_literal, node.elts))
    return isinstance(getattr(node, "value", None), str) or bool(_CONSTANTS.fullmatch(ast.unparse(node).lstrip("*")))


class Switches(ast.NodeTransformer):
    """An import hook that wraps each guard of the splitter and the grammar in a call to `read`."""

    def __init__(self) -> None:
        self.guards: list[str] = []
        self.fired: set[int] = set()
        self.off = -1
        self.file = ""

    def read(self, guard: int, value: object, idle: bool) -> object:
        """`idle` is what the guard gives when its words are not there."""
        if bool(value) != idle:
            self.fired.add(guard)
        return idle if guard == self.off else value

    def switched(self, node: ast.expr, *, idle: bool) -> ast.expr:
        self.guards.append(f"{self.file}:{node.lineno}: {ast.unparse(node)}")
        return ast.Call(
            ast.Name("_read", ast.Load()), [ast.Constant(len(self.guards) - 1), node, ast.Constant(idle)], []
        )

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        is_guard = ast.unparse(node.func) == "says" and any(map(_is_literal, node.args[1:]))
        return self.switched(node, idle=False) if is_guard else node

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        is_guard = _WORD.search(ast.unparse(node.left)) and _is_literal(node.comparators[0])
        return self.switched(node, idle=isinstance(node.ops[0], ast.NotEq | ast.NotIn)) if is_guard else node

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if _CHECKED.fullmatch(name) else None
        if spec and spec.origin:
            spec.loader = _Loader(name, spec.origin)
        return spec


SWITCHES = Switches()


class _Loader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        SWITCHES.file = fullname.replace(".", "/") + ".py"
        tree = SWITCHES.visit(ast.parse(Path(self.path).read_text(encoding="utf-8")))
        return compile(ast.fix_missing_locations(tree), self.path, "exec")

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["_read"] = SWITCHES.read
        super().exec_module(module)


def read_examples(path: Path) -> dict[str, list[str]]:
    """Each text of the file with the indented lines below it."""
    examples: dict[str, list[str]] = {}
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith(" "):
            examples[next(reversed(examples))].append(line.strip())
        elif line and not line.startswith("#"):
            examples[line] = []
    return examples


def pinned(texts: Iterable[str], run: Callable[[str], object]) -> set[int]:
    found: set[int] = set()
    for text in texts:
        SWITCHES.off, SWITCHES.fired = -1, set()
        expected = run(text)
        for guard in SWITCHES.fired - found:
            SWITCHES.off = guard
            try:
                is_same = run(text) == expected
            except (IndexError, StopIteration):
                is_same = False
            found |= set() if is_same else {guard}
    return found


def main() -> int:
    sys.meta_path.insert(0, SWITCHES)
    # Imported only now, so that the hook sees the modules load.
    from convert import split_facts
    from convert.case import Demographics
    from convert.grammar.closed_classes import fixed_tag
    from convert.grammar.tagging import tagged
    from convert.layout.sentences import find_sentences
    from convert.splitting.record import split_into_facts

    def facts(text: str) -> list[str]:
        fixed_tag.cache_clear()
        tagged.cache_clear()
        return [fact.text for fact in split_facts(text)]

    def report_facts(text: str) -> list[str]:
        fixed_tag.cache_clear()
        tagged.cache_clear()
        return [fact.text for fact in split_into_facts(text, find_sentences(text), Demographics(), cautious=True)]

    def tags(text: str) -> list[str]:
        fixed_tag.cache_clear()
        tagged.cache_clear()
        return [token.tag for token in tagged(text)]

    found = pinned(read_examples(SPLITS), facts) | pinned(read_examples(TAGS), tags)
    found |= pinned(read_examples(REPORT_SPLITS), report_facts)
    loose = [guard for number, guard in enumerate(SWITCHES.guards) if number not in found]
    print(*loose, f"{len(found)} of {len(SWITCHES.guards)} guards are pinned by an example.", sep="\n")
    return 1 if loose or not found else 0


if __name__ == "__main__":
    sys.exit(main())
