import sys
import threading
from concurrent.futures import ThreadPoolExecutor

from everkeep.state.json_file import JsonFile
from everkeep.vault.paths import VaultPath
from everkeep.vault.private import PrivateFolders


def test_the_records_can_be_read_while_other_threads_change_them(tmp_path):
    private, interval = PrivateFolders(tmp_path, tmp_path), sys.getswitchinterval()

    def rename(name):
        for number in range(30):
            private.add_former_name(VaultPath.of(f"now {number}"), VaultPath.of(name), given_up=number)

    for name in "abc":
        (tmp_path / name).mkdir()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(3) as threads:
            renames = [threads.submit(rename, name) for name in "abc"]
            while not all(each.done() for each in renames):
                private.known()
    finally:
        sys.setswitchinterval(interval)

    assert [each.exception() for each in renames] == [None] * 3
    assert sorted(map(str, private.known())) == ["a", "b", "c"]


def test_a_record_is_not_missed_on_its_way_into_the_file(tmp_path, monkeypatch):
    private, name = PrivateFolders(tmp_path, tmp_path), VaultPath.of("diary")
    is_storing, may_store, editing, read = (
        threading.Event(),
        threading.Event(),
        JsonFile.editing,
        JsonFile.read,
    )

    def held_editing(file):
        is_storing.set()
        may_store.wait()
        return editing(file)

    def overtaken_read(file):
        stored = read(file)
        may_store.set()
        storing.result()
        return stored

    monkeypatch.setattr(JsonFile, "editing", held_editing)
    with ThreadPoolExecutor(1) as thread:
        storing = thread.submit(private.add_former_name, VaultPath.of("now"), name, given_up=1)
        storing.add_done_callback(lambda _: is_storing.set())
        is_storing.wait()
        monkeypatch.setattr(JsonFile, "read", overtaken_read)

        assert private.was_private(name)
