"""From text as pasted to words, sentences and paragraphs that know their place in it."""
