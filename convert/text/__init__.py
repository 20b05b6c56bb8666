"""The one way to read words: cue lists, spelling, acronyms, negation cues and phrases."""
