"""Three-phase currents: signals, networks, transfer methods and the monitor of Mao et al. (2022)."""
