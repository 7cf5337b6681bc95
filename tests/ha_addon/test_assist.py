import pytest
from homeassistant.core import Context
from homeassistant.helpers import llm
from mcp import Client
from probatio import from_openapi

from tests.ha_addon.house import ADDON_URL, confirm_discovery, until

CONTEXT = llm.LLMContext("test", Context(), "en", "conversation", None)


async def assist_tools(hass):
    await until(lambda: hass.config_entries.async_loaded_entries("mcp"))
    api = await llm.async_get_api(hass, "mcp-local_everkeep", CONTEXT)
    return {tool.name.removeprefix("everkeep__"): tool for tool in api.tools}


@pytest.mark.parametrize("is_restarted", [False, True])
async def test_assist_answers_from_the_vault(hass, addon, is_restarted):
    (addon.vault / "boiler.md").write_text("The boiler's warranty ends in March 2031.\n")
    if is_restarted:
        await addon.restart()
    search = (await assist_tools(hass))["search_vault"]

    arguments = search.parameters({"query": "boiler warranty", "limit": 3.0})
    result = await search.async_call(hass, llm.ToolInput(search.name, arguments), CONTEXT)

    assert "March 2031" in result.data["content"][0]["text"]


async def test_assist_starts_with_reading_tools_only(hass):
    tools = await assist_tools(hass)

    assert {"search_vault", "read_text_file"} <= tools.keys()
    assert all(tool.annotations.read_only for tool in tools.values())


async def test_every_schema_passes_cores_converter(addon):
    """One that does not would switch off all of them."""
    await addon.restart(web_access=True)
    path = (await addon.command("client", "add", "Every tool", "--profile", "chatgpt")).split()[0]

    async with Client(ADDON_URL + path) as client:
        tools = (await client.list_tools()).tools

    assert {"fetch", "batch_write", "save_url"} <= {tool.name for tool in tools}
    for tool in tools:
        assert from_openapi(tool.input_schema), tool.name


async def test_switching_the_option_off_removes_the_entry(hass, addon):
    await addon.restart(assist=False)
    try:
        await until(lambda: not hass.config_entries.async_entries("mcp"))
        assert "ha-assist" not in await addon.command("client", "list")
    finally:
        await addon.restart(assist=True)
        await confirm_discovery(hass, "mcp", {})
