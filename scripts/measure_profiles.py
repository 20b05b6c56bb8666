"""How well MedConf-style confidence from HPO's annotations, with no model, tells a right diagnosis from a wrong option.

    python scripts/measure_profiles.py CONVERTED_FOLDER... [--show N]

Each option of each diagnosis question is scored as if a doctor had given it, from the opening and from all the facts.
"""

import argparse
from pathlib import Path

from convert.consultation.confidence import hpo, medconf
from convert.consultation.doctor.claim import Claim
from convert.consultation.doctor.prompts import Briefing
from convert.consultation.doctor.visit import Visit
from convert.consultation.scenes import scene_of
from convert.consultation.scoring import estimates
from convert.consultation.scoring.wording import interval_text
from convert.dataset.folder import read_cases


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--show", type=int, default=0, metavar="N", help="print the tables of N right answers")
    arguments = parser.parse_args()
    read = (case for folder in arguments.folders for case in read_cases(folder))
    cases = [case for case in read if case.question_type == "diagnosis" and case.options]
    to_show = arguments.show
    for setting in ("full", "initial"):
        scored: dict[str, list[tuple[float, float]]] = {}
        for case in cases:
            options = {option.key: option.text for option in case.options}
            context = scene_of(case, setting).context
            visit = Visit(case_id=case.id, setting=setting, context=context, question=case.question, options=options)
            for key in options:
                measured = medconf.by_evidence(Claim(visit, key, None, Briefing()), hpo.profile, hpo.relate)
                if measured.scores:
                    scored.setdefault(case.id, []).append((measured.scores["medconf"], key == case.answer_key))
                if measured.scores and key == case.answer_key and (to_show := to_show - 1) >= 0:
                    rows = (
                        f"  {row.finding}: {row.relation}: {row.facts[0]}" for row in measured.findings if row.facts
                    )
                    print(f"{case.id}, {options[key]}: {measured.scores['medconf']:.2f}", *rows, sep="\n")
        area = estimates.bootstrap(estimates.auroc, list(scored.values()))
        right = [value for rows in scored.values() for value, is_right in rows if is_right]
        if not area:
            raise SystemExit("Too few of the options are diseases that HPO annotates.")
        print(
            f"{setting}: {area.n:,} of {sum(len(case.options) for case in cases):,} options in {len(cases):,} cases "
            f"have a profile, {len(right):,} of them right, with a mean score of {sum(right) / len(right):.2f}. "
            f"AUROC {area.value:.1%} ({interval_text(area)})"
        )


if __name__ == "__main__":
    main()
