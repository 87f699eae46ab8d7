"""What `train.py` learns from."""
