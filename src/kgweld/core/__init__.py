"""The types that every other package uses: graphs, candidate pairs and sparse matrices."""
