import pytest

from convert.llm.judging import Judgement, Rulings
from convert.llm.revising import Revision
from convert.llm.structuring import Structure
from convert.llm.tasks import task_request


@pytest.mark.parametrize("shape", [Revision, Rulings, Judgement, Structure])
def test_schemas_meet_the_rules_of_strict_mode(shape):
    schema = task_request("tiny", "Do it.", {}, shape, 0).schema
    for part in (schema, *schema.get("$defs", {}).values()):
        assert part["additionalProperties"] is False
        assert part["required"] == list(part["properties"])
