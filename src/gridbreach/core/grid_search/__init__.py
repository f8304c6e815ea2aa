"""The kernels for questions in which nothing is picked up."""
