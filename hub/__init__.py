"""Shipped models, loading and export. Private: use `stylex.load` and the command line."""
