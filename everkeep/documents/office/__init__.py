"""What the readers of Microsoft Office formats share."""
