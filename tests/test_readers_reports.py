"""Lists of labels and values, from tools and from people."""

from pathlib import Path

import pytest
from listings import PLATFORM, SMI, TORCH, VLLM, block

from envdiff.common.errors import EnvdiffError
from envdiff.model.fingerprint import Gap, lookup
from envdiff.readers import read, read_environments

PYTHON = "3.11.9 (main, Apr  6 2024, 17:59:24) [GCC 11.4.0]"
REPORTS = {
    "deepspeed-report": (
        """
        fused_adam ............. [NO] ....... [OKAY]
        torch version .................... 2.3.1+cu121
        deepspeed install path ........... ['/home/s3cret/deepspeed']
        deepspeed info ................... 0.14.4, unknown, unknown
        torch cuda version ............... 12.1
        torch hip version ................ None
        nvcc version ..................... 12.4
        deepspeed wheel compiled w. ...... torch 2.0, cuda 11.7
        """,
        "torch=2.3.1+cu121 deepspeed=0.14.4 cuda.runtime=12.1 cuda.toolkit=12.4",
    ),
    "ultralytics-checks": (
        """
        Ultralytics 8.3.9 \U0001f680 Python-3.11.9 torch-2.3.1+cu121 CUDA:0 (Tesla T4, 15102MiB)
        Install             pip
        RAM                 12.67 GB
        CPU                 Intel Xeon 2.00GHz
        GPU                 Tesla T4, 15102MiB
        GPU count           2
        CUDA                12.1

        numpy               \u2705 1.26.4>=1.23.0
        py-cpuinfo          \u274c (not installed)
        """,
        "ultralytics=8.3.9 python.version=3.11.9 torch=2.3.1+cu121 cpu.model=Intel~Xeon~2.00GHz "
        "gpu.model=Tesla~T4 gpu.count=2 cuda.runtime=12.1 numpy=1.26.4 "
        "py-cpuinfo=None",
    ),
    "lightning-env": (
        """
        * CUDA:
        \t- GPU:
        \t\t- NVIDIA L4
        \t\t- NVIDIA L4
        \t- available:         True
        \t- version:           12.1
        * Packages:
        \t- lightning:         2.3.0
        \t- my-tools:          0.4
        * System:
        \t- OS:                Linux
        \t- architecture:
        \t\t- 64bit
        \t- processor:         x86_64
        \t- python:            3.11.9
        \t- version:           #44~22.04.1-Ubuntu SMP
        """,
        "gpu.model=NVIDIA~L4 gpu.count=2 cuda.runtime=12.1 lightning=2.3.0 my-tools=0.4 "
        "os.system=Linux cpu.arch=x86_64 python.version=3.11.9",
    ),
    "detectron2-env": (
        f"""
        sys.platform            linux
        Python                  {PYTHON}
        detectron2              0.6 @/home/s3cret/detectron2
        Compiler                GCC 9.4
        CUDA compiler           CUDA 11.8
        PyTorch                 2.3.1 @/home/s3cret/torch
        GPU 0,1,2               NVIDIA A10G (arch=8.6)
        Driver version          535.183.01
        cv2                     4.9.0
        PyTorch built with:
          - GCC 9.3
          - CUDA Runtime 12.1
        """,
        "os.system=Linux python.version=3.11.9 detectron2=0.6 torch=2.3.1 gpu.model=NVIDIA~A10G "
        "gpu.count=3 gpu.driver=535.183.01 opencv-python=4.9.0 cuda.runtime=12.1",
    ),
    "accelerate-env": (
        """
        - `Accelerate` version: 0.33.0
        - `accelerate` bash location: /home/s3cret/accelerate
        - Numpy version: 1.26.4
        - PyTorch version (GPU?): 2.3.1 (True)
        - System RAM: 62.50 GB
        - XPU type: Intel(R) Arc(TM) A770 Graphics
        - `Accelerate` default config:
        \t- main_process_ip: 10.1.2.3
        \t- tpu_name: None
        """,
        "accelerate=0.33.0 numpy=1.26.4 torch=2.3.1 gpu.model=Intel(R)~Arc(TM)~A770~Graphics",
    ),
    "mlflow-model": (
        """
        flavors:
          python_function:
            env:
              conda: conda.yaml
            python_version: 3.11.9
          tensorflow:
            code: null
            keras_version: 2.16.1
          xgboost:
            xgb_version: 2.0.3
        metadata:
          trainer_version: 1.0.2
        mlflow_version: 2.14.1
        model_size_bytes: 1234
        utc_time_created: '2024-07-02 10:11:12.123456'
        """,
        "python.version=3.11.9 tensorflow=2.16.1 xgboost=2.0.3 mlflow=2.14.1",
    ),
    "conda-info": (
        """
        active environment : job
             conda version : 24.5.0
            python version : 3.12.3.final.0
          virtual packages : __archspec=1=zen3
                             __cuda=12.2=0
                  platform : win-64
        """,
        "cuda.driver=12.2 os.system=Windows cpu.arch=x86_64",
    ),
    "mmengine-env": (
        """
        2024-07-02 10:11:12,084 - job - INFO - sys.platform: linux
        2024-07-02 10:11:12,084 - job - INFO - CUDA available: True
        GPU 0: NVIDIA GeForce RTX 4060 Laptop GPU
        CUDA_HOME: /usr/local/cuda
        PyTorch compiling details: PyTorch built with:
          - CUDA Runtime 11.8
          - Magma 2.6.1
        opencv-python: 4.9.0.80
        zmq: Module Not Found
        """,
        "os.system=Linux gpu.model=NVIDIA~GeForce~RTX~4060~Laptop~GPU gpu.count=1 "
        "cuda.runtime=11.8 opencv-python=4.9.0.80",
    ),
    "conda-log": (
        "  six   conda-forge/noarch::six-1.16.0-pyh6c4a22f_0",
        "six=1.16.0 build.six.conda=pyh6c4a22f_0",
    ),
    "uv-log": (
        "Installed 1 package in 3ms\n - six==1.15.0\n - tqdm==4.66.0\n + six==1.16.0",
        "six=1.16.0 tqdm=None",
    ),
    "pip-log": (
        """
        Collecting scipy
        Requirement already satisfied: numpy>=1.22 in /home/s3cret (from scipy) (1.26.4)
        Successfully installed scikit-learn-1.5.1 scipy-1.13.1
        #7 3.14 Successfully installed scipy-1.14.0
        """,
        "numpy=1.26.4 scikit-learn=1.5.1 scipy=1.14.0",
    ),
    "dockerfile": (
        """
        ARG CUDA=12.1.1
        FROM python:3.9 AS docs
        RUN pip install sphinx==7.0.0
        FROM nvidia/cuda:${CUDA}-devel-ubuntu22.04
        ENV OMP_NUM_THREADS=2 \\
            HF_TOKEN=s3cret
        RUN conda install -y -c conda-forge python=3.11 && \\
            python -m pip install -i https://s3cret/simple "torch==2.3.1" tqdm
        """,
        "cuda.toolkit=12.1 os.system=Linux os.release=Ubuntu~22.04 env.OMP_NUM_THREADS=2 "
        "python.version=3.11 torch=2.3.1 tqdm=unknown",
    ),
}


def stated(text):
    """Facts from ``key=value`` words, in which a tilde is a space and a package needs no prefix."""
    pairs = (word.replace("~", " ").split("=") for word in text.split())
    return {key if "." in key else f"package.{key}": value for key, value in pairs}


def facts(fingerprint):
    return {key: str(value) for key, value in fingerprint.facts.items()}


@pytest.mark.parametrize("source", REPORTS)
def test_a_tools_report_gives_these_facts_and_no_others(source):
    text, expected = REPORTS[source]
    fingerprint = read(block(text))
    assert (fingerprint.about["source"], facts(fingerprint)) == (source, stated(expected))
    assert isinstance(lookup(fingerprint, "package.unlisted"), Gap)
    assert "s3cret" not in fingerprint.to_json()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- **PyTorch Version** (e.g., 1.0): 2.3.1", "torch=2.3.1"),
        ("| Library | Version |\n|---|---|\n| `sklearn` | v1.5.1 |", "scikit-learn=1.5.1"),
        ("### ONNX Runtime version\n\n1.18.0\n\n### GPU\n\n_No response_", "onnxruntime=1.18.0"),
        ("TensorFlow version (use command below): v2.15.0-8-g6887368 2.15.0", "tensorflow=2.15.0"),
        ("Python 3.10.12, torch 2.3.1", "python.version=3.10.12 torch=2.3.1"),
        (
            "Name: my-lib\nVersion: 0.3.1\nSummary: x\nName: six\nVersion: 1.16",
            "my-lib=0.3.1 six=1.16",
        ),
        ("Python=3.9.19, PyTorch=1.8.1 and six=1.16", "python.version=3.9.19 torch=1.8.1 six=1.16"),
        ("Linux Ubuntu 20.04.6 LTS", "os.system=Linux os.release=Ubuntu~20.04"),
        ("- GPU model and memory: GTX1060, 6GB", "gpu.model=GTX1060"),
        ("In [2]: np.__version__\nOut[2]: '1.26.4'", "numpy=1.26.4"),
        (">>> numpy.__version__\n'1.26.4'", "numpy=1.26.4"),
        ("- numpy==1.26.4\n- python==3.11", "numpy=1.26.4 python.version=3.11"),
        ("GPU: 4x A100 (80GB)", "gpu.model=A100 gpu.count=4"),
        ("torch: 2.3.1+cu121\nCUDA: 12.1", "torch=2.3.1+cu121 cuda.runtime=12.1"),
        ("torch: 2.3.1+cu121\nCUDA: 12.4", "torch=2.3.1+cu121 cuda.toolkit=12.4"),
        ("OS: Windows 11, WSL2", "os.system=Linux"),
        ("Platform: macOS-10.16-x86_64-i386-64bit", "os.system=Darwin cpu.arch=x86_64"),
        ("Platform: Windows-10-10.0.22631-SP0", "os.system=Windows os.release=Windows~11"),
        (
            "python: 3.11.9 (tags/v3.11.9, Apr  2 2024) [MSC v.1938 64 bit (ARM64)]",
            "python.version=3.11.9 os.system=Windows cpu.arch=arm64",
        ),
        (
            "numpy: 1.26.4\nlr: 0.001\nhost: 10.1.2.3\nDocker version: 24.0.5\nwandb: None",
            "numpy=1.26.4",
        ),
        ("<!-- torch: 1.0.0\n-->\nnumpy: 1.26.4", "numpy=1.26.4"),
        ("my-tools    0.4.1", "my-tools=0.4.1"),
        ("Platform info: Darwin (arm64)", "os.system=Darwin cpu.arch=arm64"),
        ("GCC: aarch64-linux-gnu-gcc (Debian 12.2.0-14) 12.2.0", "compiler.gcc=12.2.0"),
        ("GCC version: gcc version 9.4.0 20210601", "compiler.gcc=9.4.0"),
        ("GCC: gcc7.3.1", "compiler.gcc=7.3.1"),
        ("CUDA/cuDNN: CUDA Version: 12.2", "cuda.toolkit=12.2"),
        ("numpy: upgraded to 2.0.1\nscipy: newer than 1.11", "numpy=2.0.1"),
        ("### MLflow version\n- Client: 2.9.2\n- Tracking server: 2.8.0", "mlflow=2.9.2"),
        ("job:\n  stage: 1.2.3\n  packages:\n  - numpy==1.26.4", "numpy=1.26.4"),
        (
            "Name: pennylane\nVersion: 0.40.0\nCatalyst version: 0.10.0\nInstalled devices:",
            "pennylane=0.40.0 pennylane-catalyst=0.10.0",
        ),
        ("Python deps:\n  my-tools: 0.4", "my-tools=0.4"),
        ("get_version    3.5", "get-version=3.5"),
        ("CUDA/cuDNN version: 9.0/7.1", "cuda.toolkit=9.0 cuda.cudnn=7.1"),
        ("CUDA version (from nvidia-smi): 12.6", "cuda.driver=12.6"),
        ("CUDA: 12.6 (nvidia-smi)", "cuda.driver=12.6"),
        ("Python  3.11.4 (you have 3.11.9)", "python.version=3.11.9"),
        ("[INFO] Device: cuda:0 NVIDIA L4 : native", "gpu.model=NVIDIA~L4"),
        ("CPU: AMD EPYC 7B13 (16 cores)", "cpu.model=AMD~EPYC~7B13"),
        ("1.26.4 : numpy", "numpy=1.26.4"),
        ("six&nbsp; &nbsp;1.16.0", "six=1.16.0"),
        ("six: 1.16.0\nnumba: Not found\nFile: not found", "six=1.16.0 numba=None"),
        (
            "My setup is RTX 4070, python3.11 torch2.3.1 cuda12.4",
            "gpu.model=RTX~4070 python.version=3.11 torch=2.3.1 cuda.toolkit=12.4",
        ),
        (
            "### Widgets version\n\n0.9\n\n### Python version\n\n3.12",
            "widgets=0.9 python.version=3.12",
        ),
        (
            "six: 1.16.0\nObserved: 1.2.3\nbinary version: 6.1.0\nnumpy (latest): 2.1.0",
            "six=1.16.0",
        ),
        ("six: 1.16.0\nPlugins:\n  - scikit-image: 0.4.0\n  - svg: 0.1.6", "six=1.16.0"),
        ("six: 1.16.0\nGL version: 4.6.0 Vendor 550.1.2", "six=1.16.0"),
        # Remarks, and lines that name several things.
        ("CUDA: 12.2 (driver 535.54.03)", "cuda.toolkit=12.2 gpu.driver=535.54.03"),
        ("Driver: 550 (CUDA 12.4)", "gpu.driver=550 cuda.driver=12.4"),
        ("torch: 2.2.2 with CUDA 11.8", "torch=2.2.2 cuda.runtime=11.8"),
        ("Backend: jax 0.4.30\nExpected: numpy 2.0.0", "jax=0.4.30"),
        ("Hardware: MacBook Pro M3 Max, 36GB", "os.system=Darwin cpu.model=M3~Max"),
        (
            "- 2x L40S (48 GB), EPYC 9354, Rocky 9.3 on our cluster",
            "gpu.model=L40S gpu.count=2 cpu.model=EPYC~9354 os.system=Linux "
            "os.release=Rocky~Linux~9.3",
        ),
        ("I am using numpy 1.24.4 with Python 3.8.", "numpy=1.24.4 python.version=3.8"),
        ("\u73af\u5883\uff1apython3.9\uff0c\u663e\u53614090", "python.version=3.9 gpu.model=4090"),
        ("Driver / CUDA: 560.35 / 12.6", "gpu.driver=560.35 cuda.toolkit=12.6"),
        ("{'six': '1.16.0', 'numpy': '2.0.1'}", "six=1.16.0 numpy=2.0.1"),
        # Labels in other shapes.
        ("**OS** Debian bookworm", "os.system=Linux os.release=Debian~12"),
        ("Operating System => Sonoma", "os.system=Darwin os.release=macOS~14"),
        ("* Python version\n3.9.2\n* GPU\nTitan V", "python.version=3.9.2 gpu.model=Titan~V"),
        ("Python version in use `python -V`: 3.12.1", "python.version=3.12.1"),
        (
            "| torch | CUDA | GPU |\n|-|-|-|\n| 2.4.1 | 12 | L4 |",
            "torch=2.4.1 cuda.toolkit=12 gpu.model=L4",
        ),
        ("Framework: Keras\nFramework version: 3.4.1", "keras=3.4.1"),
        ("vLLM branch or tag: v0.6.2\nOpenAI Triton: 3.0.0", "vllm=0.6.2 triton=3.0.0"),
        (
            "six: 1.16.0\nAcme SDK version: 2.1\nCython build version: 3.0.1",
            "six=1.16.0 acme-sdk=2.1",
        ),
        (">>> print(scipy.__version__)\n1.13.0", "scipy=1.13.0"),
        ("### OS\n- [ ] Windows\n- [x] Linux", "os.system=Linux"),
        ("PyTorch version:\nDriver version:\nCUDA version: 11.6", "cuda.toolkit=11.6"),
        ('$ python -c "import numpy; print(numpy.__version__)"\n2.1.1', "numpy=2.1.1"),
        ("`six==1.16.0\nnumpy==2.1.1`", "six=1.16.0 numpy=2.1.1"),
        ("CUDA (`print(torch.version.cuda)`): 12.1", "cuda.toolkit=12.1"),
        ("scipy..........1.10.1", "scipy=1.10.1"),
        (
            "Debian 12.5 x86_64\nsix 1.16.0 from apt",
            "os.system=Linux os.release=Debian~12 cpu.arch=x86_64 six=1.16.0",
        ),
        (
            '[{"user_api": "blas", "internal_api": "mkl", "num_threads": 4}]',
            "blas.vendor=mkl blas.threads=4",
        ),
        (
            "Name: PennyLane\nVersion: 0.30.0\nAuthor: None\nInstalled devices:\n"
            "- a.b (PennyLane-0.30.0)\n"
            "- c.d (PennyLane-Acme-0.2.0)\n- c.e (PennyLane-Acme-0.2.0)",
            "pennylane=0.30.0 pennylane-acme=0.2.0",
        ),
        # Values in other spellings.
        ("scipy-1.2.3.win32-py2.7.exe", "scipy=1.2.3"),
        ("OpenSSL    23.2.0\nGDAL: 3.8.4", "pyopenssl=23.2.0 library.libgdal=3.8.4"),
        (
            "OS: RHEL Server release 7.9 x86/64",
            "os.system=Linux os.release=Red~Hat~Enterprise~Linux~7.9 cpu.arch=x86_64",
        ),
        ("Nom de mode\u0300le : AMD EPYC 7543", "cpu.model=AMD~EPYC~7543"),
        ("Python: 3.12.1\nPROJ Data (recommended version): 1.19", "python.version=3.12.1"),
        ("TensorFlow version: v2.4.0-rc4-71-g582c8d2 2.4.0", "tensorflow=2.4.0"),
        ("PyTorch built with:\n  - CuDNN 91.0.2", "cuda.cudnn=9.10.2"),
        ("CPU: Ryzen 7 5800X with eight cores", "cpu.model=Ryzen~7~5800X"),
        ("OS: Debian 12 (in Docker on a Mac)", "os.system=Linux os.release=Debian~12"),
        ("CUDA Driver Version : 12040\ncuDNN : 91002", "cuda.driver=12.4 cuda.cudnn=9.10.2"),
        ("OS: Windows 10.0.22621", "os.system=Windows os.release=Windows~11"),
        ("OS: Windows 11, WSL2 Ubuntu 22.04", "os.system=Linux os.release=Ubuntu~22.04"),
        (
            "Linux 9e5710 6.1.0-9-cloud #1 SMP Debian 6.1.27-1",
            "os.system=Linux os.kernel=6.1.0-9-cloud",
        ),
        ("GPU: one A100 from Colab", "gpu.model=A100"),
        ("CPU: Intel\xae Core\u2122 i7-9700K \xd7 8", "cpu.model=Intel(R)~Core(TM)~i7-9700K"),
        ("Model name: AMD EPYC", "cpu.model=AMD~EPYC"),
        ("Model name: Intel Xeon", "cpu.model=Intel~Xeon"),
        ("scipy version: 1.12.0 nightly", "scipy=1.12.0"),
        # What something was built with, or runs in, is not what is installed.
        (
            "Python 3.9.1 (default, Feb  3 2021)\n[Clang 12.0.0 ] on darwin",
            "python.version=3.9.1 os.system=Darwin",
        ),
        ("six: 1.16.0\nPython compiler: GCC 9.3.0\nContainer: NGC PyTorch 24.05", "six=1.16.0"),
        (
            "O^O/ \\_/ \\  Torch: 2.5.1+cu124. CUDA: 8.9. CUDA Toolkit: 12.4. Triton: 3.1.0",
            "torch=2.5.1+cu124 gpu.compute_capability=8.9 cuda.runtime=12.4 triton=3.1.0",
        ),
        (
            '{\n "torch_version": "2.0.1",\n "is_debug_build": "False",\n "pip_packages": [',
            "torch=2.0.1",
        ),
    ],
)
def test_what_people_type(text, expected):
    assert facts(read(text)) == stated(expected)


@pytest.mark.parametrize(
    "text",
    [
        "Python 3.10 is what I use, and numpy 2.0 breaks it.",
        "numpy: 2.0 breaks this",
        "Python version: 3.9, 3.10\ntorch: 2.0 and 2.1\nOS: Linux and macOS",
        "- OS: [e.g. Ubuntu 22.04]\n- Python: 3.8+\n- GPU: any NVIDIA card on my list",
        "model = Net(\n    alpha=0.5,\n    torch=2.0,\n)\nloss:\n  timm: 0.5\n  dropout: 0.1",
        "CPU: Intel or AMD\nGPU: no NVIDIA GPU\nOS: not Windows",
        "CPU: Intel Xeon\nGPU: NVIDIA",
        "torch 2.0, torch 2.1",
        "- GPU: [e.g. RTX 3060]\n- GPU (e.g., V100)",
        "It worked with numpy 1.26 on Ubuntu 20.04.\nWith scipy 1.9.3\nT4",
        "Python: 3.9.1 (Linux), 3.9.4 (Mac)\nGPU: A100, V100\nCPU: AMD EPYC",
        "### numpy version\n1.26.4 at home\n2.0.1 at work",
        "pip install torch==2.1.0 numpy==1.26.0",
        "step 10: loss=2.31, lr=0.0001",
        "loss   0.25\naccuracy   0.91",
        "model: bert\nModel name: llama-3.1\nlr: 0.001\nversion: 1.2.3\nCPU: 95.5%",
        "CUDA_VISIBLE_DEVICES=0 python train.py\nOMP_NUM_THREADS=1",
        "while loss<2:\n    step()\nloss<2",
        "package.a 1.0.0\npackage.b 2.0.0\n",
    ],
)
def test_prose_settings_and_metrics_give_no_fact(text):
    with pytest.raises(EnvdiffError, match="not a fingerprint or a listing"):
        read(text)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("AMD EPYC 7R32", "AMD Ryzen 7 7840U w/ Radeon", "cpu.model=AMD~Ryzen~7~7840U~w/~Radeon"),
        ("Model name:  ", "\u578b\u53f7\u540d\u79f0\uff1a", "cpu.model=AMD~EPYC~7R32"),
        ("Flags:", "Drapeaux :", "cpu.simd=avx2"),
        ("Libc", "Clang version: 14.0.0-1ubuntu1\nLibc", "compiler.clang=14.0.0"),
        (
            "CUDA used to build PyTorch: 12.1",
            "ROCM used to build PyTorch: 6.2.4",
            "rocm.runtime=6.2.4",
        ),
        (
            "GPU 0: NVIDIA L4\nGPU 1: NVIDIA A10G",
            "* [0] _XpuDeviceProperties(name='Intel(R) Arc(TM) B580', type='gpu')",
            "gpu.model=Intel(R)~Arc(TM)~B580 gpu.count=1",
        ),
    ],
)
def test_collect_env_on_other_machines(old, new, expected):
    assert old in TORCH
    assert stated(expected).items() <= facts(read(TORCH.replace(old, new))).items()


def test_vllm_lists_whole_families_of_variables():
    fingerprint = read(VLLM)
    assert lookup(fingerprint, "env.VLLM_ATTENTION_BACKEND") is None
    for unlisted in ("env.OPENBLAS_NUM_THREADS", "env.CUDA_MODULE_LOADING"):
        assert isinstance(lookup(fingerprint, unlisted), Gap)
    without_the_section = read(VLLM.partition("OMP_NUM")[0])
    assert isinstance(lookup(without_the_section, "env.VLLM_ATTENTION_BACKEND"), Gap)


def test_a_tools_word_outranks_what_the_reporter_typed():
    fingerprint = read(f"- Python: 3.11\n- torch: 2.2.0\n```\n{TORCH}```")
    assert fingerprint.facts["package.torch"] == "2.3.1+cu121"
    assert [w["id"] for w in fingerprint.evidence["warnings"]] == ["listing-conflict"]


def test_skipped_lines_are_listed():
    [warning] = read("It broke.\nSee below.\nnumpy: 1.26.4\nlr: 0.1").evidence["warnings"]
    assert warning["message"].endswith("(at line 1-2, 4)")


def environments(text):
    Path("issue.md").write_text(text)
    return read_environments("issue.md")


@pytest.mark.parametrize(
    "template",
    [
        "Good:\n```\nsix==1.16.0\nnumpy=={}\n```\nBad:\n```\nsix==1.16.0\nnumpy=={}\n```",
        "Good:\nsix==1.16.0\nnumpy=={}\nBad:\nsix==1.16.0\nnumpy=={}",
        "**Good**\n- six: 1.16.0\n- numpy: {}\n\n**Bad**\n- six: 1.16.0\n- numpy: {}",
        "| | good | bad |\n|-|-|-|\n| six | 1.16.0 | 1.16.0 |\n| numpy | {} | {} |",
        "```diff\n six==1.16.0\n-numpy=={}\n+numpy=={}\n```",
        2 * (SMI + TORCH.replace("1.26.4", "{}")),
        2 * f"- `datasets` version: 2.20.0\n- Platform: {PLATFORM}\n- Numpy version: {{}}\n",
    ],
)
def test_an_issue_with_two_environments(template):
    good, bad = environments(template.format("1.26.4", "2.0.2"))
    assert good.facts["package.numpy"] == "1.26.4"
    assert bad.facts == {**good.facts, "package.numpy": "2.0.2"}


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_each_side_keeps_the_lines_under_its_own_title(gap):
    good, bad = environments(f"Works:\n- GPU: A10G{gap}Fails:\n- six: 1.16.0\n- GPU: L40S")
    assert facts(good) == stated("gpu.model=A10G")
    assert facts(bad) == stated("gpu.model=L40S six=1.16.0")


def test_two_reports_that_differ_only_by_an_addition_are_two():
    good, bad = environments(f"```\n{VLLM}```\n```\n{VLLM}VLLM_USE_V1=0\n```")
    assert [lookup(side, "env.VLLM_USE_V1") for side in (good, bad)] == [None, "0"]


def test_one_environment_stays_one_and_three_are_refused():
    assert len(environments(f"{TORCH}{SMI}\n```\n{TORCH}```")) == 1
    with pytest.raises(EnvdiffError, match="at most two"):
        environments("".join(f"```\nnumpy=={major}.0\n```\n" for major in "123"))


def test_a_few_pins_amid_prose_prove_no_absence_unless_pip_printed_them():
    pins = "```\nnumpy==1.26.4\nsix==1.16.0\ntqdm==4.66.5\n```"
    assert read(f"These seem to matter:\n{pins}").complete == []
    assert read(f"Here is my pip freeze:\n{pins}").complete == ["package.*"]


@pytest.mark.parametrize("row", ["{}==1.4.0", "{}    1.4.0"])
def test_in_a_list_of_packages_a_tools_name_is_a_package(row):
    names = ["cmake", "ffmpeg", "clang", *(f"lib{letter}" for letter in "abcdefghij")]
    assert read("\n".join(map(row.format, names))).facts == {f"package.{n}": "1.4.0" for n in names}


def test_windows_gives_its_architecture_as_a_number():
    text = "PyTorch version: 2.5.1\nIs debug build: False\nCPU:\nArchitecture=12\n"
    assert read(text).facts["cpu.arch"] == "arm64"


def test_no_line_of_lscpu_is_a_package():
    assert read(TORCH.replace("BogoMIPS", "Frequenz")).facts == read(TORCH).facts
    assert "package.bogomips" not in read(TORCH).facts


def test_a_containers_variables_are_no_versions():
    found = read(f"{VLLM}CUBLAS_VERSION=12.2.5.6\nNCCL_VERSION=2.19.3\nPYTORCH_VERSION=2.1.0\n")
    assert all(key.startswith("env.") for key in found.facts.keys() - read(VLLM).facts.keys())


def test_a_table_that_stops_early_in_the_alphabet_proves_no_absence():
    table = "Package Version\n" + "".join(f"{letter * 3} 1.0\n" for letter in "abcdefghijk")
    assert read(table).complete == []
    assert read(f"{table}six 1.16.0\n").complete == ["package.*"]
