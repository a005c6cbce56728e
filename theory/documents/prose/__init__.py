"""What the running text says of names."""
