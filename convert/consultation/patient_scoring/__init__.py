"""Scores a simulated patient, as MediQ and AIE do."""
