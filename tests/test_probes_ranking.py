"""What differing and equal probes do to a report. The fingerprints are written by hand."""

from dataclasses import replace

import pytest
from support import pair

from envdiff.agent.probes.results import sample
from envdiff.agent.probes.suites import LIBRARIES
from envdiff.common.patterns import glob
from envdiff.knowledge.probes import section
from envdiff.ranking import rank

PROBES = [f"{library.name}.{name}" for library in LIBRARIES for name in library.probes()]
ON_CPU = [probe for probe in PROBES if "-gpu." not in probe]
THREADED = ("numpy.matmul.*", "numpy.dot.*", "numpy.linalg.large", "scikit-learn.pca.wide")
BYSTANDERS = {
    "package.numpy": ["2.1.0", "2.1.3"],
    "package.pandas": ["1.3.5", "1.4.4"],
    "package.pillow": ["8.4.0", "9.1.0"],
    "package.scikit-learn": ["1.0.2", "1.1.3"],
    "package.joblib": ["1.3.2", "1.4.2"],
    "package.requests": ["2.31.0", "2.32.3"],
    "env.GLIBC_TUNABLES": [None, "glibc.malloc.arena_max=2"],
    "env.TZ": [None, "Etc/UTC"],
    "python.version": ["3.12.1", "3.13.0"],
}
THREADS = {"env.OMP_NUM_THREADS": [None, "1"], "blas.threads": [8, 1]}


def report(facts, *differing, probes=ON_CPU):
    results = {
        f"probe.{probe}": ["v1:a", "v1:b" if any(glob(p, probe) for p in differing) else "v1:a"]
        for probe in probes
    }
    return rank(*pair({**facts, **results}))


def scores(report):
    return {finding.key: finding.score for finding in report.findings}


def unexplained(report):
    return [warning.message for warning in report.warnings if warning.id == "unexplained-drift"]


@pytest.mark.parametrize(
    ("cause", "differing"),
    [
        (THREADS, THREADED),
        ({"env.OPENBLAS_CORETYPE": [None, "Nehalem"]}, ("numpy.*matmul*", "scikit-learn.ridge")),
        ({"package.scipy": ["1.14.1", "1.15.3"]}, ("scipy.minimize.l-*", "scikit-learn.logistic*")),
        ({"package.scikit-learn": ["1.0.2", "1.1.3"]}, ("scikit-learn.pca.*",)),
        ({"package.bottleneck": [None, "1.4.2"]}, ("pandas.variance.*",)),
        (
            {"env.GLIBC_TUNABLES": [None, "x"]},
            ("python.libm.exp", "scikit-learn.svm.*", "numpy.exp.*"),
        ),
        ({"env.TZ": [None, "Asia/Tokyo"]}, ("python.local_time",)),
        ({"python.version": ["3.11.7", "3.12.1"]}, ("python.sum",)),
        ({"env.JAX_ENABLE_X64": [None, "1"]}, ("jax.default_precision",)),
    ],
)
def test_the_best_explanation_is_first_and_alone_high(cause, differing):
    found = report({**BYSTANDERS, **cause}, *differing)
    assert [f.key for f in found.findings if f.level == "high"] == [next(iter(cause))]
    assert (found.drift, found.findings[0].evidence, unexplained(found)) == (True, "measured", [])


def test_two_causes_both_rise():
    found = report({**BYSTANDERS, **THREADS}, *THREADED, "pillow.jpeg.*")
    assert set(list(scores(found))[:2]) == {"env.OMP_NUM_THREADS", "package.pillow"}


def test_equal_probes_lower_what_they_exercise_and_clear_nothing():
    facts = {"package.pillow": ["8.4.0", "9.1.0"], "package.tokenizers": ["0.19.1", "0.20.0"]}
    plain, probed = rank(*pair(facts)), report(facts)
    assert (plain.drift, probed.drift) == (None, False)
    assert 0.08 < scores(probed)["package.pillow"] < scores(plain)["package.pillow"] / 2
    assert scores(probed)["package.tokenizers"] == scores(plain)["package.tokenizers"]


def test_cpu_probes_say_nothing_of_the_gpu():
    facts = {
        "gpu.count": 1,
        "env.NVIDIA_TF32_OVERRIDE": [None, "0"],
        "package.torch": ["2.6.0", "2.7.0"],
    }
    plain, on_cpu = scores(rank(*pair(facts))), scores(report(facts))
    assert on_cpu["env.NVIDIA_TF32_OVERRIDE"] == plain["env.NVIDIA_TF32_OVERRIDE"]
    assert on_cpu["package.torch"] > scores(report(facts, probes=PROBES))["package.torch"]
    on_gpu = report(facts, "torch-gpu.convolution.float32", probes=PROBES)
    assert scores(on_gpu)["env.NVIDIA_TF32_OVERRIDE"] > plain["env.NVIDIA_TF32_OVERRIDE"]
    assert on_gpu.findings[0].key == "env.NVIDIA_TF32_OVERRIDE"


@pytest.mark.parametrize(
    "facts",
    [
        {},
        {"package.pillow": ["10.0.0", "11.0.0"], "env.TZ": [None, "Asia/Tokyo"]},
        {"env.OPENBLAS_NUM_THREADS": [None, "8"], "blas.threads": 8},
        {"package.requests": ["2.31.0", "2.32.3"], "gpu.driver": ["535.1", "550.2"]},
    ],
)
def test_drift_that_nothing_explains_is_said_to_be_so(facts):
    found = report(facts, "numpy.matmul.float32")
    assert found.drift is True
    assert "float32 matmul (numpy)" in unexplained(found)[0]
    assert all(score <= scores(rank(*pair(facts)))[key] for key, score in scores(found).items())


def test_the_summary_gives_the_size_and_a_contrast():
    key = "probe.numpy.matmul.float32"
    sides = pair({key: ["v1:a", "v1:b"], "probe.pillow.jpeg.decode": "v1:a"})
    a, b = (
        replace(side, evidence={"probes": {"samples": {key: sample([1.0, value])}}})
        for side, value in zip(sides, (0.5, 0.5 + 3e-7), strict=True)
    )
    found = rank(a, b)
    assert found.symptoms[0].max_relative_error == pytest.approx(3e-7)
    expected = "float32 matmul (numpy) differs by 3e-7; JPEG decoding (pillow) is identical."
    assert found.measured[0] == expected


def test_other_versions_of_a_probe_are_not_compared():
    found = rank(*pair({"probe.numpy.matmul.float32": ["v1:a", "v2:b"]}))
    assert (found.drift, found.symptoms) == (None, [])
    assert [gap.key for gap in found.not_compared] == ["probe.numpy.matmul.float32"]


def test_what_does_not_repeat_is_not_drift():
    evidence = {"probes": {"unrepeatable": ["probe.torch.sum.large"]}}
    facts = {"probe.torch.sum.large": ["v1:a", "v1:b"], "probe.torch.fft": "v1:a"}
    assert rank(*pair(facts, evidence=evidence)).drift is False


@pytest.mark.parametrize(
    "evidence", [7, {"samples": [], "unrepeatable": [[], {}]}, {"samples": {"probe.x": {}}}]
)
def test_bare_facts_and_malformed_evidence_still_show_drift(evidence):
    found = rank(*pair({"probe.x": [1.5, "two"], "probe.": [1, 2]}, evidence={"probes": evidence}))
    assert {(s.key, s.max_relative_error) for s in found.symptoms} == {
        ("probe.x", None),
        ("probe.", None),
    }


def test_the_knowledge_names_only_probes_that_exist():
    existing = [*PROBES, "torch-gpu.matmul.tf32"]
    patterns = [
        p for cause in section("causes") for part in ("tells", "moves") for p in cause.get(part, ())
    ]
    patterns += [f"*.{name}" for name in section("landmarks")]
    patterns += [f"{name}.*" for name in section("libraries")]
    assert [p for p in patterns if not any(glob(p, probe) for probe in existing)] == []


def test_another_wheels_blas_does_not_explain_numpys_probes():
    facts = {
        "package.opencv-python": ["3.4.0", "3.5.0"],
        "build.opencv-python.blas": ["openblas 0.3.3", "openblas 0.3.15"],
        "probe.numpy.small_matmul.float32": ["v1:a", "v1:b"],
    }
    assert [warning.id for warning in rank(*pair(facts)).warnings] == ["unexplained-drift"]
