"""Search by words finds what was just written or says that it has not looked, whatever befalls the models."""

import re
import time
from contextlib import suppress

from tests.documents.printed import saved, sheet
from tests.soak.workload import Workload
from tests.support import create_tree

_EXCUSE = re.compile("waiting to be indexed|unavailable|could not be read just now|stopped after")
"""Other warnings, such as of scans that wait for OCR, do not explain a missing note."""
_RECOVERY_S = 900
"""Embedding pauses for up to ten minutes after repeated failures."""


class Searches(Workload):
    def round(self, client, number):
        note, word = f"found/{number % 20}.md", f"kestrel{number}x"
        if not client.call("write_file", path=note, content=f"A {word} hovers over the field.\n"):
            return
        found = [
            self._finds(note, client.call("search_vault", query=word)),
            self._finds(note, client.call("grep_files", path=".", pattern=word)),
        ]
        if all(found):
            self.proved("fresh searches")

    def _finds(self, note, answer):
        if answer is None:
            return False
        warnings = [line for line in answer.splitlines() if line.startswith("⚠")]
        if any("by words alone" in line for line in warnings):
            self.trial.counts["searches by words alone"] += 1
        assert note in answer or any(_EXCUSE.search(line) for line in warnings), answer
        return note in answer


class Models(Workload):
    """In the end each scan is read or named as failed, and search goes by meaning again."""

    pause_s = 15

    def __init__(self, trial):
        super().__init__(trial)
        create_tree(self.root, {"scans/": None, "dentist.md": "My teeth are checked twice a year.\n"})
        self.scans = []

    def round(self, client, number):
        scan = saved(
            sheet([f"The boiler will be serviced in week {number}."]).crop((0, 100, 1060, 300)), "PNG"
        )
        with self.trial.present, suppress(OSError):
            (draft := self.root.with_name("scan")).write_bytes(scan)
            draft.rename(self.root / f"scans/{number}.png")
            self.scans.append(number)
            self.proved("scans added")

    def check(self, client):
        def answer_with(words, tool, **arguments):
            while not any(each in (answer := client.call(tool, **arguments) or "") for each in words):
                assert time.monotonic() < deadline, answer
                time.sleep(1)
            return answer

        deadline = time.monotonic() + _RECOVERY_S
        for number in self.scans:
            answer = answer_with(
                [f"week {number}", "OCR failed"], "read_text_file", path=f"scans/{number}.png"
            )
            self.trial.counts["scans named as failed" if "OCR failed" in answer else "scans read"] += 1
        answer_with(["dentist.md"], "search_vault", query="Wann gehe ich zum Zahnarzt?", limit=1)
