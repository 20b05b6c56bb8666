format_version: 1
cases:
  ward-2eff85c60678376f:
    reason: The second reader chose the other option.
    answer_key: B
  ward-6b7e18310786ceeb:
    opening: A 19-year-old man presents with wheezing.
    facts:
      - The patient is a 19-year-old man.
      - He presents with wheezing.
      - He keeps two cats.
    waive:
      lost_finding: The cough belongs to an earlier illness.
  ward-5b2ef16f8b75430c:
    reason: The husband gives the answer away.
    drop: true
  ward-0000000000000000:
    answer: Eczema
