"""BayesianMKL, our own method: kernels per indicator, a logistic loss, and no C to search."""
