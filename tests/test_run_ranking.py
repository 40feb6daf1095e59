"""What outputs, configs and resources add to a report."""

import pytest
from support import loaded

from envdiff.agent.shared.record import Record
from envdiff.jobs.facts.configs import record_config
from envdiff.jobs.launcher import resources
from envdiff.jobs.process import libraries
from envdiff.measure import outputs
from envdiff.measure.outputs.formats.logs import from_text
from envdiff.model.fingerprint import Fingerprint
from envdiff.ranking import rank
from envdiff.ranking.differences.configs import expand


def side(printed, facts=(), **evidence):
    output = from_text(printed)
    evidence["outputs"] = {"output.stdout": outputs.to_document(output)}
    return Fingerprint({"output.stdout": output.digest, **dict(facts)}, evidence=evidence)


def test_identical_results_leave_no_strong_suspect_but_mere_words_do():
    def verdict(printed):
        return rank(side(printed, {"seed.python": 1}), side(printed, {"seed.python": 2})).verdict

    assert verdict("loss 0.123456") == verdict("sha 9f86d081884c7d65") == "medium"
    assert verdict("done") == "high"


def test_the_size_of_the_drift_chooses_between_suspects():
    def first(printed):
        a = side("0.123456789", {"env.MODE": "a", "libc.version": "2.31"})
        return rank(a, side(printed, {"env.MODE": "b", "libc.version": "2.36"})).findings[0].key

    assert (first("0.123456791"), first("0.9")) == ("libc.version", "env.MODE")


@pytest.mark.parametrize("direct", ["one", "two"])
def test_a_package_that_the_job_imports_itself_comes_first(direct):
    def run(printed, version):
        facts = {"package.one": version, "package.two": version}
        return side(printed, facts, imported=["one", "two"], imported_directly=[direct])

    assert rank(run("1", "1.0"), run("5", "1.1")).findings[0].key == f"package.{direct}"


def test_drift_far_beyond_a_job_s_own_scatter_is_still_drift():
    repeats = {"unstable": {"output.stdout": {"digests": [], "max_relative_error": 1e-7}}}
    scattering = side("1.0000001", repeats=repeats)
    assert rank(scattering, side("1.0000003")).drift is None
    assert rank(scattering, side("1.5")).drift is True


@pytest.mark.parametrize("junk", [None, 7, [[]], {"output.stdout": {"parts": 1}, "unstable": []}])
def test_bare_facts_and_malformed_evidence_still_compare(junk):
    evidence = dict.fromkeys(["outputs", "repeats", "imported_directly", "configs"], junk)
    a, b = (loaded({"output.stdout": v, "config.c": v}, evidence=evidence) for v in (1.0, 0.5))
    assert rank(a, b).symptoms[0].max_relative_error == 0.5


def configured(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    record = Record()
    record_config("c", name, record)
    return Fingerprint(record.facts, evidence=record.evidence)


def test_configs_differ_path_by_path_across_formats(tmp_path):
    a = configured(tmp_path, "a.toml", "lr = 1e-5\nold = 1\n[model]\nsizes = [1, 2]\n")
    b = configured(tmp_path, "b.yaml", "lr: 1e-5\nmodel: {sizes: [1, 2, 3]}\n")
    same = configured(tmp_path, "c.json", '{"model": {"sizes": [1, 2]}, "old": 1, "lr": 0.00001}')
    assert a.facts == same.facts
    assert expand(a, b) == {
        "config.c.lr": ("1e-05", '"1e-5"'),
        "config.c.model.sizes.2": (None, 3),
        "config.c.old": (1, None),
    }


@pytest.mark.parametrize(
    "text",
    [
        "db: {password: 424242}",
        "db: postgres://me:424242@example.invalid/x",
        "env: [{name: API_KEY, value: '424242'}]",
        "args: [--token, '424242']",
        "args: ['--token=424242']",
        "credentials: {a: ['424242']}",
    ],
)
def test_secrets_are_withheld_wherever_they_sit(tmp_path, text):
    assert "424242" not in configured(tmp_path, "c.yaml", text).to_json()


@pytest.mark.parametrize(
    ("used", "status", "warnings"),
    [
        ({"memory_kills": 1}, -9, ["out-of-memory"]),
        ({"memory_kills": 1}, 0, []),
        ({"peak_memory": 950}, 0, ["memory-near-limit"]),
        ({"throttled_seconds": 40, "io_wait_seconds": 10}, 0, ["cpu-throttled"]),
        ({"io_wait_seconds": 40, "swapped_bytes": 2**30}, 0, ["swapping", "io-wait"]),
    ],
)
def test_resources_warn_only_where_they_matter(used, status, warnings):
    record = Record()
    resources.record_resources({"peak_memory": 10, "seconds": 100, **used}, status, 1000, record)
    assert [warning["id"] for warning in record.warnings] == warnings


def test_loaded_libraries_are_named_by_origin_and_not_by_path():
    paths = [
        "/home/someone/env/lib/libopenblasp-r0.3.21.so",
        "/usr/local/cuda/lib64/libcublas.so.12.1.3",
        "/env/lib/python3.11/site-packages/nvidia/cudnn/lib/libcudnn.so.9 (deleted)",
        "/usr/lib/libmagic.so.1",
    ]
    assert {key: value for key, value in libraries.library_facts(paths).items() if value} == {
        "runtime.library.openblas": "libopenblasp-r0.3.21.so",
        "runtime.library.cublas": "system libcublas.so.12.1.3",
        "runtime.library.cudnn": "bundled with nvidia",
    }
