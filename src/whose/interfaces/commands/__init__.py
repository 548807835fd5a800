"""The commands of `whose`, by topic. They parse and print, and hold no logic."""
