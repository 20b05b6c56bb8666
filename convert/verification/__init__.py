"""Checks facts against their source. It reads the source for itself, and knows nothing of the splitter."""
