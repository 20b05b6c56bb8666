"""Rare diseases, by the names that Orphanet gives them."""
