"""One small listing in each format, and some facts that it must give."""

import json
import textwrap

HOST = "https://example.invalid"
CONDA = {"python.version": "3.11.9", "package.torch": "2.3.1", "library.libblas": "3.9.0"}
CONDA_BUILDS = {**CONDA, "blas.vendor": "mkl", "build.torch.conda": "cpu_py311_0"}
PIP = {"package.numpy": "1.26.4", "package.ruamel-yaml": "0.18.6", "package.torch": "2.3.1+cpu"}
ROWS = [("numpy", "1.26.4"), ("ruamel.yaml", "0.18.6"), ("torch", "2.3.1+cpu")]
CONDA_ROWS = [
    ("libblas", "3.9.0", "22_linux64_mkl"),
    ("openssl", "3.3.1", "h4ab18f5_0"),
    ("python", "3.11.9", "hb806964_0_cpython"),
    ("pytorch", "2.3.1", "cpu_py311_0"),
    ("tk", "8.6.13", "noxft_h4845f30_101"),
]


def each(template, rows):
    return "".join(template.format(*row, host=HOST) + "\n" for row in rows)


def block(text):
    return textwrap.dedent(text).lstrip("\n")


TORCH = block("""
    Collecting environment information...
    PyTorch version: 2.3.1+cu121
    Is debug build: False
    CUDA used to build PyTorch: 12.1

    OS: Ubuntu 22.04.4 LTS (x86_64)
    Libc version: glibc-2.35

    Python version: 3.11.9 (main, Apr  6 2024, 17:59:24) [GCC 11.4.0] (64-bit runtime)
    Python platform: Linux-6.5.0-41-generic-x86_64-with-glibc2.35
    Is CUDA available: True
    CUDA runtime version: 11.8.89
    GPU models and configuration:
    GPU 0: NVIDIA L4
    GPU 1: NVIDIA A10G

    Nvidia driver version: 535.183.01
    cuDNN version: /usr/lib/x86_64-linux-gnu/libcudnn.so.8.2.4

    CPU:
    Architecture:       x86_64
    CPU(s):             48
    Vendor ID:          AuthenticAMD
    BIOS Model name:    Not Specified
    Model name:         AMD EPYC 7R32
    BogoMIPS:           5599.99
    Flags:              fpu mmx sse sse2 ssse3 sse4_1 sse4_2 fma avx f16c avx2

    Versions of relevant libraries:
    [pip3] numpy==1.26.4
    [pip3] nvidia-cudnn-cu12==8.9.2.26
    [pip3] torch==2.3.1
    [conda] Could not collect
""")
TORCH_FACTS = {
    "package.torch": "2.3.1+cu121",
    "cuda.runtime": "12.1",
    "cuda.toolkit": "11.8",
    "cuda.cudnn": "8.9.2",
    "gpu.model": "NVIDIA A10G + NVIDIA L4",
    "gpu.count": 2,
    "cpu.model": "AMD EPYC 7R32",
    "cpu.simd": "avx2",
    "os.release": "Ubuntu 22.04",
    "libc.version": "2.35",
}
VLLM = TORCH.replace("PyTorch version:", "PyTorch version      :") + block("""
    ==============================
             vLLM Info
    ==============================
    vLLM Version         : 0.9.2 (git sha: 1a2b3c4)
    GPU Topology:
          GPU0  GPU1
    GPU0   X    PHB
    GPU1  PHB    X
    OMP_NUM_THREADS=3
    VLLM_API_KEY=s3cret
    CUDA_VISIBLE_DEVICES=GPU-0a1b2c3d-s3cret
    LD_PRELOAD=/home/s3cret/lib.so
""")
SMI = block("""
    Tue Jul  2 10:11:12 2024
    +-----------------------------------------------------------------------------+
    | NVIDIA-SMI 535.183.01   Driver Version: 535.183.01   CUDA Version: 12.2     |
    |-------------------------------+----------------------+----------------------+
    |   0  NVIDIA L4           Off  | 00000000:00:03.0 Off |                    0 |
    | N/A   41C    P8    12W /  72W |      0MiB / 23034MiB |      0%      Default |
    +-------------------------------+----------------------+----------------------+
    |   1  NVIDIA A10G          On  | 00000000:00:04.0 Off |                    0 |
    | N/A   41C    P8    12W / 300W |      0MiB / 23028MiB |      0%      Default |
    +-------------------------------+----------------------+----------------------+
    | Processes:                                                                  |
    |    0   N/A  N/A      4242      C   /home/s3cret/python              512MiB  |
    +-----------------------------------------------------------------------------+
""")
UV_LOCK = block("""
    version = 1
    requires-python = ">=3.9"

    [[package]]
    name = "job"
    source = { virtual = "." }
    dependencies = [
        { name = "numpy", version = "2.0.2", marker = "python_full_version < '3.10'" },
        { name = "numpy", version = "2.2.6", marker = "python_full_version >= '3.10'" },
        { name = "torch" },
    ]

    [[package]]
    name = "numpy"
    version = "2.0.2"
    source = { registry = "https://example.invalid" }

    [[package]]
    name = "numpy"
    version = "2.2.6"
    source = { registry = "https://example.invalid" }

    [[package]]
    name = "nvidia-cublas-cu12"
    version = "12.1.3.1"
    source = { registry = "https://example.invalid" }

    [[package]]
    name = "nvidia-cudnn-cu12"
    version = "8.9.2.26"
    source = { registry = "https://example.invalid" }
    dependencies = [{ name = "nvidia-cublas-cu12" }]

    [[package]]
    name = "torch"
    version = "2.3.1"
    source = { registry = "https://example.invalid" }
    dependencies = [{ name = "nvidia-cudnn-cu12", marker = "sys_platform == 'linux'" }]
""")
PIXI = block(f"""
    version: 7
    platforms:
    - name: gpu
      subdir: linux-64
    - name: osx-arm64
    environments:
      default:
        packages:
          gpu:
          - conda: {HOST}/linux-64/python-3.11.9-hb806964_0_cpython.conda
          - conda: {HOST}/linux-64/numpy-2.0.2-py311h71ddf71_0.conda
          - pypi: {HOST}/triton-2.3.1-cp311-cp311-linux_x86_64.whl
          osx-arm64:
          - conda: {HOST}/osx-arm64/python-3.11.9-h932a869_0_cpython.conda
          - conda: {HOST}/osx-arm64/numpy-1.26.4-py311h7125741_0.conda
    packages:
    - pypi: {HOST}/triton-2.3.1-cp311-cp311-linux_x86_64.whl
      name: triton
      version: 2.3.1
""")
PLATFORM = "Linux-6.5.0-41-generic-x86_64-with-glibc2.35"

LISTINGS = {
    "pip-freeze": (
        each("{}=={}", ROWS[:2])
        + f"torch @ {HOST}/torch-2.3.1%2Bcpu-cp311-cp311-linux_x86_64.whl?token=s3cret\n"
        + "six @ file:///home/s3cret/six_1620240208055/work\n"
        + f"-e git+{HOST}/s3cret.git@{'ab' * 20}#egg=my_job\n"
        + "# Editable install with no version control (tools==0.1)\n-e /home/s3cret/tools\n",
        {**PIP, "package.six": "unknown", "build.my-job.commit": "ab" * 20, "package.tools": "0.1"},
    ),
    "requirements": (
        f"--index-url {HOST}/s3cret\n"
        + each("{}[x]=={} \\\n    --hash=sha256:00 \\\n    --hash=sha256:11\n    # via job", ROWS)
        + "scipy>=1.10,<2\n",
        {**PIP, "package.scipy": "unknown"},
    ),
    "pip-list": (
        "Package     Version Editable project location\n----------- ------- ---\n"
        + each("{:11} {}", ROWS)
        + "tools       0.1     /home/s3cret/my tools\n",
        {**PIP, "package.tools": "0.1"},
    ),
    "pip-list-json": (json.dumps([{"name": n, "version": v} for n, v in ROWS]), PIP),
    "pip-inspect": (
        json.dumps(
            {
                "pip_version": "24.0",
                "installed": [{"metadata": {"name": n, "version": v}} for n, v in ROWS],
                "environment": {"python_full_version": "3.11.9", "platform_machine": "aarch64"},
            },
            indent=2,
        ),
        {**PIP, "python.version": "3.11.9", "cpu.arch": "arm64"},
    ),
    "conda-env": (
        "name: job\nchannels:\n  - conda-forge\ndependencies:\n"
        + each("  - {}={}={}", CONDA_ROWS)
        + '  - pip:\n      - chumpy==0.70\nprefix: "C:\\Users\\s3cret"\n',
        {**CONDA_BUILDS, "package.chumpy": "0.70"},
    ),
    "conda-list": (
        "# packages in environment at /home/s3cret:\n#\n# Name  Version  Build  Channel\n"
        + each("{:12} {:8} {}  conda-forge", CONDA_ROWS)
        + "chumpy       0.70     pypi_0  pypi\n",
        {**CONDA_BUILDS, "package.chumpy": "0.70"},
    ),
    "micromamba-list": (
        'List of packages in environment: "/home/s3cret"\n\n  Name  Version  Build  Channel\n'
        + "\u2500" * 40
        + each("\n  {:12} {:8} {}  conda-forge", CONDA_ROWS),
        CONDA_BUILDS,
    ),
    "conda-export": (
        "# platform: osx-arm64\n" + each("{}={}={}", CONDA_ROWS),
        {**CONDA_BUILDS, "os.system": "Darwin"},
    ),
    "conda-explicit": (
        "@EXPLICIT\n" + each("{host}/t/s3cret/linux-64/{}-{}-{}.conda#00ff", CONDA_ROWS),
        CONDA_BUILDS,
    ),
    "conda-list-json": (
        json.dumps([{"name": n, "version": v, "build_string": b} for n, v, b in CONDA_ROWS]),
        CONDA_BUILDS,
    ),
    "torch-env": (TORCH, TORCH_FACTS),
    "vllm-env": (VLLM, {**TORCH_FACTS, "package.vllm": "0.9.2", "env.OMP_NUM_THREADS": "3"}),
    "transformers-env": (
        block(f"""
            - `transformers` version: 4.44.0
            - Platform: {PLATFORM}
            - Python version: 3.11.9
            - Accelerate config:    not found
            - PyTorch version (GPU?): 2.3.1+cu121 (True)
            - Flax version (CPU?/GPU?/TPU?): not installed (NA)
            - Using GPU in script?: <fill in>
            - GPU type: NVIDIA L4
        """),
        {"package.transformers": "4.44.0", "package.flax": None, "gpu.model": "NVIDIA L4"},
    ),
    "diffusers-env": (
        block("""
            - \U0001f917 Diffusers version: 0.30.0
            - Platform: macOS-14.4.1-arm64-arm-64bit
            - Huggingface_hub version: 0.24.5
            - Accelerator: NVIDIA L4, 23034 MiB
            NVIDIA L4, 23034 MiB
        """),
        {"package.huggingface-hub": "0.24.5", "gpu.count": 2, "os.release": "macOS 14.4.1"},
    ),
    "sklearn-versions": (
        block(f"""
            System:
                python: 3.11.9 (main, Apr  6 2024, 17:59:24) [GCC 11.4.0]
            executable: /home/s3cret/bin/python
               machine: {PLATFORM}

            Python dependencies:
                  sklearn: 1.5.1
                   Cython: None

            threadpoolctl info:
                   user_api: blas
               internal_api: openblas
                   filepath: /home/s3cret/scipy.libs/libopenblas.so
                    version: 0.3.27

                   user_api: blas
               internal_api: openblas
                   filepath: /home/s3cret/numpy.libs/libopenblas.so
                    version: 0.3.23.dev
        """),
        {"package.scikit-learn": "1.5.1", "package.cython": None, "blas.version": "0.3.23"},
    ),
    "pandas-versions": (
        block("""
            INSTALLED VERSIONS
            ------------------
            commit     : 0123abc
            python     : 3.7.3.final.0
            OS         : Windows
            machine    : AMD64

            pandas     : 1.0.5
            dateutil   : 2.8.1
            psycopg2   : 2.8.5 (dt dec pq3 ext lo64)
            lxml.etree : 4.5.0
            lxml.etree : 4.5.0
        """),
        {"python.version": "3.7.3", "cpu.arch": "x86_64", "package.python-dateutil": "2.8.1"},
    ),
    "nvidia-smi": (SMI, {"gpu.count": 2, "gpu.driver": "535.183.01", "cuda.driver": "12.2"}),
    "uv-lock": (UV_LOCK, {"package.torch": "2.3.1"}),
    "poetry-lock": (
        each('[[package]]\nname = "{}"\nversion = "{}"\npython-versions = "*"\n', ROWS),
        PIP,
    ),
    "pylock": (
        'lock-version = "1.0"\n' + each('[[packages]]\nname = "{}"\nversion = "{}"', ROWS),
        PIP,
    ),
    "pipfile-lock": (
        json.dumps(
            {
                "_meta": {},
                "default": {
                    n: {"version": f"=={v}", "markers": f"python_version >= '3.{len(n)}'"}
                    for n, v in ROWS
                },
            },
            indent=4,
        ),
        PIP,
    ),
    "pixi-lock": (PIXI, {"python.version": "3.11.9"}),
    "conda-lock": (
        "version: 1\npackage:\n"
        + each(
            "- name: {0}\n  version: {1}\n  manager: conda\n  platform: linux-64\n"
            "  url: {host}/linux-64/{0}-{1}-{2}.conda",
            CONDA_ROWS,
        ),
        CONDA_BUILDS,
    ),
    "wandb-metadata": (
        json.dumps(
            {
                "os": PLATFORM,
                "python": "CPython 3.11.9",
                "email": "s3cret@example.invalid",
                "host": "s3cret",
                "gpu_nvidia": [{"name": "NVIDIA L4", "memoryTotal": "24152899584"}],
            }
        ),
        {"python.version": "3.11.9", "gpu.memory": 24152899584, "libc.version": "2.35"},
    ),
    "mlflow-conda": (
        "dependencies:\n- python=3.10\n- pip<=24\n- pip:\n  - numpy==1.26.4\nname: mlflow-env\n",
        {"python.version": "3.10", "package.pip": "unknown", "package.numpy": "1.26.4"},
    ),
    "mlflow-python-env": (
        "python: 3.10\nbuild_dependencies:\n- pip==24.0\ndependencies:\n- numpy==1.26.4\n",
        {"python.version": "3.10", "package.pip": "24.0", "package.numpy": "1.26.4"},
    ),
}
