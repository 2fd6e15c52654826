"""The Code of Federal Regulations."""
