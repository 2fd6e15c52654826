"""Build the table of cases from opinions: scan them once, vote on each case's facts, and mine later history."""
