"""The OAuth authorization server: endpoints, the SDK's provider and the consent page."""
