"""Running as a Home Assistant add-on: its options, and calls to the Supervisor."""
