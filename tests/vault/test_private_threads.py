import sys
from concurrent.futures import ThreadPoolExecutor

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
