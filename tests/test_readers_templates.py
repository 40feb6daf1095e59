"""The questions of an issue's template, answered as carelessly as people do."""

import pytest
from listings import block

from envdiff.model.fingerprint import UNREADABLE
from envdiff.readers import read

LINUX = "os.system=Linux os.release="
MAC = "os.system=Darwin os.release=macOS~"
WINDOWS = "os.system=Windows os.release=Windows~"


def told(text):
    """What the text adds to a report, as ``key=value`` words in which a tilde is a space."""
    facts = read(f"- six version: 1.16.0\n{text}").facts
    words = {f"{key.removeprefix('package.')}={value}" for key, value in facts.items()}
    return {word.replace(" ", "~") for word in words} - {"six=1.16.0"}


@pytest.mark.parametrize(
    "answer",
    [
        *("[1.26.4]", "<1.26.4>", "*1.26.4*", "[1.26.4](notes.md)", "[e.g. 1.0.0] 1.26.4"),
        *("newest(1.26.4)", "I am using 1.26.4", "built from source, version 1.26.4"),
        *("numpy, version 1.26.4", "v1.26.4-0-g0a1b2c3", "1.26.4-py311h64a7726_0", "1.26 (1.26.4)"),
        *(
            "(1, 26, 4)",
            "(see `pip list`) 1.26.4",
            "numpy-1.26.4-cp311-cp311-win32.whl",
            "\n```text\n1.26.4\n```",
        ),
    ],
)
def test_a_version_in_any_wrapping(answer):
    assert told(f"- numpy version: {answer}") == {"numpy=1.26.4"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- Python (e.g. 3.8) 3.12.1", "python.version=3.12.1"),
        ("- Which version of scipy do you have? 1.13.0", "scipy=1.13.0"),
        ("- scipy version (1.13.0):", "scipy=1.13.0"),
        ("- Array library & version jax0.4.30:", "jax=0.4.30"),
        (
            "- Python: 3.12.1\n- Your Gizmo package version and where it is from: 0.3",
            "python.version=3.12.1 gizmo=0.3",
        ),
        ("- Framework: (Keras)\n- Framework version: 3.4.1", "keras=3.4.1"),
        ("- Any other libraries: scipy==1.13.0, jax==0.4.30", "scipy=1.13.0 jax=0.4.30"),
        ("- Running a notebook with scipy 1.13.0", "scipy=1.13.0"),
        ("Name: scipy, Version: 1.13.0", "scipy=1.13.0"),
        ("('SciPy', '0.19.0')", "scipy=0.19.0"),
        (">>> import scipy; scipy.__version__\n'1.13.0'", "scipy=1.13.0"),
        ("*scipy version:* 1.13.0", "scipy=1.13.0"),
        ("Python: 3.12.1\nGizmo: 0.3.1", "python.version=3.12.1 gizmo=0.3.1"),
        (
            "Python: 3.12.1\n### What version of Gizmo do you use?\n0.3",
            "python.version=3.12.1 gizmo=0.3",
        ),
        ("python3.9+cuda11.8+torch2.1", "python.version=3.9 cuda.toolkit=11.8 torch=2.1"),
        ("cuda version  : 12.550.54.15", "gpu.driver=550.54.15"),
        ("CUDA Runtime Version : 12080 (linked to CuPy) / 12040 (local)", "cuda.toolkit=12.4"),
        # Several questions in one.
        (
            "- flax, jax and optax versions: 0.8.5, 0.4.30, 0.2.2",
            "flax=0.8.5 jax=0.4.30 optax=0.2.2",
        ),
        (
            "### Python and NumPy\n2.1.0 3.12.1 (main, May  1 2024)",
            "numpy=2.1.0 python.version=3.12.1",
        ),
        (
            "### Python and NumPy\n2.1.0\n3.12.1 (main, May  1 2024)",
            "numpy=2.1.0 python.version=3.12.1",
        ),
        ("- CUDA/cuDNN: 12.2, 8.9", "cuda.toolkit=12.2 cuda.cudnn=8.9"),
        ("- CUDA/cuDNN: 8.9 / 12.2", "cuda.toolkit=12.2 cuda.cudnn=8.9"),
        ("- CUDA/cuDNN: 8.9.2", "cuda.cudnn=8.9.2"),
        # Cards.
        ("- GPU: one node with 8 H100s", "gpu.model=H100 gpu.count=8"),
        ("- GPU: two RTX 3090", "gpu.model=RTX~3090 gpu.count=2"),
        ("2 GPUs (L4)", "gpu.model=L4 gpu.count=2"),
        ("- Is GPU used? (yes/no): yes, Tesla T4", "gpu.model=Tesla~T4"),
        # Systems.
        ("- OS (Debian 12):", f"{LINUX}Debian~12"),
        ("- OS: Ubuntu\n- Version: 24.04", f"{LINUX}Ubuntu~24.04"),
        ("### Platform\n\nMac\n\n### OS Version\n\n14.4", f"{MAC}14.4"),
        ("ProductName: macOS\nProductVersion: 14.4.1", f"{MAC}14.4.1"),
        ('PRETTY_NAME="Debian GNU/Linux 12 (bookworm)"', f"{LINUX}Debian~12"),
        ("OS: Mojave", f"{MAC}10.14"),
        ("OS: Windows-7-6.1.7601-SP1", f"{WINDOWS}7"),
        ("OS: Pop OS 22.04", f"{LINUX}Pop!_OS~22.04"),
        ("OS: Linux Mint 21 (Ubuntu 22.04)", f"{LINUX}Linux~Mint~21"),
        ("OS: SUSE Linux Enterprise Server 15 SP5", f"{LINUX}SLES~15.5"),
        (
            "OS: Linux-4.19.0-9-x86_64-with-debian-10.4",
            f"{LINUX}Debian~10 os.kernel=4.19.0-9 cpu.arch=x86_64",
        ),
        (
            "OS: Linux-4.15.0-9-x86_64-with-debian-buster-sid",
            "os.system=Linux os.kernel=4.15.0-9 cpu.arch=x86_64",
        ),
        ("OS: Darwin\nOS-release: 23.1.0", "os.system=Darwin os.kernel=23.1.0"),
        ("OS: Ubuntu 20.04 and 22.04", "os.system=Linux"),
        ("- OS: Windows\n- Version: 11.2.0", "os.system=Windows"),
        ("- Windows 10/11", "os.system=Windows"),
    ],
)
def test_answers(text, expected):
    assert told(text) == set(expected.split())


@pytest.mark.parametrize(
    "text",
    [
        *(
            "- CUDA/cuDNN: 12.1, 11.8",
            "- CUDA/cuDNN: 12.1/11.8",
            "- CUDA/cuDNN: 9.0 and 10.0 / 7.1",
        ),
        *("- Python: 3.9-3.12", "- torch: 2.1 2.2", "- torch: 2.1.0 and nightly", "- torch: 2,1,0"),
        "- torch and CUDA: 12.1, 2.3",
        "- OS (e.g. Debian 12):",
        "- jax version:\nOur laptop job here, has jax 0.4.1\nOur laptop job there, has jax 0.4.2",
        "- OS (Debian 12, Ubuntu 22.04):",
        "- OS: [e.g., Linux 6.1.0-9 (2023-05-08) x86_64]",
        *("- GPU: NVIDIA card", "- GPU: nvidia-smi hangs", "- CUDA: 8.6"),
        "numpy (built against): 1.21.0",
        "- pandas version: same as Python 3.8 has",
        "Is numpy slow? 2.0 seconds is a lot",
    ],
)
def test_choices_examples_and_remarks_give_nothing(text):
    assert told(text) == set()


def test_pprint_breaks_a_builds_details_into_quoted_lines():
    text = r"""
        {'sys.platform': 'linux',
         'CUDA available': True,
         'PyTorch compiling details': 'PyTorch built with:\n'
                                      '  - Intel(R) MKL-DNN v3.3.6 (Git '
                                      'Hash 0a1b2c)\n'
                                      '  - Math Kernel Library Version '
                                      '2022.2 for x86\n'
                                      '  - CUDA Runtime 12.1\n'
                                      '  - Magma 2.6.1\n',
         'OpenCV': '4.9.0'}
        """
    assert read(block(text)).facts == {
        "os.system": "Linux",
        "cuda.runtime": "12.1",
        "package.opencv-python": "4.9.0",
    }


def test_a_version_typed_below_numpys_configuration_is_read():
    text = "blas_opt_info:\n    libraries = ['openblas']\n    cython: 3.0.1\nnumpy version: 1.19.5"
    assert read(text).facts == {"blas.vendor": "openblas", "package.numpy": "1.19.5"}


@pytest.mark.parametrize("rest", ["(GNU/Linux 6.1.0-9-amd64)", "in /opt/tools 2.4.1"])
def test_a_number_after_a_path_is_no_packages_version(rest):
    assert told(f"- Python: 3.12.1\n- Setup: scipy 1.13.0 {rest}") == {
        "python.version=3.12.1",
        "scipy=1.13.0",
    }


def test_the_end_of_a_wrapped_banner_names_no_compiler():
    banner = "Python 3.11.4 (main, Jun  7 2023, 10:00:00)  [Clang 14.0.3\n(clang-1403.0.22.14)]"
    assert told(banner) == {"python.version=3.11.4"}


@pytest.mark.parametrize(
    ("which", "is_base"),
    [
        ("active environment : job\nbase environment : /opt/conda", False),
        ("active environment : base\nbase environment : /opt/conda", True),
        ("root environment : /opt/conda\ndefault environment : /opt/conda/envs/job", False),
        ("root environment : /opt/conda\ndefault environment : /opt/conda", True),
    ],
)
def test_an_old_conda_info_tells_only_of_the_base_environment(which, is_base):
    text = f"{which}\nconda version : 4.4.1\npython version : 3.6.2.final.0\nplatform : linux-64"
    of_base = {"package.conda": "4.4.1", "python.version": "3.6.2"} if is_base else {}
    assert read(text).facts == {"os.system": "Linux", "cpu.arch": "x86_64", **of_base}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- GPU Model/Driver: RTX 3060 535.104.05", "gpu.model=RTX~3060 gpu.driver=535.104.05"),
        ("- GPU Model/Driver: RTX 3060 / 535.54", "gpu.model=RTX~3060 gpu.driver=535.54"),
        ("- GPU Model/Driver: RTX 3060", "gpu.model=RTX~3060"),
        ("- GL version: 4.6.0 NVIDIA 535.54.03", "gpu.driver=535.54.03"),
        ("GPU Version : 4.5.0 NVIDIA 470.82", "gpu.driver=470.82"),
        ("- GL version: 4.6.0 - Build 31.0.101.2111", ""),
        ("GPU Renderer : Intel Iris Pro OpenGL Engine", "gpu.model=Intel~Iris~Pro"),
        (
            "- Linux Distro/Architecture: Debian 12 (GNU/Linux 6.1.0-9-cloud x86_64)",
            f"{LINUX}Debian~12 os.kernel=6.1.0-9-cloud cpu.arch=x86_64",
        ),
    ],
)
def test_hardware_that_shares_its_line(text, expected):
    assert told(text) == set(expected.split())


@pytest.mark.parametrize(("best", "level"), [("avx2", "avx2"), ("cx8", "sse4")])
def test_features_as_llvm_spells_them(best, level):
    text = f"CPU Features  : 64bit aes {best} cmov mmx\n      popcnt sse sse2 sse3 sse4.1 sse4.2"
    assert read(text).facts == {"cpu.simd": level}


@pytest.mark.parametrize("text", ["Number of Logical Processors: 24", "24 : CPU(s)"])
def test_a_count_of_processors(text):
    assert told(text) == {"cpu.host_count=24"}


@pytest.mark.parametrize(
    ("heading", "expected"),
    [("SciPy information", {"scipy=1.13.0"}), ("Camera information", set()), ("scipy", set())],
)
def test_a_version_under_a_heading_about_a_package(heading, expected):
    assert told(f"{heading}:\n  version: v1.13.0") == expected


def test_none_is_absent_in_cupys_report():
    text = "CuPy Version : 13.2.0\nSciPy Version : None\nCUDA Root : None\ncuDNN Version : None"
    assert read(text).facts == {"package.cupy": "13.2.0", "package.scipy": None}


@pytest.mark.parametrize(
    "aside", ["{blas=openblas, lapack=openblas}", "(OpenBLAS 0.3.23 with 4 threads)"]
)
def test_the_blas_beside_numpy(aside):
    assert told(f"numpy:     1.26.4 {aside}") == {"numpy=1.26.4", "blas.vendor=openblas"}


def test_a_typed_base_environment_hides_nothing():
    assert told("- Base environment: a container\n- Python: 3.12.1") == {"python.version=3.12.1"}


def test_a_package_that_is_only_called_installed():
    rows = "xarray: 2024.6.0\ngizmo: installed\nnumpy: 2.0.1\nscipy: 1.13.0\nstatus: installed"
    facts = read(f"libhdf5: 1.14.3\n{rows}").facts
    assert facts["package.gizmo"] == UNREADABLE
    assert "package.status" not in facts
    assert told("scipy: installed") == set()


def test_the_best_feature_may_be_on_a_later_line():
    lines = (
        "CPU Features  : 64bit adx aes avx avx2",
        "avx512bw avx512cd avx512dq avx512f",
        "sse4.1 sse4.2",
    )
    assert read("\n          ".join(lines)).facts == {"cpu.simd": "avx512"}
