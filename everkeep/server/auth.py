"""Turns a request's credential into an actor, or into the refusal that it has earned.

Routes that need a token: each exists with a Bearer header, and under the secret path.
"""

import hmac
import ipaddress
import time
from collections.abc import Awaitable, Callable

from aiohttp import hdrs, web

from everkeep.access import rate_limits
from everkeep.access.clients import Client, Clients
from everkeep.access.public_urls import RELAY_PREFIX, PublicUrls, resource_of, well_known
from everkeep.access.rate_limits import Limiter
from everkeep.access.rejected_requests import RejectedRequests
from everkeep.access.rights import MAIN
from everkeep.access.token import MainToken, digest
from everkeep.errors import EverkeepError
from everkeep.server.access_log import ACTOR
from everkeep.server.origins import Origins
from everkeep.settings import Settings
from everkeep.vault.actors import Actor


class Authenticator:
    """Lives on the event loop. A valid token is never held up by other people's failures."""

    def __init__(
        self,
        settings: Settings,
        main_token: MainToken,
        clients: Clients,
        addresses: PublicUrls,
        refusals: RejectedRequests,
        *,
        calls: rate_limits.Rate = rate_limits.CALLS,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self.settings = settings
        self._main = Actor(MAIN, profile=settings.profile)
        self._main_token = main_token
        self._clients = clients
        self._addresses = addresses
        self._refusals = refusals
        self._clock = clock
        self._calls = Limiter(calls)
        self._failures = Limiter(rate_limits.FAILURES)

    def authenticate(self, request: web.Request, path_token: str | None) -> Actor:
        """Who is calling. With a token in the path, the Authorization header is not looked at.

        Raises:
            web.HTTPException: 401, an empty 404, 429, or 503 if the tokens cannot be read.
        """
        try:
            client_id, actor = self._identify(request, path_token)
        except EverkeepError as err:
            raise self.unavailable(request, err) from err
        if wait := self._calls.take(client_id):
            self.note(request, f'"{actor.name}" sent too many requests.')
            raise too_many(wait)
        self._clients.seen.mark(client_id, is_poll=request.method == hdrs.METH_GET)
        return actor

    def note(self, request: web.Request, reason: str) -> None:
        """Tell the owner of a refusal. `reason` must hold no secret."""
        self._refusals.record(reason, client_ip(request))

    def fail(self, request: web.Request, reason: str) -> None:
        """Count a wrong credential, and raise 429 if this visitor has sent too many."""
        self.note(request, reason)
        if wait := self._failures.take(source_of(request)):
            raise too_many(wait)

    def unavailable(self, request: web.Request, cause: EverkeepError) -> web.HTTPServiceUnavailable:
        """The owner learns the cause, which names files. The visitor does not."""
        self.note(request, str(cause))
        return web.HTTPServiceUnavailable(text="Everkeep cannot check credentials now. Its log says why.")

    def base_of(self, request: web.Request) -> str | None:
        """The address that this client uses. Its headers only choose among the known ones."""
        if request.headers.get("X-Forwarded-Prefix") == RELAY_PREFIX:
            return self._addresses.base(request.headers.get(hdrs.X_FORWARDED_HOST, ""), relayed=True)
        return self._addresses.base(request.headers.get(hdrs.HOST, ""), relayed=False)

    def _identify(self, request: web.Request, path_token: str | None) -> tuple[str, Actor]:
        token = _bearer_of(request) if path_token is None else path_token
        if token is None:
            # This is how every OAuth sign-in starts, so it does not count as a failure.
            self.note(request, "A request to /mcp had no Bearer token.")
            raise self._unauthorized(request, invalid=False)
        holder = self._holder_of(token)
        if holder is self._main:
            return MAIN, self._main
        if isinstance(holder, Client) and not holder.grant:
            return holder.id, holder.actor
        if path_token is not None:
            self.fail(request, "The secret address was wrong, incomplete or revoked.")
            raise web.HTTPNotFound(text="")
        if not isinstance(holder, Client) or not holder.grant:
            self.fail(request, "The Bearer token was wrong, incomplete or revoked.")
            raise self._unauthorized(request)
        if holder.grant.access[digest(token)] <= self._clock():
            raise self._unauthorized(request)
        base = self.base_of(request)
        if not self.settings.oauth or not base or holder.grant.resource != resource_of(base):
            cause = (
                f"for another address, {holder.grant.resource}" if self.settings.oauth else "but OAuth is off"
            )
            self.note(request, f'"{holder.name}" signed in with OAuth, {cause}.')
            raise self._unauthorized(request)
        return holder.id, holder.actor

    def _holder_of(self, token: str) -> Actor | Client | None:
        """A damaged token file does not shut out the named clients, nor the other way round."""
        try:
            main = self._main_token.current()
        except EverkeepError:
            if client := self._clients.find(token):
                return client
            raise
        return self._main if hmac.compare_digest(digest(token), digest(main)) else self._clients.find(token)

    def _unauthorized(self, request: web.Request, *, invalid: bool = True) -> web.HTTPUnauthorized:
        challenge = 'Bearer realm="Everkeep"' + (', error="invalid_token"' if invalid else "")
        if self.settings.oauth and (base := self.base_of(request)):
            challenge += f', resource_metadata="{well_known("oauth-protected-resource", resource_of(base))}"'
        return web.HTTPUnauthorized(
            headers={hdrs.WWW_AUTHENTICATE: challenge},
            text="This address needs a valid token, sent as `Authorization: Bearer <token>`.",
        )


def too_many(wait: int) -> web.HTTPTooManyRequests:
    return web.HTTPTooManyRequests(
        headers={hdrs.RETRY_AFTER: str(wait)}, text=f"Too many requests. Try again in {wait} s."
    )


def client_ip(request: web.Request) -> str:
    """The caller's address, as the nearest tunnel reports it. It can be forged, so it opens no door."""
    reported = request.headers.getall(hdrs.X_FORWARDED_FOR, [""])[-1].rpartition(",")[2]
    try:
        return str(ipaddress.ip_address(reported.strip().partition("%")[0]))
    except ValueError:
        return request.remote or "unknown"


def source_of(request: web.Request) -> str:
    """The key for limits. Visitors of one tunnel differ in it, and other peers cannot take theirs."""
    return f"{request.remote} {client_ip(request)}"


def _bearer_of(request: web.Request) -> str | None:
    scheme, _, token = request.headers.get(hdrs.AUTHORIZATION, "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


Admitted = Callable[[web.Request, Actor], Awaitable[web.StreamResponse]]


class AuthenticatedRoutes:
    def __init__(self, app: web.Application, gate: Authenticator, origins: Origins) -> None:
        self._router = app.router
        self._gate = gate
        self._origins = origins

    def add(self, method: str, path: str, handler: Admitted) -> None:
        """The token is checked first, so that a stranger learns nothing and sends no body to be read."""

        async def handle(request: web.Request) -> web.StreamResponse:
            if not self._origins.allows_origin(request.headers.get(hdrs.ORIGIN)):
                self._gate.note(request, "A request came from a web page that is not in allowed_hosts.")
                raise web.HTTPForbidden(text="This Origin is not allowed. Add its name to allowed_hosts.")
            request[ACTOR] = actor = self._gate.authenticate(request, request.match_info.get("token"))
            if request.method != method:
                raise web.HTTPMethodNotAllowed(request.method, [method])
            try:
                if (request.content_length or 0) > request.client_max_size:
                    raise web.HTTPRequestEntityTooLarge(request.client_max_size, request.content_length or 0)
                return await handler(request, actor)
            except web.HTTPRequestEntityTooLarge:
                self._gate.note(request, f'"{actor.name}" sent more than max_text_bytes allows.')
                raise

        self._router.add_route("*", path, handle)
        self._router.add_route("*", "/private_{token}" + path, handle)
