"""Everkeep's side in Home Assistant: a relay to the add-on, actions, and an event for each change."""

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.typing import ConfigType

from .actions import register_actions
from .addon import Addon
from .const import DOMAIN
from .feed import follow
from .relay import register_relay

CONFIG_SCHEMA = cv.config_entry_only_config_schema(DOMAIN)


async def async_setup(hass: HomeAssistant, config: ConfigType) -> bool:
    register_actions(hass)
    register_relay(hass)
    return True


async def async_setup_entry(hass: HomeAssistant, entry: ConfigEntry[Addon]) -> bool:
    """Succeeds with the add-on down: Home Assistant starts first, and the relay should then say 502."""
    entry.runtime_data = Addon(hass, entry)
    entry.async_create_background_task(hass, follow(hass, entry.runtime_data), "Everkeep change feed")
    return True


async def async_unload_entry(hass: HomeAssistant, entry: ConfigEntry[Addon]) -> bool:
    return True
