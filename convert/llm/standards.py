"""What a good fact, label and opening are, in the words that the model that writes and the one that checks both get."""

GAME = """\
A medical case is being made into a benchmark. A doctor hears only the opening and the question, and has to ask for \
the rest, which is handed out one fact at a time and in any order."""

FACTS = """\
- true: the source states it, with the same numbers, sides, negation, certainty, time and person.
- clear alone: a grammatical statement that a doctor understands who has heard the opening and no other fact. No word \
in it points at something that only another fact names: "it", "this", "these measures", and also "the procedure", "the \
first dose", "since then", "subsequently", or a "later" or "improved" that doesn't say after what. "He", "she" and \
"the patient" mean the patient. A result names its test or specimen, and a fact from an earlier or later moment names \
its time, wherever a reader would otherwise mistake it.
- single: one finding, value, illness, drug or event, with the details that describe it. A list of separate things is \
cut, and a negated list too. "A or B" without a negation, and words that mean something else apart, stay whole."""

LABELS = """\
`section` is one of: demographics (age, sex, origin); chief_complaint (the visit and its reason); present_illness \
(this illness's symptoms, present or denied, their course, and care so far); past_history (other illnesses, \
operations, pregnancies, birth, vaccinations); medications (the patient's usual drugs); allergies; family_history; \
social_history (work, habits, travel, sex life, home); vital_signs (with height and weight); physical_exam; laboratory \
(blood, fluids, cultures); imaging; other_tests (ECG, endoscopy, biopsy, lung function); diagnosis, treatment and \
outcome (what was concluded, what was done about it, and what followed); other.
`assertion` is present, absent (the fact denies something), possible (only suspected) or mixed (affirms one thing and \
denies another). A normal finding that is put without a negation is present.
`subject` is patient, or other if the fact is about somebody else's health or doings. What a relative tells of the \
patient is about the patient."""

WITHHOLDING = """\
This case tells its own ending, so some facts are `withheld` from the doctor: any that names the answer or says that \
it was suspected, the treatment given for it, and the course after that. All evidence stays askable: the history, \
earlier care, the examination, and each result up to and including the test that settled it."""

OPENING = """\
A sound opening is one short sentence with the patient's age and sex, the main complaint or reason for the visit, and \
how long it has lasted if the source says so. It holds no other history and no result, and doesn't name the answer."""
