"""Turning chapters into a book."""
