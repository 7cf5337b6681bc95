"""The one write path: plan, check, commit."""
