"""The questions that the project asks, their catalogue, and the plan that answers them."""
