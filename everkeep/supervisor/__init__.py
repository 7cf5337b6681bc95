"""Life as a Home Assistant add-on: its options, and what it tells the Supervisor."""
