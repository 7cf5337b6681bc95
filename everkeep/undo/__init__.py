"""Looking back and going back: the feed of changes, restores, checkpoints and outside edits."""
