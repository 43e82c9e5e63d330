"""Machine-learning fault diagnosis of power transformers: the library behind the book."""
