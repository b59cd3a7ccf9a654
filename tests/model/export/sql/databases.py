"""Real databases, each with the same two abilities: to hold a table, and to run a query."""

import os
import shutil
import socket
import sqlite3
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pytest

from workbench.model.export.sql.dialects import DIALECTS

SERVER_USER = "nobody"  # PostgreSQL refuses to run as root


def quoted(name):
    return '"' + name.replace('"', '""') + '"'


def usual_type(column):
    if pd.api.types.is_bool_dtype(column):
        return "BOOLEAN"
    if pd.api.types.is_integer_dtype(column):
        return "BIGINT"
    return "DOUBLE PRECISION" if pd.api.types.is_float_dtype(column) else "TEXT"


class Database:
    def __init__(self, dialect, connection):
        self.dialect = DIALECTS[dialect]
        self.connection = connection

    def load(self, frame, table="data", **types):
        """`table` is as SQL has it. `types` are for the columns that have another than usual."""
        columns = [f"{quoted(name)} {types.get(name) or usual_type(frame[name])}" for name in frame]
        self.connection.execute(f"DROP TABLE IF EXISTS {table}")
        self.connection.execute(f"CREATE TABLE {table} ({', '.join(columns)})")
        rows = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
        if self.dialect.id == "postgres":
            with self.connection.cursor().copy(f"COPY {table} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        elif self.dialect.id == "duckdb":  # where a row at a time is slow
            self.connection.register(
                "loaded", frame.set_axis(map(str, range(len(columns))), axis=1)
            )
            self.connection.execute(f"INSERT INTO {table} SELECT * FROM loaded")
        else:
            marks = ", ".join("?" * len(columns))
            self.connection.executemany(f"INSERT INTO {table} VALUES ({marks})", rows)

    def run(self, query):
        cursor = self.connection.execute(query)
        return pd.DataFrame(cursor.fetchall(), columns=[column[0] for column in cursor.description])


@contextmanager
def sqlite():
    connection = sqlite3.connect(":memory:")
    yield Database("sqlite", connection)
    connection.close()


@contextmanager
def duckdb():
    with pytest.importorskip("duckdb").connect(config={"threads": 1}) as connection:
        yield Database("duckdb", connection)


def _free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def postgres():
    psycopg = pytest.importorskip("psycopg")
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    if not found:
        pytest.skip("PostgreSQL is not installed: apt-get install postgresql")
    user = SERVER_USER if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [found[-1].with_name(program), "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, capture_output=True)

        port = _free_port()
        run("initdb", "--no-sync", "--auth=trust", "-U", "tester", "-E", "UTF8", "--locale=C")
        settings = f"-h 127.0.0.1 -p {port} -c unix_socket_directories= -c fsync=off"
        run("pg_ctl", "-o", settings, "-l", f"{folder}/log", "start")
        try:
            address = f"host=127.0.0.1 port={port} user=tester dbname=postgres"
            with psycopg.connect(address, autocommit=True) as connection:
                yield Database("postgres", connection)
        finally:
            run("pg_ctl", "-m", "immediate", "stop")
