"""Select the paragraphs of a case that raise Convention articles, and predict the articles from those alone."""
