"""Sources that hold codes instead of prose, and our wording of the codes."""
