"""Retrieve candidate sections, weigh the evidence for each, and say how sure the result is."""
