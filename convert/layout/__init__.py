"""A text's sentences, headings and table rows."""
