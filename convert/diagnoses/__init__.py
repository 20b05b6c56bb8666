"""Names of diseases: where a text has one, and whether it is the diagnosis."""
