"""Recommendations and warnings from a dispatch graph."""
