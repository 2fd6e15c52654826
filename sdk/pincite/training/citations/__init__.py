"""Train the model that suggests provisions, on opinions that cite them."""
