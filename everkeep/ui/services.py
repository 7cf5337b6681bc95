"""The services that the pages call. They are the very objects that serve the clients."""

from dataclasses import dataclass

from everkeep.access.audit import AuditLog
from everkeep.access.clients import Clients
from everkeep.access.oauth.approvals import Approvals
from everkeep.access.public_urls import PublicUrls
from everkeep.access.rejected_requests import RejectedRequests
from everkeep.access.token import MainToken
from everkeep.extraction.extractor import Extractor
from everkeep.history.service import History
from everkeep.index.index import Index
from everkeep.settings import Settings
from everkeep.supervisor.addon import Addon
from everkeep.vault.vault import Vault
from everkeep.web.feeds import Feeds
from everkeep.webhooks.delivery import Webhooks


@dataclass(frozen=True, kw_only=True, slots=True)
class UiServices:
    settings: Settings
    vault: Vault
    extractor: Extractor
    index: Index
    history: History
    feeds: Feeds
    webhooks: Webhooks
    token: MainToken
    clients: Clients
    public_urls: PublicUrls
    approvals: Approvals
    rejected_requests: RejectedRequests
    audit: AuditLog
    addon: Addon | None
    """None outside Home Assistant."""
    mcp_port: int
