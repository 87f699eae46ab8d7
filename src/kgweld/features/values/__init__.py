"""Measurements from the values of corresponding properties."""
