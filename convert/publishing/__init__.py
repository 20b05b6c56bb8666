"""Puts a converted folder on the Hub as a version, and fetches one."""
