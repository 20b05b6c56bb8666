"""Shows why a sentence is cut as it is: its tags, the construction that cuts it, and where the others refuse."""

import argparse
import linecache
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from types import FrameType
from typing import Any

from convert import ConvertError, split_facts
from convert.grammar.rendering import render
from convert.grammar.tokens import Tokens
from convert.splitting import sentence

_SPLITTER = str(Path(sentence.__file__).parent)


@dataclass
class Call:
    """One call of a function of the splitter."""

    name: str
    file: str = ""
    tokens: Tokens = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    calls: list["Call"] = field(default_factory=list)
    result: Any = None

    @property
    def guard(self) -> str:
        """The line that decided the result. For a plain `return []`, that is the condition before it."""
        sources = [(line, linecache.getline(self.file, line).strip()) for line in reversed(self.lines)]
        plain = ("return []", "return None", "return True", "return False", "for ", "continue")
        line, source = next((found for found in sources if not found[1].startswith(plain)), sources[0])
        return f"{self.name} ({Path(self.file).name}:{line}): {source}"


def traced(text: str) -> tuple[list[str], Call]:
    """The text's facts, and the calls that made them."""
    stack = [Call("")]

    def trace(frame: FrameType, event: str, value: object) -> Callable[..., Any] | None:
        code = frame.f_code
        if event == "call":
            is_followed = code.co_filename.startswith(_SPLITTER) or code.co_name == "sentence_faults"
            if not is_followed or code.co_name.startswith("<"):
                return None
            stack[-1].calls.append(Call(code.co_name, code.co_filename, frame.f_locals.get("tokens", [])))
            stack.append(stack[-1].calls[-1])
        elif event == "line":
            stack[-1].lines.append(frame.f_lineno)
        elif event == "return":
            stack.pop().result = value
        return trace

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        return [fact.text for fact in split_facts(text)], stack[0]
    finally:
        sys.settrace(previous)


def explain(call: Call) -> Iterator[str]:
    """A paragraph for the sentence, and one for each piece, since pieces are cut again."""
    if call.name == "split_introduction":
        yield f"split_introduction cuts: {' | '.join(map(render, call.result))}\n"
    if call.name == "sentence_faults":
        yield from (f"The verifier refuses the pieces: {fault.message}\n" for fault in call.result)
    if call.name == "split_tokens":
        yield " ".join(f"{token.text}/{token.tag}" for token in call.tokens)
        for attempt in (attempt for cut in call.calls if cut.name == "_cut" for attempt in cut.calls):
            yield from _outcome(attempt)
        if len(call.result) == 1:
            yield "  stays whole"
        yield ""
    for inner in call.calls:
        yield from explain(inner)


def _outcome(attempt: Call) -> Iterator[str]:
    if not attempt.name.startswith("split_"):
        yield from [f"  {attempt.name} claims the sentence: no later construction is tried"] if attempt.result else []
    elif attempt.result:
        yield f"  {attempt.name} cuts: {' | '.join(map(render, attempt.result))}"
    else:
        yield f"  refused by {attempt.guard}"
        yield from dict.fromkeys(_reasons(attempt, depth=2))


def _reasons(call: Call, depth: int) -> Iterator[str]:
    """The helpers behind a refusal: the last one asked, and any that refused after asking others."""
    for inner in call.calls:
        if inner.name != "split_tokens" and (inner is call.calls[-1] or (inner.calls and not inner.result)):
            yield f"{'  ' * depth}{'yes' if inner.result else 'no'} from {inner.guard}"
            yield from _reasons(inner, depth + 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sentence")
    try:
        facts, calls = traced(parser.parse_args().sentence)
    except ConvertError as error:
        parser.error(str(error))
    print(*explain(calls), "Facts, after verification:", *(f"  {fact}" for fact in facts), sep="\n")


if __name__ == "__main__":
    main()
