"""Measurements from edges."""
