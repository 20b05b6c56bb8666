"""The summary that a conversion prints."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING

from convert.cli.output import printable

if TYPE_CHECKING:
    from convert.api.build import BuildSummary
    from convert.dataset.manifest import Counts, Manifest

EXAMPLE_WIDTH = 160


def show_build(summary: "BuildSummary", *, dry_run: bool) -> None:
    from convert.llm.exchange import describe_usage

    manifest = summary.manifest
    lines = [*_rows(summary), *_cases(manifest)]
    if not dry_run:
        lines += _models(manifest)
    if summary.usage:
        lines += describe_usage(summary.usage, dry_run=dry_run)
    lines += [*_notes(manifest), ""]
    if dry_run:
        lines.append("This was a dry run: nothing was written or sent.")
    if summary.written:
        lines += written_lines(manifest, summary.out, summary.load)
    print("\n".join(map(printable, lines)).rstrip())


def _rows(summary: "BuildSummary") -> Iterator[str]:
    manifest = summary.manifest
    yield f"{manifest.source.title}: {_counts(manifest.counts)} in {summary.seconds:.1f} s"
    if len(manifest.splits) > 1:
        yield from (f"  {split}: {_counts(counts)}" for split, counts in manifest.splits.items())
    if summary.resumed_rows:
        yield f"Resumed after the {summary.resumed_rows:,} rows that an earlier run had finished."
    yield from rejection_lines(manifest, summary.rejection_examples)


def rejection_lines(manifest: "Manifest", examples: Mapping[str, str]) -> Iterator[str]:
    if manifest.rejections:
        yield "Rejected, with the first example of each reason:"
    for reason, count in manifest.rejections.items():
        yield f"  {reason} {count:,}: {shorten(examples[reason], EXAMPLE_WIDTH)}"


def written_lines(manifest: "Manifest", out: Path, load: str | None) -> Iterator[str]:
    yield f"Wrote {out} ({', '.join(manifest.targets)}). Browse it in {out / 'report.html'}"
    if load:
        yield from ("", "    from datasets import load_dataset", f"    {load}")


def _cases(manifest: "Manifest") -> Iterator[str]:
    quality = manifest.quality
    if manifest.counts.kept:
        withheld = f", {quality.withheld_facts:,} of them withheld" if quality.withheld_facts else ""
        yield f"Facts: {quality.facts:,} ({quality.facts / manifest.counts.kept:.1f} a case){withheld}"
        yield (
            f"Word checks: coverage {quality.coverage:.1%}, grounding {quality.grounding:.1%}; "
            f"{quality.sentences_kept_whole:,} of {quality.sentences:,} sentences failed and went in whole"
        )
        yield "  They compare words, so a fact can pass and still be wrong or unclear. Read cases before you publish."
    if manifest.flags:
        yield f"Flags: {listed_counts(manifest.flags)} (--drop FLAG leaves such cases out)"
    if len(manifest.licenses) > 1:
        yield f"Licences: {listed_counts(manifest.licenses)}"


def _models(manifest: "Manifest") -> Iterator[str]:
    # An earlier release didn't count what the model improved.
    if (llm := manifest.llm) and (improved := llm.improved) is not None:
        yield (
            f"Revised by {llm.model}: of {llm.sentences:,} sentences, {llm.sentences - improved - llm.fallbacks:,} "
            f"same as the rules, {improved:,} improved ({llm.repaired:,} after a repair), {llm.fallbacks:,} refused"
        )
        if llm.refusals:
            yield f"  Refused for: {listed_counts(llm.refusals)}"
        if llm.fields:
            yield f"  Also from the model: {listed_counts(llm.fields)}"
    if judge := manifest.judge:
        verdicts = f"{judge.passed:,} passed, {judge.failed:,} failed, {judge.unchecked:,} unchecked"
        yield f"Kept cases, as judged by {judge.model}: {verdicts}"


def _notes(manifest: "Manifest") -> Iterator[str]:
    yield from correction_lines(manifest)
    if manifest.orphanet and manifest.counts.kept:
        yield f"Cases with a rare disease: {manifest.rare_disease_cases:,}" + (
            ", by the small embedded vocabulary (`convert fetch orphanet` gets the full one)"
            if manifest.orphanet.embedded
            else f", by {manifest.orphanet.name} ({manifest.orphanet.release})"
        )


def correction_lines(manifest: "Manifest") -> Iterator[str]:
    if corrections := manifest.corrections:
        yield f"Corrections: {len(corrections.cases):,} matched a case"
        if corrections.unmatched:
            yield f"  No case has these ids, so their corrections did nothing: {', '.join(corrections.unmatched)}"
        for case_id, one in corrections.cases.items():
            yield from (f"  Not applied in {case_id}: {message}" for message in one.unapplied)
            yield from (f"  Applied in {case_id}, but check that it is meant: {text}" for text in one.departures)
    if review := manifest.review:
        outdated = f"; the facts of {review.outdated:,} have changed since they were read" if review.outdated else ""
        yield (
            f"Reviewed: {review.accepted + review.corrected:,} of {manifest.counts.kept:,} cases "
            f"({review.accepted:,} accepted, {review.corrected:,} corrected){outdated}"
        )


def _counts(counts: "Counts") -> str:
    return f"{counts.read:,} read, {counts.kept:,} kept, {counts.rejected:,} rejected"


def listed_counts(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts.items())
