"""Whether a claim follows from facts and a rule, element by element."""
