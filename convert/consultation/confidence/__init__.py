"""Measures of how sure a doctor is of an answer, after MedConf (arXiv 2601.15645)."""
