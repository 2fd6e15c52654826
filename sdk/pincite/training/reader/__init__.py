"""Tune the reader on legal conditions and facts."""
