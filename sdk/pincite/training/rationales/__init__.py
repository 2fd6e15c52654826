"""Train the rationale model on cases of the European Court of Human Rights."""
