"""A database that refuses one kind of request."""

from contextlib import contextmanager

from infra.sql import StorageError


def fail_once(monkeypatch, dao, method, *, lands=False):
    """The next call raises `StorageError`, after doing its work if it `lands`. Returns the list of failed calls."""
    real, failed = getattr(dao, method), []

    async def call(*arguments, **options):
        if failed:
            return await real(*arguments, **options)
        failed.append(arguments)
        if lands:
            await real(*arguments, **options)
        raise StorageError("the test cut it off")

    monkeypatch.setattr(dao, method, call)
    return failed


def recorded(transaction, texts):
    """The same transaction, which adds the SQL of each statement to `texts`."""
    rows = None
    try:
        while True:
            texts.append((statement := transaction.send(rows))[0])
            rows = yield statement
    except StopIteration as stop:
        return stop.value


@contextmanager
def losing_the_answer_to(monkeypatch, database, sql):
    """Meanwhile a transaction that holds this SQL is committed, and then raises `StorageError`."""
    run = database._run

    async def run_and_fail(begin, *more):
        texts = []
        result = await run(lambda: recorded(begin(), texts), *more)
        if any(sql in text for text in texts):
            raise StorageError("the test cut it off")
        return result

    with monkeypatch.context() as patch:
        patch.setattr(database, "_run", run_and_fail)
        yield
