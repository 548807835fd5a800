"""Joining what a picture shows with the faces and things that a home knows."""
