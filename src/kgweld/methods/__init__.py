"""The matching methods, and the problem and result that they share."""
