import pytest

from convert.layout.html import without_html


@pytest.mark.parametrize(
    ("rows", "lines"),
    [
        (
            ['<td>Sodium</td><td>128</td><td rowspan="2">mmol/L</td>', "<td>Potassium</td><td>5.9</td>"],
            ["| Sodium | 128 | mmol/L |", "| Potassium | 5.9 | mmol/L |"],
        ),
        (
            ['<td rowspan="2">Urine</td><td>pH</td><td>6</td>', "<td>Blood</td><td>trace</td>"],
            ["| Urine | pH | 6 |", "| Urine | Blood | trace |"],
        ),
        (
            ['<td colspan="3">Reflexes</td>', '<td>Knee</td><td colspan="2">brisk</td>'],
            ["Reflexes", "| Knee | brisk | brisk |"],
        ),
    ],
)
def test_a_merged_cell_is_in_every_place_that_it_covers(rows, lines):
    table = "".join(f"<tr>{row}</tr>" for row in rows)
    assert without_html(f"<table>{table}</table>").strip().splitlines() == lines
