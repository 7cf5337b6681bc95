"""One module per page. Each lists its handlers in `routes`."""
