"""The parts of the journal's migrations that take more than a few lines of SQL."""
