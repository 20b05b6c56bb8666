"""Loads the converter quickly, by means that suit only a process of our own."""

import gc
import sys
from importlib import import_module


class _WithoutSpacy:
    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name == "spacy":
            raise ModuleNotFoundError(name=name)


def load_converter() -> None:
    # All that is loaded stays to the end, so the collector would walk it many times and find nothing.
    gc.disable()
    try:
        _import_lexicon()
        import_module("convert.api.build")
    finally:
        gc.freeze()
        gc.enable()


def _import_lexicon() -> None:
    """LemmInflect imports spaCy wherever that is installed, only to add two methods to its tokens."""
    finder = _WithoutSpacy()
    sys.meta_path.insert(0, finder)
    try:
        import_module("lemminflect")
    finally:
        sys.meta_path.remove(finder)
