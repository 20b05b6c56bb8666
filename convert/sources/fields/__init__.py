"""From a row's columns to a case's vignette, options and answer."""
