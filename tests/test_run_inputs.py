"""What a job read and tried to reach, with no flag."""

import contextlib
import hashlib
import os
import socket
from dataclasses import replace
from pathlib import Path

import pytest
from run_support import recorded, report, run
from support import make_environment

import envdiff
from envdiff.jobs.facts import inputs


@contextlib.contextmanager
def port(listening):
    """One of our own on the loopback. It refuses unless it listens, and never answers."""
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        if listening:
            server.listen()
        yield server.getsockname()[1]


def section(record, prefix):
    return {key: value for key, value in record.facts.items() if key.startswith(prefix)}


def test_files_that_were_read_have_digests_and_places():
    os.makedirs("data/many")
    for name in ("data/x.csv", "state", ".env", "unread", *(f"data/many/{n}" for n in range(60))):
        Path(name).write_text("1,2\n")
    record = recorded("""
        import csv, glob, pathlib, subprocess, numpy
        numpy.loadtxt("data/x.csv", delimiter=",")
        [pathlib.Path(name).read_text() for name in (".env", "state", *glob.glob("data/many/*"))]
        open("state", "w").write("later")
        open("mine", "w").close(), open("mine").read()
        subprocess.run("echo 1 > theirs", shell=True), open("theirs").read()
    """)
    assert section(record, "file.").keys() == {"file.data/x.csv", "file.data/many/"}
    assert record.facts["file.data/x.csv"] == "sha256:" + hashlib.sha256(b"1,2\n").hexdigest()
    assert record.evidence["read_at"]["file.data/x.csv"] == ["job.py", 3]
    assert {key for key in record.unknown if key.startswith("file.")} == {"file..env", "file.state"}


@pytest.mark.slow
def test_a_file_that_native_code_opens_counts_unless_it_is_written():
    python = make_environment("env", "h5py")
    source = "import h5py; h5py.File({!r}, {!r}).close(); h5py.File('out.h5', 'w').close()"
    recorded(source.format("in.h5", "w"), python=python)
    record = recorded(source.format("in.h5", "r"), python=python)
    assert [key for key in (*record.facts, *record.unknown) if key[:5] == "file."] == ["file.in.h5"]


def test_a_far_file_goes_by_its_name_alone(tmp_path_factory):
    far = tmp_path_factory.mktemp("alice") / "weights.bin"
    far.write_text("w")
    os.makedirs("a/b/c")
    os.chdir("a/b/c")
    assert section(recorded(f"open({str(far)!r}).read()"), "file.").keys() == {
        "file..../weights.bin"
    }


def test_a_file_on_stdin_counts_if_the_job_reads_it():
    Path("data.csv").write_text("1,2\n")
    shell = ["sh", "-c", '"$@" < data.csv', "sh"]
    digest = "sha256:" + hashlib.sha256(b"1,2\n").hexdigest()
    assert section(recorded("input()", before=shell), "input.") == {"input.stdin": digest}
    assert section(recorded("pass", before=shell), "input.") == {}


def test_the_interpreter_is_no_data():
    source = "import os, sys; os.stat(sys.executable), os.stat(os.path.realpath(sys.executable))"
    assert section(recorded(source), "file.") == {}


def test_the_job_s_own_code_has_digests_that_ignore_its_layout():
    def with_settings(text):
        Path("settings.py").write_bytes(text.encode())
        Path("extra.py").write_text("DEPTH = 2"), Path("unused.py").write_text("")
        return recorded("""
            import settings
            exec(open("extra.py").read()), open("made.py", "w").close()
            import made
            print(settings.RATE * 3)
        """)

    first = with_settings("RATE = 0.1\nTAG = '#1'\n")
    laid_out = with_settings("# it's small\r\nRATE = 0.1  # \"so\r\n\r\nTAG = '#1'")
    other = with_settings("RATE = 0.25\nTAG = '#1'\n")
    retagged = with_settings("RATE = 0.1\nTAG = '#2'\n")
    sources = section(first, "source.")
    assert sources.keys() == {"source.job.py", "source.settings.py", "source.extra.py"}
    assert section(laid_out, "source.") == sources != section(retagged, "source.")
    assert [finding.key for finding in envdiff.compare(first, other).findings] == [
        "source.settings.py"
    ]
    older = replace(first, facts={k: v for k, v in first.facts.items() if k not in sources})
    assert envdiff.compare(older, first).findings == []


def test_a_large_file_is_sampled_and_says_so():
    def with_end(last):
        with open("big", "wb") as file:
            file.seek(inputs._WHOLE_BYTES * 40)
            file.write(last)
        return recorded("open('big', 'rb').read(1)")

    a, b = with_end(b"a"), with_end(b"b")
    assert a.facts["file.big"] != b.facts["file.big"]
    assert "samples" in a.unknown["file.big"]


def test_variables_that_the_job_s_own_code_asked_for():
    source = """
        import os, subprocess, sys, tempfile
        dict(os.environ), os.environ.copy(), tempfile.gettempdir()
        os.getenv("APP_SCALE"), "APP_FLAG" in os.environ, os.environ["APP_PASSWORD"]
        os.getenv("APP_MODEL_NAME"), os.getenv("APP_JOB_ID"), os.path.expandvars("$APP_N")
        subprocess.run([sys.executable, "-c", "import os; os.environ['APP_CHILD']"])
    """
    given = {"APP_SCALE": "2.5", "APP_CHILD": "7", "APP_OTHER": "1", "APP_PASSWORD": "hunter2"}
    given.update(APP_MODEL_NAME="bert-base", APP_JOB_ID="57")
    record = recorded(source, variables=given)
    assert section(record, "env.APP") == {
        "env.APP_SCALE": "2.5",
        "env.APP_FLAG": None,
        "env.APP_N": None,
        "env.APP_CHILD": "7",
        "env.APP_MODEL_NAME": "bert-base",
        "env.APP_PASSWORD": "unknown",
        "env.APP_JOB_ID": "unknown",
    }
    assert record.evidence["read_at"]["env.APP_SCALE"] == ["job.py", 4]
    assert "env.TMPDIR" not in record.evidence["read_at"] and "hunter2" not in record.to_json()


@pytest.mark.slow
def test_the_fields_of_pydantic_s_settings_are_variables_that_the_job_asked_for():
    source = """
        from pydantic_settings import BaseSettings
        class Settings(BaseSettings, env_prefix="app_", env_nested_delimiter="__"):
            scale: float = 1
            mode: str = "exact"
            model: dict = {}
        Settings()
    """
    given = {"APP_SCALE": "2.5", "APP_MODEL__DEPTH": "3", "APP_OTHER": "1"}
    record = recorded(source, python=make_environment("env", "pydantic-settings"), variables=given)
    expected = {"env.APP_SCALE": "2.5", "env.APP_MODE": None, "env.APP_MODEL__DEPTH": "3"}
    assert section(record, "env.APP") == expected
    assert record.evidence["read_at"]["env.APP_SCALE"] == ["job.py", 7]


def test_failed_connections_go_by_line_and_error_and_never_by_address():
    with port(False) as closed, port(True) as silent:
        source = f"""
            import asyncio, contextlib, http.client, socket
            with contextlib.suppress(OSError):
                socket.create_connection(("127.0.0.1", {closed}))
            async def connect(port):
                with contextlib.suppress(OSError):
                    await asyncio.open_connection("127.0.0.1", port)
            asyncio.run(connect({closed})), asyncio.run(connect({silent}))
            with contextlib.suppress(OSError):
                web = http.client.HTTPConnection("127.0.0.1", {silent}, timeout=0.2)
                web.request("GET", "/"), web.getresponse()
            server = socket.socket()
            server.bind(("127.0.0.1", 0))
            while socket.socket().connect_ex(server.getsockname()):
                server.listen()
        """
        record = recorded(source)
    assert section(record, "runtime.network.") == {
        "runtime.network.job.py:4": "ConnectionRefusedError",
        "runtime.network.job.py:7": "ConnectionRefusedError",
        "runtime.network.job.py:11": "TimeoutError",
    }
    assert record.evidence["resources"]["network_seconds"] >= 0.2
    assert "127.0.0.1" not in record.to_json()


@pytest.mark.slow
@pytest.mark.parametrize("cause", ["file.data.csv", "env.APP_SCALE", "runtime.network.job.py:7"])
def test_a_changed_input_comes_first_among_other_numeric_differences(cause):
    source = """
        import os, socket, sys
        import numpy as np
        x = np.loadtxt("data.csv") * float(os.environ.get("APP_SCALE", 1))
        m = np.random.default_rng(0).normal(size=(200, 200))
        try:
            socket.create_connection(("127.0.0.1", int(sys.stdin.read()))).close()
        except OSError:
            x = x + 1
        print(np.linalg.solve(m, m @ np.resize(x, 200)).sum())
    """
    other = {"OPENBLAS_CORETYPE": "Sandybridge", "OMP_NUM_THREADS": 1, "TZ": "Asia/Tokyo"}
    with port(True) as up, port(False) as down:
        Path("data.csv").write_text("1\n2\n")
        run(source, to="a.json", input=str(up), env={"OMP_NUM_THREADS": 2})
        Path("data.csv").write_text("1\n3\n" if cause.startswith("file") else "1\n2\n")
        other["APP_SCALE"] = 2 if cause.startswith("env") else None
        done = run(source, to="b.json", input=str(down if "network" in cause else up), env=other)
    assert report().drift and len(report().findings) > 2
    assert report().findings[0].key == cause
    assert "1 file read; 1 variable read" in done.stderr
