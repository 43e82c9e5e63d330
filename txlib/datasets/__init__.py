"""Public data sets: finding, checking and reading them."""
