"""The dispatch demo and its page."""
