"""Reading graphs and links, and writing files safely."""
