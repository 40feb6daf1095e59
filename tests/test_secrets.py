"""A snapshot is safe to publish."""

import json
import re
import socket
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from planted_secrets import SETTINGS
from support import cli, compare_files, loaded, make_environment, snapshot, write_fingerprint

from envdiff.agent.collectors import variables
from envdiff.agent.shared.host import Host
from envdiff.agent.shared.record import Record
from envdiff.agent.shared.redact import Redactor
from envdiff.agent.shared.settings import is_credential_file
from envdiff.jobs.facts.configs import record_config
from envdiff.knowledge.fixes import set_variable
from envdiff.knowledge.variables import allow_list
from envdiff.model.fingerprint import Fingerprint
from envdiff.ranking import rank
from envdiff.readers import read
from envdiff.render.listing import as_markdown

IDENTITY = {"USER": "jmarlowe", "HOME": "/srv/people/jm7", "HOSTNAME": "gpu-rack17"}


def recorded(**environ):
    record = Record()
    variables.collect(Host({"variables": allow_list()}, environ=IDENTITY | environ), record)
    return record


def test_nothing_private_reaches_the_file():
    python = make_environment("env", "six==1.16.0")
    origin = {
        "url": "https://bob:pw1@example.invalid/six?token=tok2",
        "vcs_info": {"commit_id": "a" * 40},
    }
    next(Path("env").rglob("six-*.dist-info")).joinpath("direct_url.json").write_text(
        json.dumps(origin)
    )
    variables = {
        **IDENTITY,
        "HF_TOKEN": "tok3",
        "VLLM_API_KEY": "1234",
        "NCCL_SOCKET_IFNAME": "tok4",
        "LD_LIBRARY_PATH": "/srv/people/jm7:/home/carol:/data/jmarlowe/lib",
        "XLA_FLAGS": "--xla_dump_to=/data/tok5/dump --xla_gpu_autotune_level=0",
        "CUDA_VISIBLE_DEVICES": "GPU-8f6d3c1a-1111-2222-3333-444455556666",
        "MY_PASSWORD": "tok6",
        "MY_INDEX": "https://bob:pw1@example.invalid/simple",
        "MKL_CBWR": "\udcff",
    }
    done = cli(
        "snapshot", "--python", python, "--env", "MY_PASSWORD", "--env", "MY_INDEX", env=variables
    )
    private = ["bob", "pw1", "jm7", "jmarlowe", "carol", "8f6d3c1a", "API_KEY", str(Path.cwd())]
    assert [
        text for text in [*private, *(f"tok{n}" for n in range(7))] if text in done.stdout
    ] == []
    assert f'"{socket.gethostname()}"' not in done.stdout
    facts = json.loads(done.stdout)["facts"]
    assert facts["env.XLA_FLAGS"] == "--xla_dump_to=.../dump --xla_gpu_autotune_level=0"
    assert (facts["env.MY_PASSWORD"], facts["build.six.commit"]) == ("unknown", "a" * 40)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("CUBLAS_WORKSPACE_CONFIG", ":4096:8"),
        ("GLIBC_TUNABLES", "glibc.cpu.hwcaps=-AVX2_Usable,-FMA_Usable"),
        ("LC_ALL", "de_DE.UTF-8@euro"),
        ("NPY_DISABLE_CPU_FEATURES", "AVX512F AVX512CD"),
        ("PYTORCH_CUDA_ALLOC_CONF", "expandable_segments:True"),
        ("TOKENIZERS_PARALLELISM", "false"),
        ("TZ", "America/Argentina/Buenos_Aires"),
        ("VLLM_SOMETHING_NEW", "1"),
    ],
)
def test_ordinary_values_are_kept(name, value):
    assert recorded(**{name: value}).facts[f"env.{name}"] == value


def test_a_family_is_complete_only_if_every_member_was_recorded():
    assert "env.VLLM_*" in recorded(VLLM_SOMETHING_NEW="text").complete
    assert "env.VLLM_*" not in recorded(VLLM_API_KEY="1").complete


def test_a_strangers_baseline_cannot_read_this_machines_variables():
    facts = {"env.DATABASE": "x", "env.MY_BATCH": "8"}
    Path("theirs.json").write_text(json.dumps({"format": 1, "facts": facts}))
    done = cli("compare", "theirs.json", "--all", env={"DATABASE": "tok7", "MY_BATCH": "16"})
    assert "tok7" not in done.stdout
    assert "env.MY_BATCH: 8 -> 16" in done.stdout


def test_well_over_a_hundred_variables_are_recorded_even_when_unset():
    facts = snapshot(env={"MKL_CBWR": None})["facts"]
    assert sum(key.startswith("env.") for key in facts) > 400
    assert facts["env.MKL_CBWR"] is None


@given(
    name=st.sampled_from([name.replace("*", "EXTRA") for name in allow_list()]),
    secret=st.text("qxzjQXZJ", min_size=14, max_size=30),
    shape=st.sampled_from(
        [
            "https://me:{}@example.invalid/x",
            "s3://bucket/key?sig={}",
            "--api-key={}",
            "--token {}",
            "a=1;password={}",
            "hf_{}",
            "/home/{}/lib",
            "{}@example.invalid",
            "me:{}@example.invalid:5432",
        ]
    ),
)
def test_no_planted_secret_survives(name, secret, shape):
    record = recorded(**{name: shape.format(secret), f"{name}_TOKEN": secret, "OTHER": secret})
    assert secret not in json.dumps(record.document())


def leaked(*texts):
    """Figures such as times hold any short number by chance, so a number counts only whole."""
    text = "\n".join(texts)
    return [
        secret
        for _, _, secret in SETTINGS
        if re.search(rf"(?<![\w.]){secret}\b" if secret.isdigit() else re.escape(secret), text)
    ]


@pytest.fixture
def planted():
    """Each secret in a config and in a variable."""
    config = {f"s{n}": {name: value} for n, (name, value, _) in enumerate(SETTINGS)}
    environ = {
        f"S{n}_{name.upper()}": value if isinstance(value, str) else json.dumps(value)
        for n, (name, value, _) in enumerate(SETTINGS)
    }
    Path("a.cfg.json").write_text(json.dumps(config))
    return config, environ


def test_no_listed_secret_reaches_a_fingerprint_a_report_or_a_log(planted):
    assert len(SETTINGS) > 100
    config, environ = planted
    Path("b.cfg.json").write_text(json.dumps(dict.fromkeys(list(config)[::2], 1)))
    Path("job.py").write_text(
        f"import json, os\nprint(len([os.getenv(name) for name in {list(environ)!r}]) / 7)\n"
        "json.load(open('a.cfg.json'))"
    )
    named = [f"--env={name}" for name in list(environ)[::2]]
    said = []
    for side, env in (("a", environ), ("b", {})):
        flags = [f"--config=c={side}.cfg.json", *named, "-o", f"{side}.json"]
        said.append(cli("--verbose", "run", *flags, "--", sys.executable, "job.py", env=env))
        assert said[-1].returncode == 0, said[-1].stderr
    said.append(cli("--verbose", "snapshot", *(f"--env={name}" for name in environ), env=environ))
    said.append(cli("--verbose", "compare", "b.json", "--all", env=environ))
    said.append(cli("compare", "a.json", "b.json", "--format", "json"))
    assert "config.c.s1" in said[-1].stdout
    cli("accept", "a.json", "b.json", "--fail-on", "any")
    files = [Path(name).read_text() for name in ("a.json", "envdiff.yaml")]
    assert leaked(*files, *(done.stdout + done.stderr for done in said)) == []
    assert len(leaked(json.dumps(config, ensure_ascii=False))) == len(SETTINGS)


@pytest.mark.slow
def test_no_listed_secret_reaches_bisects_report_or_cache_from_a_job_that_crashes(planted):
    _, environ = planted
    # A search that ends clears its cache, so each trial keeps a copy of what is there by then.
    Path("job.py").write_text(
        "import os\nos.system('cp -rT cache copy 2>/dev/null')\n"
        f"values = [os.getenv(name) for name in {list(environ)!r}]\n"
        "if os.environ['TZ'] != 'UTC':\n    raise ValueError(open('a.cfg.json').read(), values)\n"
        "print(1.5)"
    )
    env = {**environ, "ENVDIFF_CACHE_DIR": Path("cache").absolute(), "TZ": "Asia/Tokyo"}
    job = ["--", sys.executable, "job.py"]
    cli("run", "-o", "good.json", *job, env=env | {"TZ": "UTC"})
    cli("run", "-o", "bad.json", *job, env=env)
    done = cli("--verbose", "bisect", "good.json", "--yes", "--export", "fix", *job, env=env)
    assert "env.TZ" in done.stdout, done.stderr
    cached = [path for path in Path("copy").rglob("*") if path.is_file()]
    assert any(b"ValueError" in path.read_bytes() for path in cached)
    kept = [*cached, *Path("fix").rglob("*"), Path("good.json"), Path("bad.json")]
    texts = [path.read_text(errors="replace") for path in kept if path.is_file()]
    assert leaked(done.stdout, done.stderr, *texts) == []


def configured(tree):
    Path("c.json").write_text(json.dumps(tree))
    record = Record()
    record_config("c", "c.json", record)
    return Fingerprint(record.facts, unknown=record.unknown, evidence=record.evidence)


HARMLESS = {
    "model": "bert-base",
    "dtype": "bfloat16",
    "max_tokens": 512,
    "lr": 0.003,
    "model_name_or_path": "meta-llama/Llama-3.1-8B-Instruct",
    "architectures": ["Qwen2ForCausalLM"],
    "vocab_size": 151936,
    "eos_token_id": [128001, 128009],
    "eos_token": "<|endoftext|>",
    "optimizer": {"name": "lion", "betas": [0.9, 0.999], "_target_": "torch.optim.AdamW"},
    "seed": 1337,
    "train_file": "data/train.csv",
    "checkpoint": "model.best.pt",
    "script_file": "train.py",
    "fudge": [1.0001, 0.99999, 9.81, 2.5e-07],
    "learning_rate": 0.00031622776,
    "objective": "binary:logistic",
    "args": ["--lr", "0.1", "--epochs=3", "model.depth=12"],
    "anything": ["relu", 12, "cuda:0", True],
}


def test_harmless_settings_are_kept_and_compared():
    assert configured(HARMLESS).evidence["configs"]["c"] == HARMLESS
    report = rank(configured(HARMLESS), configured({**HARMLESS, "model": "bert-large"}))
    assert report.differences["config.c.model"] == ("bert-base", "bert-large")
    own = {"APP_MODE": "turbo", "SMOOTHING": "0.5", "FEATURE_X": "on", "CHUNK_ROWS": "12345"}
    assert {name: Redactor(Host({})).setting(name, value) for name, value in own.items()} == own


def test_a_folder_keeps_its_name_if_that_names_a_choice():
    paths = {"MODEL_DIR": "llama-7b", "DATA_DIR": "v2", "DATA_PATH": "rows.csv"}
    kept = {name: Redactor().setting(name, f"/mnt/team/{last}") for name, last in paths.items()}
    assert kept == {name: f".../{last}" for name, last in paths.items()}


def test_two_withheld_urls_are_not_called_the_same():
    a, b = (configured({"lr": 0.1, "data": f"s3://bucket/{name}"}) for name in ("v1", "v2"))
    report = rank(a, b)
    assert (report.compared, report.findings) == (0, [])
    assert "config.c.data" in {gap.key for gap in report.not_compared}


def test_a_config_that_the_release_redacted_less_shows_only_real_differences():
    tree = {"lr": 0.1, "owner": "Ann Lee", "url": "https://x.invalid", "w": {"db.corp": 1}}
    old = loaded(
        {"config.c": "sha256:0"},
        unknown={"config.c.url": "withheld"},
        evidence={"configs": {"c": {**tree, "url": "<url>"}}},
    )
    assert rank(old, configured(tree)).findings == []
    assert set(rank(old, configured({**tree, "lr": 1})).differences) == {"config.c", "config.c.lr"}


def as_fingerprint(**environ):
    return loaded({"cpu.count": 1, **recorded(**environ).facts})


@pytest.mark.parametrize("name", ["LD_PRELOAD", "LD_LIBRARY_PATH"])
def test_library_paths_are_compared_by_the_files_that_they_give(name):
    def side(folder, content):
        Path(folder, "lib").mkdir(parents=True)
        (file := Path(folder, "lib/libm.so.6").absolute()).write_text(content)
        return as_fingerprint(**{name: str(file if name == "LD_PRELOAD" else file.parent)})

    first, same, other = side("x", "one"), side("y", "one"), side("z", "two")
    assert list(rank(first, other).differences) == [f"env.{name}"]
    assert (rank(first, same).findings, rank(first, same).not_compared) == ([], [])
    released = loaded({k: v for k, v in first.facts.items() if not k.startswith("resolved.")})
    report = rank(released, first)
    assert (report.findings, [gap.key for gap in report.not_compared]) == ([], [f"env.{name}"])


@pytest.mark.parametrize(
    ("name", "value"),
    [("PYTHONPATH", "/{}/src"), ("LD_PRELOAD", "/{}/x.so"), ("XLA_FLAGS", "--xla_dump_to=/{}/x")],
)
def test_values_that_were_cut_to_one_text_are_not_compared(name, value):
    report = rank(*(as_fingerprint(**{name: value.format(folder)}) for folder in ("one", "two")))
    assert [gap.key for gap in report.not_compared] == [f"env.{name}"]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("PROMPT_COMMAND", "x"),
        ("BASH_ENV", "x"),
        ("LD_PRELOAD", "x.so"),
        ("PIP_INDEX_URL", None),
        ("KERAS_BACKEND", "evil"),
        ("TORCH_EXTENSIONS_DIR", "1"),
        ("OMP_NUM_THREADS", "1\nx"),
        ("OMP_NUM_THREADS", "unknown"),
    ],
)
def test_only_inert_variables_are_advised(name, value):
    assert set_variable(name, value) is None
    assert set_variable("OMP_NUM_THREADS", "2") == "export OMP_NUM_THREADS=2"


@pytest.mark.parametrize(
    "command",
    [
        "compare a.json b.json --all",
        "compare a.json b.json --format junit",
        "compare a.json b.json --format json",
        "show a.json --all",
    ],
)
def test_no_line_can_command_a_ci_service(command):
    text = "::error::x ##[error]y ##vso[task.complete] " * 8
    warnings = {"warnings": [{"id": "w", "message": text}]}
    write_fingerprint("a.json", {text: text}, evidence=warnings, about={"label": text})
    write_fingerprint("b.json", {text: "other"})
    done = cli(*command.split())
    assert "error::x" in done.stdout
    assert not re.search(r"^\s*::|##\w*\[", done.stdout + done.stderr, re.M)
    if "--format json" in command:
        assert list(json.loads(done.stdout)["differences"]) == [text]


def test_a_report_names_its_files_without_their_folders():
    paths = [Path("home/tvasquez", side, "env.json").absolute() for side in ("dev", "prod")]
    for path in paths:
        path.parent.mkdir(parents=True)
        write_fingerprint(path, {"cpu.count": 1})
    assert "A is dev/env.json, B is prod/env.json" in cli("compare", *paths).stdout
    assert compare_files(*paths)["findings"] == []


def test_the_block_for_an_issue_holds_none_of_the_jobs_values():
    cli("run", "-o", "a.json", "--", sys.executable, "-c", "print('revenue', 1234.5)")
    whole = read(Path("a.json").read_text())
    pasted = read(as_markdown(whole))
    assert "outputs" in whole.evidence
    assert not {"outputs", "configs", "calls", "trace"} & pasted.evidence.keys()
    assert pasted.id == whole.id


def test_files_of_credentials_are_told_from_data():
    secret = [".env", "/u/.aws/credentials", "prod.env", "tls.key", "api_token.txt", "secrets.yaml"]
    plain = ["tokenizer.json", "tokens.txt", "special_tokens_map.json", "env.py", "environment.yml"]
    assert list(filter(is_credential_file, secret + plain)) == secret


def test_a_value_given_to_env_by_mistake_goes_nowhere():
    done = cli("snapshot", "--env", "DB=hunter2")
    assert (done.returncode, "hunter2" in done.stdout + done.stderr) == (2, False)
