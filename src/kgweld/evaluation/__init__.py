"""Metrics, benchmark protocols and generated data."""
