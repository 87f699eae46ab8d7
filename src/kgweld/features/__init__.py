"""What is measured of a candidate pair."""
