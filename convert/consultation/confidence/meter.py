"""Applies the chosen methods of confidence to an answer."""

from collections.abc import Callable
from dataclasses import replace

from convert.consultation.confidence import consistency, hpo, medconf, stated, tokens
from convert.consultation.confidence.respondent import Respondent
from convert.consultation.doctor.claim import Claim
from convert.consultation.doctor.visit import RequestFailedError
from convert.consultation.measurement import Measurement
from convert.consultation.passages import PassageFolder
from convert.consultation.settings import CONFIDENCE_METHODS, ConfidenceSettings
from convert.errors import ConvertError
from convert.llm.client import ChatClient

# Changing a prompt or a formula changes this too, so that saved answers are measured again.
_VERSION = 1


class Meter:
    """`doctor` is the doctor's model, if it is one. A `strategy` that is a method is measured along with the others."""

    def __init__(self, settings: ConfidenceSettings, client: ChatClient, doctor: str | None, strategy: str) -> None:
        stopping = [strategy] if strategy in CONFIDENCE_METHODS else []
        self.methods = tuple(dict.fromkeys([*settings.methods, *stopping]))
        _refuse_idle_options(settings, self.methods)
        respondent = Respondent(client, doctor) if doctor else None
        self._measures: dict[str, Callable[[Claim], Measurement]] = {
            "stated": lambda claim: stated.as_stated(claim, respondent)
        }
        self._options = {"consistency": f"{settings.draws} draws at temperature {settings.draw_temperature:g}"}
        if respondent:
            self._add_those_for_models(respondent, settings)
        if "medconf" in self.methods:
            self._add_medconf(settings, client, doctor)
        if unfit := [method for method in self.methods if method not in self._measures]:
            raise ConvertError(
                f"--confidence {unfit[0]} asks more of the doctor's model, and this doctor is none. "
                "Name a model as the doctor, or choose stated or medconf."
            )

    def settings_of(self, method: str) -> str:
        return ", ".join(filter(None, [self._options.get(method), f"version {_VERSION}"]))

    def measure(self, method: str, claim: Claim) -> Measurement:
        return replace(self._measures[method](claim), settings=self.settings_of(method))

    def completed(self, saved: dict[str, Measurement], claim: Claim) -> dict[str, Measurement]:
        """With whatever is chosen and was not yet measured in this way. A failed request costs only its method."""
        measured = dict(saved)
        for method in self.methods:
            if method not in saved or saved[method].failed or saved[method].settings != self.settings_of(method):
                try:
                    measured[method] = self.measure(method, claim)
                except RequestFailedError as error:
                    measured[method] = Measurement(gap=f"a request failed ({error}); a rerun repeats it", failed=True)
        return measured

    def _add_those_for_models(self, respondent: Respondent, settings: ConfidenceSettings) -> None:
        draws, temperature = settings.draws, settings.draw_temperature
        self._measures |= {
            "reasoned": lambda claim: stated.after_reasoning(claim, respondent),
            "ranked": lambda claim: stated.among_guesses(claim, respondent),
            "p_true": lambda claim: stated.by_self_check(claim, respondent),
            "token": lambda claim: tokens.by_tokens(claim, respondent),
            "consistency": lambda claim: consistency.by_consistency(claim, respondent, draws, temperature),
        }

    def _add_medconf(self, settings: ConfidenceSettings, client: ChatClient, doctor: str | None) -> None:
        source = str(settings.profiles or ("model" if settings.medconf_llm or doctor else "hpo"))
        model = settings.medconf_llm or (None if source == "hpo" else doctor)
        if source != "hpo" and not model:
            raise ConvertError(f"--profiles {source} needs a model. Add --medconf-llm MODEL, or use --profiles hpo.")
        passages = None if source in ("model", "hpo") else PassageFolder(source)
        reader = medconf.ModelReader(client, model, passages) if model else None
        profile = reader.profile if reader and source != "hpo" else hpo.profile
        relate = reader.relate if reader else hpo.relate
        self._measures["medconf"] = lambda claim: medconf.by_evidence(claim, profile, relate)
        self._options["medconf"] = f"profiles from {passages.name if passages else source}, read by {model or 'rule'}"


def _refuse_idle_options(settings: ConfidenceSettings, methods: tuple[str, ...]) -> None:
    default = ConfidenceSettings()
    if "medconf" not in methods and (settings.profiles or settings.medconf_llm):
        raise ConvertError("--profiles and --medconf-llm are for MedConf's method. Add --confidence medconf.")
    if "consistency" not in methods and (settings.draws, settings.draw_temperature) != (
        default.draws,
        default.draw_temperature,
    ):
        raise ConvertError("--draws and --draw-temperature are for further answers. Add --confidence consistency.")
