"""MedR-Bench's evaluation (Qiu et al., arXiv 2503.04691): of the reasoning, the tests ordered and the answer."""
