import json

import pytest

from everkeep.state.files import StateError
from everkeep.state.json_file import JsonFile


@pytest.fixture
def file(tmp_path):
    return JsonFile(tmp_path / "state.json")


def test_a_file_without_a_version_opens_and_is_saved_as_version_1(file):
    file.path.write_text('{"a": 1}')

    assert file.read() == {"a": 1}
    with file.editing() as values:
        values["b"] = 2
    assert file.path.read_text() == json.dumps({"version": 1, "a": 1, "b": 2}, indent=1)


def test_an_edit_that_changes_nothing_writes_nothing(file):
    with file.editing():
        pass

    assert not file.path.exists()


def test_a_file_is_parsed_again_only_after_a_change(file):
    file.path.write_text('{"a": [1]}')
    first = file.read()
    file.read_copy()["a"].append(2)

    assert file.read() is first
    assert first == {"a": [1]}
    file.path.write_text('{"a": [3]}')
    assert file.read() == {"a": [3]}


@pytest.mark.parametrize("content", ["", "{", "[]", '{"version": 2}'])
def test_a_damaged_or_newer_file_is_refused_and_kept(file, content):
    file.path.write_text(content)

    with pytest.raises(StateError), file.editing() as values:
        values["a"] = 1
    assert file.path.read_text() == content


@pytest.mark.parametrize(("version", "steps"), [(1, [2, 3]), (2, [3]), (3, [])])
def test_an_older_file_is_migrated_when_read_and_saved_so_with_its_next_change(tmp_path, version, steps):
    migrations = [lambda values: values["steps"].append(2), lambda values: values["steps"].append(3)]
    file = JsonFile(tmp_path / "state.json", dict, migrations=migrations)
    file.path.write_text(stored := json.dumps({"version": version, "steps": []}))

    assert file.read()["steps"] == steps
    assert file.path.read_text() == stored
    with file.editing() as values:
        values["a"] = 1
    assert json.loads(file.path.read_text()) == {"version": 3, "steps": steps, "a": 1}
