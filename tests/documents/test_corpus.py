"""Real documents from many programs, with phrases that a person sees in them."""

import json
from functools import cache
from pathlib import Path

import pytest

from everkeep.documents.errors import PasswordProtectedError
from everkeep.documents.formats import identify
from everkeep.documents.reading import read_document
from everkeep.text.decoding import decode
from everkeep.text.places import PlacedText

CORPUS = Path(__file__).parents[3] / "shared" / "corpus" / "documents"

pytestmark = pytest.mark.skipif(not CORPUS.is_dir(), reason="../shared/corpus is absent")


def phrases(needs):
    return [entry for entry in json.loads((CORPUS / "expected.json").read_bytes()) if entry["needs"] == needs]


@cache
def read(name):
    data = (CORPUS / name).read_bytes()
    return read_document(data, name) if identify(name, data) else PlacedText(decode(data).text)


def is_found(entry):
    document = read(entry["file"])
    return any(
        entry["where"] is None or document.place_of(number).citation == entry["where"]
        for number, line in enumerate(document.text.split("\n"), 1)
        if entry["phrase"] in " ".join(line.split())
    )


def test_phrases_are_found_at_their_place():
    expected = phrases(needs=None)

    missed = [(entry["file"], entry["phrase"]) for entry in expected if not is_found(entry)]

    assert len(missed) <= 0.03 * len(expected), missed


def test_locked_files_are_named_as_such():
    locked = phrases(needs="password")

    assert locked
    for entry in locked:
        with pytest.raises(PasswordProtectedError):
            read(entry["file"])
