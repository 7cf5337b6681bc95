import pytest
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from everkeep.cli.services import Services
from everkeep.settings import Settings
from tests.support import Assistant, Home

hypothesis_settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
hypothesis_settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "settings(**values): settings that differ from the defaults")


@pytest.fixture
def root(tmp_path):
    """An empty vault folder."""
    (tmp_path / "vault").mkdir()
    return tmp_path / "vault"


@pytest.fixture
def settings(request, tmp_path, root):
    marker = request.node.get_closest_marker("settings")
    return Settings(vault=root, state_dir=tmp_path / "state", **(marker.kwargs if marker else {}))


@pytest.fixture
def services(settings):
    """Everything wired as in a server, with no background job running."""
    with Services(settings) as wired:
        yield wired


@pytest.fixture
def vault(services):
    """As the owner sees it."""
    return services.vault


@pytest.fixture
def assistant(services):
    return Assistant.of(services)


@pytest.fixture
def home(tmp_path, root):
    """Runs real `everkeep` processes on the same vault and state folder as `services`."""
    return Home(tmp_path, root)
