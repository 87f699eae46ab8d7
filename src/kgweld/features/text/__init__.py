"""Measurements from names and other text."""
