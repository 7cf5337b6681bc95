import shutil
import subprocess
import sys
import time
from pathlib import Path
from pkgutil import resolve_name

import pytest

import everkeep
from everkeep.cli.services import Services
from everkeep.documents import dispatch
from everkeep.documents.dispatch import READERS, reader_versions
from everkeep.documents.formats import FORMATS
from everkeep.extraction.runner import ExtractionRunner
from everkeep.index import indexer, updates
from everkeep.vault.paths import ROOT
from tests.documents.builders import email, simple_docx
from tests.documents.printed import make_pdf
from tests.support import create_tree


@pytest.fixture
def restart(settings, root, monkeypatch):
    """Indexes the vault as a new run would, and gives the files that were extracted and those indexed."""
    pdf = make_pdf([["Rent"]])
    files = {"a.pdf": pdf, "b.docx": simple_docx("Roof"), "plain.eml": email("Hi", "Car"), "note.md": "Tax"}
    files |= {
        "pdf.eml": email("Hi", "Car", {"a.pdf": pdf}),
        "cut.eml": email("Hi", "Car", {"a.pdf": pdf[:80]}),
    }
    create_tree(root, files)
    time.sleep(2 * indexer.TICK_S)
    extracted, indexed, run, add = set(), set(), ExtractionRunner.run, updates._add

    def noting_run(self, job, file, *arguments, **options):
        extracted.add(file.path.name)
        return run(self, job, file, *arguments, **options)

    def noting_add(connection, update):
        indexed.add(update.key.decode().strip("/"))
        add(connection, update)

    def restart():
        extracted.clear()
        indexed.clear()
        with Services(settings) as services:
            services.index.query(services.vault, ROOT, lambda view: None, wait=60)
        return extracted, indexed

    monkeypatch.setattr(ExtractionRunner, "run", noting_run)
    monkeypatch.setattr(updates, "_add", noting_add)
    assert restart() == (files.keys() - {"note.md"}, files.keys())
    return restart


def test_a_raised_version_renews_only_what_that_reader_was_tried_on(restart, monkeypatch):
    assert restart() == (set(), set())

    monkeypatch.setitem(READERS, "pdf", READERS["pdf"]._replace(version=READERS["pdf"].version + 1))

    assert restart() == ({"a.pdf", "pdf.eml", "cut.eml"},) * 2
    assert restart() == (set(), set())


def test_a_new_library_renews_only_what_it_reads(restart, monkeypatch):
    installed = dispatch._library_version
    monkeypatch.setattr(
        dispatch, "_library_version", lambda name: installed(name) + "1" * (name == "python_docx")
    )

    assert restart() == ({"b.docx"},) * 2


def test_a_comment_changes_no_version(tmp_path):
    copy = shutil.copytree(Path(everkeep.__file__).parent, tmp_path / "everkeep")
    for source in (copy / "documents").rglob("*.py"):
        source.write_text(source.read_text() + "# A remark.\n")
    program = f"import {dispatch.__name__} as r; print(r.__file__, *r.reader_versions(), sep='\\n')"

    file, *versions = subprocess.check_output(
        [sys.executable, "-c", program], cwd=tmp_path, text=True
    ).splitlines()

    assert Path(file).is_relative_to(copy)
    assert set(versions) == reader_versions()


def test_every_reader_and_library_in_the_table_exists():
    assert {found.reader for found in FORMATS.values()} <= READERS.keys()
    assert all(callable(resolve_name(reader.function)) for reader in READERS.values())
    assert all("-" in version for version in reader_versions())
