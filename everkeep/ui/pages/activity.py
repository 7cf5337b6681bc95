"""Activity: who changed what and when."""

from functools import partial
from itertools import groupby

from aiohttp import web

from everkeep.errors import EverkeepError
from everkeep.history.forget import forget
from everkeep.history.view import main_steps
from everkeep.journal.journal import HistoryError
from everkeep.journal.queries import NO_END, ChangeFilter
from everkeep.text.formatting import printable
from everkeep.ui.diffs import diff_of_step, label_of
from everkeep.ui.request import PageRequest
from everkeep.ui.routing import Routes
from everkeep.ui.url_ids import id_of, text_of
from everkeep.vault.paths import ROOT, VaultPath
from everkeep.vault.reader import VaultReader

routes = Routes()
_CHANGES_A_PAGE = 40
_STEPS_A_PAGE = 10
_CHART_DAYS = 30


@routes.get("/activity")
def overview(request: PageRequest) -> web.Response:
    page = _changes(request)
    return request.page("history_damaged") if page is None else page


@routes.get(r"/activity/{number:\d+}")
def change(request: PageRequest) -> web.Response:
    view = request.services.history.view(request.services.vault)
    found, start = view.change(request.number("number")), request.number("start", 0)
    steps = main_steps(found)
    return request.page(
        "change",
        change=found,
        steps=[(label_of(step), diff_of_step(view, step)) for step in steps[start : start + _STEPS_A_PAGE]],
        start=start,
        step=_STEPS_A_PAGE,
        total=len(steps),
        exists=partial(_exists, request.services.vault),
    )


@routes.post("/activity/forget/{path}")
def forget_past(request: PageRequest) -> web.Response:
    services, path = request.services, request.path()
    remaining = forget(services.vault, services.history, services.index, path)
    notice = "forgotten_but_there" if remaining else "forgotten"
    return request.redirect(f"/activity?path={id_of(path)}", notice, name=path.name)


@routes.post("/activity/reset")
def reset(request: PageRequest) -> web.Response:
    """An old form must not set aside a history that is sound."""
    if _changes(request) is not None:
        return request.redirect("/activity")
    request.services.history.reset()
    return request.redirect("/activity", "history_reset")


def _exists(vault: VaultReader, path: VaultPath) -> bool:
    try:
        vault.stat(path)
    except EverkeepError:
        return False
    return True


def _changes(request: PageRequest) -> web.Response | None:
    """None if the history is damaged."""
    vault, history = request.services.vault, request.services.history
    path, client = request.path(default=ROOT), printable(text_of(request.value("client")))
    wanted = ChangeFilter(before=request.number("before", NO_END), client=client or None)
    try:
        changes = history.view(vault).changes(path, wanted, _CHANGES_A_PAGE + 1)
    except HistoryError as err:
        if err.is_damaged:
            return None
        raise
    rows = [(change, main_steps(change)) for change in changes[:_CHANGES_A_PAGE]]
    return request.page(
        "activity",
        path=path,
        client=client,
        days=[
            (day, list(group)) for day, group in groupby(rows, lambda row: row[0].time.astimezone().date())
        ],
        older=rows[-1][0].number if len(changes) > len(rows) else None,
        chart=history.changes_by_day(_CHART_DAYS) if (path, wanted) == (ROOT, ChangeFilter()) else None,
        label_of=label_of,
    )
