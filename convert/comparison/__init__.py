"""Compares saved consultations: paired differences, tables, figures and a page of dialogues."""
