"""Regular expressions: what a match must contain, and the lines that match. Pure functions."""
