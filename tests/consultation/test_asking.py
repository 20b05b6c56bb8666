import pytest

from convert.consultation.patient.asking import Wording, ask_model
from tests.model_server import completion, serving


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        (completion('Here it is:\n```json\n{"reply": "I smoke."}\n```'), Wording(reply="I smoke.")),
        (completion('{"reply": "I smoke."', finish_reason="length"), None),
        (completion("I smoke."), None),
    ],
)
def test_a_form_may_be_fenced_but_not_cut_off(tmp_path, response, expected):
    with serving(lambda call: response, tmp_path) as (_, client):
        assert ask_model(client, "tiny", "Reword it.", {"fact": "She smokes."}, Wording) == expected
