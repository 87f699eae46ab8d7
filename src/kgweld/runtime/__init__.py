"""How work is carried out: threads, Dask, memory, progress and optional imports."""
