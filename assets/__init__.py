"""Data shipped with Pincite: starter packs, tables of law, examples and model-written training text."""
