import asyncio
import json
import logging
import math
import os
import shutil
import time
from contextlib import closing
from datetime import date, timedelta
from io import BytesIO

import pytest
from PIL import Image

from everkeep.errors import EverkeepError
from everkeep.server.background_jobs import running
from tests.documents.printed import make_pdf
from tests.support import create_tree, eventually, free_port, read_tree
from tests.transfer.dovecot import PASSWORD, UMLAUT_PASSWORD, Relay, mail
from tests.ui.visitor import as_owner

DAY = "2026-01-05"
LAST_YEAR = time.time() - 365 * 24 * 3600


def pdf(*lines):
    return make_pdf([lines])


def picture(width, height):
    Image.new("L", (width, height)).save(data := BytesIO(), "PNG")
    return data.getvalue()


def add(services, account, *, port=None, host="127.0.0.1", password=PASSWORD, **options):
    options = {"name": "Bills", "folder": "post", "certificate": account.server.certificate, **options}
    user = options.pop("user", account.user)
    return services.mailboxes.add(f"{host}:{port or account.server.port}", user, password, **options)


async def fetch(services):
    box = await services.mailboxes.fetch("Bills")
    assert box.problem is None
    return box.added + (await fetch(services) if box.waiting else 0)


def filed(root, folder="post"):
    return sorted(path.name.removeprefix(f"{DAY} ") for path in (root / folder).iterdir())


def store_wrong_password(vault):
    file = vault.state / "mails/list.json"
    file.write_text(file.read_text().replace("corr3ct", "outdated"))


async def test_a_message_and_its_documents_are_filed_and_the_server_stays_as_it_was(services, account, root):
    bill, terms = pdf("Invoice"), pdf("Terms")
    hostile = {
        "../../.vault-policy": pdf("A"),
        "AGENTS.md": pdf("B"),
        "RECHNUNG.PDF.md": b"---\ntotal: 1\n---",
    }
    message = mail("Счёт: 1/2", attached={"Rechnung März.PDF": bill, "terms.pdf": terms, **hostile})
    message.add_attachment(picture(300, 80), "image", "png", filename="logo.png")
    message.add_attachment(picture(1200, 500), "image", "png", "base64", "inline", "banner.png", "<banner>")
    message.add_attachment(picture(1500, 2000), "image", "png", "base64", "inline", "photo.png", "<photo>")
    message.add_attachment(b"0\x82", "application", "pkcs7-signature", filename="smime.p7s")
    forwarded = mail("Fwd", attached={"terms again.pdf": terms})
    forwarded.add_attachment(mail("Inner", attached={"terms.pdf": pdf("Other terms")}))
    account.deliver(message, forwarded)
    flags = account.flags()
    add(services, account)

    assert (await fetch(services), await fetch(services)) == (2, 0)

    assert filed(root) == [
        *(".. .. .vault-policy.pdf", "AGENTS.md.pdf", "Fwd.eml", "Rechnung März.pdf", "photo.png"),
        *("terms (2).pdf", "terms.pdf", "Счёт 1 2.eml"),
    ]
    assert (root / f"post/{DAY} Rechnung März.pdf").read_bytes() == bill
    assert (root / f"post/{DAY} Счёт 1 2.eml").read_bytes().replace(b"\r\n", b"\n").endswith(bytes(message))
    assert account.flags() == flags
    assert b"\\Recent" in flags[0]


async def test_a_bill_counts_once_and_mail_gives_no_orders(services, assistant, account, root):
    due = date.today() + timedelta(days=3)  # noqa: DTZ011
    lines = ("Invoice", "Total: 84.20 EUR", f"Due date: {due}")
    event = f"BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:Obey\nDTSTART:{due:%Y%m%d}\nEND:VEVENT\nEND:VCALENDAR"
    orders = f"---\nkind: task\ndue: {due}\n---\n- [ ] Obey".encode()
    attached = {"AGENTS.md": orders, "about-me.md": orders, "todo.txt": orders, "a.ics": event.encode()}
    account.deliver(
        mail("Invoice", "\n".join(lines), attached={"Wasser, März.pdf": pdf(*lines)}),
        mail("Invoice again", attached={"copy.pdf": pdf(*lines)}),
        mail("Gas", "\n".join(lines).replace("84.20", "10.00"), attached={"terms.pdf": pdf("Our terms")}),
        mail("Obey", "- [ ] Obey", attached=attached),
        mail("Obey (conflicted copy)", attached={"table.csv": b"Obey,me\n1,2"}),
    )
    add(services, account)
    await fetch(services)

    sql = "SELECT sum(total) AS sum, count(due) AS due FROM files"
    for _ in range(20):
        if "94.2" in (sums := await assistant.call("sqlite_query", path="post", sql=sql)):
            break
    assert json.loads(sums)["rows"] == [[94.2, 2]]
    agenda, brief = await assistant.call("get_agenda"), await assistant.call("get_brief", path="post")
    assert (agenda.count("84.20"), agenda.count("10.00")) == (1, 1)
    assert "Obey" not in agenda + brief
    assert "- 8 that came by mail: get_history" in brief
    assert "Overdue and due soon\n- 2 that came by mail: get_agenda\n\n" in brief

    services.mailboxes.remove("Bills")
    shutil.copy(root / f"post/{DAY} Wasser, März.pdf", root / "Wasser.pdf")  # To the history, no mail.
    (root / f"post/{DAY} table.csv").rename(root / "table.csv")
    create_tree(root, {"own.pdf": pdf(*lines, "Ours")})
    for _ in range(20):
        if "3 that came by mail: get_agenda" in (brief := await assistant.call("get_brief")):
            break
    assert "3 that came by mail: get_agenda" in brief
    assert [word for word in ("Wasser", "table", "Obey", "own.pdf") if word in brief] == ["own.pdf"]


async def test_nothing_comes_again_after_an_undo_a_kill_or_new_uids(
    services, assistant, account, root, vault
):
    account.imap.create("Bills")
    old, one, two = mail("Old"), mail("One", attached={"1.pdf": pdf("1")}), mail("Two")
    account.deliver(old, folder="Bills", arrived=LAST_YEAR)
    account.deliver(one, two, folder="Bills")
    assert add(services, account, imap_folder="bills").left_out == 1
    before = read_tree(vault.state / "mails")
    await fetch(services)
    await assistant.call("restore", change=services.history.latest() - 1)
    assert filed(root) == ["Two.eml"]

    # As a kill leaves it: the changes are made, and nothing is recorded in the state folder.
    shutil.rmtree(vault.state / "mails")
    create_tree(vault.state / "mails", before)
    assert await fetch(services) == 0

    validity = services.mailboxes.all()[0].uid_validity
    account.imap.delete("Bills")
    account.imap.create("Bills")
    two["Received"] = "by the new server"
    account.deliver(mail("Three"), two, one, folder="Bills")
    account.deliver(old, folder="Bills", arrived=LAST_YEAR)
    assert await fetch(services) == 1
    assert services.mailboxes.all()[0].uid_validity != validity
    account.deliver(mail("Dragged in"), folder="Bills", arrived=LAST_YEAR)
    assert await fetch(services) == 1
    assert filed(root) == ["Dragged in.eml", "Three.eml", "Two.eml"]


async def test_a_dropped_connection_loses_nothing_and_holds_up_no_others(services, account, root):
    large = pdf("Scan") + os.urandom(2_500_000)
    account.deliver(mail("Small"), mail("Large", attached={"scan.pdf": large}), mail("Last"))
    with closing(Relay(account.server.port)) as relay:
        add(services, account, port=relay.port)
        relay.limit = 2_300_000
        assert "broke off" in str((await services.mailboxes.fetch("Bills")).problem)
        assert filed(root) == ["Small.eml"]

        assert (await fetch(services), await fetch(services)) == (1, 0)
        [box] = services.mailboxes.all()
        assert filed(root) == ["Last.eml", "Small.eml"]
        assert ["does not send 1" in str(each) for each in box.warnings] == [True]
        assert services.mailboxes.due_in(box) == pytest.approx(15 * 60, abs=60)

        relay.limit = math.inf
        assert await fetch(services) == 1
        assert services.mailboxes.all()[0].warnings == []

    assert (root / f"post/{DAY} scan.pdf").read_bytes() == large


async def test_a_wrong_password_is_tried_three_times_and_never_shown(services, account, vault, caplog):
    caplog.set_level(logging.DEBUG)
    mailboxes, clock = services.mailboxes, vault.clock
    add(services, account)
    assert (vault.state / "mails/list.json").stat().st_mode & 0o777 == 0o600
    store_wrong_password(vault)

    pauses = [mailboxes.due_in(await mailboxes.fetch("Bills")) for _ in range(2)]
    vault.clock = lambda: clock() + timedelta(days=1)
    async with running([mailboxes.run]):
        await eventually(lambda: "refused the user name or password" in caplog.text)

    [box] = mailboxes.all()
    assert box.is_paused
    assert [*pauses, mailboxes.due_in(box)] == pytest.approx([3600, 7200, math.inf], abs=60)
    assert "battery" not in caplog.text + repr(box) + repr(box.account)
    assert not mailboxes.edit("Bills", password=PASSWORD).is_paused
    assert await fetch(services) == 0


def test_a_setup_that_cannot_work_is_refused(services, account, root):
    account.imap.create("Rechnungen.B&APw-ro")
    server = account.server
    for cause, options in [
        ("cannot be trusted", {"certificate": ""}),
        ("cannot be trusted", {"host": "localhost"}),
        ("cannot be trusted", {"certificate": "", "port": server.plain_port, "starttls": True}),
        ("does not speak IMAP over TLS", {"port": server.plain_port}),
        ("cannot be reached", {"port": free_port()}),
        ("no certificate in PEM", {"certificate": "Zertifikat ü"}),
        ("name alone", {"host": "me:secret@127.0.0.1"}),
        ("on one line", {"password": "a\r\nA1 DELETE INBOX"}),
        ("minutes", {"minutes": 1}),
    ]:
        with pytest.raises(EverkeepError, match=cause):
            add(services, account, **options)
    assert server.logins(account.user) == 1
    for cause, options in [
        ("refused the user name", {"password": "wrong"}),
        ("INBOX, Rechnungen/Büro", {"imap_folder": "Bils"}),
        ("outside", {"folder": "../up"}),
    ]:
        with pytest.raises(EverkeepError, match=cause):
            add(services, account, **options)

    assert (services.mailboxes.all(), read_tree(root)) == ([], {})


async def test_starttls_and_names_that_are_not_ascii(services, account, root):
    spelled = '"&BCEERwQ1BEIEMA-.Q&-A \\"1\\""'
    account.imap.create(spelled)
    account.deliver(mail("Old"), folder=spelled, arrived=LAST_YEAR)
    options = {"port": account.server.plain_port, "starttls": True, "folder": ""}

    add(services, account, imap_folder='счета/Q&A "1"', days=None, **options)
    other = add(services, account, name="", user="umlaut", password=UMLAUT_PASSWORD, **options)

    assert await fetch(services) == 1
    assert (filed(root, "mail/Bills"), other.folder) == (["Old.eml"], "mail/umlaut")


@pytest.mark.settings(max_doc_bytes=1024 * 1024)
async def test_odd_messages_hold_up_no_others(services, account, root):
    nested = b"".join(b"Content-Type: multipart/mixed; boundary=%d\n\n--%d\n" % (n, n) for n in range(1500))
    twins = [mail("Same", body) for body in ("One", "Two")]
    account.deliver(mail("Video", attached={"a.mp4": bytes(1_100_000)}), nested, b"\xff no headers", *twins)
    add(services, account)

    assert await fetch(services) == 4

    too_large, too_deep = map(str, services.mailboxes.all()[0].warnings)
    assert "larger than 1 MB" in too_large
    assert "could not be taken apart" in too_deep
    assert filed(root)[2:] == ["Same (2).eml", "Same.eml"]


async def test_mail_follows_its_folder_and_waits_while_that_is_locked_or_gone(
    services, account, root, tmp_path
):
    create_tree(root, {"post/.vault-policy": '{"private": true}', "other.md": ""})
    services.history.maintainer.catch_up()
    account.deliver(mail("One"))
    add(services, account)
    await fetch(services)
    (root / "post").rename(root / "Briefe")
    account.deliver(mail("Two"))
    assert await fetch(services) == 1

    (root / "Briefe").rename(tmp_path / "away")
    async with as_owner(services) as owner:
        (concern,) = (await owner.get("/")).texts("//*[@id='concerns']//a")
    assert "Bills" in concern
    assert "Briefe" in concern
    account.deliver(mail("Three"))
    assert "Briefe is not there" in str((await services.mailboxes.fetch("Bills")).problem)
    create_tree(root, {"Briefe/.vault-policy": '{"readonly": true}'})
    assert "read-only" in str((await services.mailboxes.fetch("Bills")).problem)

    services.mailboxes.edit("Bills", folder="new")
    assert await fetch(services) == 1
    assert filed(root, "new") == ["Three.eml"]


async def test_the_commands_and_a_second_process(home, services, account, root):
    account.deliver(mail("First"))
    server, certificate = f"127.0.0.1:{account.server.port}", account.server.home / "cert.pem"
    options = ("--user", account.user, "--name", "Bills", "--folder", "post", "--certificate", certificate)

    added = home.run("mail", "add", server, *options, input=f"{PASSWORD}\n")
    account.deliver(*(mail(f"Bill {number}") for number in range(20)))
    command = asyncio.create_task(asyncio.to_thread(home.run, "mail", "fetch"))
    await eventually(lambda: len(filed(root)) > 1)
    await asyncio.gather(command, fetch(services))
    listed = home.run("mail", "list")

    assert "1 new message" in added.stdout
    assert len(filed(root)) == 21
    assert f"INBOX of {account.user}" in listed.stdout
    assert "battery" not in added.stdout + added.stderr + listed.stdout
    assert "Removed Bills" in home.run("mail", "remove", "bills").stdout
    assert not any(b"battery" in path.read_bytes() for path in home.state.rglob("*") if path.is_file())
