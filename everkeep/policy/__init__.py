"""Pure rules: the marker format, inheritance, and what is allowed where."""
