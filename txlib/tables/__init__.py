"""The tables that people bring: finding their columns, reading their cells, and writing results back."""
