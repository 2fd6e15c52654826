"""Courts' decisions."""
