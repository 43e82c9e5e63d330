"""Training and transfer, for gases and currents alike."""
