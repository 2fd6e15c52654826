"""Train the aligner on words that people marked."""
