"""The United States Code."""
