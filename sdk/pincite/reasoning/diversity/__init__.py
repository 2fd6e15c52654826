"""Diversity jurisdiction is worked out from who sues whom, where each is a citizen and what is claimed."""
