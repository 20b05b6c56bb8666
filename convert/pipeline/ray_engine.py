"""The Ray engine: Ray's tasks run the stages, while this process reads and writes as it does with the local engine."""

from collections import deque
from collections.abc import Generator, Iterable
from itertools import islice
from typing import Any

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
# Tasks wait in Ray's queue, so that one slow task leaves no core idle. Their number bounds the memory.
_TASKS_PER_CORE = 4


def on_ray(
    plan: Plan, client: ChatClient | None, rows: Iterable[Case | Rejected], jobs: int | None
) -> Generator[Converted]:
    window = jobs or _TASKS_PER_CORE * max(1, int(ray.cluster_resources().get("CPU", 0)))
    # In a list, so that Ray doesn't unpack the plan before the worker has compared the versions.
    convert, shared = ray.remote(_convert_batch), [ray.put(plan)]
    tasks = (convert.remote(batch, VERSION, shared, client) for batch in batched(rows, ROWS_PER_TASK))
    pending = deque(islice(tasks, window))
    try:
        while pending:
            outcomes = ray.get(pending.popleft())
            if isinstance(outcomes, ConvertError):
                raise outcomes
            pending.extend(islice(tasks, 1))
            yield from outcomes
    except ray.exceptions.RayError as error:
        raise ConvertError(
            f"Ray failed: {str(error).strip().splitlines()[-1]}\nEvery machine needs medconvert {VERSION}. "
            "Run the same command again to resume, if need be with fewer --jobs."
        ) from error
    finally:
        for task in pending:
            ray.cancel(task)


def _convert_batch(
    rows: Batch, version: str, shared: list[Any], client: ChatClient | None
) -> list[Converted] | ConvertError:
    """Runs in a worker. A fault travels back as a value, since Ray would bury its message in tracebacks."""
    if version != VERSION:
        remedy = f"Install {version}, which this run uses, on all of them."
        return ConvertError(f"A machine of the Ray cluster has medconvert {VERSION}. {remedy}")
    collect_garbage_rarely()
    plan: Plan = ray.get(shared[0])
    try:
        return list(with_model(plan, client, iter(rows))) if client else plan.converter().convert_batch(rows)
    except ConvertError as error:
        return error
