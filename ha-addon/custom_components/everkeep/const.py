"""Names that several modules share."""

DOMAIN = "everkeep"
CONF_RELAY = "relay"
EVENT_CHANGED = "everkeep_changed"
RELAY_PREFIX = "/api/everkeep"
