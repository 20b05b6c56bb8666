"""The Ray engine: Ray Data runs the stages, while this process reads and writes as it does with the local engine."""

import logging
import pickle
from collections.abc import Generator, Iterable, Iterator
from functools import partial
from typing import Any

import pyarrow as pa
import ray

from convert.case import Case, Rejected
from convert.dataset.parts import Converted
from convert.errors import ConvertError
from convert.llm.client import ChatClient
from convert.pipeline.converter import Batch, batched
from convert.pipeline.plan import Plan
from convert.pipeline.processes import collect_garbage_rarely
from convert.pipeline.workers import with_model
from convert.version import VERSION

ROWS_PER_TASK = 100
# A Ray data set can't be fed from a stream, so the input goes in rounds. Their size bounds the memory.
TASKS_PER_WORKER_AND_ROUND = 20


def on_ray(
    plan: Plan, client: ChatClient | None, rows: Iterable[Case | Rejected], jobs: int | None
) -> Generator[Converted]:
    workers = jobs or max(1, int(ray.cluster_resources().get("CPU", 0)))
    convert = partial(_convert_block, version=VERSION, shared=[ray.put(plan)], client=client)
    try:
        for batches in batched(batched(rows, ROWS_PER_TASK), TASKS_PER_WORKER_AND_ROUND * workers):
            converted = _in_order(batches).map_batches(
                convert,
                batch_size=None,
                batch_format="pyarrow",
                compute=ray.data.TaskPoolStrategy(size=jobs),
            )
            for block in converted.iter_batches(batch_size=None, batch_format="pyarrow"):
                yield from _outcomes_in(block)
    except ray.exceptions.RayError as error:
        raise ConvertError(
            f"Ray failed: {str(error).strip().splitlines()[-1]}\nEvery machine needs medconvert {VERSION}. "
            "Run the same command again to resume, if need be with fewer --jobs."
        ) from error


def _in_order(batches: list[Batch]) -> Any:
    data = ray.data.from_arrow([_block_of(batch) for batch in batches])
    data.context.execution_options.preserve_order = True
    data.context.enable_progress_bars = False
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    return data


def _convert_block(block: pa.Table, *, version: str, shared: list[Any], client: ChatClient | None) -> pa.Table:
    """Runs in a worker. A fault travels back as a value, since Ray would bury its message in tracebacks."""
    if version != VERSION:
        remedy = f"Install {version}, which this run uses, on all of them."
        return _block_of(ConvertError(f"A machine of the Ray cluster has medconvert {VERSION}. {remedy}"))
    collect_garbage_rarely()
    plan: Plan = ray.get(shared[0])
    rows = [row for batch in _values_in(block) for row in batch]
    try:
        return _block_of(list(with_model(plan, client, iter(rows))) if client else plan.converter().convert_batch(rows))
    except ConvertError as error:
        return _block_of(error)


def _outcomes_in(block: pa.Table) -> Iterator[Converted]:
    for outcomes in _values_in(block):
        if isinstance(outcomes, ConvertError):
            raise outcomes
        yield from outcomes


def _block_of(value: object) -> pa.Table:
    return pa.table({"pickled": pa.array([pickle.dumps(value)], pa.large_binary())})


def _values_in(block: pa.Table) -> Iterator[Any]:
    return map(pickle.loads, block["pickled"].to_pylist())
