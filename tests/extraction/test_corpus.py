"""Real documents, through the tools. The phrases are model-labelled."""

import json
import re
import shutil
import unicodedata

import pytest

from everkeep.extraction.ocr_engines import OcrLanguages
from tests.support import CORPUS, needs_corpus, text_of

pytestmark = [needs_corpus, pytest.mark.settings(ocr_languages="eng+fra+rus", max_result_chars=5_000_000)]

DOCUMENTS = CORPUS / "documents"
_HEADINGS = (
    (r"page (\d+)", r"p.\1"),
    (r"sheet \d+: (.*)", r"sheet \1"),
    (r"(slide \d+).*", r"\1"),
    (r"attachment: (.*)", r"attachment \1"),
)


def phrases(root, needs):
    chosen = [p for p in json.loads((DOCUMENTS / "expected.json").read_bytes()) if p["needs"] == needs]
    for name in {phrase["file"] for phrase in chosen}:
        (root / name).parent.mkdir(exist_ok=True)
        shutil.copyfile(DOCUMENTS / name, root / name)
    return chosen


def plain(text):
    return " ".join(unicodedata.normalize("NFC", text).replace(" | ", " ").split())


def has(answer, phrase):
    place = ""
    for line in answer.split("\n"):
        if heading := re.fullmatch("--- (.*) ---", line):
            place = heading[1]
            for shape, citation in _HEADINGS:
                place = re.sub(f"^{shape}", citation, place)
        elif phrase["where"] in (None, place) and plain(phrase["phrase"]) in plain(line):
            return True
    return False


async def missed(assistant, chosen):
    answers = {
        name: text_of(await assistant.result("read_text_file", path=name, extract=True))
        for name in {phrase["file"] for phrase in chosen}
    }
    return [phrase for phrase in chosen if not has(answers[phrase["file"]], phrase)]


async def test_97_of_100_text_phrases_are_found_in_their_place(assistant, root):
    chosen = phrases(root, None)

    misses = await missed(assistant, chosen)

    print(f"{len(chosen) - len(misses)} of {len(chosen)}", *misses, sep="\n")
    assert len(misses) <= 0.03 * len(chosen)


# OCR has low priority, so it takes long beside other tests.
@pytest.mark.timeout(600)
async def test_7_of_8_scanned_phrases_are_found(services, assistant, root):
    if problem := OcrLanguages("eng+fra+rus").problem:
        pytest.skip(str(problem))
    chosen = phrases(root, "ocr")
    await missed(assistant, chosen)

    services.extractor.finish()

    misses = await missed(assistant, chosen)
    print(f"{len(chosen) - len(misses)} of {len(chosen)}", *misses, sep="\n")
    assert len(misses) <= len(chosen) / 8


async def test_protected_files_are_named_as_such(assistant, root):
    answers = [await assistant.refused("read_text_file", path=p["file"]) for p in phrases(root, "password")]

    assert ["password-protected" in answer for answer in answers] == [True, True]
