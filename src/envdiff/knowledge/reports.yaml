# The words in which tools and people describe an environment. readers/report.py reads any list of
# labels and values with them.
#
# A label is matched in lower case, without punctuation, brackets or the word "version". Under a
# heading, "heading label" is tried first. A label that is not here may be a package's name.

# What each label tells. With a `value`, the name is a fact, and the pattern's group is its value.
# A second field for one fact gives that fact as `fact`.
# The others have a function in readers/machine.py, which is given only the values that `fits` finds.
fields:
  python:
    labels: [python, python3, sys, python interpreter, python information, python info, cpython, python build]
  python.implementation:
    labels: [python implementation, implementation]
    value: '^(CPython|PyPy)\b'
  system:
    labels: [os, platform, system, machine, operating system, python platform, sys platform, uname,
      host system, os type, os name, os platform, os and, os platform and distribution, os distribution,
      linux distribution, distribution, distro, pretty name, user agent, host os, system platform,
      operating system and, os and its, platform and, os information, operating system type,
      platform name, platform info, os info, os details, linux, os platform and, system os, os environment, 操作系统, 系统, 系统环境]
  os.kernel:
    labels: [os release, release, kernel, linux kernel, kernel release]
    value: '^([3-9]\.\d+\.\d+[-.+][\w.+-]*)$'
  architecture:
    labels: [architecture, arch, machine, processor, cpu, host cpu, cpu architecture, machine architecture,
      architektura, arkitektur, architektur, arquitectura, arhitektura, architectuur, arquitetura, mimari,
      архитектура, архітектура, アーキテクチャ, 架构, 架構, kiến trúc]
  libc: {labels: [libc, glibc]}
  compiler.gcc:
    labels: [gcc, gcc compiler]
    value: '^(?:(?:\S*-)?(?:gcc|GCC)[\d-]*? ?)?(?:\([^()]*(?:\([^()]*\)[^()]*)?\) )?(\d+\.\d+(?:\.\d+)?)'
  compiler.clang:
    labels: [clang]
    value: '^(?:.*clang version )?(\d+\.\d+(?:\.\d+)?)'

  processor:
    labels: [model name, cpu, cpu name, cpu model, cpu info, cpu type, processor, chip, mps type, název modelu,
      modelnavn, modellname, nombre del modelo, mallinimi, nom de modèle, ime modela, modelnaam, nazwa modelu,
      nome do modelo, modellnamn, modem ismi, имя модели, назва моделі, モデル名, 型号名称, tên mô hình]
    fits: '(?i)intel(?!64)|\bamd\b|apple m|xeon|epyc|ryzen|threadripper|core ?(?:\(tm\) )?(?:i\d|ultra)|\bi[3579]-\d|neoverse|cortex|kunpeng|hygon|ampere|graviton|power\d|carmel|a64fx|snapdragon|qemu|phytium|loongson'
  vendor:
    labels: [vendor id, manufacturer, processor, id výrobce, leverandør id, anbieterkennung, id de fabricante,
      identifiant constructeur, id do fabricante, producent id, id producenta, id de fornecedor, tillverkar id,
      sağlayıcı kimliği, id прроизводителя, ідентифікатор виробника, ベンダー id, 厂商 id, 供應商識別號]
  cpu.host_count:
    labels: [cpu, cpu count, number of cpus, cpu cores, logical cpus, processeur, počet cpu, процесори]
    value: '^(\d{1,5})$'
  flags:
    labels: [flags, příznaky, flag, markierungen, indicadores, liput, drapeaux, flagovi, vlaggen, flagi,
      bandeiras, opções, flaggor, bayraklar, флаги, прапорці, フラグ, 标记]

  gpu:
    labels: [gpu, gpus, gpu type, gpu model, gpu models, gpu name, gpu info, gpu device, gpu devices, nvidia gpu,
      gpu models and configuration, gpu model and memory, gpu and memory, accelerator, accelerators, device info,
      device, device name, cuda device, cuda device name, cuda devices, graphics card, xpu, xpu type,
      intel gpu models, intel gpu models onboard, intel gpu models detected, hardware, gpu card, video card, graphics,
      显卡, 显卡型号, gpu型号]
    fits: '(?i)nvidia|geforce|\b[rg]tx|tesla|quadro|titan|radeon|instinct|\bgrid\b|orin|xavier|\bmi\d{2,3}|gfx\d|\barc\b|intel.*(?:gpu|graphics)|\b(?:g?[hb]\d{2,3}|[avp]\d{2,4}g?|[lt]4|l[24]0s?|k80|[1-5]0[5-9]0)(?:ti)?\b'
  gpu.count:
    labels: [gpu count, gpu number, number of gpus, num gpus, cuda device count]
    value: '^([1-9]\d{0,3})$'
  gpu.compute_capability:
    labels: [gpu compute capability, compute capability]
    value: '^(\d\d?\.\d)$'
  gpu.driver:
    labels: [nvidia driver, nvidia smi, driver, cuda driver, gpu driver, nvidia gpu driver, nvidia drivers]
    value: '^(?:NVIDIA\W*)?([3-9]\d\d\.\d+(?:\.\d+)?)\b'
  cuda.driver:
    labels: [cuda driver]
    value: '^(1\d\.\d)\b'
  # A bare "CUDA" is the system's, unless torch's own build says the same.
  cuda.toolkit:
    labels: [cuda, cuda runtime, cuda toolkit, nvcc, cuda cudnn, system cuda]
    value: '(?i)^(?:cuda\W*|v|.*release |build cuda_)?((?:[7-9]|1\d)\.\d)(?!\d)'
  cuda.runtime:
    labels: [cuda used to build pytorch, torch cuda, pytorch cuda, pytorch built with cuda runtime]
    value: '^((?:[7-9]|1\d)\.\d+(?:\.\d+)?)'
  cuda.cudnn:
    labels: [cudnn, pytorch built with cudnn]
    value: '(?i)^(?:cudnn\W*)?v?([5-9]\.\d+(?:\.\d+)?)'
  cudnn after cuda:
    fact: cuda.cudnn
    labels: [cuda cudnn]
    value: '(?i)(?:\d ?[/,;] ?|cudnn\W*)v?([5-9]\.\d+(?:\.\d+)?)'
  cuda.nccl:
    labels: [nccl]
    value: '^v?(2\.\d+\.\d+)'
  rocm.runtime:
    labels: [rocm used to build pytorch, torch hip, hip runtime, rocm, pytorch built with hip runtime]
    value: '(?i)^(?:rocm\W*)?([3-9]\.\d+(?:\.\d+)?(?:-[0-9a-f]+)?)'

  blas: {labels: [blas info]}

  library.hdf5: {labels: [libhdf5, hdf5], value: &release '^(\d+\.\d+\.\d+)'}
  library.libnetcdf: {labels: [libnetcdf], value: *release}
  library.geos: {labels: [geos], value: *release}
  library.proj: {labels: [proj], value: *release}
  library.ffmpeg: {labels: [ffmpeg], value: '^(\d+\.\d+(?:\.\d+)?)'}

  # Only where a report below asks for them.
  package.conda: {labels: [], value: *release}
  package.tensorflow: {labels: [], value: &version '^(\d+\.\d[\w.+]*)$'}
  package.pennylane-catalyst: {labels: [], value: *version}
  blas.version: {labels: [], value: '^(0\.3\.\d+)'}
  numpy features: {labels: []}
  windows architecture: {labels: []}

ignored:
  # These have versions, but are no part of a Python environment.
  - [anaconda, android, bazel, cann, centos, chrome, chromium, cmake, conda, containerd, cuda, cudnn, debian,
    docker, docker compose, edge, electron, fedora, firefox, g++, gdal, ghostscript, git, gl, go, hadoop, helm,
    hip, homebrew, ios, java, jdk, jetpack, julia, k8s, kubernetes, l4t, llvm, macos, make, mamba, matlab,
    micromamba, miniconda, miniforge, mpi, msvc, mysql, nccl, node, nodejs, npm, openblas, opengl, openjdk,
    openmpi, openssl, osx, pixi, podman, poetry, postgres, postgresql, protoc, pycharm, pyenv, qt, r, rhel,
    rocm, ros, runc, rust, rustc, safari, scala, slurm, spark, sqlite, supa, ubuntu, unity, uv, vscode, vulkan,
    windows, wsl, xcode, yarn]
  # Ordinary words that stand before a version, and name nothing.
  - [actual, affected, after, agent, api, app, application, backend, bad, base, before, binary, bios, bogomips,
    branch, broken, browser, build, chart, checkpoint, cli, client, cluster, code, commit, compiler, config,
    container, core, current, data, database, dataset, date, default, desktop, engine, environment, error,
    example, expected, extension, failing, fails, file, firmware, fixed, format, found, framework, from,
    frontend, full, good, got, host, ide, image, ip, language, last, latest, lib, library, local, main, master,
    max, maximum, min, minimum, model, module, modules, my, new, nightly, note, old, opset, package, plugin, previous,
    product, program, project, protocol, remote, repo, required, result, runtime, schema, sdk, section, server,
    service, shell, since, software, source, spec, stable, step, tag, target, tested, to, tool, toolkit, tried,
    update, use, used, using, with, working, works]

# What stands under a heading that ends so is not what is installed. There, only labels that are
# listed with the heading count.
closed headings: [built with, compiled with, plugins, supported, minimum requirements]

# What stands under a heading that ends so is a list of packages.
package headings: [deps, dependencies, packages]

# A label with one of these in brackets tells what might be installed, and not what is.
hypothetical: [latest, required, expected, recommended, minimum, tried]

# Words before a version that leave its meaning alone.
lead-in: '(?i)^(?:(?:up|down)graded to|currently|output from python:|([\w-]+ )?version:?) +(?=v?\d)'

# Names that people run together with their versions, as in "python3.10".
run together: [python, pytorch, torch, torchvision, torchaudio, tensorflow, numpy, cuda, cudnn, gcc, ubuntu]

# Words for a package that is not there. The others also mean "not set".
absent: [not installed, module not found, no module, package not found]
absent in a list: [none, missing, not found]

# Lines that have no label, or several. Each match gives these labels their values.
lines:
  - {pattern: '^((?:Linux|Darwin|macOS|Windows)-\d\S+)$', gives: {platform: '\1'}}
  - pattern: '(?i)^((?:Linux )?(?:Ubuntu|Debian|CentOS|mac ?OS|Windows|Win) ?\d[\d.]*(?: (?:LTS|Pro|Home|\d\dH\d|x64|x86_64|arm64|64[ -]?(?:bit|位)|\(\w+\)))*)$'
    gives: {platform: '\1'}
  - {pattern: '(?i)^ubuntu(?: version)? ?[:=]+ ?([12]\d\.(?:04|10))[\d.]*(?: LTS)?$', gives: {platform: 'Ubuntu \1'}}
  # Its CUDA is the newest that the driver can run, which says nothing of what is installed.
  - pattern: 'NVIDIA-SMI \S+ +(?:Driver|KMD) Version: (\S+)(?: +CUDA (?:UMD )?Version: (\S+))?'
    gives: {driver: '\1', cuda driver: '\2'}
  - {pattern: '(?i)^(?=.*nvidia.smi)(?:nvidia.smi\W+)?cuda\b[^\d,]*(1\d\.\d)\D*$', gives: {cuda driver: '\1'}}
  - {pattern: '^(?:Device|Name): cuda:\d+ (.+?)(?: : \w+)?$', gives: {gpu: '\1'}}
  - {pattern: '^(\w+) +\d\S+ .*\(you have (\S+)\)$', gives: {'\1': '\2'}}
  - {pattern: '^(\d+\.\d\S*) : ([A-Za-z][\w-]*)$', gives: {'\2': '\1'}}
  - {pattern: '^([a-z][\w.-]*) \((\d+\.\d[\w.+]*)\)$', gives: {'\1': '\2'}}
  - {pattern: '^# GPU: ?(.+)', gives: {gpu: '\1'}}
  - {pattern: '^(Linux|Darwin|Windows) : OS$', gives: {platform: '\1'}}
  - {pattern: '^3\.\d+\.\d+\w* (?:\((?:main|default|tags/|v3)|\| packaged by ).*', gives: {python: '\g<0>'}}
  - {pattern: '^Python ([23]\.[\d.]+) on ([\w .()-]{3,30})$', gives: {python: '\1', platform: '\2'}}
  - {pattern: '^Cuda compilation tools, release ([\d.]+)', gives: {nvcc: '\1'}}
  - {pattern: 'PyTorch built with:$', gives: {pytorch built with: ''}}
  - {pattern: '^gcc \(.*\) (\d[\d.]+)', gives: {gcc: '\1'}}
  - {pattern: '^(\d+) logical CPU cores', gives: {cpu count: '\1'}}
  - {pattern: '\[(\d+)\] _XpuDeviceProperties\(name=.([^''"]+)', gives: {gpu 0: '\2'}}
  - {pattern: '(?:^|: )__glibc=([\d.]+)=', gives: {glibc: '\1'}}
  - {pattern: '(?:^|: )__cuda=([\d.]+)=', gives: {cuda driver: '\1'}}
  - {pattern: '(?:^|: )__osx=([\d.]+)=', gives: {platform: 'macOS \1'}}
  - pattern: '^Ultralytics (?:YOLOv)?(\S+) .{0,3}Python-(\S+) torch-(\S+) (?:CUDA:\d \((.*), \d+MiB\)|(?:CPU|MPS) \((.*)\))?'
    gives: {ultralytics: '\1', python: '\2', torch: '\3', gpu: '\4', cpu: '\5'}
  - {pattern: '^platform (\w+) -- Python (\S+), pytest-(\S+),', gives: {platform: '\1', python: '\2', pytest: '\3'}}

# A card that is named with no label.
cards:
  - pattern: '(?i)^((?:nvidia )?(?:(?:geforce )?[rg]tx ?A?\d{3,4}(?: ?ti| super)?|tesla [a-z]\d+|[ahv]100)(?:[ -]\d+GB)?)(?: gpu)?$'
    gives: {gpu: '\1'}

# Tools' reports, known by labels that they all have (`a|b` is either). The first that fits names the
# source. Its `labels` outrank those above; an empty list ignores one. With `packages: no`, other
# labels are never packages, and with `packages: known` only if the catalogue has them.
# `unless` is a label and a pattern that its value must not have.
reports:
  - name: vllm-env
    signs: [vllm, &torch "is debug build|is cuda available|cuda used to build pytorch|gpu models and configuration|[pip]"]
    packages: known
    labels: &collect-env
      cudnn: []
      rocm: []
      name: [processor]
      cpu architecture: [architecture, windows architecture]
    # It prints every variable that starts so, or that vLLM knows, unless its name has one of these words.
    variables: [VLLM_, TORCH, PYTORCH, NCCL, CUDA, CUBLAS, CUDNN, OMP_, MKL_, NVIDIA]
    hides: [SECRET, TOKEN, API, ACCESS, PASSWORD]
  - {name: torch-env, signs: [*torch], packages: known, labels: *collect-env}
  - {name: sglang-env, signs: [sglang, cuda available|rocm available|ulimit soft]}
  - {name: deepspeed-report, signs: [deepspeed info]}
  - {name: ultralytics-checks, signs: [install, ram, cpu], labels: {cuda: [cuda.runtime]}}
  - {name: lightning-env, signs: [available, packages], labels: {cuda: [cuda.runtime]}}
  - {name: detectron2-env, signs: [detectron2, sys platform]}
  - {name: mmengine-env, signs: [sys platform, cuda available]}
  - {name: jax-env, signs: [jaxlib, process count|jax devices]}
  - {name: polars-versions, signs: [polars, index type]}
  - {name: xarray-versions, signs: [xarray, libhdf5], labels: {conda: [package.conda]}}
  - {name: pandas-versions, signs: [pandas, commit|python bits]}
  - {name: sklearn-versions, signs: [sklearn, executable|python dependencies|python deps]}
  - {name: diffusers-env, signs: [diffusers, platform, &hub "huggingface hub|using gpu in script"]}
  - {name: accelerate-env, signs: [accelerate, accelerate bash location|accelerate default config]}
  - {name: transformers-env, signs: [transformers, platform, *hub]}
  - {name: datasets-env, signs: [datasets, platform, pyarrow]}
  - {name: pennylane-about, signs: [pennylane, devices], packages: known, labels: {catalyst: [package.pennylane-catalyst]}}
  - {name: watermark, signs: [python implementation, ipython]}
  - {name: session-info, signs: [session info]}
  # Its tensorflow flavor writes TensorFlow's version as keras_version.
  - {name: mlflow-model, signs: [flavors], packages: known, labels: {tensorflow keras: [package.tensorflow]}}
  - {name: numpy-runtime, signs: [numpy, simd extensions], labels: {found: [numpy features]}}
  # The compilers and Cython that it names are those of the machine that built numpy.
  - name: numpy-config
    signs: ["build dependencies|blas opt info|openblas64 info|openblas info"]
    packages: no
    labels: {found: [numpy features], blas name: [blas], libraries: [blas], blas: [blas.version],
      build cpu: [], build system: []}
  - {name: conda-info, signs: [active environment, conda], labels: {conda: [package.conda]},
    unless: {active environment: '^(?!base$|None$)'}}
  # Its Python is that of the base environment, and not that of the active one.
  - {name: conda-info, signs: [virtual packages], packages: no, labels: {python: []}}

# A distribution's name, where a report gives its module or its everyday name.
names:
  absl: absl-py
  attr: attrs
  bio: biopython
  bs4: beautifulsoup4
  cv2: opencv-python
  dateutil: python-dateutil
  deepspeed-info: deepspeed
  dotenv: python-dotenv
  fitz: pymupdf
  flash-attention: flash-attn
  flashinfer: flashinfer-python
  google-protobuf: protobuf
  grpc: grpcio
  hugging-face-hub: huggingface-hub
  imblearn: imbalanced-learn
  iris: scitools-iris
  jax-jaxlib: jax
  jwt: pyjwt
  lgb: lightgbm
  lxml-etree: lxml
  mmdetection: mmdet
  mpl: matplotlib
  msgpack-python: msgpack
  multipart: python-multipart
  nio: pynio
  np: numpy
  opencv: opencv-python
  paddle: paddlepaddle
  pd: pandas
  pil: pillow
  pytables: tables
  pytorch: torch
  serial: pyserial
  skimage: scikit-image
  sklearn: scikit-learn
  tf: tensorflow
  umap: umap-learn
  xgb: xgboost
  yaml: pyyaml
  zmq: pyzmq

# Modules that other distributions provide too, by how those names start. A report that names the
# module does not say which is installed.
providers:
  cupy: [cupy-]
  faiss: [faiss-]
  feather: [feather-]
  onnxruntime: [onnxruntime-gpu, onnxruntime-directml, onnxruntime-openvino, onnxruntime-rocm]
  opencv-python: [opencv-]
  paddlepaddle: [paddlepaddle-]
  pillow: [pillow-simd]
  polars: [polars-lts-cpu, polars-u64-idx]
  psycopg2: [psycopg2-binary]
  tensorflow: [tensorflow-cpu, tensorflow-gpu, tensorflow-macos, tensorflow-rocm, tf-nightly]
  xgboost: [xgboost-cpu]

# What a container image's name and tag tell.
images:
  - {pattern: '(?:^|/)python:(3\.\d+(?:\.\d+)?)(?:-|$)', gives: {python: '\1'}}
  - {pattern: '(?:^|/)cuda:(\d+\.\d+)', gives: {cuda toolkit: '\1'}}
  - {pattern: 'ubuntu:?(\d\d\.\d\d)', gives: {platform: 'Ubuntu \1'}}
  - {pattern: '[-:]bullseye', gives: {platform: Debian 11}}
  - {pattern: '[-:]bookworm', gives: {platform: Debian 12}}
  - {pattern: '[-:]trixie', gives: {platform: Debian 13}}
  - {pattern: 'pytorch/pytorch:(\d+\.\d+\.\d+)-cuda(\d+\.\d+)', gives: {torch: '\1', torch cuda: '\2'}}
  - {pattern: 'tensorflow/tensorflow:(\d+\.\d+\.\d+)(?:-|$)', gives: {tensorflow: '\1'}}
  - {pattern: 'vllm/vllm-openai:v(\d+\.\d+\.[\w.]+)$', gives: {vllm: '\1'}}

# No release of these runs without those, so a listing that lacks one has been cut down.
needs:
  accelerate: [psutil, pyyaml]
  datasets: [pyarrow, dill]
  jax: [numpy, opt-einsum]
  lightgbm: [numpy, scipy]
  matplotlib: [cycler, pyparsing]
  numba: [llvmlite]
  pandas: [numpy, python-dateutil]
  requests: [urllib3]
  scikit-learn: [scipy, joblib]
  scipy: [numpy]
  tensorflow: [absl-py, protobuf]
  torch: [typing-extensions]
  torchvision: [pillow]
  transformers: [regex, tqdm]
  vllm: [fastapi, psutil]
  xgboost: [numpy, scipy]
