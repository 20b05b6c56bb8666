"""A model's changes to a case: composed into facts, checked, and reviewed among planted faults."""
