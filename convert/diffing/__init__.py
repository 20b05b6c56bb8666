"""What changed between two conversions, and the version step that it calls for."""
