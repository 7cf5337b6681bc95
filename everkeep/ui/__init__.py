"""The owner's pages: Home Assistant's sidebar entry, or a browser tab anywhere else."""
