"""Retrieve candidate provisions, weigh the evidence for each, and say how sure the result is."""
