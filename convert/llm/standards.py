"""What a good fact, label and opening are, in the words that the model that writes and the one that checks both get."""

GAME = """\
A medical case is being made into a benchmark. A doctor hears only the opening and the question, and has to ask for \
the rest, which is handed out one fact at a time and in any order. One faulty fact spoils the case."""

SINGLE = """\
one finding, value, illness, drug or event, with the details that describe it. Whatever could be asked for apart is \
cut apart: each symptom, sign, vital sign, test, habit, drug and relative of a list, negated or not ("no fever or \
chills", "normal tone and reflexes", "feels weak and dizzy"); each organ examined; each finding of one scan or biopsy; \
each of two clauses; and a finding that "with" or "except for" only tacks on to another. "A or B" without a negation, \
and words that mean something else apart, stay whole."""

LABELS = """\
`section` goes by what the fact says, and not by where it stands or what the source calls it:
- demographics: age, sex, origin. chief_complaint: the visit and its reason.
- present_illness: this illness as the patient or a witness tells it: symptoms, present or denied, their onset and \
course, what happened during an attack, a fever at home, and care that was tried before the visit.
- past_history: other illnesses, earlier admissions and operations, pregnancies, birth, development, vaccinations.
- medications: the drugs that the patient was taking before the visit. allergies: any reaction to a drug or \
food. family_history: the health of blood relatives.
- social_history: smoking, alcohol, illicit drugs, diet, exercise, work, school, money, home, travel, sex life, \
partners and bereavement.
- vital_signs: as measured, with oxygen saturation, height and weight. physical_exam: whatever else the clinician \
observes or elicits, with appearance, speech, gait, mental state and bedside maneuvers.
- laboratory: blood, fluids, cultures, genes. imaging: with ultrasound and echocardiography. other_tests: ECG, EEG, \
endoscopy, biopsy and its stains, findings at operation, lung function, sleep studies.
- diagnosis: what the clinician concludes or suspects. treatment: what is given, done, offered or planned at the visit \
or later, at discharge too. outcome: how it ended. other: what fits none, such as a textbook remark.
`assertion` is absent if the fact says that a symptom, sign, illness or habit is not there ("no fever", "nontender", \
"shows no abnormalities") or that a test is negative. A loss or an inability is a finding, and so present, however it \
is worded: "cannot walk", "has no appetite", "does not respond", "pulses are absent". So is a normal or unremarkable \
finding without a negation. It is possible if the whole fact is only suspected, and mixed if it affirms one \
finding and denies another.
`subject` is other if the fact tells of somebody else's health, tests, life or feelings, as all family history does, \
and her baby's findings where the mother is the patient. Otherwise it is patient, also for her own deliveries, and \
where a relative or the clinician reports on the patient or treats them."""

WITHHOLDING = """\
This case tells its own ending, so some facts are `withheld` from the doctor. Withheld are:
- a fact that names the answer, a part of it that is a diagnosis by itself, or the same in other words, though a \
qualifier be missing: also as a suspicion or a provisional diagnosis, or as the germ, gene, tumor or defect that a \
test or the surgeon found. A list of suspected diagnoses with the answer or its class in it is withheld whole;
- the stage, grade or class that the answer was given, though not the scans and specimens that it rests on;
- every treatment that was begun at the visit that the opening tells of or later, supportive and empirical ones too, \
with its planning, consent and aftercare, unless it brought the answer about, or was meant for another illness and \
had failed before the answer was known; and any earlier treatment of the answer;
- all that was seen or done during an operation that treated the answer once it was known, since \
that tells of the operation. The pathologist's description of the specimen is still evidence;
- the course after the answer's treatment began: response or lack of one, values that were monitored after its \
operation, complications, follow-up and its tests;
- the authors' remarks on the disease in general.
All else is evidence, and can be asked for, wherever in the text it stands: the history; other illnesses and their \
treatment; care that was tried before that visit; each symptom, sign and test up to the day when the whole answer was \
known, though some treatment had begun by then; other diagnoses that were weighed; normal results; a search for \
spread; what an exploration or a biopsy found; how the lesion looked to the pathologist, and each stain. That a fact \
shares words with the answer (its organ, a symptom, a plain description such as "ovarian cyst", an underlying \
illness, a drug or an exposure that caused it), or points to it strongly, is no reason to withhold it. What the \
patient was known to have before is history too, such as the primary tumor of a metastasis, unless it is the whole \
answer. Where one sentence has both evidence and an ending, the evidence must be in a fact that can be asked for, \
worded so that it tells nothing of the ending: "The thigh mass measured 4 cm", and not "The resected sarcoma measured \
4 cm". So too where a scan or a culture finds the answer itself: the doctor must still learn that it found something, \
and its site, size, look and effect on what lies beside it. There "a lesion" may stand for the name of a growth, an \
abscess or an aneurysm, and "an organism" for that of a cultured germ: "CT showed a lesion in the liver"."""

OPENING = """\
A sound opening is short and grammatical. It gives the patient's age and sex, as far as the source does, the \
complaints or the reason for the visit that leads to the answer, and how long they have lasted if the source says so. \
A complaint is named, and not just called "symptoms", and where a check-up or a follow-up brings up a trouble, that is \
told too. It holds no other history and no result, unless that result is why the patient came, and it doesn't name the \
answer. It is one sentence, but where the question turns on a new trouble after the visit, a second one tells that, \
and when it came."""
