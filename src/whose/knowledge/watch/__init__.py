"""A running watch: from sources to the record, the screen and the live view."""
