"""New folders from converted ones: merging them, and selecting among their cases."""
