import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from everkeep.errors import EverkeepError
from everkeep.policy.marker import Damage, Mode, dump_marker, mode_fields, parse_marker
from everkeep.policy.names import check_unprotected
from everkeep.policy.rules import Policy
from everkeep.policy.summary import policy_line

GOOD = '{\n"overwrite": "rev",\n"_": "für Küche"\n}'


def merged(*markers):
    policy = Policy()
    for depth, marker in enumerate(markers):
        text = marker if isinstance(marker, str) else json.dumps(marker)
        policy = policy.with_marker(("a",) * depth, parse_marker(text.encode()))
    return policy


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_marker_from_a_windows_editor_is_not_damaged(encoding):
    assert parse_marker(GOOD.replace("\n", "\r\n").encode(encoding))["overwrite"] == "rev"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "not valid JSON"),
        ("[]", "not a JSON object"),
        ("[" * 50_000, "not valid JSON"),
        ('{"read_only": true}', "unknown field 'read_only'"),
        ('{"readonly": "yes"}', "true or false"),
        ('{"readonly": true, "readonly": false}', "given twice"),
        ('{"overwrite": "sometimes"}', '"rev", "never" or "free"'),
        ('{"overwrite": []}', '"rev", "never" or "free"'),
        ('{"trash": "../up"}', "one folder name"),
        ('{"trash": ".."}', "one folder name"),
        ('{"trash": ".git"}', "one folder name"),
        ('{"retention_days": 0}', "1 to 3650"),
        ('{"retention_days": true}', "1 to 3650"),
        ('{"retention_days": 1.5}', "1 to 3650"),
        (json.dumps({"_": "x" * 70_000}), "larger than"),
    ],
)
def test_damage_is_named(text, reason):
    assert reason in str(parse_marker(text.encode()).reason)


JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(), st.lists, max_leaves=3
)
KEYS = st.sampled_from(["readonly", "overwrite", "trash", "retention_enabled", "retention_days", "_", "x"])


@given(st.binary() | st.dictionaries(KEYS, JSON).map(lambda fields: json.dumps(fields).encode()))
def test_any_bytes_are_damage_or_a_marker_that_can_be_written_back(data):
    marker = parse_marker(data)

    assert isinstance(marker, Damage) or parse_marker(dump_marker(marker)).keys() == marker.keys()


def test_fields_are_inherited_one_by_one():
    policy = merged({"overwrite": "rev", "trash": "Bin"}, {"retention_enabled": True}, {"overwrite": "free"})

    assert (policy.mode, policy.trash_folder, policy.purge_days) == (Mode.FREE, ("Bin",), 30)


@pytest.mark.parametrize("mode", Mode)
def test_every_mode_takes_effect_below_a_read_only_parent(mode):
    assert merged(mode_fields(Mode.READONLY), mode_fields(mode)).mode is mode


def test_no_marker_below_a_broken_one_lifts_its_lock():
    policy = merged("{", mode_fields(Mode.FREE))

    assert policy.mode is Mode.READONLY
    assert policy_line(policy, ("a",), "/v").startswith("⚠ Policy: BROKEN MARKER — /v/.vault-policy: ")


def test_policy_lines():
    own = merged({}, {"overwrite": "rev", "trash": ".vault-trash", "retention_enabled": True})

    assert policy_line(own, ("a",), "/v") == (
        "Policy: overwrite=rev, trash=.vault-trash, auto-purge after 30 d — own marker (/v/a/.vault-policy)"
    )
    assert policy_line(merged({"readonly": True}), ("a",), "/v") == (
        "Policy: read-only, no trash — inherited from /v/.vault-policy"
    )
    assert policy_line(Policy(), (), "/v").startswith("Policy: none — ")


@pytest.mark.parametrize(
    "path",
    [
        *(".vault-policy", "a/.VAULT-POLICY", ".vault-policy.", "\u200b.vault-policy", "．vault-policy"),
        *(".vault-policy/a.md", ".git/hooks/x", ".obsidian/a.md", ".claude/a.md", ".stversions/a.md"),
        *(".mcp.json", ".envrc", "Node_Modules/a.js", ".everkeep-1.md", ".git"),
    ],
)
def test_protected_names(path):
    with pytest.raises(EverkeepError, match="is a protected name"):
        check_unprotected(tuple(path.split("/")), is_folder=False)
