"""The story of a case report: its diagnosis, and which statements give its ending away."""
