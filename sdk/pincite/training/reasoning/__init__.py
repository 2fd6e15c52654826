"""Train the built-in reasoner's entailment model, or fine-tune a language model to reason."""
