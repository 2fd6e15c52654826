"""Split the text of a rule by its grammar: "if", "unless", lists, "and" and "or"."""
