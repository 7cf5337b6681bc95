from tests.web.conftest import home, settings, site, stranger

__all__ = ["home", "settings", "site", "stranger"]
