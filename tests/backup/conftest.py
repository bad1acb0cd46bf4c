import pytest


@pytest.fixture(params=["sqlite", "mysql"])
def target(request, tmp_path):
    """A second empty database of each kind, beside `db`."""
    if request.param == "mysql":
        return request.getfixturevalue("mariadb").empty_schema("copied")
    return str(tmp_path / "copy of #1 100%?.db")
