import pytest

from convert.layout.cleaning import clean_text


@pytest.mark.parametrize(
    ("raw", "clean"),
    [
        ('Which drug is best?"', "Which drug is best?"),
        ('He says "I feel fine."', 'He says "I feel fine."'),
        ("She is 5' 4\"", "She is 5' 4\""),
        ("\ufeffIt is 38℃ \u2009 today", "It is 38°C today"),
        ("A 9\u2011year\u2011old with \u0441ough", "A 9-year-old with cough"),
        ("\x1b[32mShe is pale.\x1b[0m", "She is pale."),
        ("Боль в груди", "Боль в груди"),
        ("Potassium \x1b[1;31m6.8\x1b[0m\x1b(B mmol/L [3.5-5.0]\x1b[K", "Potassium 6.8 mmol/L [3.5-5.0]"),
        ("pH &lt; 7.2 on H&E", "pH < 7.2 on H&E"),
        ("Which?\n $$$ Sodium %%% Potassium $$$", "Which?\nSodium | Potassium"),
        ("Bilirubin\r\n_ Total 2\r\n\r\n\r\n\r\nEnd", "Bilirubin\nTotal 2\n\nEnd"),
    ],
)
def test_junk_goes_and_wording_stays(raw, clean):
    assert clean_text(raw) == clean
