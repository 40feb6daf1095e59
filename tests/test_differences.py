"""Ways in which two environments could pass for the same, or the same for two."""

import pytest
from listings import CONDA_ROWS, HOST, each
from support import loaded

import envdiff
from envdiff.common.errors import EnvdiffError
from envdiff.ranking.differences.alignment import aligned
from envdiff.ranking.differences.equality import equal
from envdiff.ranking.differences.facts import compare_facts
from envdiff.readers import read

NAMES = "filelock fsspec jinja2 mpmath networkx pillow six sympy tqdm typing-extensions".split()  # noqa: SIM905
INSTALLED = loaded(
    {"package.numpy": "2.2.6", "package.torch": "2.6.0+cpu", "package.torchvision": "0.21.0"}
    | {f"package.{name}": "1.0" for name in NAMES}
    | {"python.version": "3.12.3", "os.system": "Linux"},
    complete=["package.*", "build.*"],
)
SHA = "ab" * 20
UV = 'version = 1\n[[package]]\nname = "a"\nversion = "1"\nsource = {{ {} }}\n'


def differences(a, b):
    sides = (read(side) if isinstance(side, str) else side for side in (a, b))
    return {key: tuple(pair) for key, pair in compare_facts(*aligned(*sides)).differences.items()}


@pytest.mark.parametrize(
    ("text", "stated"),
    [
        ("numpy<2", "<2"),
        ("torch>=2\nnumpy >= 1.21, < 2  # for the old ABI", ">=1.21,<2"),
        ("numpy>=1.21\nnumpy<2", ">=1.21,<2"),
        ("numpy~=1.26", "~=1.26"),
        ("numpy==1.26.*", "==1.26.*"),
        ("numpy!=2.2.6", "!=2.2.6"),
        ("numpy (<2)", "<2"),
        ("numpy<2 ; python_version >= '3.12'\nnumpy>=2 ; python_version < '3.12'", "<2"),
        ("dependencies:\n- numpy >=1.21,<2", ">=1.21,<2"),
        ("dependencies:\n- conda-forge::numpy=1.26.*", "==1.26.*"),
        ("dependencies:\n- pip:\n  - numpy<2", "<2"),
        ('[project]\nname = "job"\ndependencies = ["numpy<2"]', "<2"),
        ('FROM scratch\nRUN pip install "numpy<2"', "<2"),
    ],
)
def test_a_range_that_is_not_met_is_a_difference(text, stated):
    assert differences(text, INSTALLED) == {"package.numpy": (stated, "2.2.6")}


@pytest.mark.parametrize("text", ["numpy>=2", "torch==2.6.*", "torch<=2.6", "numpy~=2.0"])
def test_a_range_that_is_met_passes(text):
    result = compare_facts(*aligned(read(text), INSTALLED))
    assert (result.differences, len(result.equal)) == ({}, 1)


def test_a_range_is_a_finding_in_the_report():
    [finding] = envdiff.compare(read("numpy<2"), INSTALLED).findings
    assert (finding.key, finding.a) == ("package.numpy", "<2")
    assert finding.level in ("medium", "high")


@pytest.mark.parametrize(
    ("a", "b", "differ"),
    [("<2", ">=2", True), ("<=2", ">=2", False), (">1.5", "<1.6", False), ("==1.*", ">=2", True)],
)
def test_two_ranges_differ_if_no_version_meets_both(a, b, differ):
    assert bool(differences(f"numpy{a}", f"numpy{b}")) == differ


def test_a_range_of_pythons():
    assert differences("dependencies:\n- python<3.12", INSTALLED).keys() == {"python.version"}


@pytest.mark.parametrize(
    "text",
    [
        "torch==2.6.0+cpu\ntorchvision==0.21.0\n",
        "numpy==2.2.6\ntorch==2.6.0+cpu\ntorchvision==0.21.0\n",
        "torch==2.6.0+cpu\n",
        "torch      2.6.0+cpu\n",
        "torch 2.6.0+cpu\n",
        "numpy    2.2.6    pypi_0    pypi\n",
        "Package Version\n------- -------\ntorch 2.6.0+cpu\n",
        '[{"name": "numpy", "version": "2.2.6"}]',
    ],
)
def test_what_grep_left_is_read_and_invents_no_removals(text):
    assert differences(text, INSTALLED) == {}
    assert len(differences(text.replace("2.6", "2.5"), INSTALLED)) >= 1


def test_a_small_whole_listing_still_proves_absence():
    assert "package.torch" in differences("numpy==2.2.6\nsix==1.0\n", INSTALLED)


def test_a_name_written_by_hand_is_the_same_package():
    by_hand = loaded({"package.NumPy": "1.26.4", "package.Typing_Extensions": "1.0"})
    assert differences(by_hand, INSTALLED) == {"package.numpy": ("1.26.4", "2.2.6")}
    with pytest.raises(EnvdiffError, match="twice"):
        differences(loaded({"package.NumPy": "1", "package.numpy": "2"}), INSTALLED)


@pytest.mark.parametrize(
    ("stock", "fork"),
    [
        ("a==1\nb==1", f"a @ git+{HOST}/a.git@{SHA}\nb==1"),
        ("a==1\nb==1", f"a @ git+{HOST}/a.git@main\nb==1"),
        (f"a @ git+{HOST}/a@{'cd' * 4}\nb==1", f"a @ git+{HOST}/a@{SHA}\nb==1"),
        (UV.format('registry = "x"'), UV.format(f'git = "{HOST}/a?rev=main#{SHA}"')),
        ("a==1\nb==1", loaded({"package.a": "1", "build.a.commit": SHA})),
    ],
)
def test_a_fork_differs_from_the_release(stock, fork):
    assert differences(stock, fork).keys() == {"build.a.commit"}


def test_a_short_commit_is_the_long_one_and_pip_list_cannot_tell_a_fork():
    fork = f"a @ git+{HOST}/a@{SHA}\nb==1"
    assert differences(fork.replace(SHA, SHA[:8]), fork) == {}
    assert differences("Package Version\na 1\nb 1", fork) == {}


def test_condas_build_differs_from_the_wheel_of_that_version():
    by_conda = each("{}={}={}", CONDA_ROWS)
    by_pip = by_conda.replace("pytorch=2.3.1=cpu_py311_0", "torch=2.3.1=pypi_0")
    assert differences(by_conda, by_pip) == {"build.torch.conda": ("cpu_py311_0", None)}


def test_a_module_is_whichever_distribution_provides_it():
    headless = loaded({"package.opencv-python-headless": "4.9.0.80"}, complete=["package.*"])
    assert differences("cv2: 4.9.0", headless) == {}
    assert differences("cv2: 4.8.1", headless).keys() == {"package.opencv-python-headless"}


@pytest.mark.parametrize(
    ("key", "a", "b", "same"),
    [
        ("gpu.model", "NVIDIA H200", "NVIDIA H200 NVL", False),
        ("gpu.model", "NVIDIA H800", "NVIDIA H800 PCIe", False),
        ("gpu.model", "NVIDIA H20", "NVIDIA H20-3e", False),
        ("gpu.model", "A100 40GB", "NVIDIA A100-SXM4-80GB", False),
        ("gpu.model", "A100 80G", "NVIDIA A100-SXM4-80GB", True),
        ("gpu.model", "RTX3090 24GB", "NVIDIA GeForce RTX 3090", True),
        ("cpu.model", "Apple M1", "Apple M1 (Rosetta)", False),
        ("cpu.model", "Neoverse-N1", "Neoverse-N1 + Neoverse-V1", False),
        ("cpu.model", "i7-12700K", "12th Gen Intel(R) Core(TM) i7-12700K", True),
        ("package.a", "1.0-RC1", "1.0.0rc1", True),
        ("library.a", "1.1.1w", "1.1.1v", False),
    ],
)
def test_two_spellings(key, a, b, same):
    assert equal(key, a, b) == equal(key, b, a) == same


@pytest.mark.parametrize(
    ("context", "key", "before", "now"),
    [
        ({"package.numpy": "1.26.4"}, "blas.threads", 2, 16),
        ({}, "cpu.model", "ARM 0x41/0xd0b", "Cortex-A76"),
        ({}, "os.release", "macOS 10.16", "macOS 14.5"),
        ({"package.onnxruntime-gpu": "1.22.0"}, "cuda.runtime", None, "12.2"),
        ({"package.six": "1.16.0"}, "build.six.digest", None, "0123456789abcdef"),
    ],
)
def test_a_corrected_collector_is_no_change_from_a_stored_baseline(context, key, before, now):
    about = {"envdiff": "0.1.0"}
    stored = loaded({**context, key: before}, about=about)
    assert differences(stored, loaded({**context, key: now}, evidence={"revision": 2})) == {}


def test_only_what_was_misread_is_set_aside():
    stored = loaded({"package.numpy": "2.2.6", "blas.threads": 2}, about={"envdiff": "0.1.0"})
    now = loaded({"package.numpy": "2.2.6", "blas.threads": 16}, evidence={"revision": 2})
    assert differences(stored, now) == {"blas.threads": (2, 16)}


@pytest.mark.parametrize(("vendor", "is_new"), [("intel", False), ("nvidia", True)])
def test_a_card_that_the_release_could_not_see_is_not_new(vendor, is_new):
    stored = loaded({"gpu.count": 0, "gpu.vendor": None}, about={"envdiff": "0.1.0"})
    now = loaded({"gpu.count": 1, "gpu.vendor": vendor}, evidence={"revision": 2})
    assert bool(differences(stored, now)) == is_new


def test_intels_chips_differ_by_their_pci_id():
    assert not equal("gpu.compute_capability", "8086:E20B", "8086:56A0")
