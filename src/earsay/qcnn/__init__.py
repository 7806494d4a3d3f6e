"""The Quadratic CNN, which classifies the rows of a table."""
