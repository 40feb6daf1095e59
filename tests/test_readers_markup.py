"""Facts that markup, margins or a tool's habits disguise, and look-alikes that are none."""

import pytest

from envdiff.readers import read

WRAPPINGS = [
    *("`{}`", "``{}``", "**{}**", "*{}*", "_{}_", "__{}__", "***{}***", "**`{}`**"),
    *("<code>{}</code>", "<tt>{}</tt>", "<b>{}</b>", "<em>{}</em>", ":code:`{}`"),
]


def packages(text):
    facts = read(text).facts.items()
    return {key[8:]: value for key, value in facts if key.startswith("package.")}


@pytest.mark.parametrize("wrapping", WRAPPINGS)
@pytest.mark.parametrize(
    ("line", "inner"),
    [
        ("{}", "numpy==1.26.4"),
        ("- {}", "numpy==1.26.4"),
        ("numpy: {}", "1.26.4"),
        ("{}: 1.26.4", "numpy"),
        ("{}", "numpy 1.26.4"),
    ],
)
def test_a_version_in_any_markup(wrapping, line, inner):
    assert packages(line.format(wrapping.format(inner))) == {"numpy": "1.26.4"}


def test_pins_in_markup_prove_no_absence():
    assert read("six==1.16.0\nidna==3.7").complete
    assert not read("`six==1.16.0`\n`idna==3.7`").complete


def test_markup_makes_no_fact_of_prose():
    text = "six: 1.16.0\n\nPerhaps `numpy==1.26.4` would help.\n~~scipy==1.13.0~~\n`pandas>=2.1`"
    assert packages(text) == {"six": "1.16.0"}


def test_a_system_in_bold():
    assert read("**Windows 11 (23H2)**\n\nsix: 1.16.0").facts["os.release"] == "Windows 11"


@pytest.mark.parametrize(
    "label",
    ["Value of ``{}``:", "Value of ``{}``", "The output of `print({})`:", "Result of {}:", "{} ="],
)
def test_a_modules_version_attribute(label):
    text = f"* {label.format('acme.__version__')} 0.4.2\n* Python version: 3.11.2"
    assert packages(text) == {"acme": "0.4.2"}


@pytest.mark.parametrize(
    "build",
    [
        "    Acme built with:\n  - GCC 9.3\n  - Magma 2.6.1\n  - numpy 1.21.0",
        "Compiled against:\n  numpy: 1.21.0\n  scipy: 1.7.0",
        "Built with:\nnumpy 1.21.0\nMagma 2.6.1",
        "Built with:\n  numpy==1.21.0",
        "### Linked against\n\n* numpy 1.21.0",
    ],
)
def test_what_something_was_built_with_is_not_installed(build):
    text = f"Python: 3.11.2\nsix: 1.16.0\n{build}\n\npandas: 2.2.1"
    assert packages(text) == {"six": "1.16.0", "pandas": "2.2.1"}


@pytest.mark.parametrize(("name", "version"), [("acme", "0.6"), ("dropout", None)])
def test_two_numbers_between_packages(name, version):
    text = f"numpy: 1.26.4\n{name}: 0.6\nscipy: 1.13.0\npandas: 2.2.1"
    assert packages(text).get(name) == version


def test_the_compiler_of_a_build_starts_no_second_report():
    text = "CUDA available: True\nGCC: 9.4.0\nPyTorch built with:\n  - GCC 7.3\n\nMMCV: 1.4.0+"
    assert packages(text) == {"mmcv": "1.4.0"}


def test_a_trailing_plus_is_a_bound_unless_a_tool_printed_it():
    assert packages("sys.platform: linux\nCUDA available: True\nMMCV: 1.4.0+") == {"mmcv": "1.4.0"}
    assert packages("six: 1.16.0\nnumpy: 1.21.0+") == {"six": "1.16.0"}


@pytest.mark.parametrize("name", ["TensorRT LLM", "Torch TensorRT", "TensorFlow Probability"])
def test_a_name_with_a_space(name):
    assert packages(f"{name}: 0.9.1") == {name.lower().replace(" ", "-"): "0.9.1"}


@pytest.mark.parametrize(
    ("python", "libc"), [("3.7.9", None), ("3.8.5", "2.31"), ("3.9.1", "2.31")]
)
def test_libcs_own_line_outranks_the_platform(python, libc):
    platform = "Platform: Linux-5.4.0-x86_64-with-glibc2.10"
    facts = read(f"Python: {python}\n{platform}\nLibc version: glibc-2.31").facts
    assert facts.get("libc.version") == libc


@pytest.mark.parametrize(
    ("text", "key", "value"),
    [
        ("Arch: 64bit, (arm)", "cpu.arch", read("Arch: arm64").facts["cpu.arch"]),
        ("Arch: 64bit, (x86_64)", "cpu.arch", "x86_64"),
        ("- GPU:\n  - Tesla T4\n  - Tesla T4", "gpu.count", 2),
        ("GPU: Tesla T4, 15102MiB", "gpu.memory", None),
        ("GPU: Tesla T4, 15360 MiB", "gpu.memory", 15360 * 2**20),
        ("CuPy Version : 13.2.0\nCUDA Build Version : 12040", "cuda.runtime", None),
        (
            '{\n "CUDA": {\n  "GPU": [\n   "Tesla T4"\n  ],\n  "available": true,\n'
            '  "version": "11.8"\n },\n "Packages": {\n  "numpy": "1.26.4"\n }\n}',
            "cuda.runtime",
            "11.8",
        ),
    ],
)
def test_facts_about_the_machine(text, key, value):
    assert read(f"six: 1.16.0\n{text}").facts.get(key) == value
