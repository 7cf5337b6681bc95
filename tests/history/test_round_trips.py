"""Random work on a vault, taken back change by change, gives the same bytes."""

import random

import pytest

from everkeep.vault.actors import OWNER
from tests.support import ASSISTANT, create_tree, read_tree

FOLDERS = ["a", "b", "a/c", "d"]
PATHS = [f"{folder}/{name}" for folder in FOLDERS for name in ("x.md", "y.md")] + ["x.md", "d"]


def files_of(root):
    return {name: data for name, data in read_tree(root).items() if data is not None and "trash" not in name}


def random_operation(dice):
    path, other, text = dice.choice(PATHS), dice.choice(PATHS), f"text {dice.random()}\n"
    tool, arguments = dice.choice(
        [
            ("write_file", {"path": path, "content": text}),
            ("edit_file", {"path": path, "edits": [{"oldText": "text", "newText": text}]}),
            ("move_file", {"source": path, "destination": other}),
            ("move_file", {"source": dice.choice(FOLDERS), "destination": dice.choice(FOLDERS)}),
            ("copy_file", {"source": path, "destination": other}),
            ("trash_file", {"path": path}),
        ]
    )
    return {"tool": tool, "arguments": arguments}


def meddle(dice, root):
    """As an editor or a sync job would."""
    file = root / dice.choice(sorted(set(files_of(root)) - {".vault-policy", "anchor.md"}) or ["fresh.md"])
    free, roll = root / f"{dice.random()}.md", dice.random()
    if roll < 0.6 or not file.exists():
        (free if roll < 0.2 else file).write_text(f"text outside {dice.random()}")
    elif roll < 0.8:
        file.rename(free)
    else:
        file.unlink()


async def work(dice, services, root):
    """The files as they stood before each change."""
    call, before = services.toolbox.call, {}
    for _ in range(40):
        files, number, roll = files_of(root), services.history.latest(), dice.random()
        if roll < 0.2:
            meddle(dice, root)
            answer = await call(ASSISTANT, "get_history", {})
        elif roll < 0.5:
            operations = [random_operation(dice) for _ in range(dice.randint(2, 4))]
            answer = await call(ASSISTANT, "batch_write", {"operations": operations})
        else:
            answer = await call(ASSISTANT, *random_operation(dice).values())
        assert "unexpectedly" not in answer.text
        assert not answer.is_error or files_of(root) == files
        if services.history.latest() > number:
            before[number + 1] = files
    return before


@pytest.fixture(params=range(15))
async def worked(request, services, root):
    create_tree(root, {".vault-policy": '{"trash": ".vault-trash"}', "anchor.md": ""})
    create_tree(root, {path: f"text {path}" for path in PATHS[:6]})
    await services.toolbox.call(ASSISTANT, "get_history", {})
    return await work(random.Random(request.param), services, root)


async def test_undoing_each_change_in_turn(services, root, worked):
    for number in sorted(worked, reverse=True):
        answer = await services.toolbox.call(OWNER, "restore", {"change": number})

        assert not answer.is_error, answer.text
        assert files_of(root) == worked[number], answer.text
