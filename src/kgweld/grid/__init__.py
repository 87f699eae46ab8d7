"""Power grid models and power flow."""
