"""Text extraction from documents: one reader for each format, from bytes to `DocumentText`."""
