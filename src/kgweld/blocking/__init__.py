"""Finding the pairs that are worth measuring, without looking at all of them."""
