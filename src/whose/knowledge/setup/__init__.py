"""A machine's settings and models."""
