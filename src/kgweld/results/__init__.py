"""A matching in the user's ids: tables, the run record and explanations."""
