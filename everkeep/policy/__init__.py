"""Write policies, without I/O: the marker format, inheritance, and what is allowed where."""
