"""What is tried: the ways to draw, mutate, stretch and shrink a case."""
