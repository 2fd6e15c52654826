"""Check a whole document: its authorities, its quotations, and what it may have missed."""
