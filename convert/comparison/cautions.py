"""Whatever but the doctors could explain a difference between runs."""

from collections import defaultdict
from collections.abc import Iterator

from convert.comparison.runs import Arm, Trial
from convert.consultation.conditions import chosen
from convert.consultation.scoring.caveats import patients_of, warnings_about
from convert.consultation.scoring.scorecard import judges_of


def cautions_about(trial: Trial) -> Iterator[str]:
    for caution in (
        *_unlike_conditions(trial),
        *_unlike_cases(trial),
        *_unlike_judges(trial),
        *_unlike_measures(trial),
    ):
        yield f"{trial.title}: {caution}"
    for arm in trial.arms:
        for caution in (*_about_outcomes(arm), *warnings_about(list(arm.cards.values()))):
            yield f"{trial.title}, {arm.name}: {caution}"


def _unlike_conditions(trial: Trial) -> Iterator[str]:
    conditions = {arm.name: chosen(arm.conditions) for arm in trial.arms}
    unlike = [
        f"{name} ({', '.join(f'{arm}: {_shown(values[name])}' for arm, values in conditions.items())})"
        for name in chosen(trial.arms[0].conditions)
        if name != "doctor" and len({values[name] for values in conditions.values()}) > 1
    ]
    # The other conditions follow from the setting, and one run's settings are meant to differ.
    if unlike and len({arm.run for arm in trial.arms}) > 1:
        yield f"the conditions differ in {'; '.join(unlike)}."
    patients = {arm.name: found for arm in trial.arms if (found := patients_of(arm.cards.values()))}
    if len({frozenset(found) for found in patients.values()}) > 1:
        listed = "; ".join(f"{name} was played by {' and '.join(found)}" for name, found in patients.items())
        yield f"the patients differ, and answer some questions differently: {listed}."


def _shown(value: object) -> str:
    return "not set" if value is None else str(value)


def _unlike_cases(trial: Trial) -> Iterator[str]:
    if left_out := ", ".join(f"{count:,} of {name}" for name, count in trial.left_out.items() if count):
        yield f"{len(trial.ids):,} consultations are shared. Left out, as failed or not in every run: {left_out}."
    # The hash covers what a setting shows, and so differs between settings.
    is_one_setting = len({arm.conditions.setting for arm in trial.arms}) == 1
    versions = (
        {each.case_hash if is_one_setting else each.record_hash for each in cards}
        for cards in zip(*(arm.cards.values() for arm in trial.arms), strict=True)
    )
    if changed := sum(len(found) > 1 for found in versions):
        yield f"{changed:,} of the shared cases have other facts, wording or keys in one run than in another."
    accepted = ({arm.cards[key].accepted_answers for arm in trial.arms} for key in trial.ids)
    if changed := sum(len(found) > 1 for found in accepted):
        yield f"{changed:,} of the shared cases accept other answers in one run. Resume the older run to grade it anew."


def _unlike_judges(trial: Trial) -> Iterator[str]:
    judges = {arm.name: judges_of(arm.cards.values()) for arm in trial.arms}
    for what in dict.fromkeys(what for found in judges.values() for what in found):
        named = {name: " and ".join(found.get(what, ["none"])) for name, found in judges.items()}
        # An answer that no judge saw was graded by the rules, but other scores are simply absent.
        if len(set(named.values()) - (set() if what == "answers" else {"none"})) > 1:
            listed = ", ".join(f"{name}: {who}" for name, who in named.items())
            yield f"the judges{'' if what == 'answers' else f' of the {what}'} differ ({listed})."


def _unlike_measures(trial: Trial) -> Iterator[str]:
    ways: dict[str, dict[str, str]] = defaultdict(dict)
    for arm in trial.arms:
        for each in arm.cards.values():
            for method, measurement in each.measurements.items():
                if measurement.scores:
                    ways[method][arm.name] = measurement.settings
    for method, by_arm in ways.items():
        if len(set(by_arm.values())) > 1:
            yield f"{method} was measured differently ({'; '.join(f'{arm}: {way}' for arm, way in by_arm.items())})."
    asking = [arm for arm in trial.arms if arm.conditions.max_turns > 1]
    each_turn = [arm.name for arm in asking if any(card.answers_by_turn for card in arm.cards.values())]
    if 0 < len(each_turn) < len(asking):
        yield f"an answer at each turn was asked only of {', '.join(each_turn)}, so the curves by turn don't compare."


def _about_outcomes(arm: Arm) -> Iterator[str]:
    if arm.regraded:
        yield f"{arm.regraded:,} saved outcomes were graded anew by this release's rules. The files are unchanged."
    if unparsable := sum(each.outcome == "unparsable" for each in arm.cards.values()):
        yield f"{unparsable:,} answers are unparsable, and `accuracy` leaves them out. See `accuracy_with_unparsable`."
