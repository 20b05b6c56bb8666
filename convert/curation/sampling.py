"""A seeded sample in which each stratum has its share."""

import hashlib
from array import array

import numpy as np
from numpy.typing import NDArray


class Sampler:
    """Draws by a hash of seed and id. So neither the order of the cases nor Python's version changes the sample, and
    a case that is added or removed changes it little."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._lots = array("q")
        self._strata = array("q")

    def add(self, case_id: str, stratum: str) -> None:
        self._lots.append(self._lot(case_id))
        self._strata.append(self._lot(stratum))

    def draw(self, count: int, eligible: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Whether each case is drawn. There must be at least `count` eligible ones."""
        positions = np.flatnonzero(eligible)
        lots, strata = (np.array(values, dtype=np.int64)[positions] for values in (self._lots, self._strata))
        _, sizes = np.unique(strata, return_counts=True)
        # Each stratum gets its share rounded down, and those that lost most by that get one more. Ties go by lot.
        quotas, remainders = np.divmod(sizes * count, len(positions))
        quotas[np.argsort(-remainders, kind="stable")[: count - quotas.sum()]] += 1
        ranks = np.arange(len(positions)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        drawn = np.zeros(len(eligible), dtype=bool)
        drawn[positions[np.lexsort((lots, strata))][ranks < np.repeat(quotas, sizes)]] = True
        return drawn

    def _lot(self, name: str) -> int:
        return int.from_bytes(hashlib.sha256(f"{self._seed} {name}".encode()).digest()[:8], signed=True)
