"""batch_write: several writes as one atomic change."""

from dataclasses import replace
from typing import Any

from voluptuous import Required

from everkeep.errors import EverkeepError
from everkeep.tools.arguments import FLAG, OBJECT, TEXT, ArgumentError, fields, list_of
from everkeep.tools.definition import Effect, tool
from everkeep.tools.output.write_result import WriteResult, planned_diffs
from everkeep.tools.toolbox import ToolCall
from everkeep.vault.write.plan import Plan

_OPERATION = fields({Required("tool"): TEXT, Required("arguments"): OBJECT})
_MAX_PLANNED_BYTES = 256 * 1024 * 1024


@tool(
    "Write several files at once",
    "Run several writing tools (write_file, write_note, edit_file, append_file, move_file, copy_file, "
    "trash_file, create_directory) in order, all or none, as one change. Pass revs as you read them.",
    {Required("operations"): list_of(_OPERATION, minimum=1), "dryRun": FLAG},
    effect=Effect.CHANGES,
)
def batch_write(
    plan: Plan, call: ToolCall, *, operations: list[dict[str, Any]], dry_run: bool = False
) -> WriteResult:
    results = []
    for number, operation in enumerate(operations, 1):
        try:
            results.append(_run(plan, call, operation["tool"], operation["arguments"]))
        except EverkeepError as err:
            raise EverkeepError(
                "tools.batch_failed", number=number, tool=operation["tool"][:80], reason=err.message
            ) from err
    lines = []
    for number, result in enumerate(results, 1):
        # A dry run's new rev would only be mistaken for the one to pass next.
        headline = replace(result, rev=None).headline if dry_run else result.headline
        lines += [f"{number}. {headline}", *result.warning_lines]
    if dry_run:
        return WriteResult(lines[0], detail=[*lines[1:], *planned_diffs(plan)])
    return WriteResult(f"Applied {len(results)} operation(s)", detail=lines)


def _run(plan: Plan, call: ToolCall, name: str, given: object) -> WriteResult:
    inner = call.toolbox.find(call.actor, name)
    if Plan not in inner.needs or ToolCall in inner.needs:
        raise ArgumentError("tools.not_batchable", tool=name)
    arguments = inner.validate(given)
    if arguments.get("dry_run"):
        raise ArgumentError("tools.dry_run_inside_batch")
    result: WriteResult = call.run(inner, arguments)
    if plan.overlay.held_bytes > _MAX_PLANNED_BYTES:
        raise ArgumentError("tools.batch_too_large", megabytes=_MAX_PLANNED_BYTES >> 20)
    return result
