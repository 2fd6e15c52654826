"""The European Convention on Human Rights and its protocols."""
