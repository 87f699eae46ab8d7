"""What dispatchers saw and did, read from files or simulated."""
