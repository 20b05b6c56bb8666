"""The question that a vignette asks, and what it needs besides the patient's record."""
