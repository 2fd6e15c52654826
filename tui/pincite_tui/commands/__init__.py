"""The commands, a module for each, and the options that they share."""
