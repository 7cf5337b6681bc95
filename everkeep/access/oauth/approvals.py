"""OAuth consent: the owner approves or denies a sign-in, on the owner's pages or with a one-time code.

Only the owner's acts are written to disk. A pending sign-in travels as a signed ticket in its own requests.
"""

import re
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from everkeep.access.clients import Clients
from everkeep.access.oauth import signing
from everkeep.access.oauth.grants import DeadGrantError, Grants, Tokens
from everkeep.access.oauth.sign_ins import Decision, Offer, SignIn, WaitingList
from everkeep.access.rights import Rights, add_privacy_switches, name_key
from everkeep.access.token import digest, new_secret
from everkeep.errors import EverkeepError
from everkeep.messages.message import Message
from everkeep.state.json_file import JsonFile

SIGN_IN_LIFE_S = 15 * 60
CODE_LIFE_S = 10 * 60
OFFER_MEMORY_S = 60 * 60
"""How long an offer outlasts its code, to fill in the approval form for a slow or repeated sign-in."""
# Crockford's alphabet. Twelve of its characters are 60 bits, too many to guess even with no limit on tries,
# so the right code never has to be refused because of a stranger's wrong ones.
_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_LOOKALIKES = str.maketrans("OIL", "011")


class _OAuthState:
    def __init__(self, values: dict[str, Any]) -> None:
        self.key: str | None = values.get("key")
        self.offers = {key: Offer.load(record) for key, record in values.get("offers", {}).items()}
        """By the digest of their code, oldest first."""
        self.decisions = {key: Decision.load(record) for key, record in values.get("decisions", {}).items()}


class Approvals:
    def __init__(self, folder: Path, clients: Clients, clock: Callable[[], float] = time.time) -> None:
        self._file = JsonFile(
            folder / "oauth.json",
            _OAuthState,
            way_out=Message("state.connect_again"),
            migrations=[_to_version_2],
        )
        self._clients = clients
        self._clock = clock
        self._waiting = WaitingList()

    def pending(self) -> list[SignIn]:
        """The sign-ins on this process that wait for the owner, newest first."""
        return [entry for entry in self._waiting.newest_first() if self._is_open(entry, self._file.read())]

    def approve(self, ticket: str, name: str, rights: Rights, offer: Offer | None = None) -> None:
        """Approve a sign-in, which uses up the code of the `offer` that it answers.

        With an empty name the client is called what the program calls itself.
        """
        with self._deciding(ticket) as (state, sign_in):
            self._record(state, sign_in, self._unused_name(name), rights, offer)

    def deny(self, ticket: str) -> None:
        with self._deciding(ticket) as (state, sign_in):
            self._record(state, sign_in, "", None)

    def make_code(self, name: str, rights: Rights) -> str:
        """A code that approves one sign-in within `CODE_LIFE_S`, when typed into its consent page.

        It replaces an earlier code for the same name, so that the owner's last choice holds.
        """
        code = "-".join("".join(secrets.choice(_ALPHABET) for _ in range(4)) for _ in range(3))
        name = self._unused_name(name)
        offer = Offer(id=secrets.token_hex(8), name=name, rights=rights, expires=self.deadline(CODE_LIFE_S))
        with self._editing() as state:
            state.offers = {key: old for key, old in state.offers.items() if not _is_for(old, name)}
            state.offers[_code_digest(code)] = offer
        return code

    def offer_for(self, name: str) -> Offer | None:
        """What the owner lately chose for a client of this name. Without a name, the latest unused offer."""
        for offer in reversed(self._remembered(self._file.read()).values()):
            if _is_for(offer, name) if name else not offer.is_used:
                return offer
        return None

    def expects_sign_in(self) -> bool:
        """Whether the owner has a code that is still to be used."""
        return any(offer.is_open(self._clock()) for offer in self._file.read().offers.values())

    def use_code(self, sign_in: SignIn, code: str) -> Decision | None:
        """The decision that stands now, which a repeated call finds again. None if the code is no good."""
        key = _code_digest(code)
        if key in self._file.read().offers:
            with self._editing() as state:
                offer = state.offers.get(key)
                if offer and offer.is_open(self._clock()) and self._is_open(sign_in, state):
                    self._record(state, sign_in, offer.name, offer.rights, offer)
        return self.decision_on(sign_in.id)

    def ticket_of(self, sign_in: SignIn) -> str:
        """The sign-in as text for a link or a form. It holds across a restart."""
        return self.sign("sign-in", asdict(sign_in))

    def sign_in_of(self, ticket: str) -> SignIn | None:
        """None if the ticket is not ours, was cancelled, or has run out with no decision."""
        if not (values := self.verify("sign-in", ticket)):
            return None
        sign_in = SignIn(**values)
        if self._waiting.is_cancelled(sign_in):
            return None
        decision = self.decision_on(sign_in.id)
        return sign_in if max(sign_in.expires, decision.expires if decision else 0) > self._clock() else None

    def show(self, sign_in: SignIn) -> None:
        """Add a sign-in to the owner's waiting list."""
        self._waiting.add(sign_in)

    def cancel(self, sign_in: SignIn) -> None:
        """End a sign-in from its consent page. Anyone can, so this is kept in memory only."""
        self._waiting.cancel(sign_in)

    def decision_on(self, sign_in_id: str) -> Decision | None:
        return self._file.read().decisions.get(sign_in_id)

    def redeem(self, sign_in_id: str, grants: Grants) -> Tokens:
        """Turn an approval into a named client, once. A second try revokes what the first one got."""
        with self._editing() as state:
            decision = state.decisions.get(sign_in_id)
            if not decision or not decision.rights or decision.expires <= self._clock():
                raise DeadGrantError("access.code_expired")
            if decision.client_id:
                grants.end(decision.client_id)
                raise DeadGrantError("access.code_reused", name=decision.name)
            client, tokens = grants.start(decision.sign_in, decision.name, decision.rights)
            state.decisions[sign_in_id] = replace(decision, client_id=client.id)
            return tokens

    def sign(self, purpose: str, value: Any) -> str:
        return signing.sign(self._key(), purpose, value)

    def verify(self, purpose: str, text: str) -> Any:
        return signing.verify(self._key(), purpose, text)

    def deadline(self, seconds: int) -> int:
        return int(self._clock()) + seconds

    def _key(self) -> str:
        if key := self._file.read().key:
            return key
        with self._editing() as state:
            state.key = state.key or new_secret()
            return state.key

    def _unused_name(self, name: str) -> str:
        return self._clients.roster().unused(name) if name.strip() else ""

    def _is_open(self, sign_in: SignIn, state: _OAuthState) -> bool:
        return sign_in.expires > self._clock() and sign_in.id not in state.decisions

    def _remembered(self, state: _OAuthState) -> dict[str, Offer]:
        oldest = self._clock() - OFFER_MEMORY_S
        return {key: offer for key, offer in state.offers.items() if offer.expires > oldest}

    @contextmanager
    def _deciding(self, ticket: str) -> Iterator[tuple[_OAuthState, SignIn]]:
        sign_in = self.sign_in_of(ticket)
        with self._editing() as state:
            if not sign_in or not self._is_open(sign_in, state):
                raise EverkeepError("access.sign_in_gone")
            yield state, sign_in

    def _record(
        self, state: _OAuthState, sign_in: SignIn, name: str, rights: Rights | None, used: Offer | None = None
    ) -> None:
        for key, offer in state.offers.items():
            if offer == used or (rights and _is_for(offer, name)):
                state.offers[key] = replace(offer, is_used=True)
        state.decisions[sign_in.id] = Decision(
            sign_in=sign_in, name=name or sign_in.name, rights=rights, expires=self.deadline(CODE_LIFE_S)
        )
        self._waiting.drop(sign_in)

    @contextmanager
    def _editing(self) -> Iterator[_OAuthState]:
        with self._file.editing() as values:
            state, now = _OAuthState(values), self._clock()
            yield state
            offers = {key: offer.dump() for key, offer in self._remembered(state).items()}
            decisions = {
                key: decision.dump()
                for key, decision in state.decisions.items()
                if max(decision.expires, decision.sign_in.expires) > now
            }
            values.update(key=state.key, offers=offers, decisions=decisions)


def _to_version_2(values: dict[str, Any]) -> None:
    values["offers"] = {
        key: {
            "id": digest(key)[:16],
            "name": code.pop("name"),
            "expires": code.pop("expires"),
            "rights": code,
        }
        for key, code in values.pop("codes", {}).items()
    }
    for record in (*values["offers"].values(), *values.get("decisions", {}).values()):
        if record["rights"]:
            add_privacy_switches(record["rights"])


def _is_for(offer: Offer, name: str) -> bool:
    return bool(name) and name_key(offer.name) == name_key(name)


def _code_digest(typed: str) -> str:
    return digest(re.sub(r"[\W_]", "", typed).upper().translate(_LOOKALIKES))
