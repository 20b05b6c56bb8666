"""A fact's section, assertion and subject."""
