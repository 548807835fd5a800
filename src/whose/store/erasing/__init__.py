"""Removing people and items, so that they stay removed."""
