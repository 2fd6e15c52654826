"""An invented body of law, written as docs/architecture.md says that a real one is."""
