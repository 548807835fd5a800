"""Whom or what a phrase means."""
