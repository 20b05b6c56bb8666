"""Talks to the Hugging Face Hub: downloads, and its failures in plain words."""
