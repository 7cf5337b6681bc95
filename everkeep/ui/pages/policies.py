"""Vault policies: what assistants may do in each folder."""

from aiohttp import web

from everkeep.policy.marker import MODE_FIELDS, Damage
from everkeep.policy.names import DEFAULT_TRASH, filesystem_key
from everkeep.ui.errors import PageError
from everkeep.ui.folder_tree import BRANCHES_A_PAGE, build_tree
from everkeep.ui.policy_form import INHERIT, PolicyForm
from everkeep.ui.request import PageRequest
from everkeep.ui.routing import Routes
from everkeep.ui.url_ids import id_of
from everkeep.vault.markers import clear_policy, set_policy
from everkeep.vault.paths import ROOT, VaultPath

routes = Routes()


@routes.get("/policies")
def overview(request: PageRequest) -> web.Response:
    vault = request.services.vault
    away = vault.unavailable()
    if ROOT in away:
        return request.page("unavailable", section="policies", away=[vault.display_path(ROOT)])
    zones = request.services.folders.zones()
    wanted = request.text("find")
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
    )


@routes.post("/policies/find")
def find(request: PageRequest) -> web.Response:
    return request.redirect(f"/policies?find={id_of(request.value('words').strip()[:200])}")


@routes.post("/policies/confirm-empty")
def confirm_empty(request: PageRequest) -> web.Response:
    request.services.vault.confirm_empty()
    return request.redirect("/", "confirmed_empty")


@routes.get("/policies/{path}")
def folder(request: PageRequest) -> web.Response:
    vault = request.services.vault
    return request.page(
        "policy",
        tree=build_tree(request.services.folders.zones(request.path())),
        form=PolicyForm.of(vault, request.path()),
        start=request.number("start", 0),
        most=BRANCHES_A_PAGE,
        default_trash=DEFAULT_TRASH,
    )


@routes.get("/policies/{path}/branches")
def branches(request: PageRequest) -> web.Response:
    tree = build_tree(request.services.folders.zones(request.path()))
    return request.page("branches", tree=tree, most=BRANCHES_A_PAGE)


@routes.post("/policies/{path}")
def save(request: PageRequest) -> web.Response:
    form = _unchanged_form(request)
    set_policy(
        request.services.vault,
        form.zone.path,
        form.changes(request),
        inherit=MODE_FIELDS if request.value("mode") == INHERIT else (),
        release_trash=bool(request.value("release_trash")),
    )
    return _done(request, form.zone.path, "policy_saved")


@routes.post("/policies/{path}/clear")
def clear(request: PageRequest) -> web.Response:
    folder = _unchanged_form(request).zone.path
    clear_policy(request.services.vault, folder, release_trash=bool(request.value("release_trash")))
    return _done(request, folder, "policy_cleared")


def _unchanged_form(request: PageRequest) -> PolicyForm:
    form = PolicyForm.of(request.services.vault, request.path())
    if request.value("seen") != form.fingerprint:
        raise PageError("policy_changed", status=409)
    return form


def _done(request: PageRequest, folder: VaultPath, notice: str) -> web.Response:
    policy = request.services.vault.policy(folder)
    if policy.damage:
        notice = "policy_saved_locked"
    elif policy.private:
        notice = "policy_saved_private"
    return request.redirect("/policies", notice, folder=folder.name or request.translator("vault"))
