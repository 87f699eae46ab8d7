"""A fused graph in each output format."""
