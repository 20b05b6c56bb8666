"""The parts of a length of time, such as "3 to 4 weeks", for use in regular expressions."""

from convert.text.lexicon import any_of, cues

_NUMBER = any_of(cues("text/words", "numbers"))
AMOUNT = rf"(?:\d+(?:(?:[.–-]| to )\d+)?|{_NUMBER}(?:-{_NUMBER})?|a few|a couple of|few|several|an?)"

# In the singular, as in "a 3-day history".
DAY_OR_LONGER = "(?:day|week|month|year)"
HOUR_OR_LONGER = "(?:hour|day|week|month|year)"
# In either number. "Second", "min" and "h" have other senses, unless an amount stands before them.
TIME_UNIT = "(?:second|minute|min|hour|h|day|week|month|year)s?"
