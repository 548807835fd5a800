"""Talk about what is in view."""
