"""Building and fusing dispatch graphs."""
