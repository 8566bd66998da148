"""How any result is shown: statistics, table formats, figure style and the page."""
