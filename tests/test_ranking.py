import pytest
from support import pair

from envdiff import Fingerprint, compare
from envdiff.policy import Acceptance, Policy
from envdiff.ranking import rank
from envdiff.ranking.differences.equality import equal

EVERYTHING = {"complete": ["package.*", "library.*", "build.*"]}


def findings(facts, uses=(), **sections):
    return {f.key: f for f in rank(*pair(facts, **sections), Policy(uses=uses)).findings}


def groups(facts, **sections):
    return {key: finding.related for key, finding in findings(facts, **sections).items()}


@pytest.mark.parametrize(
    ("key", "a", "b", "same"),
    [
        ("limits.memory", 1000, 1019, True),
        ("limits.memory", 1000, 1030, False),
        ("limits.memory", 1000, "unlimited", False),
        ("python.version", "3.10", "3.10.12", True),
        ("python.version", "3.1", "3.10.12", False),
        ("python.version", "3.10.4", "3.10.12", False),
        ("package.numpy", "1.26", "1.26.0", True),
        ("package.numpy", "1.26", "1.26.4", False),
        ("package.numpy", "2.0.0rc1", "2.0.0", False),
        ("library.openssl", "1.1.1w", "1.1.1t", False),
        ("gpu.model", "A100", "NVIDIA A100-SXM4-80GB", True),
        ("gpu.model", "A10", "NVIDIA A100-SXM4-80GB", False),
        ("gpu.model", "NVIDIA A100-SXM4-40GB", "NVIDIA A100-SXM4-80GB", False),
        ("gpu.model", "RTX 3090", "NVIDIA GeForce RTX 3090 Ti", False),
        ("gpu.driver", "535.104.05", "535.104.5", True),
        ("cpu.arch", "aarch64", "arm64", True),
        ("cpu.model", "Intel Xeon E5-1650 v4", "Intel(R) Xeon(R) CPU E5-1650 v4 @ 3.60GHz", True),
        ("cpu.model", "Intel Xeon E5-1650 v2", "Intel Xeon E5-1650 v3", False),
        ("cpu.model", "AMD", "Intel", False),
        ("cpu.model", "AMD Processor", "Intel(R) CPU", False),
        ("gpu.model", "AMD Graphics", "Intel(R) Graphics", False),
        ("cpu.model", "Apple M2", "Apple M2 Pro", False),
        ("cpu.model", "Intel Xeon E5-1650", "Intel Xeon E5-1650 v3", False),
        ("env.OMP_NUM_THREADS", 1, "1", True),
        ("env.OMP_NUM_THREADS", "", None, False),
    ],
)
def test_equality(key, a, b, same):
    assert equal(key, a, b) == equal(key, b, a) == same


@pytest.mark.parametrize(
    ("sections", "differs"),
    [
        ({}, False),
        ({"complete": ["package.*"]}, True),
        ({"complete": ["package.*"], "unknown": {"package.num*": "filtered"}}, False),
        ({"complete": ["package.*"], "failed": {"package.*": "broke"}}, False),
        ({"candidates": {"package.numpy": ["1.0", "2.0"]}, "failed": {"*": "broke"}}, False),
        ({"candidates": {"package.numpy": ["1.0", "3.0"]}, "failed": {"*": "broke"}}, True),
    ],
)
def test_a_missing_key_is_absent_only_where_its_side_says_so(sections, differs):
    report = compare(Fingerprint({"package.numpy": "2.0"}), Fingerprint({}, **sections))
    assert bool(report.findings) == differs


def test_an_unreadable_value_differs_only_from_absence():
    assert list(findings({"package.a": ["unknown", "1.0"], "package.b": ["unknown", None]})) == [
        "package.b"
    ]


def test_a_local_tag_on_one_side_is_low_unless_the_build_settles_it():
    versions = {"package.torch": ["2.6.0", "2.6.0+cu124"]}
    assert findings(versions)["package.torch"].level == "low"
    assert not findings({**versions, "build.torch.variant": "cu124"})
    assert findings({"package.torch": ["2.6.0+cu118", "2.6.0+cu124"]})["package.torch"].score > 0.5


def test_torch_and_its_cuda_wheels_are_one_finding():
    libraries = (
        "cublas cuda-cupti cuda-nvrtc cuda-runtime cudnn cufft curand cusolver cusparse nccl"
    )
    facts = {
        "package.torch": ["2.8.0", "2.9.0"],
        "package.torchvision": ["0.23.0", "0.24.0"],
        "package.triton": ["3.4.0", "3.5.0"],
        "cuda.runtime": ["12.8", "13.0"],
        "cuda.cudnn": ["9.10.2", "9.13.0"],
        **{f"package.nvidia-{name}-cu12": ["12.8", None] for name in libraries.split()},
        **{f"package.nvidia-{name}": [None, "13.0"] for name in libraries.split()},
    }
    found = groups(
        {**facts, "package.pillow": ["10.0", "11.0"]}, evidence={"pins": {"torchvision": ["torch"]}}
    )
    assert found == {
        "package.torch": sorted(facts.keys() - {"package.torch"}),
        "package.pillow": [],
    }


def test_an_application_that_pins_numpy_does_not_hide_it():
    facts = {
        f"package.{name}": ["1.0", "2.0"]
        for name in ("our-app", "numpy", "pydantic", "pydantic-core")
    }
    pins = {"our-app": ["numpy"], "pydantic": ["pydantic-core"]}
    found = groups(facts, evidence={"pins": pins})
    assert (found["package.numpy"], found["package.pydantic"]) == ([], ["package.pydantic-core"])


def test_a_consequence_joins_the_likelier_of_two_causes_and_shows_its_path():
    facts = {
        "env.OMP_NUM_THREADS": [None, "1"],
        "env.MKL_NUM_THREADS": [None, "1"],
        "blas.threads": [8, 1],
        "blas.vendor": "openblas",
        "package.numpy": "2.2.6",
    }
    found = findings(facts, **EVERYTHING)
    threads = found["env.OMP_NUM_THREADS"]
    assert threads.related == ["blas.threads"]
    assert threads.paths[0] == ["OMP_NUM_THREADS", "OpenBLAS threads 8 to 1", "numpy matmul"]
    assert (threads.level, threads.next) == ("high", "unset OMP_NUM_THREADS")
    assert found["env.MKL_NUM_THREADS"].level == "low"


def test_a_variable_that_left_the_thread_count_alone_counts_for_less():
    facts = {"env.OMP_NUM_THREADS": [None, "8"], "blas.threads": 8}
    assert findings(facts)["env.OMP_NUM_THREADS"].level == "medium"


@pytest.mark.parametrize(
    ("key", "values", "context", "is_cleared"),
    [
        ("gpu.driver", ["535", "550"], {"gpu.count": 1, "package.numpy": "2"}, True),
        ("gpu.driver", ["535", "550"], {"gpu.count": 1, "package.torch": "2"}, False),
        ("env.NVIDIA_TF32_OVERRIDE", [None, "0"], {"gpu.count": 0, "package.torch": "2"}, True),
        ("env.MKL_CBWR", [None, "AVX2"], {"blas.vendor": "openblas", "package.numpy": "2"}, True),
        ("env.MKL_CBWR", [None, "AVX2"], {"blas.vendor": "openblas", "package.torch": "2"}, False),
        ("env.TF_ENABLE_ONEDNN_OPTS", [None, "0"], {"package.torch": "2"}, True),
    ],
)
def test_what_reaches_nothing_is_cleared_but_only_where_that_is_known(
    key, values, context, is_cleared
):
    level = findings({key: values, **context}, **EVERYTHING)[key].level
    assert (level in ("low", "none")) == is_cleared
    assert findings({key: values})[key].level in ("medium", "high")


@pytest.mark.parametrize("evidence", [{}, {"dependencies": {"pandas": ["numpy"]}}])
def test_uses_clears_what_cannot_reach_the_job(evidence):
    facts = {
        "package.torch": ["2.3.0", "2.4.0"],
        "package.numpy": ["1.26.4", "2.0.0"],
        "package.bottleneck": [None, "1.4.0"],
        "package.pandas": "2.2.2",
        "env.TZ": [None, "Asia/Tokyo"],
    }
    found = findings(facts, uses=["pandas"], evidence=evidence)
    assert [key for key, finding in found.items() if finding.score < 0.3] == ["package.torch"]


def test_uses_clears_nothing_if_the_used_packages_needs_are_unknown():
    assert (
        findings({"package.torch": ["2.3.0", "2.4.0"]}, uses=["our-app"])["package.torch"].score
        > 0.5
    )


def test_a_package_that_neither_run_imported_is_cleared():
    facts = {"package.scipy": ["1.9.0", "1.10.0"], "package.pillow": ["8.0.0", "9.0.0"]}
    found = findings(facts, evidence={"imported": ["scipy"]})
    assert found["package.pillow"].score < 0.3 < found["package.scipy"].score


def test_an_unknown_package_is_judged_by_the_fingerprint():
    facts = {f"package.{name}": ["1.0", "1.1"] for name in ("zz-blank", "zz-solver", "flask")}
    facts["build.zz-solver.wheel"] = "cp311-cp311-linux_x86_64"
    found = findings(facts, evidence={"dependencies": {"zz-solver": ["scipy"]}})
    assert [(key, finding.level) for key, finding in found.items()] == [
        ("package.zz-solver", "medium"),
        ("package.zz-blank", "low"),
        ("package.flask", "none"),
    ]


def test_a_rule_for_two_differences_names_the_pair():
    facts = {"gpu.model": ["Quadro P2000", "GTX 1660 Super"], "cuda.runtime": ["10.2", "11.1"]}
    found = findings({**facts, "package.torch": "1.10.0"})
    assert found["gpu.model"].together_with == ["cuda.runtime"]
    assert found["cuda.runtime"].together_with == ["gpu.model"]


def test_a_fault_on_both_sides_is_a_warning():
    facts = {"package.torch": "1.8.0", "cuda.runtime": "11.1", "gpu.compute_capability": "8.6"}
    report = compare(*pair(facts))
    assert not report.findings
    assert [warning.side for warning in report.warnings] == ["both"]


@pytest.mark.parametrize("junk", [1, "x", [1, {}], {"a": 1}, {"a": [{}]}, None])
def test_malformed_evidence_is_ignored(junk):
    names = ("dependencies", "pins", "imported", "warnings", "conditions")
    assert "package.numpy" in findings(
        {"package.numpy": ["1.0", "2.0"]}, evidence=dict.fromkeys(names, junk)
    )


def test_a_name_in_uses_that_is_not_installed_rules_nothing_out():
    facts = {"env.OMP_NUM_THREADS": [None, "1"], "package.scikit-learn": "1.5.2"}
    sides = pair({**facts, "package.numpy": "2.1.0"}, complete=["package.*"])
    mistyped, imported = (rank(*sides, Policy(uses=[name])) for name in ("nmupy", "sklearn"))
    assert (mistyped.verdict, imported.verdict) == ("high", "high")
    assert ([w.id for w in mistyped.warnings], imported.warnings) == (["not-installed"], [])


def test_a_swap_for_a_variant_hides_no_version_step():
    def score(version):
        facts = {"package.tensorflow": ["2.15.0", None], "package.tensorflow-cpu": [None, version]}
        [finding] = rank(*pair(facts)).findings
        return finding.score

    assert score("2.15.0") < 0.4 and score("2.12.0") > 0.55


def test_the_wheel_of_an_accepted_version_is_no_suspect():
    sides = pair({"package.pillow": ["10.4.0", "11.0.0"], "build.pillow.digest": ["a", "b"]})
    assert rank(*sides, Policy(accept=[Acceptance("package.pillow", "probed")])).verdict == "none"


@pytest.mark.parametrize(
    ("key", "a", "b"),
    [
        ("gpu.model", "NVIDIA GeForce RTX 4090", "NVIDIA GeForce RTX 4090 D"),
        ("cpu.model", "Intel(R) Xeon(R) Processor", "Intel(R) Xeon(R) Platinum 8488C"),
    ],
)
def test_a_longer_name_can_be_other_hardware(key, a, b):
    assert key in rank(*pair({key: [a, b]})).differences


def test_a_swap_is_one_finding_with_one_command():
    facts = {"package.xgboost": ["2.1.4", None], "package.xgboost-cpu": [None, "2.1.4"]}
    [finding] = rank(*pair(facts)).findings
    assert finding.command.startswith("pip uninstall -y xgboost-cpu && pip install")


def drifted(facts):
    return rank(*pair({**facts, "output.stdout": ["1.0", "1.5"]}))


def test_suspects_share_the_blame_for_a_drift_and_a_tie_leads_to_bisect():
    one = {"package.statsmodels": ["0.13.0", "0.14.0"], "package.flask": ["2.0", "3.0"]}
    alone, tied = drifted(one), drifted({**one, "package.arch": ["6.0", "6.1"]})
    assert (alone.tied, alone.findings[0].level) == ([], "high")
    assert sorted(tied.tied) == ["package.arch", "package.statsmodels"]
    assert 0.35 < tied.findings[0].score < 0.65
    assert tied.next.startswith("envdiff bisect")


def test_drift_does_not_convict_a_harmless_package_for_want_of_a_rival():
    assert drifted({"package.flask": ["2.0", "3.0"]}).verdict in ("none", "low")


@pytest.mark.parametrize(
    ("facts", "step"),
    [
        ({"cpu.simd": ["avx512", "avx2"]}, "envdiff pin --to x86-64-v3 -o repro.env -- COMMAND"),
        ({"cpu.simd": ["avx2", "avx"]}, "envdiff pin --to x86-64-v2 -o repro.env -- COMMAND"),
        ({"env.OMP_NUM_THREADS": ["8", "1"]}, None),
        (
            {"env.OMP_NUM_THREADS": ["8", "1"], "output.stdout": ["1.0", "1.0000001"]},
            "envdiff pin -o repro.env -- COMMAND",
        ),
        ({"cpu.arch": ["x86_64", "arm64"]}, None),
        ({"package.torch": ["2.6.0", "2.7.0"]}, None),
    ],
)
def test_pin_is_next_where_the_processor_or_threads_are_blamed(facts, step):
    assert rank(*pair(facts)).next == step


def test_a_workers_difference_is_judged_and_grouped_as_the_main_processs():
    facts = {
        "worker.env.OPENBLAS_CORETYPE": [None, "Nehalem"],
        "worker.runtime.blas.kernel": [None, "Nehalem"],
        "worker.package.flask": [None, "3.0"],
        "code.tqdm": ["a", "b"],
        "package.tqdm": ["4.1", "4.2"],
        "code.click": ["a", "b"],
    }
    assert {key: (f.level, f.related) for key, f in findings(facts).items()} == {
        "worker.env.OPENBLAS_CORETYPE": ("high", ["worker.runtime.blas.kernel"]),
        "code.click": ("high", []),
        "worker.package.flask": ("none", []),
        "package.tqdm": ("none", ["code.tqdm"]),
    }


def test_a_fork_scores_as_another_version_does():
    fork = findings({"package.timm": "1.0.9", "build.timm.commit": [None, "1a2b3c4"]})
    step = findings({"package.timm": ["1.0.9", "1.1.0"]})
    assert fork["build.timm.commit"].score == step["package.timm"].score
