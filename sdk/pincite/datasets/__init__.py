"""The provisions, opinions and passages formats, and the passages cut from opinions."""
