"""Results as files: tables and the report."""
