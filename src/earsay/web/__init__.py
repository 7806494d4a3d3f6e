"""The listeners' pages and the dashboard."""
