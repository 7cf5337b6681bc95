"""No tool goes without snapshots."""

import pytest

from everkeep.tools.registry import all_tools
from tests.snapshots import test_clients, test_documents, test_finding, test_reading, test_writing
from tests.snapshots.scenarios import Call


@pytest.mark.parametrize("fails", [False, True], ids=["answer", "refusal"])
def test_every_tool_has_a_case(fails):
    covered = {
        step.tool
        for module in (test_clients, test_documents, test_finding, test_reading, test_writing)
        for scenario in module.SCENARIOS.values()
        for step in scenario.steps
        if isinstance(step, Call) and step.fails == fails
    }

    assert all_tools().keys() - covered == set()
