"""Merging linked graphs into one."""
