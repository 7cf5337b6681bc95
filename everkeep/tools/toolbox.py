"""Tool dispatch with rights, validation, queues, a deadline and the audit log, for MCP, HTTP and commands."""

import asyncio
import logging
import sys
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, cast

from everkeep.errors import EverkeepError
from everkeep.extraction.extractor import Extractor
from everkeep.messages.message import Message
from everkeep.settings import Settings
from everkeep.text.formatting import printable
from everkeep.tools.arguments import Json
from everkeep.tools.definition import Answer, Effect, Reply, Tool
from everkeep.tools.fair_queue import FairQueue, Job
from everkeep.tools.output.case_clashes import case_warnings
from everkeep.tools.output.paging import cut_to_fit
from everkeep.tools.output.write_result import WriteResult
from everkeep.tools.registry import all_tools
from everkeep.tools.workloads import QueueCheck, Workload, WrongQueueError, workload_of
from everkeep.vault.actors import Actor
from everkeep.vault.vault import ReadOnlyClientError, Vault
from everkeep.vault.write.plan import Plan

_LOGGER = logging.getLogger(__name__)

DEADLINE_S = 50
"""Claude Code gives up on a call after 60 seconds."""
_THREADS = 64
_SWITCH_INTERVAL_S = 0.0005
"""A small read gives up the interpreter lock dozens of times, each by default for 5 ms."""


@dataclass(frozen=True, slots=True)
class ToolCall:
    """One call in progress. A tool that runs other tools asks for this."""

    toolbox: "Toolbox"
    services: dict[type, object]
    actor: Actor

    def run(self, tool: Tool, arguments: Json) -> Any:
        services = [self if need is ToolCall else self.services[need] for need in tool.needs]
        return tool.function(*services, **arguments)


class Toolbox:
    def __init__(
        self,
        vault: Vault,
        settings: Settings,
        services: Iterable[object] = (),
        *,
        audit: Callable[[str, str, str], None] = lambda *_: None,
        deadline_s: float = DEADLINE_S,
    ) -> None:
        """`audit` is told the client, the tool and the result of each call."""
        self._vault = vault
        self._settings = settings
        self._services: dict[type, object] = {type(service): service for service in (settings, *services)}
        self._audit = audit
        self._deadline_s = deadline_s
        self._tools = all_tools()
        sys.setswitchinterval(_SWITCH_INTERVAL_S)
        self._threads = ThreadPoolExecutor(_THREADS, "tool")
        self._queues = {
            kind: FairQueue(self._threads, size=kind.size, per_client=kind.per_client, stuck_s=deadline_s)
            for kind in Workload
        }

    def offered(self, actor: Actor) -> list[Tool]:
        tools = (self._tools[name] for name in self._settings.tools_of(actor.profile))
        return [tool for tool in tools if self._is_on(tool) and not (actor.read_only and _writes(tool))]

    def find(self, actor: Actor, name: str) -> Tool:
        """The tool, if it is one that `offered` lists."""
        if actor.profile not in self._settings.profile_names:
            raise EverkeepError("tools.profile_gone", profile=actor.profile)
        tool = self._tools.get(name)
        if tool is None or name not in self._settings.tools_of(actor.profile):
            raise EverkeepError(
                "tools.unknown_tool", name=name[:80], offered=[t.name for t in self.offered(actor)]
            )
        if not self._is_on(tool):
            raise EverkeepError("tools.web_access_off", name=name)
        if actor.read_only and _writes(tool):
            raise ReadOnlyClientError(actor.name)
        return tool

    async def call(self, actor: Actor, name: str, arguments: object) -> Answer:
        """Never raises: a failure is an answer that says what to do."""
        try:
            tool = self.find(actor, name)
            answer = await self._run(actor, tool, tool.validate(arguments))
        except EverkeepError as err:
            answer = Answer.failure(err.message)
        except Exception:
            _LOGGER.exception("The tool %s failed", name)
            answer = Answer.failure(Message("tools.crashed", tool=name))
        self._audit(actor.name, name if name in self._tools else "?", "error" if answer.is_error else "ok")
        return answer if answer.structured else self._bounded(actor, answer)

    def close(self) -> None:
        """Drop the calls that have not begun. Those that have, finish."""
        for queue in self._queues.values():
            queue.close()
        self._threads.shutdown(wait=False, cancel_futures=True)

    async def _run(self, actor: Actor, tool: Tool, arguments: Json) -> Answer:
        vault = self._vault.for_actor(actor)
        call = ToolCall(self, {**self._services, Vault: vault}, actor)
        work = partial(_write, call, vault) if Plan in tool.needs else call.run
        run = partial(work, tool, arguments)
        workload, began = workload_of(tool, arguments), time.monotonic()
        while True:
            if Extractor in tool.needs:
                extractor = cast(Extractor, self._services[Extractor])
                vault.on_open = QueueCheck(workload, arguments, extractor, actor)
            try:
                return _as_answer(await self._in_turn(actor, tool, began, workload, run))
            except WrongQueueError as err:
                workload = err.workload

    async def _in_turn(
        self, actor: Actor, tool: Tool, began: float, workload: Workload, work: Callable[[], Any]
    ) -> Any:
        job = Job(actor.name, work)
        self._queues[workload].submit(job)
        try:
            async with asyncio.timeout(began + self._deadline_s - time.monotonic()) as deadline:
                return await asyncio.wrap_future(job.future)
        except TimeoutError as err:
            if not deadline.expired():
                raise
            raise self._timeout_error(tool, workload, job, began) from err

    def _timeout_error(self, tool: Tool, workload: Workload, job: Job, began: float) -> EverkeepError:
        values = {"tool": tool.name, "seconds": self._deadline_s}
        if job.future.cancel() or job.started is None:
            return EverkeepError("tools.no_turn", others=workload.noun, **values)
        if (waited := job.started - began) > self._deadline_s / 10:
            reason = Message("tools.waited", seconds=waited, others=workload.noun)
        else:
            reason = Message("tools.disk_hangs" if workload is Workload.QUICK else "tools.too_much_work")
        code = "tools.write_timeout" if _writes(tool) else "tools.read_timeout"
        return EverkeepError(code, reason=reason, **values)

    def _is_on(self, tool: Tool) -> bool:
        return self._settings.web_access or not tool.open_world

    def _bounded(self, actor: Actor, answer: Answer) -> Answer:
        """Tools page their own answers. This is the last resort, and cleans what JSON cannot carry."""
        texts = [printable(block) for block in answer.blocks if isinstance(block, str)]
        limit = self._settings.answer_bytes
        is_left_whole = actor.is_script and all(len(text) <= limit for text in texts)
        fitted = iter(texts if is_left_whole else cut_to_fit(texts, limit))
        blocks = [next(fitted) if isinstance(block, str) else block for block in answer.blocks]
        return answer if blocks == answer.blocks else replace(answer, blocks=blocks)


def _write(call: ToolCall, vault: Vault, tool: Tool, arguments: Json) -> WriteResult:
    dry_run = arguments.get("dry_run", False)
    with vault.writing(tool.name, dry_run=dry_run) as plan:
        call.services[Plan] = plan
        result: WriteResult = call.run(tool, arguments)
        warnings = [*result.warnings, *case_warnings(plan)]
    return replace(result, warnings=warnings, change=plan.change, dry_run=dry_run)


def _writes(tool: Tool) -> bool:
    return tool.effect is not Effect.READS


def _as_answer(reply: Reply | WriteResult) -> Answer:
    if isinstance(reply, Answer):
        return reply
    if isinstance(reply, WriteResult):
        return Answer([reply.text()], rev=reply.rev)
    return Answer([reply] if isinstance(reply, str) else reply)
