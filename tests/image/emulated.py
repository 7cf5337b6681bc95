"""Use a server on an emulated processor. tests/image/emulate starts this, with a folder of launchers."""

import sys
import time
from pathlib import Path

from tests import support
from tests.bench import harness
from tests.documents.printed import make_pdf, saved, sheet
from tests.processes import descendants
from tests.support import change_in, create_tree

WITHOUT_SSE4 = ("kvm64", "qemu64")
"""NumPy, and so both models, cannot run on these."""
FILES = {
    "car.md": "The car gets new tyres in March.\n",
    "dentist.md": "My teeth are checked twice a year.\n",
    "lease.pdf": make_pdf([["The deposit is three months of rent."]]),
    "bank.csv": "payee,amount\nWaterworks,0.10\nBakery,0.20\n",
}
SCAN = saved(sheet().crop((0, 100, 1060, 300)), "PNG")
_PATIENCE_S = 1800


class EmulatedServer:
    def __init__(self, cpu, home, server):
        self.cpu, self.home, self.server = cpu, home, server
        self.started = time.monotonic()

    def step(self, claim):
        for pid in (self.server.process.pid, *descendants(self.server.process.pid)):
            program = Path(f"/proc/{pid}/exe")
            assert not program.exists() or program.resolve().name.startswith(("qemu-", "dash", "bash"))
        print(f"ok on {self.cpu} after {time.monotonic() - self.started:.0f} s: {claim}", flush=True)

    def call(self, tool, **arguments):
        return harness.Http(self.server).call(tool, **arguments)

    def expect(self, words, tool, **arguments):
        """Emulation is slow enough for time limits and background work to delay the right answer."""
        deadline = time.monotonic() + _PATIENCE_S
        while True:
            reply = harness.Http(self.server).request("tools/call", {"name": tool, "arguments": arguments})
            if words in (text := reply["content"][0]["text"]):
                return text
            assert time.monotonic() < deadline, text
            time.sleep(5)

    def check_main_job(self):
        self.call("write_file", path="boiler.md", content="The boiler was serviced.\n")
        mistake = self.call("append_file", path="boiler.md", content="A mistake.\n")
        self.call("restore", change=change_in(mistake))
        assert (self.home.root / "boiler.md").read_text() == "The boiler was serviced.\n"
        self.step("it writes and undoes")
        self.expect("boiler.md", "search_vault", query='"serviced"')
        self.expect("(p.1)", "grep_files", path=".", pattern="three months")
        self.expect("boiler.md", "grep_files", path=".", pattern=r"[a-z]{8}\.$")  # By RE2.
        self.step("it searches notes and a PDF")
        self.expect("[[0.3]]", "sqlite_query", path="bank.csv", sql="SELECT sum(amount) FROM data")
        self.step("it sums a table")

    def check_ocr(self):
        create_tree(self.home.root, {"scan.png": SCAN})
        self.expect("serviced on Monday", "read_text_file", path="scan.png")
        fallback = "".join(file.read_text() for file in self.home.state.rglob("ocr-fallback.json"))
        if self.cpu in WITHOUT_SSE4:
            assert "workers.old_processor" in fallback, fallback
            self.step("Tesseract reads a scan, and Status is told why")
        else:
            assert not fallback, fallback
            self.step("PP-OCR reads a scan")

    def check_meaning(self):
        if self.cpu in WITHOUT_SSE4:
            answer = self.expect("processor is too old", "search_vault", query="new tyres")
            assert "car.md" in answer, answer
            assert "by words alone" in answer, answer
            self.step("search goes by words, and says why")
        else:
            answer = self.expect("dentist.md", "search_vault", query="Wann gehe ich zum Zahnarzt?", limit=1)
            assert "matches by meaning" in answer, answer
            self.step("it finds a note by meaning")


def main(launchers, model_dir):
    support.EVERKEEP[0] = str(launchers / "python3.13")
    with harness.scratch_home() as home:
        create_tree(home.root, FILES)
        home.environment["PATH"] = f"{launchers}:{home.environment['PATH']}"
        with home.serve(model_dir=str(model_dir), extract_timeout_s=600) as server:
            emulated = EmulatedServer(launchers.name, home, server)
            emulated.check_main_job()
            emulated.check_meaning()
            emulated.check_ocr()
        assert server.process.returncode == 0, server.log.read_text()


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
