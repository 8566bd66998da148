"""How any method is measured: the config, methods, splits, fits and probes."""
