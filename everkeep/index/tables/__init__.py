"""What is stored of each file, one module per table."""
