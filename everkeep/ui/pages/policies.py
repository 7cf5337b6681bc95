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
from everkeep.ui.folder_tree import BRANCHES_A_PAGE, grow_tree
from everkeep.ui.pages.relocation import former_paths
from everkeep.ui.request import PageRequest
from everkeep.ui.routing import Routes
from everkeep.ui.url_ids import id_of, text_of
from everkeep.vault.markers import clear_policy, set_policy
from everkeep.vault.paths import ROOT
from everkeep.vault.reader import Zone

routes = Routes()


@routes.get("/")
def overview(visit: PageRequest) -> web.Response:
    vault = visit.services.vault
    away = vault.unavailable()
    if ROOT in away:
        return visit.page("unavailable", away=[vault.display_path(ROOT)])
    zones = list(vault.zones(ROOT))
    wanted = text_of(visit.value("find"))
    folded = filesystem_key(wanted)
    return visit.page(
        "policies",
        tree=grow_tree(zones),
        root=vault.display_path(ROOT),
        away=[vault.display_path(folder) for folder in away],
        broken=[zone for zone in zones if isinstance(zone.marker, Damage)],
        wanted=wanted,
        found=[zone for zone in zones if folded in filesystem_key(str(zone.path))] if wanted else [],
        most=BRANCHES_A_PAGE,
        is_new=not _has_clients(visit),
        former=former_paths(visit),
    )


@routes.post("/policies/find")
def find(visit: PageRequest) -> web.Response:
    return visit.go_to(f"/?find={id_of(visit.value('words').strip()[:200])}")


@routes.post("/policies/confirm-empty")
def confirm_empty(visit: PageRequest) -> web.Response:
    visit.services.vault.confirm_empty()
    return visit.go_to("/", "confirmed_empty")


@routes.get("/policies/{path}")
def folder(visit: PageRequest) -> web.Response:
    tree = grow_tree(visit.services.vault.zones(visit.path()))
    return visit.page(
        "policy",
        tree=tree,
        is_broken=isinstance(tree.zone.marker, Damage),
        seen=_fingerprint(tree.zone),
        start=visit.number("start", 0),
        most=BRANCHES_A_PAGE,
        default_trash=DEFAULT_TRASH,
        max_days=MAX_RETENTION_DAYS,
    )


@routes.get("/policies/{path}/branches")
def branches(visit: PageRequest) -> web.Response:
    tree = grow_tree(visit.services.vault.zones(visit.path()))
    return visit.page("branches", tree=tree, most=BRANCHES_A_PAGE)


@routes.post("/policies/{path}")
def save(visit: PageRequest) -> web.Response:
    zone = _as_the_form_saw_it(visit)
    set_policy(visit.services.vault, zone.path, _fields(visit, zone.policy))
    return visit.go_to("/", "policy_saved", folder=zone.path.name or visit.translator("vault"))


@routes.post("/policies/{path}/clear")
def clear(visit: PageRequest) -> web.Response:
    zone = _as_the_form_saw_it(visit)
    clear_policy(visit.services.vault, zone.path)
    return visit.go_to("/", "policy_cleared", folder=zone.path.name or visit.translator("vault"))


def _has_clients(visit: PageRequest) -> bool:
    clients = visit.services.clients
    try:
        return bool(clients.seen.when(MAIN)) or any(not client.is_managed for client in clients.list())
    except EverkeepError:  # The Connect page tells of a damaged list. The rules do not depend on it.
        return True


def _fingerprint(zone: Zone) -> str:
    return digest(repr(zone))[:16]


def _as_the_form_saw_it(visit: PageRequest) -> Zone:
    vault = visit.services.vault
    path = vault.stat(visit.path()).path
    zone = Zone(path, vault.policy(path), vault.marker(path))
    if visit.value("seen") != _fingerprint(zone):
        raise PageError("policy_changed", status=409)
    return zone


def _fields(visit: PageRequest, policy: Policy) -> dict[str, Any]:
    """A trash or purge that the owner left alone stays inherited: naming the trash again would move it."""
    if visit.value("mode") not in list(Mode):
        raise PageError("no_mode")
    fields = dict(mode_fields(Mode(visit.value("mode"))))
    trash = (visit.value("trash_name").strip() or DEFAULT_TRASH) if visit.value("trash") else None
    if trash and not is_trash_name(trash):
        raise PageError("bad_trash")
    if trash != policy.trash:
        fields["trash"] = trash
    days = visit.number("days") if trash and visit.value("purge") else None
    if days is not None and not 1 <= days <= MAX_RETENTION_DAYS:
        raise PageError("bad_days", n=MAX_RETENTION_DAYS)
    if trash and days != (policy.retention_days if policy.retention_enabled else None):
        fields |= retention_fields(days)
    return fields
