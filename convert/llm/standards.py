"""What a good fact, label and opening are, in the words that the model that writes and the one that checks both get."""

GAME = """\
A medical case is being made into a benchmark. A doctor hears only the opening and the question, and has to ask for \
the rest, which is handed out one fact at a time and in any order. One faulty fact spoils the case."""

FACTS = """\
- true: the source states it, with the same numbers, sides, negation, certainty, time and person. A time, test or \
describing word must not be put on a finding that the source doesn't put it on, and one that covers a whole list must \
be in the fact of each item.
- clear alone: a grammatical sentence that a doctor understands who has heard the opening and no other fact. So \
nothing in it points at what only another fact names. Look for "it", "they", "this", "these measures", "the former", \
"both"; for "the mass", "the specimen", "the procedure" or "the symptoms" where the opening doesn't say which; and for \
"subsequently", "then", "again", "also", "later", "the next day", "repeat" or "improved" where the fact doesn't say \
after what. Name the thing, or leave the idle word out. "He", "she" and "the patient" must mean the patient.
- placed: a result names its test, and its specimen or site: not "Culture was negative" or "There was no edema", but \
"Culture of the throat swab was negative" and "On brain MRI, there was no edema". An undated fact is taken to hold at \
the visit that the opening tells of. So every fact from another moment (an earlier episode or hospital, the onset \
years ago, a later day, after a drug or an operation) says when, even if the source says so only once, sentences \
before. That goes for what was absent then, too. Two readings of one thing must each say which it is.
- single: one finding, value, illness, drug or event, with the details that describe it. Whatever could be asked for \
apart is cut apart: each symptom, sign, vital sign, test, habit and drug of a list, negated or not ("no fever or \
chills", "normal tone and reflexes", "denies smoking and drinking"), each organ examined, and a finding that "with" \
only tacks on to another. "A or B" without a negation, and words that mean something else apart, stay whole."""

LABELS = """\
`section` goes by what the fact says, and not by where it stands: demographics (age, sex, origin); chief_complaint \
(the visit and its reason); present_illness (this illness's symptoms, present or denied, their course, and care so \
far); past_history (other illnesses, operations, pregnancies, birth, vaccinations); medications (the patient's usual \
drugs); allergies; family_history; social_history (work, school, hobbies, habits, travel, sex life, home); vital_signs \
(with height and weight); physical_exam (whatever the clinician observes); laboratory (blood, fluids, cultures, \
genes); imaging; other_tests (ECG, endoscopy, biopsy, findings at operation, lung function); diagnosis, treatment and \
outcome (what was concluded, what was done about it, and what followed); other.
`assertion` is present, absent (the fact denies something, or a test is negative), possible (only suspected) or mixed \
(affirms one thing and denies another). A normal finding that is put without a negation is present.
`subject` is patient, or other if the fact is about somebody else's health or doings, as all family history is. What a \
relative tells of the patient is about the patient."""

WITHHOLDING = """\
This case tells its own ending, so some facts are `withheld` from the doctor. Withheld are:
- a fact that names the answer, a part of it that is a diagnosis by itself, or the same in other words, though a \
qualifier be missing: also as a suspicion or a provisional diagnosis, or as the germ, gene, tumor or defect that a \
test or the surgeon found. A list of suspected diagnoses that has the answer in it is withheld whole;
- every treatment that was begun at the visit that the opening tells of or later, supportive and empirical ones too, \
with its planning, consent and aftercare, and any earlier treatment of the answer itself;
- what was seen during an operation, if the answer was known before it;
- the course after the answer's treatment began: response, complications, follow-up and its tests;
- the authors' remarks on the disease in general.
All else is evidence, and can be asked for, wherever in the text it stands: the history; other illnesses and their \
treatment; care that was tried before that visit; that a symptom persisted or came on under some care before the \
answer was known; other diagnoses that were weighed; the examination; and each result of the work-up, normal ones and \
staging too, up to what the surgeon saw while the answer was still open, what the pathologist saw, and each stain. \
That a fact shares a word with the answer (its organ, a symptom, an underlying illness, a drug or an exposure that \
caused it), or points to it strongly, is no reason to withhold it. What the patient was known to have before is \
history too, such as the primary tumor of a metastasis, unless it is the whole answer. Where one sentence has both \
evidence and an ending, the evidence must be in a fact that can be asked for, worded so that it tells nothing of the \
ending: "The mass measured 4 cm", and not "The resected sarcoma measured 4 cm"."""

OPENING = """\
A sound opening is short and grammatical. It gives the patient's age and sex, as far as the source does, the \
complaints or the reason for the visit that leads to the answer, and how long they have lasted if the source says so. \
A complaint is named, and not just called "symptoms". It holds no other history and no result, unless that result is \
why the patient came, and it doesn't name the answer. It is one sentence, but where the question turns on a new \
trouble after the visit, a second one tells that."""
