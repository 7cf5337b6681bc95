"""History, checkpoints and restores: the service over the journal."""
