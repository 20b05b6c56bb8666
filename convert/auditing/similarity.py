"""Finds near-duplicates among many texts, by MinHash: 128 bytes a text, and no comparison of all pairs."""

from collections.abc import Iterator
from hashlib import shake_128
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from convert.text.words import plain_words

# The share of neighbouring word pairs that two texts have in common (Jaccard) from which they count as alike.
THRESHOLD = 0.65
_HASHES = 128
# Texts are compared only where four hashes in a row agree, and each with no more than this many of those.
_CANDIDATES_PER_BAND = 8
_BLOCK = 1 << 14
_MULTIPLIERS = np.frombuffer(shake_128(b"medconvert").digest(8 * _HASHES), dtype="<u8") | np.uint64(1)


class Signatures:
    """The MinHash signatures of a list of texts."""

    def __init__(self) -> None:
        self._bytes = bytearray()

    def append(self, text: str) -> None:
        words = plain_words(text)
        pairs = {crc32(f"{first} {second}".encode()) for first, second in zip(["", *words], [*words, ""], strict=True)}
        smallest = (np.fromiter(pairs, dtype=np.uint64)[:, None] * _MULTIPLIERS).min(axis=0)
        # The top bits of a minimum are nearly always zero, so one byte from further down is kept.
        self._bytes += (smallest >> np.uint64(32)).astype(np.uint8).tobytes()

    def nearest_in(self, corpus: "Signatures") -> Iterator[tuple[int, int, float]]:
        """For each text that is like one in `corpus`: its index, the other's, and their estimated likeness.

        Within one list, a text is compared with those before it.
        """
        ours, theirs = self._table(), corpus._table()
        if not len(ours) or not len(theirs):
            return
        best = np.zeros(len(ours), dtype=np.int64)
        agreement = np.zeros(len(ours), dtype=np.int64)
        for queries, others in _candidates(ours, theirs):
            if corpus is self:
                queries, others = queries[others < queries], others[others < queries]
            agreeing = (ours[queries] == theirs[others]).sum(axis=1)
            better = agreeing > agreement[queries]
            best[queries[better]], agreement[queries[better]] = others[better], agreeing[better]
        for index in np.flatnonzero(agreement >= THRESHOLD * _HASHES):
            yield int(index), int(best[index]), float(agreement[index] / _HASHES)

    def _table(self) -> NDArray[np.uint8]:
        return np.frombuffer(self._bytes, dtype=np.uint8).reshape(-1, _HASHES)


def _candidates(
    ours: NDArray[np.uint8], theirs: NDArray[np.uint8]
) -> Iterator[tuple[NDArray[np.intp], NDArray[np.intp]]]:
    """Blocks of index pairs that share a band; no index of ours is twice in a block."""
    for our_band, their_band in zip(ours.view(np.uint32).T, theirs.view(np.uint32).T, strict=True):
        order = np.argsort(their_band, kind="stable")
        ordered = their_band[order]
        first, end = np.searchsorted(ordered, our_band), np.searchsorted(ordered, our_band, side="right")
        for rank in range(_CANDIDATES_PER_BAND):
            sharing = np.flatnonzero(first + rank < end)
            for start in range(0, len(sharing), _BLOCK):
                queries = sharing[start : start + _BLOCK]
                yield queries, order[first[queries] + rank]
