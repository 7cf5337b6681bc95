"""The site crawler."""
