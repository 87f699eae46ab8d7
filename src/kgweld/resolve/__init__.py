"""From scored pairs to beliefs and links that respect the constraints."""
