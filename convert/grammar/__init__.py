"""What each word of a sentence is, and the clauses and noun phrases that the words form."""
