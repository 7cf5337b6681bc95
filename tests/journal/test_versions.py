import hashlib
import random
import zlib
from contextlib import closing

import apsw
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from everkeep.journal.blobs import UnsteadyFileError, VersionGoneError, delete_unused_chunks, store_version
from everkeep.journal.journal import Journal
from everkeep.journal.schema import MIGRATIONS, migrate
from everkeep.journal.space import used_bytes

NOISE = random.Random(1).randbytes(3_000_000)


@pytest.fixture
def journal(vault):
    return vault.journal


def store(journal, data, block_bytes=2**20):
    digest = hashlib.sha256(data).digest()
    with journal.writing(durable=False) as db:
        store_version(db, digest, (data[at : at + block_bytes] for at in range(0, len(data), block_bytes)))
    return digest


def used(journal):
    with journal.reading() as db:
        return used_bytes(db)


def delete(journal, digest):
    with journal.writing(durable=False) as db:
        db.execute("DELETE FROM versions WHERE digest = ?", (digest,))
        delete_unused_chunks(db)


PIECES = st.sampled_from([b"", b"a", NOISE[:40_000], NOISE[:700_000], bytes(32 * 1024), bytes(5_000_000)])


@settings(max_examples=15)
@given(st.lists(st.lists(PIECES, max_size=3).map(b"".join), unique=True, min_size=2, max_size=4))
def test_versions_that_share_chunks_outlive_each_other(journal, versions):
    first, *others = [store(journal, data, 100_000) for data in versions]

    delete(journal, first)

    assert [b"".join(journal.version(digest)) for digest in others] == versions[1:]
    assert not journal.holds(first)


@pytest.mark.parametrize("at", [0, 1_048_570, len(NOISE)])
def test_a_small_change_to_a_large_file_takes_little(journal, at):
    store(journal, NOISE)
    before = used(journal)

    store(journal, NOISE[:at] + b"a new line\n" + NOISE[at:], block_bytes=300_000)

    assert used(journal) - before < 80_000


def test_a_version_that_goes_while_it_is_read_is_gone_not_damaged(journal):
    blocks = journal.version(digest := store(journal, NOISE))
    next(blocks)

    delete(journal, digest)

    with pytest.raises(VersionGoneError):
        list(blocks)


def test_a_file_that_changes_while_it_is_stored_leaves_nothing(journal):
    before = used(journal)

    with pytest.raises(UnsteadyFileError), journal.writing() as db:
        store_version(db, hashlib.sha256(b"other").digest(), [NOISE])

    assert used(journal) == before


def test_versions_of_format_1_are_read_and_erased_where_they_are(tmp_path):
    with_a_zero = next(data for n in range(99) if 0 in hashlib.sha256(data := b"%d" % n).digest())
    versions = {hashlib.sha256(data).digest(): data for data in (b"", with_a_zero, NOISE)}
    with closing(apsw.Connection(str(tmp_path / "history.db"))) as db, db:
        migrate(db, MIGRATIONS[:1])
        for digest, data in versions.items():
            for position, at in enumerate(range(0, len(data) or 1, 2**20)):
                block = zlib.compress(data[at : at + 2**20], 1)
                db.execute("INSERT INTO chunks VALUES (?, ?, ?)", (digest, position, block))

    with closing(Journal(tmp_path, 2**30)) as journal:
        assert {digest: b"".join(journal.version(digest)) for digest in versions} == versions
        assert sum(file.stat().st_size for file in tmp_path.glob("history.db*")) < len(NOISE) * 1.2
        delete(journal, hashlib.sha256(NOISE).digest())

    assert NOISE[2_000_000:2_000_020] not in journal.path.read_bytes()
