"""Cuts a sentence into atomic facts: one module per construction, tried in the order of `sentence.CONSTRUCTIONS`."""
