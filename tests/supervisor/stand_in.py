"""A stand-in for the Supervisor's routes that Everkeep and its integration call, written from its source."""

from contextlib import asynccontextmanager
from pathlib import Path
from uuid import uuid4

import yaml
from aiohttp import web
from aiohttp.test_utils import TestServer

MANIFEST = yaml.safe_load((Path(__file__).parents[2] / "config.yaml").read_text())
TOKEN = "supervisor-token"


class StandInSupervisor:
    def __init__(self):
        self.options = dict(MANIFEST["options"])
        self.ports = dict(MANIFEST["ports"])
        self.switches = {"ingress_panel": False, "watchdog": False}
        self.announcements = {}
        """By service."""
        self.restarts = 0
        self.refusals_left = 0
        self.address = None

    async def push(self, announcement):
        """Where the real one tells Home Assistant of a new or changed announcement."""

    async def push_removal(self, announcement):
        """Where the real one tells Home Assistant that an announcement is gone."""

    @property
    def environment(self):
        """What makes Everkeep behave as the add-on."""
        return {"EVERKEEP_IMAGE": "1", "SUPERVISOR_TOKEN": TOKEN, "SUPERVISOR_API": f"http://{self.address}"}

    @asynccontextmanager
    async def running(self):
        app = web.Application(middlewares=[self._envelope])
        app.router.add_get("/addons/self/info", self._info)
        app.router.add_post("/addons/self/options", self._configure)
        app.router.add_post("/addons/self/restart", self._restart)
        app.router.add_post("/discovery", self._announce)
        app.router.add_get("/discovery/{uuid}", self._announcement)
        app.router.add_delete("/discovery/{uuid}", self._withdraw)
        async with TestServer(app) as server:
            self.address = f"{server.host}:{server.port}"
            yield self

    @web.middleware
    async def _envelope(self, request, handler):
        if request.headers.get("Authorization") != f"Bearer {TOKEN}":
            raise web.HTTPUnauthorized
        try:
            if self.refusals_left:
                self.refusals_left -= 1
                raise web.HTTPBadRequest(text="System is not ready with state: setup")
            return web.json_response({"result": "ok", "data": await handler(request) or {}})
        except web.HTTPError as err:
            return web.json_response({"result": "error", "message": err.text}, status=err.status)

    async def _info(self, request):
        return {"hostname": "localhost", "options": self.options, "network": self.ports}

    async def _configure(self, request):
        body = await request.json()
        self.options = body.pop("options", self.options)
        self.switches.update(body)

    async def _restart(self, request):
        self.restarts += 1

    async def _announce(self, request):
        body = await request.json()
        if body["service"] not in MANIFEST["discovery"]:
            raise web.HTTPForbidden(text="Apps must list services they provide via discovery")
        fresh = {"addon": "local_everkeep", "uuid": uuid4().hex}
        announcement = self.announcements.setdefault(body["service"], fresh)
        if announcement.get("config") != body["config"]:
            announcement.update(body)
            await self.push(announcement)
        return {"uuid": announcement["uuid"]}

    async def _announcement(self, request):
        for announcement in self.announcements.values():
            if announcement["uuid"] == request.match_info["uuid"]:
                return announcement
        raise web.HTTPNotFound(text="Discovery message not found")

    async def _withdraw(self, request):
        await self.push_removal(self.announcements.pop((await self._announcement(request))["service"]))
