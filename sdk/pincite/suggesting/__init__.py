"""Suggest the provisions to cite, with the cases and paragraphs behind each."""
