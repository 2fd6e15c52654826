"""The words that drove a suggestion, as the model used them or as a person would mark them. No torch."""
