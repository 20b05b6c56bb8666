import pytest

from convert.verification.arguments import contradicts

CITED = "The left calf was swollen, with a girth of 41 cm. There was no fever."


@pytest.mark.parametrize(
    ("step", "cited", "is_contradicted"),
    [
        ("A swollen left calf of 41 cm without fever points to two causes.", CITED, False),
        ("The absence of fever made an infection doubtful.", CITED, False),
        ("The scan showed no clot.", "The scan excluded a clot.", False),
        ("The calf measured 47 cm.", CITED, True),
        ("The right calf was swollen.", CITED, True),
        ("Fever suggested an infection.", CITED, True),
        ("The scan showed no clot.", "The scan showed a clot.", True),
    ],
)
def test_a_step_keeps_the_figures_sides_and_negations_that_it_cites(step, cited, is_contradicted):
    assert contradicts(step, cited) == is_contradicted
