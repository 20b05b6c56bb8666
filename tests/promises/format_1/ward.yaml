format_version: 1
name: ward
title: Three made-up ward cases
license: CC0-1.0
citation: Made up for medconvert's tests.
homepage: https://example.org/ward
files:
  test: [ward.csv]
columns:
  vignette: Story
  options: [First, Second]
  answer: Right
  metadata: [Ward]
answer_base: 1
encoding: utf-8
