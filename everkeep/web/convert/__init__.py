"""HTML and feeds to Markdown. This runs in a worker."""
