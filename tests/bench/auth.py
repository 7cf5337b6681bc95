"""What checking a token and recording a call cost, by the number of named clients."""

import asyncio
import tempfile
import time
from pathlib import Path

from aiohttp.test_utils import make_mocked_request

from everkeep.access.audit import AuditLog
from everkeep.access.rights import Rights
from tests.bench.harness import print_table
from tests.server.auth_support import bearer, gated

RUNS = 20_000


def cpu_microseconds(work, *arguments):
    start = time.process_time()
    for _ in range(RUNS):
        work(*arguments)
    return (time.process_time() - start) / RUNS * 1e6


async def row(folder, clients):
    async with gated(folder) as site:
        named = [site.clients.add(f"client {number}", Rights()) for number in range(clients)]
        tokens = site.main_token.current(), named[-1], (await site.sign_in())[1]["access_token"]
        requests = [make_mocked_request("POST", "/mcp", bearer(token)) for token in tokens]
        times = [cpu_microseconds(site.authenticator.authenticate, request, None) for request in requests]
    audit = AuditLog(folder)
    times.append(cpu_microseconds(audit.record, "main", "read_text_file", "ok"))
    audit.close()
    return [clients, *times]


def main():
    rows = []
    for clients in (5, 200):
        with tempfile.TemporaryDirectory() as folder:
            rows.append(asyncio.run(row(Path(folder), clients)))
    print_table(["Clients", "Main token, CPU µs", "Named token", "OAuth token", "Audit entry"], rows)


if __name__ == "__main__":
    main()
