"""Chooses where the stages run. Every engine gives the same outcomes in the same order."""

from collections.abc import Generator, Iterator
from contextlib import nullcontext
from dataclasses import dataclass

from convert.case import Case, Rejected
from convert.dataset.parts import Converted
from convert.llm.client import ChatClient, Usage
from convert.pipeline.plan import Plan
from convert.pipeline.ray_session import ray_session
from convert.pipeline.workers import in_processes, usable_cores, with_model
from convert.settings import RunSettings


@dataclass
class Runner:
    plan: Plan
    settings: RunSettings
    # Of the model, once all outcomes are out.
    usage: Usage | None = None

    def outcomes(self, rows: Iterator[Case | Rejected]) -> Generator[Converted]:
        return self._on_ray(rows) if self.settings.engine == "ray" else self._here(rows)

    def _here(self, rows: Iterator[Case | Rejected]) -> Generator[Converted]:
        plan = self.plan
        if not plan.uses_model:
            yield from in_processes(plan.converter(), rows, self.settings.jobs)
            return
        with ChatClient(plan.endpoint, dry_run=plan.dry_run) as client:
            yield from with_model(plan, client, rows)
            self.usage = client.usage

    def _on_ray(self, rows: Iterator[Case | Rejected]) -> Generator[Converted]:
        plan, jobs = self.plan, self.settings.jobs
        with ray_session(self.settings.ray_address, jobs or usable_cores()):
            # Only now: the session has to set Ray up before it is imported.
            from convert.pipeline.ray_engine import on_ray
            from convert.pipeline.ray_model import SharedClient

            with (
                SharedClient.start(plan.endpoint, dry_run=plan.dry_run) if plan.uses_model else nullcontext() as client
            ):
                yield from on_ray(plan, client, rows, jobs)
                self.usage = client.usage if client else None
