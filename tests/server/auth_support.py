"""The authenticator and the OAuth routes on a real listener, with a clock that tests can move."""

import base64
import hashlib
import time
from contextlib import asynccontextmanager

from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer
from yarl import URL

from everkeep.access import rate_limits
from everkeep.access.clients import Clients
from everkeep.access.oauth.approvals import Approvals
from everkeep.access.oauth.grants import Grants
from everkeep.access.public_urls import PublicUrls
from everkeep.access.rejected_requests import RejectedRequests
from everkeep.access.rights import Rights
from everkeep.access.token import MainToken
from everkeep.server.auth import Authenticator
from everkeep.server.oauth.routes import add_oauth_routes
from everkeep.server.rest import add_relay_route
from everkeep.settings import Settings

PUBLIC = "https://notes.example.com"
CLAUDE = "https://claude.ai/api/mcp/auth_callback"
VERIFIER = "v" * 50
CHALLENGE = base64.urlsafe_b64encode(hashlib.sha256(VERIFIER.encode()).digest()).decode().rstrip("=")


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def location(response):
    return URL(response.headers["Location"])


def given(values):
    return {key: value for key, value in values.items() if value is not None}


@asynccontextmanager
async def gated(folder, *, calls=rate_limits.CALLS, **settings):
    site = Site(folder, Settings(**{"oauth": True, "public_url": PUBLIC} | settings), calls)
    async with TestClient(TestServer(site.app)) as site.http:
        yield site


class Site:
    """Its methods are the steps that a client takes. /mcp answers with the caller's name."""

    def __init__(self, folder, settings, calls):
        self.later = 0
        self.headers = {}
        self.main_token = MainToken(folder, None, {})
        self.clients = Clients(folder)
        self.rejected = RejectedRequests()
        self.addresses = PublicUrls(folder, settings.public_url)
        self.approvals = Approvals(folder, self.clients, self.now)
        auth = self.authenticator = Authenticator(
            settings,
            self.main_token,
            self.clients,
            self.addresses,
            self.rejected,
            calls=calls,
            clock=self.now,
        )

        async def mcp(request):
            return web.Response(text=auth.authenticate(request, request.match_info.get("token")).name)

        self.app = web.Application()
        self.app.add_routes([web.post("/mcp", mcp), web.post("/private_{token}/mcp", mcp)])
        add_relay_route(self.app, auth, self.addresses)
        if settings.oauth:
            add_oauth_routes(self.app, auth, self.approvals, Grants(self.clients, self.now))

    def now(self):
        return time.time() + self.later

    async def send(self, method, path, headers=None, **options):
        headers = self.headers | (headers or {})
        response = await self.http.request(method, path, headers=headers, allow_redirects=False, **options)
        await response.read()
        return response

    async def call(self, token):
        return await self.send("POST", "/mcp", bearer(token))

    async def register(self, **metadata):
        metadata = {"client_name": "Claude", "redirect_uris": [CLAUDE]} | metadata
        return await self.send("POST", "/register", json=metadata)

    async def program(self, **metadata):
        return (await (await self.register(**metadata)).json())["client_id"]

    async def authorize(self, program, **changes):
        query = {"client_id": program, "redirect_uri": CLAUDE, "response_type": "code", "state": "s t&e"}
        query |= {"code_challenge": CHALLENGE, "code_challenge_method": "S256"}
        return await self.send("GET", "/authorize", params=given(query | changes))

    async def ticket(self, program=None, **changes):
        return location(await self.authorize(program or await self.program(), **changes)).query["ticket"]

    async def consent(self, ticket, **form):
        return await self.send(
            "POST" if form else "GET", "/consent", params={"ticket": ticket}, data=form or None
        )

    async def code(self, program, **changes):
        ticket = await self.ticket(program, **changes)
        self.approvals.approve(ticket, "", Rights())
        return location(await self.consent(ticket)).query["code"]

    async def exchange(self, program, code, **changes):
        form = {"grant_type": "authorization_code", "client_id": program, "code": code}
        form |= {"code_verifier": VERIFIER, "redirect_uri": CLAUDE}
        return await self.send("POST", "/token", data=given(form | changes))

    async def sign_in(self):
        program = await self.program()
        return program, await (await self.exchange(program, await self.code(program))).json()

    async def refresh(self, program, tokens, **changes):
        form = {"grant_type": "refresh_token", "client_id": program, "refresh_token": tokens["refresh_token"]}
        return await self.send("POST", "/token", data=form | changes)
