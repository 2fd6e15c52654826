"""Fine-tune a language model to reason."""
