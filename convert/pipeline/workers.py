"""The local engine: processes for the rules, threads for waiting on a model. Results keep the input's order."""

import multiprocessing
import os
import sys
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import chain, islice

from convert.case import Case, Rejected
from convert.dataset.parts import Converted
from convert.llm.client import ChatClient
from convert.pipeline.converter import Converter, batched
from convert.pipeline.plan import Plan
from convert.pipeline.processes import FORKS, in_workers
from convert.threads import bounded_map, map_in_threads

ROWS_PER_BATCH = 24
_WARM_UP_ROWS = 4
# A worker that isn't forked loads the libraries anew, which takes as long as converting hundreds of cases.
_ROWS_THAT_PAY = 4 * ROWS_PER_BATCH if FORKS else 1_000


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def in_processes(converter: Converter, rows: Iterator[Case | Rejected], jobs: int | None) -> Generator[Converted]:
    # The first rows load the lexicon and the cue lists here, once for all forked workers.
    yield from map(converter.convert, islice(rows, _WARM_UP_ROWS))
    enough = 1 if jobs else _ROWS_THAT_PAY
    ahead = list(islice(rows, enough))
    # A worker of the caller's own pool may not have children.
    count = 1 if len(ahead) < enough or multiprocessing.current_process().daemon else jobs or usable_cores()
    batches = batched(chain(ahead, rows), ROWS_PER_BATCH)
    if count == 1:
        yield from chain.from_iterable(map(converter.convert_batch, batches))
        return
    with (
        in_workers(converter.convert_batch, count) as convert,
        closing(bounded_map(convert, batches, threads=count, window=4 * count)) as converted,
    ):
        yield from chain.from_iterable(converted)


def with_model(plan: Plan, client: ChatClient, rows: Iterator[Case | Rejected]) -> Generator[Converted]:
    first = list(islice(rows, _WARM_UP_ROWS))
    # A first pass without the model loads the lexicon once. Else every thread would load it at the same time.
    plan.converter().convert_batch(first)
    return map_in_threads(plan.converter(client).convert, chain(first, rows), plan.endpoint.concurrency)
