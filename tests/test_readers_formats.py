"""Each format, as its tool prints it and as people save and paste it."""

import json
import textwrap
from pathlib import Path

import pytest
from listings import LISTINGS, SMI, TORCH

from envdiff.common.errors import EnvdiffError
from envdiff.model.fingerprint import Fingerprint, Gap, lookup
from envdiff.readers import read, read_file

FREEZE = "numpy==1.26.4\nscipy==1.13.1\n"
NOTICE = "\n[notice] A new release of pip is available: 24.0 -> 24.2\n"
SAVED = {
    "powershell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-without-a-mark": lambda text: ("\n" + text).encode("utf-16-le"),
    "notepad": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "indented": lambda text: textwrap.indent(text, "    ").encode(),
    "spaced": lambda text: text.replace("\n", "  \n\n").encode(),
    "quoted": lambda text: textwrap.indent(text, "> ").encode(),
    "ci-log": lambda text: textwrap.indent(text, "2024-07-02T10:11:12.1234567Z ").encode(),
    "terminal": lambda text: f"\x1b[32mme@box\x1b[0m:~$ cat env\n{text}{NOTICE}me@box:~$ ".encode(),
    "issue": lambda text: (
        f"### Bug\nMy loss differs, see:\n```python\nlr=0.1\nprint({{'a': 1}})\n```\n"
        f'```json\n{{"steps": 10}}\n```\n<details>\n\n```text\n{text}\n```\n</details>\nThanks\n'
    ).encode(),
}


def warnings(fingerprint):
    return {w["id"]: w["message"] for w in fingerprint.evidence.get("warnings", [])}


@pytest.mark.parametrize("source", LISTINGS)
def test_facts_and_nothing_private(source):
    text, expected = LISTINGS[source]
    fingerprint = read(text)
    assert fingerprint.about == {"source": source}
    assert {key: fingerprint.facts[key] for key in expected} == expected
    assert not warnings(fingerprint)
    assert "s3cret" not in fingerprint.to_json()
    assert "example.invalid" not in fingerprint.to_json()


@pytest.mark.parametrize("way", SAVED)
def test_a_file_as_people_save_it_reads_like_the_clean_one(way):
    fingerprint = Fingerprint({"cpu.count": 8, "env.X": None}, complete=["package.*"])
    for text in [fingerprint.to_json(), *(text for text, _ in LISTINGS.values())]:
        Path("saved").write_bytes(SAVED[way](text))
        assert read_file("saved").id == read(text).id, text


@pytest.mark.parametrize("source", LISTINGS)
def test_only_a_whole_listing_proves_a_package_absent(source):
    whole = {"pip-freeze", "pip-list", "pip-list-json", "pip-inspect"}
    whole |= {"conda-env", "conda-list", "conda-export", "conda-list-json"}
    found = lookup(read(LISTINGS[source][0]), "package.unlisted")
    assert found is None if source in whole else isinstance(found, Gap)


@pytest.mark.parametrize(
    "text",
    [
        f"$ pip freeze | grep py\n{FREEZE}",
        f"$ pip freeze | grep py\n```\n{FREEZE}```\n",
        f"{FREEZE}...\n",
        f"{FREEZE}torch==",
        f"{FREEZE}-e file:///src/job\n",
        f"Pillow\n{FREEZE}",
        f"-r base.txt\n{FREEZE}",
        f"```\n{FREEZE}```\n{TORCH}",
        "numpy  1.26.4\nscipy  1.13.1\n",
        "dependencies:\n- python=3.11\n- numpy=1.26.4\n",
    ],
)
def test_a_shortened_listing_proves_no_absence(text):
    fingerprint = read(text)
    assert fingerprint.facts["package.numpy"] == "1.26.4"
    assert isinstance(lookup(fingerprint, "package.unlisted"), Gap)


@pytest.mark.parametrize(
    "text",
    [
        "a==1\nnvidia-smi==0.1.3\nz==1\n",
        "Package Version\na 1\ncat 2\nnvidia-smi 0.1.3\nz 1\n",
        "dependencies:\n- a=1\n# pip list shows more\n- z=1\n",
        '[[package]]\nname = "a"\nversion = "1"\npython-versions = "*"\n'
        '[package.source]\ntype = "git"\n[[package]]\nname = "z"\nversion = "1"\n',
    ],
)
def test_data_that_resembles_a_command_is_no_prompt(text):
    fingerprint = read(text)
    assert fingerprint.facts["package.a"] == fingerprint.facts["package.z"] == "1"
    assert not warnings(fingerprint)


def test_pip_freeze_cannot_tell_that_pip_is_absent():
    assert isinstance(lookup(read(FREEZE), "package.pip"), Gap)


def test_skipped_lines_are_counted_and_not_echoed():
    fingerprint = read("Package Version\n--- ---\nnumpy 1.26.4\npip install s3cret\nscipy 1.13\n")
    assert fingerprint.facts == {"package.numpy": "1.26.4", "package.scipy": "1.13"}
    assert warnings(fingerprint) == {
        "skipped-lines": "skipped 1 line that no reader understood (at line 4)"
    }


@pytest.mark.parametrize("joint", ["\n", "\n```\nand\n```\n"])
def test_listings_of_one_machine_are_merged(joint):
    fingerprint = read(joint.join([TORCH, SMI, LISTINGS["transformers-env"][0][:40]]))
    assert fingerprint.about["source"].startswith("torch-env + nvidia-smi")
    assert {"cuda.runtime", "cuda.driver", "package.transformers"} <= set(fingerprint.facts)


@pytest.mark.parametrize(
    "text",
    [
        TORCH + TORCH.replace("1.26.4", "2.0.2"),
        f"Works:\n```\n{FREEZE}```\nFails:\n```\nnumpy==2.0.2\n```\n",
        f"{FREEZE}NumPy==2.0.2\n",
        "numpy==1.26.4\nnumpy==1.26.4.1\n",
    ],
)
def test_two_environments_in_one_file_are_ambiguous(text):
    with pytest.raises(EnvdiffError, match=r"ambiguous: package\.numpy .* 1\.26\.4"):
        read(text)


def test_a_pasted_fingerprint_outranks_the_listings_beside_it():
    fingerprint = Fingerprint({"package.numpy": "2.0.2"})
    found = read(f"```\n{FREEZE}```\n```json\n{fingerprint.to_json()}```\n")
    assert found.id == fingerprint.id
    assert "pip-freeze" in warnings(found)["skipped-lines"]


def test_collect_env_prefers_its_header_and_reports_the_conflict():
    other = "[conda] pytorch 1.13.1 py3.9_cpu_0 pytorch\n[conda] mkl 2021.4.0 h06a4308_640\n"
    fingerprint = read(TORCH.replace("torch==2.3.1", "torch==2.1.0") + other)
    assert fingerprint.facts["package.torch"] == "2.3.1+cu121"
    assert "library.mkl" not in fingerprint.facts
    assert [w["id"] for w in fingerprint.evidence["warnings"]] == ["listing-conflict"] * 2


@pytest.mark.parametrize(
    ("line", "model"), [("No CUDA", None), ("AMD Instinct MI250X (gfx90a)", "AMD Instinct")]
)
def test_collect_env_counts_only_numbered_gpus(line, model):
    facts = read(TORCH.replace("\nGPU 0: NVIDIA L4\nGPU 1: NVIDIA A10G", f" {line}")).facts
    assert "gpu.count" not in facts
    assert facts.get("gpu.model", "")[:12] == (model or "")


def test_a_name_that_nvidia_smi_cut_short_is_unknown():
    fingerprint = read(SMI.replace("NVIDIA A10G    ", "NVIDIA GeFor..."))
    assert isinstance(lookup(fingerprint, "gpu.model"), Gap)
    assert fingerprint.facts["gpu.count"] == 2


def test_pip_over_conda_wins_and_brings_its_own_blas():
    rows = "blas=1.0=mkl\nnumpy=1.26.4=pypi_0\nnumpy-base=1.24.3=py311_0\npython=3.11.9=h0_0\n"
    facts = read(rows).facts
    assert facts["package.numpy"] == "1.26.4"
    assert not {"build.numpy.conda", "blas.vendor"} & set(facts)


def test_dependency_graphs_are_kept():
    compiled = "numpy==1.26.4\n    # via\n    #   -r in.txt\n    #   scipy\nscipy==1.13.1\n"
    assert read(compiled).evidence["dependencies"] == {"scipy": ["numpy"]}
    assert read(LISTINGS["uv-lock"][0]).evidence["dependencies"]["torch"] == ["nvidia-cudnn-cu12"]


def test_a_damaged_row_of_json_costs_only_itself():
    fingerprint = read('[{"version": "1"}, {"name": " numpy ", "version": "1.26.4 "}]')
    assert (fingerprint.facts, fingerprint.complete) == ({"package.numpy": "1.26.4"}, [])
    assert "1 line" in warnings(fingerprint)["skipped-lines"]


@pytest.mark.parametrize("indent", [None, 0, 4, "\t"])
def test_json_reads_at_any_indentation(indent):
    for source in ("pip-list-json", "pip-inspect", "pipfile-lock", "wandb-metadata"):
        text = LISTINGS[source][0]
        assert read(json.dumps(json.loads(text), indent=indent) + NOTICE).id == read(text).id


@pytest.mark.parametrize(
    "text",
    [
        "$ docker exec web pip freeze | grep -i py\nnumpy==2.1.2\nscipy==1.14.1\nsympy==1.13\n",
        "Output of `pip freeze | grep py`:\n```\nnumpy==2.1.2\nscipy==1.14.1\nsympy==1.13\n```\n",
        "### Bug\nMy loss differs. It started with\n```\nnumpy==2.1.2\n```\n",
        "pip freeze: six==1.16.0\nnumpy==2.1.2\nscipy==1.14.1\nsympy==1.13\n",
        "Package Version\n------- -------\nnumpy 2.1.2\ntorch 2.1.0  <-- this one\n",
    ],
)
def test_what_may_have_lost_a_package_proves_no_absence(text):
    found = read(text)
    assert (found.facts["package.numpy"], found.complete) == ("2.1.2", [])


def test_a_pin_right_after_a_folded_heading_is_read():
    text = "<details><summary>pip freeze</summary>numpy==2.1.2\nscipy==1.14.1\n</details>"
    assert read(text).facts.keys() == {"package.numpy", "package.scipy"}
