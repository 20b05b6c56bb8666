"""Grades answers, and scores a run's transcripts."""
