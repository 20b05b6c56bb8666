"""Gives each fact what the sentences before it said: when it held, which test found it, and what it refers to."""
