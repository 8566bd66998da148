"""Synthetic stand-ins, public data sets, and the encoding of columns as numbers."""
