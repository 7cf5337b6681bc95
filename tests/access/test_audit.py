import threading

from everkeep.access import audit
from everkeep.access.audit import AuditEntry, AuditLog


def test_calls_wait_in_memory_until_the_close(tmp_path):
    log = AuditLog(tmp_path, lambda: 7)
    log.record("Laptop", "read_text_file", "ok")
    log.record("Phone", "write_file", "error")
    calls = [AuditEntry(7, "Phone", "write_file", "error"), AuditEntry(7, "Laptop", "read_text_file", "ok")]

    assert log.latest() == calls
    assert not any(tmp_path.iterdir())
    log.close()
    assert AuditLog(tmp_path).latest() == log.latest() == calls
    assert log.latest(client="Laptop") == calls[1:]


def test_calls_are_written_unasked_and_leave_no_timer_behind(tmp_path):
    before = set(threading.enumerate())
    AuditLog(tmp_path, flush_after=0.2).record("main", "grep_files", "ok")

    for timer in set(threading.enumerate()) - before:
        timer.join()

    assert len(AuditLog(tmp_path).latest()) == 1


def test_text_in_place_of_a_tool_name_is_not_kept(tmp_path):
    log = AuditLog(tmp_path)
    log.record("main", "my PIN is 1234", "error")
    log.close()

    assert log.latest()[0].tool == "?"


def test_log_stays_bounded_and_keeps_the_newest(tmp_path):
    log = AuditLog(tmp_path)
    for batch in range(6):
        for _ in range(audit.MAX_WAITING + 1):
            log.record(f"client {batch}", "list_directory_with_sizes", "ok")
        log.close()

    assert sum(file.stat().st_size for file in tmp_path.iterdir()) <= 2 * audit.MAX_FILE_BYTES
    assert log.latest(1)[0].client == "client 5"


def test_torn_line_spoils_no_other(tmp_path):
    (tmp_path / "audit.jsonl").write_bytes(b'\n[1, 5, "a", "b", "ok"]\n[1, 6, "\xd0')
    log = AuditLog(tmp_path, lambda: 7)
    log.record("c", "d", "ok")
    log.close()

    assert [call.time for call in log.latest()] == [7, 5]


def test_unwritable_folder_costs_a_warning_only(tmp_path, caplog):
    log = AuditLog(tmp_path / "gone")
    log.record("main", "grep_files", "ok")
    log.close()

    assert "missing from the audit log" in caplog.text
