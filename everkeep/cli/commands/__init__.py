"""One module for each command, named like it. Each imports what is heavy only when it runs."""
