"""What every other package builds on: errors, values, protocols and files."""
