"""The paper's model. No other package imports PyTorch, and docs/ipea.md has the equations."""
