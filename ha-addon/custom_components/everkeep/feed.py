"""Stay in touch with the add-on: tell it where the relay is, and fire an event for each of its changes."""

import asyncio
import logging
from contextlib import suppress

from homeassistant.core import HomeAssistant
from homeassistant.helpers.network import NoURLAvailableError, get_url
from yarl import URL

from .addon import Addon, AddonError
from .const import EVENT_CHANGED, RELAY_PREFIX

_LOGGER = logging.getLogger(__name__)
_POLL_SECONDS = 25
_LONGEST_PAUSE_SECONDS = 15
_BEST_ADDRESS_FIRST = (
    {"require_cloud": True},
    {"allow_internal": False, "allow_cloud": False},
    {"allow_external": False},
)


async def follow(hass: HomeAssistant, addon: Addon) -> None:
    """Run until cancelled. Changes made while the add-on was out of reach fire once it is back.

    The addresses are compared between polls, which needs no listener for each thing that can change them.
    """
    position: dict[str, int] = {}
    told: list[str] | None = None
    failures = 0
    while True:
        try:
            if (addresses := _relay_addresses(hass) if addon.is_relayed else []) != told:
                await addon.request("PUT", "/relay", json={"addresses": addresses})
                told = addresses
            feed = await addon.request("GET", "/changes", params=position)
        except AddonError as err:
            _LOGGER.log(logging.DEBUG if failures else logging.INFO, "Waiting for Everkeep: %s", err)
            told = None
            failures += 1
            await asyncio.sleep(min(failures, _LONGEST_PAUSE_SECONDS))
            continue
        failures = 0
        position = {"after": feed["cursor"], "wait": _POLL_SECONDS}
        for change in feed["changes"]:
            hass.bus.async_fire(EVENT_CHANGED, change)


def _relay_addresses(hass: HomeAssistant) -> list[str]:
    addresses = []
    for kind in _BEST_ADDRESS_FIRST:
        with suppress(NoURLAvailableError):
            addresses.append(f"{URL(get_url(hass, **kind)).origin()}{RELAY_PREFIX}")
    return list(dict.fromkeys(addresses))
