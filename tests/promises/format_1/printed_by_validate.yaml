format_version: 1
name: ward
license: CC0-1.0
citation: null
files:
  test: [ward.csv]
columns:
  vignette: Story
  options: [First, Second]
  answer: Right
  metadata: [Ward]
answer_base: 1
