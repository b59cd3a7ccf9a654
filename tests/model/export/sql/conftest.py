import pytest

from tests.model.export.sql import databases


@pytest.fixture(scope="session")
def sqlite():
    with databases.sqlite() as database:
        yield database


@pytest.fixture(scope="session")
def duckdb():
    with databases.duckdb() as database:
        yield database


@pytest.fixture(scope="session")
def postgres():
    with databases.postgres() as database:
        yield database


@pytest.fixture(params=["sqlite", "duckdb", "postgres"])
def database(request):
    return request.getfixturevalue(request.param)
