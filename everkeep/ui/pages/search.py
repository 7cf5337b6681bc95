"""Search: the ranking that assistants get, and the files whose name fits."""

from functools import partial
from itertools import islice

from aiohttp import web

from everkeep.index.snapshot import IndexSnapshot
from everkeep.search.filenames import find_names
from everkeep.search.ranked.search import SearchQuery, search
from everkeep.text.formatting import printable
from everkeep.ui.request import PageRequest
from everkeep.ui.routing import Routes
from everkeep.ui.url_ids import id_of, text_of

routes = Routes()
_HITS_A_PAGE = 10
_NAMES_SHOWN = 5
_INDEX_WAIT_S = 1


@routes.post("/search/{path}")
def ask(visit: PageRequest) -> web.Response:
    folder, words = id_of(visit.path()), visit.value("words").strip()[:200]
    return visit.go_to(f"/search/{folder}/{id_of(words)}" if words else f"/files/{folder}")


@routes.get("/search/{path}/{words}")
def results(visit: PageRequest) -> web.Response:
    vault, index = visit.services.vault, visit.services.index
    words, start = printable(text_of(visit.value("words"))), visit.number("start", 0)
    request = SearchQuery(phrasings=[words], limit=_HITS_A_PAGE, offset=start)

    def page(view: IndexSnapshot) -> web.Response:
        found = search(view, partial(index.text_of, vault), request)
        with_passage = {hit.file.path for hit in found.hits}
        named = () if start else (path for path in find_names(view, words, ()) if path not in with_passage)
        return visit.page(
            "search",
            path=view.folder,
            words=words,
            found=found,
            named=list(islice(named, _NAMES_SHOWN)),
            pending=view.pending + view.scans,
            unreadable=view.unreadable,
            start=start,
            step=_HITS_A_PAGE,
        )

    return index.query(vault, visit.path(), page, wait=_INDEX_WAIT_S)
