"""The rows of a data file, whatever its format."""
