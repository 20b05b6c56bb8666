"""What the doctor is told before asking anything."""
