"""Diagnosis from gases dissolved in the oil. Nothing is imported here, so the rules load without PyTorch."""
