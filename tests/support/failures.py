"""A database that refuses one kind of request."""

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
