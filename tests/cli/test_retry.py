def test_retry_queues_the_named_file_and_refuses_an_unknown_name(mill, box):
    mill.drop("sub/a.pdf", b"bad")
    mill.drop("b.pdf", b"bad")
    mill.once(max_failures=1)
    unknown = box.run("retry", "c.pdf")
    assert (unknown.returncode, unknown.stdout) == (2, "")
    assert "No failed document is called c.pdf" in unknown.stderr

    assert box.run("retry", "a.pdf").stdout.startswith(
        "Queued sub/a.pdf\nThe daemon is not running"
    )
    mill.events.clear()
    mill.once(max_failures=1)
    assert [event["doc"] for event in mill.events.named("DOC_FAILED")] == ["sub/a.pdf"]
