"""Vault policies: what assistants may do in each folder."""

from typing import Any

from aiohttp import web

from everkeep.access.rights import MAIN
from everkeep.access.token import digest
from everkeep.errors import EverkeepError
from everkeep.policy.marker import MAX_RETENTION_DAYS, Damage, Mode, mode_fields, retention_fields
from everkeep.policy.names import DEFAULT_TRASH, filesystem_key, is_trash_name
from everkeep.policy.rules import Policy
from everkeep.ui.errors import PageError
from everkeep.ui.folder_tree import BRANCHES_A_PAGE, build_tree
from everkeep.ui.pages.relocation import former_paths
from everkeep.ui.request import PageRequest
from everkeep.ui.routing import Routes
from everkeep.ui.url_ids import id_of, text_of
from everkeep.vault.markers import clear_policy, set_policy
from everkeep.vault.paths import ROOT
from everkeep.vault.reader import Zone

routes = Routes()


@routes.get("/")
def overview(request: PageRequest) -> web.Response:
    vault = request.services.vault
    away = vault.unavailable()
    if ROOT in away:
        return request.page("unavailable", away=[vault.display_path(ROOT)])
    zones = list(vault.zones(ROOT))
    wanted = text_of(request.value("find"))
    folded = filesystem_key(wanted)
    return request.page(
        "policies",
        tree=build_tree(zones),
        root=vault.display_path(ROOT),
        away=[vault.display_path(folder) for folder in away],
        broken=[zone for zone in zones if isinstance(zone.marker, Damage)],
        wanted=wanted,
        found=[zone for zone in zones if folded in filesystem_key(str(zone.path))] if wanted else [],
        most=BRANCHES_A_PAGE,
        is_new=not _has_clients(request),
        former=former_paths(request),
    )


@routes.post("/policies/find")
def find(request: PageRequest) -> web.Response:
    return request.redirect(f"/?find={id_of(request.value('words').strip()[:200])}")


@routes.post("/policies/confirm-empty")
def confirm_empty(request: PageRequest) -> web.Response:
    request.services.vault.confirm_empty()
    return request.redirect("/", "confirmed_empty")


@routes.get("/policies/{path}")
def folder(request: PageRequest) -> web.Response:
    tree = build_tree(request.services.vault.zones(request.path()))
    return request.page(
        "policy",
        tree=tree,
        is_broken=isinstance(tree.zone.marker, Damage),
        seen=_fingerprint(tree.zone),
        start=request.number("start", 0),
        most=BRANCHES_A_PAGE,
        default_trash=DEFAULT_TRASH,
        max_days=MAX_RETENTION_DAYS,
    )


@routes.get("/policies/{path}/branches")
def branches(request: PageRequest) -> web.Response:
    tree = build_tree(request.services.vault.zones(request.path()))
    return request.page("branches", tree=tree, most=BRANCHES_A_PAGE)


@routes.post("/policies/{path}")
def save(request: PageRequest) -> web.Response:
    zone = _unchanged_zone(request)
    set_policy(request.services.vault, zone.path, _fields(request, zone.policy))
    return request.redirect("/", "policy_saved", folder=zone.path.name or request.translator("vault"))


@routes.post("/policies/{path}/clear")
def clear(request: PageRequest) -> web.Response:
    zone = _unchanged_zone(request)
    clear_policy(request.services.vault, zone.path)
    return request.redirect("/", "policy_cleared", folder=zone.path.name or request.translator("vault"))


def _has_clients(request: PageRequest) -> bool:
    clients = request.services.clients
    try:
        return bool(clients.seen.when(MAIN)) or any(not client.is_managed for client in clients.list())
    except EverkeepError:  # The Connect page tells of a damaged list. The rules do not depend on it.
        return True


def _fingerprint(zone: Zone) -> str:
    return digest(repr(zone))[:16]


def _unchanged_zone(request: PageRequest) -> Zone:
    vault = request.services.vault
    path = vault.stat(request.path()).path
    zone = Zone(path, vault.policy(path), vault.marker(path))
    if request.value("seen") != _fingerprint(zone):
        raise PageError("policy_changed", status=409)
    return zone


def _fields(request: PageRequest, policy: Policy) -> dict[str, Any]:
    """A trash or purge that the owner left alone stays inherited: naming the trash again would move it."""
    if request.value("mode") not in list(Mode):
        raise PageError("no_mode")
    fields = dict(mode_fields(Mode(request.value("mode"))))
    trash = None
    if request.value("trash"):
        trash = request.value("trash_name").strip() or DEFAULT_TRASH
    if trash and not is_trash_name(trash):
        raise PageError("bad_trash")
    if trash != policy.trash:
        fields["trash"] = trash
    days = request.number("days") if trash and request.value("purge") else None
    if days is not None and not 1 <= days <= MAX_RETENTION_DAYS:
        raise PageError("bad_days", n=MAX_RETENTION_DAYS)
    if trash and days != (policy.retention_days if policy.retention_enabled else None):
        fields |= retention_fields(days)
    return fields
