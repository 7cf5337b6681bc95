import pytest
from PIL import Image

from everkeep.documents import attachments, builder
from everkeep.documents.dispatch import read_document
from everkeep.errors import EverkeepError
from tests.documents.builders import email, lines, placed, simple_docx, zipped
from tests.documents.printed import make_pdf


def omissions(data, name="a.zip"):
    return [str(omission) for omission in read_document(data, name).omissions]


def test_each_file_in_a_zip_is_a_location():
    members = {"_chat.txt": "At nine", "_Chat.txt": "At ten", "papers/lease.docx": simple_docx("Rent")}
    members |= {"more.zip": zipped({"k.json": '{"text": "a\\nb"}'}), "__MACOSX/._a": "x", ".git/config": "x"}

    assert placed(zipped(members), "chat.ZIP") == [
        ("attachment _chat.txt", "At nine"),
        ("attachment _Chat.txt", "At ten"),
        ("attachment papers/lease.docx", "Rent"),
        ("attachment more.zip, attachment k.json", "text: a"),
        ("attachment more.zip, attachment k.json", "b"),
    ]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("utf-8", ["Küche.txt"]),
        ("cp866", ["Договор.txt", "Акт.txt", "чек.txt"]),
        ("cp437", ["Müller.txt", "Größe.txt"]),
    ],
)
def test_names_with_no_stated_encoding_keep_their_letters(encoding, names):
    stored = {str(at).ljust(len(name := names[at].encode(encoding)), "_"): name for at in range(len(names))}
    data = zipped(dict.fromkeys(stored, "x"))
    for blank, name in stored.items():
        data = data.replace(blank.encode(), name)

    assert placed(data, "a.zip") == [(f"attachment {name}", "x") for name in names]


def test_a_book_among_other_files_does_not_hide_them():
    data = zipped({"a.fb2": "<FictionBook><p>Once</p></FictionBook>", "b.txt": "Twice"})

    assert lines(data, "books.zip") == ["Once", "Twice"]


def test_a_bomb_and_a_damaged_member_are_named_and_the_rest_is_read():
    data = bytearray(zipped({"cut.txt": "abcdefgh" * 50, "bomb.txt": bytes(40_000_000), "ok.txt": "Fine"}))
    data[40] ^= 0xFF

    assert lines(bytes(data), "a.zip") == ["Fine"]
    damaged, bomb = omissions(bytes(data))
    assert damaged.startswith("The attachment cut.txt is damaged")
    assert bomb == "The attachment bomb.txt is too large to read (it unpacks to 38 MB or more)."


@pytest.mark.parametrize("is_nested", [False, True])
def test_many_small_bombs_count_together(is_nested):
    bomb = zipped({"z": bytes(20_000_000)}) if is_nested else bytes(20_000_000)
    data = zipped({f"{n}.bin": bomb for n in range(3)} | {"ok.txt": "Fine"})

    assert lines(data, "a.zip") == ["Fine"]
    assert ["too large" in omission for omission in omissions(data)] == [False, True, True]


def test_a_member_that_would_overfill_the_text_costs_only_itself(monkeypatch):
    monkeypatch.setattr(builder, "MAX_CHARACTERS", 10)
    data = zipped({"a.txt": "1234567", "b.txt": "1234567", "c.txt": "12"})

    assert placed(data, "a.zip") == [("attachment a.txt", "1234567"), ("attachment c.txt", "12")]
    assert "b.txt is too large" in omissions(data)[0]


def test_the_files_of_an_archive_share_the_limits(monkeypatch):
    monkeypatch.setattr(attachments, "MAX_COUNT", 3)
    data = zipped({f"{n}.txt": str(n) for n in range(8)})

    assert lines(data, "a.zip") == ["0", "1", "2"]
    assert "Its last 5 file(s), from 3.txt on, were not read" in omissions(data)[0]
    assert "Its last 6 file(s)" in omissions(email("Hi", "Body", {"a.zip": data}), "a.eml")[0]


def test_an_empty_zip_is_not_damaged():
    assert omissions(zipped({})) == []


def test_a_zip_that_is_cut_off_is_refused():
    with pytest.raises(EverkeepError, match="the end of the file is missing"):
        read_document(zipped({"a.txt": "x"})[:-30], "a.zip")


@pytest.mark.parametrize(("name", "folder"), [("a.pages", ""), ("a.numbers", "a.numbers/"), ("a.key", "")])
def test_an_apple_file_gives_its_preview_to_ocr_and_says_so(name, folder, tmp_path):
    Image.new("L", (720, 1024), 255).save(tmp_path / "preview.jpg")
    members = {"Index/Document.iwa": b"\0", "preview.jpg": (tmp_path / "preview.jpg").read_bytes()}

    document = read_document(zipped({folder + path: data for path, data in members.items()}), name)

    assert document.image_pages == (1,)
    assert "Only the preview picture of its first page" in str(*document.omissions)


def test_an_old_apple_file_reads_as_its_pdf():
    data = zipped({"index.xml": "<a/>", "QuickLook/Preview.pdf": make_pdf([["Rent"], ["Roof"]])})

    assert placed(data, "a.pages") == [("p.1", "Rent"), ("p.2", "Roof")]
    assert read_document(data, "a.pages").format.label == "Pages document (.pages)"


@pytest.mark.parametrize(("member", "cause"), [(".iwph", "password"), ("Index/Document.iwa", "no preview")])
def test_an_apple_file_without_a_preview_is_refused_with_the_cause(member, cause):
    with pytest.raises(EverkeepError, match=cause):
        read_document(zipped({member: "x"}), "a.pages")
