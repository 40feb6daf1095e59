# The words in which tools and people describe an environment. readers/report.py reads any list of
# labels and values with them.
#
# A label is matched in lower case, without punctuation, brackets or the word "version". Under a
# heading, "heading label" is tried first, and in another's value "label in other". A label that is not here may be a package's name.

# What each label tells. With a `value`, the name is a fact, and the pattern's groups, joined by dots, are its value.
# A second field for one fact gives that fact as `fact`.
# The others have a function in readers/machine.py, which is given only the values that `fits` finds.
fields:
  python:
    labels: [python, pyhton, python3, sys, python interpreter, python information, python info, cpython, python build,
      py, c++ python r, python runtime, python environment, sys version info, platform python]
    fits: '[23]\.\d'
  python.implementation:
    labels: [python implementation, implementation]
    value: '^(CPython|PyPy)\b'
  system:
    labels: [os, platform, system, machine, operating system, python platform, sys platform, uname,
      host system, os type, os name, os platform, os and, os platform and distribution, os distribution,
      linux distribution, linux distro, distribution, distro, pretty name, user agent, host os, system platform,
      operating system and, os and its, platform and, os information, operating system type,
      platform name, platform info, os info, os details, linux, os platform and, system os, os environment, 操作系统, 系统, 系统环境,
      operation system, os release, os arch, os and architecture, environment, env, computer, 平台, 运行环境, 环境,
      uname a, platform platform, computer os, productname, running on, nombre del so, sistema operativo, betriebssystem, système d exploitation]
  os.kernel:
    labels: [os release, release, kernel, linux kernel, kernel release, platform release]
    value: '^(?:Linux )?([3-9]\.\d+\.\d+[-.+][\w.+-]*)(?: x86_64)?$'
  darwin kernel:
    fact: os.kernel
    labels: [os release, release, kernel, kernel release, platform release]
    value: '^(?:Darwin )?([12]\d\.\d\.0)$'
  architecture:
    labels: [architecture, arch, machine, processor, cpu, host cpu, cpu architecture, machine architecture,
            architektura, arkitektur, architektur, arquitectura, arhitektura, architectuur, arquitetura, mimari,
      архитектура, архітектура, アーキテクチャ, 架构, 架構, kiến trúc]
  libc: {labels: [libc, glibc]}
  compiler.gcc:
    labels: [gcc, gcc compiler, gcc g++]
    value: '^(?:(?:\S*-)?(?:gcc|GCC)[\d-]*? ?)?(?:\([^()]*(?:\([^()]*\)[^()]*)?\) )?(\d+\.\d+(?:\.\d+)?|\d\d?$)'
  clang for gcc:
    fact: compiler.clang
    labels: [gcc compiler]
    value: '(?i)clang(?: version)? (\d+\.\d+(?:\.\d+)?)'
  compiler.clang:
    labels: [clang]
    # Apple's "clang-1500.3.9" is the number of a build.
    value: '^(?:.*clang (?:version )?)?(\d\d?\.\d+(?:\.\d+)?)'

  # What the processor calls itself, which in a virtual machine may have no number.
  brand:
    labels: [model name, název modelu, modelnavn, modellname, nombre del modelo, mallinimi, nom de modèle,
      ime modela, modelnaam, nazwa modelu, nome do modelo, modellnamn, modem ismi, имя модели, назва моделі,
      モデル名, 型号名称, tên mô hình, brand raw, cpu brand]
    fits: '(?i)intel(?!64)|\bamd\b|apple m|xeon|epyc|ryzen|neoverse|cortex|kunpeng|hygon|ampere|graviton|power\d|carmel|a64fx|snapdragon|qemu|phytium|loongson'
  # What a person calls it. Without a number, as in "Intel Xeon", that would differ from every snapshot's.
  processor:
    labels: [cpu, cpus, processor, processors, chip, mps type, procesador, prozessor, 处理器, cpu型号]
    fits: '(?i)^(?=[^,]*(?:\d\w\d|\b[mnv]\d|\d\.\d+ ?GHz|power\d))(?:\d+ ?[x*×] ?|\d+th gen |genuine )?(?:intel(?!64)|amd\b|apple m|m[1-5]\b|xeon|epyc|ryzen|threadripper|core|i[3579][ -]|(?:arm )?neoverse|kunpeng|hygon|power\d|snapdragon|phytium|loongson)(?!.* (?:Family|or|and) )'
  vendor:
    labels: [vendor id, manufacturer, processor, id výrobce, leverandør id, anbieterkennung, id de fabricante,
      identifiant constructeur, id do fabricante, producent id, id producenta, id de fornecedor, tillverkar id,
      sağlayıcı kimliği, id прроизводителя, ідентифікатор виробника, ベンダー id, 厂商 id, 供應商識別號]
  cpu.host_count:
    labels: [cpu, cpu count, number of cpus, cpu cores, logical cpus, number of logical processors, num cores, processeur, počet cpu, процесори]
    value: '^(\d{1,5})$'
  flags:
    labels: [flags, cpu features, příznaky, flag, markierungen, indicadores, liput, drapeaux, flagovi, vlaggen, flagi,
      bandeiras, opções, flaggor, bayraklar, флаги, прапорці, フラグ, 标记]

  gpu:
    labels: [gpu, gpus, gpu type, gpu model, gpu models, gpu name, gpu info, gpu device, gpu devices, nvidia gpu,
      gpu models and configuration, gpu model and memory, gpu and memory, accelerator, accelerators, device info,
      device, device name, cuda device, cuda device name, cuda devices, graphics card, xpu, xpu type,
      intel gpu models, intel gpu models onboard, intel gpu models detected, hardware, gpu card, video card, graphics,
      显卡, 显卡型号, gpu型号, gpu renderer, cpu gpu, gpu cpu, gpu hardware, torch cuda get device name, gpu product, graphics processor,
      nvidia gpu models, gpu model driver, gpu count and types, using gpu in script, is gpu used, gpu used]
    fits: '(?i)nvidia|geforce|\b[rg]tx|tesla|quadro|titan|radeon|instinct|\bgrid\b|orin|xavier|\bmi\d{2,3}|gfx\d|\barc\b|\brx ?\d|\bmx\d|\ba\d0|intel.*(?:gpu|graphics)|graphics \d|iris|\b(?:g?[hb]\d{2,3}|[avp]\d{2,4}g?|[lpt]4|p40|l[24]0s?|k80|[1-5]0[5-9]0|16[56]0)(?:ti|d|s)?\b'
  gpu.count:
    labels: [gpu count, gpu number, number of gpus, num gpus, cuda device count]
    value: '^([1-9]\d{0,3})$'
  gpu.compute_capability:
    labels: [gpu compute capability, compute capability, gpu cuda capability, cuda capability]
    value: '^(\d\d?\.\d)$'
  gpu.driver:
    labels: [nvidia driver, nvidia smi, driver, cuda driver, gpu driver, nvidia gpu driver, nvidia drivers, drivers,
      graphics driver, nv driver, display driver, 驱动, 显卡驱动, 英伟达显卡驱动, nvidia驱动]
    value: '(?i)^(?:nvidia\W*|driver\W*|[rv])*([3-9]\d\d(?:\.\d+){0,2})(?!\w|\.\d)'
  driver after a card:
    fact: gpu.driver
    labels: [gpu model driver]
    value: '[ /,]([3-9]\d\d\.\d\d+(?:\.\d+)?)$'
  driver of opengl:
    fact: gpu.driver
    labels: [gl, opengl, gpu]
    value: '^[2-4]\.\d\.\d NVIDIA ([3-9]\d\d\.\d+(?:\.\d+)?)$'
  # CUDA's own libraries write 12.4 as 12040.
  cuda.driver:
    labels: [cuda driver, driver, driver api, cuda in driver, cuda in nvidia driver, cuda in gpu driver, cuda in nvidia smi]
    value: '^(?:((?:9|1\d)\.\d)|(9|1\d)0(\d)0)\b'
  # A bare "CUDA" is the system's, unless torch's own build says the same.
  cuda.toolkit:
    labels: [cuda, cuda runtime, cuda toolkit, cudatoolkit, nvcc, cuda cudnn, system cuda, nvidia cuda, cuda nvcc, nvcc cuda,
      cuda rocm, cuda and cudnn]
    value: &cuda '(?i)^(?:cuda[\W_]*|v|.*release |build cuda_)?(?:(7\.[05]|8\.0|9\.[0-2]|1\d\.\d)(?!\d)|(9|1\d)0(\d)0\b|(?:cu)?(1[0-3])(\d)\b|(9|1[0-3])(?!\w|\.\d))'
  cuda after cudnn:
    fact: cuda.toolkit
    labels: &both [cuda cudnn, cuda and cudnn]
    value: '^[78]\.[1-9][\d.]* ?[/,] ?(1\d\.\d)'
  cuda.runtime:
    labels: [cuda used to build pytorch, torch cuda, pytorch cuda, pytorch built with cuda runtime,
      torch cuda build, pytorch cuda build, pytorch cuda runtime, torch cuda runtime, cuda compiled, cuda in pytorch, cuda in torch,
      cuda by pytorch, cuda by torch]
    value: '^(?:((?:[7-9]|1\d)\.\d+(?:\.\d+)?)|(9|1\d)0(\d)0\b)'
  cuda.cudnn:
    labels: [cudnn, pytorch built with cudnn, torch backends cudnn]
    value: '(?i)^(?:cudnn\W*)?v?(?:([5-9](?:\.\d+){0,2})|([5-8])(\d)0?(\d\d?)|(9)(?:0(\d)|(\d\d))(?:0(\d)|(\d\d)))(?!\d)'
  cudnn after cuda:
    fact: cuda.cudnn
    labels: *both
    value: '(?i)(?:\d ?(?:[/,;&+(-]|and| ) ?|cudnn(?:\.so)?\W*|^n/?a ?/ ?|^(?=7\.[1-46]|8\.[1-9]|9\.(?:[3-9]|1\d)))v?(?:([5-9](?:\.\d+){0,2})|([5-8])(\d)0?(\d\d?))(?!\d)'
  cuda.nccl:
    labels: [nccl, nccl runtime]
    value: '(?i)^(?:nccl\W*)?v?(?:(2\.\d+(?:\.\d+)?)|(2)(\d|[1-3]\d)(?:0(\d)|(\d\d))$)'
  rocm.runtime:
    labels: [rocm used to build pytorch, torch hip, hip runtime, rocm, pytorch built with hip runtime, torch rocm, pytorch rocm]
    value: '(?i)^(?:rocm\W*)?v?([3-9]\.\d+(?:\.\d+)?(?:-[0-9a-f]+)?)'

  blas: {labels: [blas info]}

  library.hdf5: {labels: [libhdf5, hdf5], value: &release '^(\d+\.\d+\.\d+)'}
  library.libnetcdf: {labels: [libnetcdf], value: *release}
  library.libgdal: {labels: [gdal, libgdal], value: *release}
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
  - [anaconda, android, bazel, cub, cublas, cufft, curand, cusolver, cusparse, cutensor, nvrtc, thrust,
    blender, boost, eigen, ir, nginx, node js, cann, centos, chrome, chromium, cmake, conda, containerd, cuda, cudnn, debian,
    docker, docker compose, edge, electron, fedora, firefox, g++, ghostscript, git, gl, go, hadoop, helm,
    hip, homebrew, ios, java, jdk, jetpack, julia, k8s, kubernetes, l4t, llvm, macos, make, mamba, matlab,
    micromamba, miniconda, miniforge, mpi, msvc, mysql, nccl, node, nodejs, npm, openblas, opengl, openjdk,
    openmpi, openssl, osx, pixi, podman, poetry, postgres, postgresql, protoc, pycharm, pyenv, qt, r, rhel,
    rocm, ros, runc, rust, rustc, safari, scala, slurm, spark, sqlite, supa, ubuntu, unity, uv, visual studio, vscode, vulkan,
    windows, wsl, xcode, yarn]
  # Ordinary words that stand before a version, and name nothing.
  - [actual, affected, after, agent, api, app, application, author, author email, backend, bad, base, before, binary, bios, bogomips,
    branch, broken, browser, build, chart, checkpoint, cli, client, cluster, code, commit, compiler, config,
    container, core, current, data, database, dataset, date, default, desktop, engine, environment, error,
    example, expected, extension, failing, fails, file, firmware, fixed, format, found, framework, from,
    frontend, full, good, got, home page, host, ide, image, ip, language, last, latest, lib, library, license, local, main, master,
    max, maximum, metadata, min, minimum, model, module, modules, my, new, nightly, note, observed, old, opset, package, plugin, previous,
    product, program, project, protocol, remote, repo, required, result, runtime, schema, sdk, section, server,
    service, shell, since, software, source, spec, stable, step, tag, target, tested, to, tool, toolkit, tried,
    update, use, used, using, with, working, works]

# What stands under a heading that ends so, or under a `build heading`, is not what is installed.
# There, only labels that are listed with the heading count.
closed headings: [plugins, supported, minimum requirements]

# What stands under a heading that ends so is a list of packages.
package headings: [deps, dependencies, packages]

# Labels after which one number is a version, as in "CUDA 12".
named by one number: [cuda, cudnn, driver, nvidia driver, cuda toolkit]

# Labels for the number of the system that the line above names.
release labels: ['', os, operating system, distribution, productversion, version id, id]

numbers: {two: 2, dual: 2, three: 3, four: 4, six: 6, eight: 8}

# How an answer is made plain, step by step. Those marked `asked` need a label that is known, or has the word "version".
respellings:
  # An example that was left standing, and the brackets or emphasis around an answer.
  - {pattern: '^(?:\[e\.?g\b[^\[\]]*\]|\(e\.?g\b[^()]*\)):? *(?=\w)| *\[e\.?g\b[^\]]*\]$', gives: ''}
  - {pattern: '^\[(v?\d+\.\d[^\],]*)\](?:\(\S+\)|$)|^[<(*_](v?\d+\.\d[\w.+-]*?)[>)*_]$', gives: '\1\2'}
  - {pattern: '(?i)^\((?:get|run|use|see|output|result|type|check)\b[^()]*\):? *(?=v?\d)', gives: ''}
  # CuPy tells the runtime that it was linked to, and then the system's.
  - {pattern: '^\d+ \(linked to CuPy\) / ', gives: ''}
  # Words before a version that leave its meaning alone.
  - {pattern: '(?i)^([\w-]+),? version:? +(?=[v'']?\d)(?<!latest version )(?<!the version )', gives: '\1 '}
  - pattern: '(?i)^(?:(?:(?:up|down)graded to|currently|latest|nightly|stable|output from python:|version:?|v\.) +|(?:latest|nightly|stable|main|master) ?\(|\(''[\w-]+'', )(?=[v'']?\d)'
    gives: ''
  - pattern: '(?i)^(?:(?:I|am|I.m|have|it.s|is|us(?:e|ing)|the|one|latest|newest|current(?:ly)?|stable|nightly|release|version|install(?:ed)?|built|from|via|with|by|source|binary|wheel|pypi|docker|(?:google )?colab|default|64.?bit|(?:pip3?|conda(?:-forge)?)(?! \d)|pip(?= [0-7]\.))\b[ ,:;(-]+)+(?=v?\d+\.\d)|^r(?=\d\.\d)'
    gives: ''
    asked: true
  # Git's description of a release, and a local version that was parted from its own.
  - {pattern: '^b(?=''v\d)|^(v\d[\w.]*)-0-g[0-9a-f]+$', gives: '\1'}
  - {pattern: '^(\d[\d.]+) \+ ?(cu\d+|cpu)\b', gives: '\1+\2'}
  - {pattern: '^(\d+\.\d+\.\d+)[_-]?(cu\d+)\b', gives: '\1+\2'}
  - {pattern: '(?i)^(\d+\.\d+\.\d+) (rc\d)\b', gives: '\1\2'}
  # A packager's build, and a series before its release.
  - {pattern: '^((?:\w+-)?\d+\.\d+\.\d+)(?:[_-](?:cuda|py|cp)\d\S*|-\d+ubuntu\S*|-\d$)', gives: '\1'}
  - {pattern: '^(\d+\.\d+) \((\1\.\d+)\)', gives: '\2'}
  # The width of an address, and then the processor.
  - {pattern: '(?i)^64.?bit,? \(?arm\)?$', gives: arm64}
  - {pattern: '(?i)^64.?bit,? \(?(x86_64|amd64|aarch64|arm64|ppc64le)\)?$', gives: '\1'}
  # Windows gives a processor's clock twice.
  - {pattern: '(?<=GHz) +[\d.,]+ GHz$', gives: ''}
  # Python's own spellings.
  - {pattern: '^(3\.\d+\.\d+)\.(?:(a)lpha|(b)eta)\.(\d)', gives: '\1\2\3\4'}
  - {pattern: '^(3\.\d+\.\d+)\.candidate\.', gives: '\1rc'}
  - {pattern: '^\(?(\d), (\d+), (\d+)\)?$', gives: '\1.\2.\3'}
  - {pattern: '^(?:sys.version_info)?\((?:major=)?([23]), (?:minor=)?(\d+), (?:micro=)?(\d+).*', gives: '\1.\2.\3'}
  - {pattern: '(?i)^(?:py|cp|python)([23])(\d\d?)$', gives: 'python \1.\2'}

patterns:
  # In a label: words that leave its meaning alone,
  filler: '^(?:what|which|any) (?:is )?|(?:are|do) you (?:using|use|running|run|have)(?: on)?$|\b(?:versions?(?: of| number| used)?|ver|your|installed|the)\b|版本号?'
  # words that do so at its ends if the rest is known,
  qualifier: '^(?:(?:host|my|local|current|detected|client) )+|(?: (?:and|or|s|v|info|informations?|details|type|name|models?|specs?|used|environment|configuration|distribution|architecture))+$|信息$'
  package qualifier: '^(?:(?:my|local|current|python|openai|nvidia|apache|google|microsoft|hugging ?face|hf) )+|(?: (?:open source|python(?: sdk| client)?|and|or|branch|tag|commit|hash|id|release|library|package|python package|info|information|used))+$'
  # and words for what might be installed, and not for what is.
  hypothetical: '(?i)\((?:latest|required|expected|recommended|minimum|tried)\b[^()]*\)|\(built (?:with|against)\)'
  # A heading for what something was made with.
  build heading: '\b(?:built|compiled|linked|configured) (?:with|against|using)$'
  # Labels that are no package's, even between two that are.
  setting: '\b(?:lr|rate|ratio|dropout|momentum|decay|alpha|beta|gamma|eps|epsilon|sigma|temperature|threshold|tol|tolerance|scale|weight|factor|fraction|top|loss|acc|accuracy|score|auc|f1|mean|std|time|timeout|seconds|size|memory|ram|speed|epochs?)\d?\b'
  # Labels whose value may name anything.
  open label: '(?:.* )?(?:|env|environment|setup|system|hardware|software|framework|libraries|packages|dependencies|stack|specs|instance|server|using|others?|relevant)(?: info\w*| details| and their)?'

  # In a value: what may follow a version under any label,
  remark: '(?i)$|\s*[(\[{@|,;<>''"（，=!~#)]|\s+(?:[-/\\+]|[A-Z]:\\|(?:with|from|via|on|built|installed|cuda|cu\d+|cpu|gpu|for|pypi_0|py\w*_\d+)\b)'
  # what makes it an example or a bound,
  no answer: '\be\.g\b|^(?i:not?|any|all|both) |^[<>]=? ?\d|\bor (?:later|newer|higher|above)'
  # and what makes it a range or a choice.
  not one value: '^\d(?:,|\. )\d|^v?((\d+)\.\d+)(?:\.\d+)?[ -](?!\1\b)\2\.\d+(?:\.\d+)?(?:[\s,]|$)|^[\d.]+ (?:and|or|&) (?:nightly|master|main|latest)|^\d+\.\d+(?:\.\d)?\+(?:\s|$)|^[^(\[]*?\d\.[\dx][\w.+]*(?: \([^()]*\))?\s*(?:[,/&~与和]|->|→|- |and|or|to|vs\.?)\s*v?\d+\.\d'
  whole release: '(?i).*ubuntu.* \d\d\.(?:04|10)|mac.* 1\d\.|win.* 10\.0\.\d{5}|(?!linux \d)\D+\d+(?:\.\d+)?(?![\d.])'
  two releases: '(?i)(?<![\w.])\d\d?(?:\.\d+)*(?: LTS)? ?(?:[/&~→与和]|,(?= ?\d+\.)|->|- |and|or|to|vs\.?) ?(?!10\.0\.)(?:[12]\d|[7-9])(?:\.\d+){0,2}(?![\w.-]| ?(?:bit|g|core|cpu|inch|[x*×]|[ahv]\d|"))'
  # Where CUDA and cuDNN are asked for together, two numbers are a choice only if both are CUDA's.
  two toolkits: '(?<![\d.])(?:8\.0|9\.[0-2]|(1\d\.\d))[\d.]*\W*(?:and|or|to|vs\.?)?\W+v?(?!\1)1\d\.\d|^9\.0[\d.]*\W+9\.[12]\b'
  # NVIDIA names its containers after a library, and numbers them by the month. Mesa is also a graphics driver.
  no release: '(?:torch|tensorflow|tensorrt) 2\d\.\d\d|mesa [12]\d\.'

  # In a run of words: those that show it to be about something else than what is installed,
  doubt: '(?i)(?<![\w.-])(?:not?|n.t|same as|such as|or|but|if|than|vs|versus|e\.g|eg|example|except|instead|before|after|since|until|later|newer|older|above|below|previous\w*|works?|worked|working|fine|fail\w*|br[eo]a?k\w*|crash\w*|error\w*|fix\w*|tr(?:y|ied)|also|requir\w*|needs?|should|must|would|could|recommend\w*|support\w*|\w*compatible|expect\w*|minimum|install|\w+grad(?:e|ing)|bump\w*|to|any|all|both|sys_platform|platform_\w+)(?![\w-])|[<>?#≥]|不|或|与|升级|降级|需要|支持'
  # and those that only join what they name.
  connective: '(?i)(?:I|I.m|we|am|are|is|my|our|an?|the|and|with|on|in|under|of|us(?:e|ing|ed)|run(?:ning)?|have|has|env|environment|setup|system|config\w*|versions?|os|[cg]pus?|count|types?|models?|name|host|machine|server|laptop|card|single|one|nvidia|lts|conda|anaconda|pip|docker|uv|venv|via|from|source|built|installed|kaggle|container|nightly|stable|latest|wheel|apple|silicon|air|pro|intel|amd|arm|aws|ec2|gcp|desktop|(?:google )?colab|v?ram|memory|\d+ ?[gt]i?b?|\d+[ -]?(?:cores?|bits?)|\d|x)(?![a-z0-9_+-]|\.\w)|我们?|使?用|的|是|为|版本|环境|系统|显卡|和'
  platform: '(?i)(?:(?:[klx]?ubuntu|debian|centos|rhel|fedora|rocky|pop[!_ ]*os|manjaro|red ?hat|amazon linux|almalinux|arch linux|linux|mac(?:book| ?os(?: ?x)?)?|os ?x|big sur|monterey|ventura|sonoma|sequoia|windows|win(?=\W?1[01])|wsl)(?: (?:gnu/linux|linux|stream|server|mint|release|version:?|(?-i:[A-Z][a-z]+)(?= \d\d\.\d)))*(?:[ :_-]{0,2}\d+(?:\.\d+)*)?(?: ?(?:lts|pro|home|enterprise|\d\dH\d|sonoma|ventura|monterey|sequoia|tahoe|big sur|catalina|bionic|focal|jammy|noble|buster|bullseye|bookworm))*|x86[_/-]64|amd64|x64|aarch64|arm64)(?![a-z0-9_-])'
  gpu: '(?i)(?<![a-z0-9_.])(?:(?P<before>\d{1,3}) ?[x*×] ?|(?:two|four|eight) )?(?P<model>(?:(?:nvidia|amd|intel(?:\(r\))?|geforce|tesla|quadro|grid|radeon(?: pro)?|instinct|jetson|agx)[ -]+)*(?:[rg]tx(?:\(tm\))?[ -]?(?:pro )?a?\d{3,4}[a-z]??|gt ?\d{3,4}|(?:quadro|tesla|grid|geforce) [a-z]{0,2}\d{2,4}[mc]?|radeon (?:vii|\d{3,4}[ms])|(?:u?hd |iris (?:pro |plus )?)?graphics \d{3}|iris(?:\(r\))? (?:xe|plus|pro)|mx\d{3}|(?:gtx )?titan[ -]?(?:rtx|xp?|v)|rx ?\d{3,4}[ms]?|mi\d{2,3}[ax]?|(?<=pro )w\d{4}|arc(?:\(tm\))? (?:pro )?[ab]\d{2,3}|g?[hb][1-8]00|gb10|h20|a(?:10g?|[18]00|16|[34]0|[2-6][05]00)|[pv]100(?-i:S)?|p40|[lpt]4|l[24]0s?|k[48]0|orin|xavier|(?:(?<=gpu )|(?<=dia )|(?<=rce )|(?<=[x*×卡])|(?<=[x*×] )|(?=\d{4} ?ti))(?:[1-5]0[5-9]0|16[56]0)|(?<=rce )\d{3}mx?)(?:[ _-]?(?:ti|super|d|xtx?|gre|ada|generation|laptop(?: gpu)?|(?:with )?max-q(?: design)?|pcie|sxm\d?|nvl|hbm\de?|\d{2,3}gb?|blackwell|nano|nx))*)(?: ?[x*×] ?(?P<after>\d{1,3}))?(?:(?<=\d)s)?(?![a-z0-9_])'
  card count: '(?i)(?:^|with |, )x?([2-8]|16|two|dual|three|four|six|eight) (?!nodes?\b|machines?|servers?|[gt]i?b?\b|cpus?|cores?)[a-z]|\(x ?(\d\d?)\)|\b(\d\d?) (?:gpus|cards)\b'
  cpu: '(?i)(?:(?:\d+th gen )?(?:intel(?:\(r\))? )?(?:(?:core(?:\(tm\))? ?)?(?:i[3579][ -]\d{4,5}[a-z]{0,2}\d?|ultra [579] \d{3}[a-z]*)|xeon(?:\(r\))?(?: (?:cpu|gold|silver|platinum|bronze))* [\w-]*\d{4}[a-z]*\+?(?: v\d)?)|(?:amd )?(?:epyc|ryzen|threadripper|opteron(?:\(tm\))?)(?: (?:processor|threadripper|pro|ai|max\+?|[3579]))* \d\w{2,6}|(?:apple )?(?-i:M)[1-5](?: (?:pro|max|ultra))?)(?![a-z0-9_-])'
  # What shows that a value is more, or less, than a card's name.
  no card: '(?i:^(?:nvidia|amd|geforce|radeon|tesla|[rg]tx|cuda|corporation| )*$)|,|e\.g|\b(?:and|or|on|is|I|the|[Nn]o|[Yy]es|not|any|\d+x|CPU)\b|\d/|\d\.\d|: '

# The words for each system, and its releases where a snapshot's spelling is certain: another would read as a difference.
systems:
  - name: Linux
    words: 'linux|ubuntu|debian|cent ?os|fedora|red ?hat|rhel|rocky|suse|wsl|pop!|nixos|manjaro|gentoo|\barch\b(?!:)|\bmint\b|elementary os|deepin|euler|raspbian|raspberry pi os|ubunut|\bpop[ _]?os|alpine|\bsles\b|tencentos|anolis|kylin|^(?:1[468]|2[0246])\.04\b'
    releases:
      '(?:ubuntu(?:\W{0,3}(?:linux|server|desktop|version|lts))*\W{0,4}|ubunut |^(?:linux )?)(\d\d)\.(04|10)': 'Ubuntu \1.\2'
      'ubuntu\W?(1[468]|2[0246])(?:04|\.0\.4|\.4)\b': 'Ubuntu \1.04'
      xenial: Ubuntu 16.04
      'ubuntu\W?(1[468]|2[0246])(?![\d.])': 'Ubuntu \1'
      bionic: Ubuntu 18.04
      focal: Ubuntu 20.04
      jammy: Ubuntu 22.04
      noble: Ubuntu 24.04
      '^(?!.*rasp).*stretch(?!.sid)': Debian 9
      '^(?!.*rasp).*buster(?!.sid)': Debian 10
      'bullseye(?!.sid)': Debian 11
      'bookworm(?!.sid)': Debian 12
      'trixie(?!.sid)': Debian 13
      'debian(?: (?:gnu/)?linux)?[ /-]?(\d\d|[7-9])\b': 'Debian \1'
      'cent ?os(?: linux)?(?: release)?[ -]?([78])(?! stream)': 'CentOS Linux \1'
      'cent ?os(?: release)?[ -]?([56])\b': 'CentOS \1'
      'cent ?os (?:stream (?:release )?(\d\d?)|(\d\d?) stream)': 'CentOS Stream \1\2'
      '(?:rhel|red ?hat(?: enterprise)?(?: linux)?)(?: server| workstation)?(?: release)?[ -]?(\d\d?(?:\.\d+)?)\b': 'Red Hat Enterprise Linux \1'
      'rocky(?: linux)?(?: release)? ?(\d\d?(?:\.\d+)?)\b': 'Rocky Linux \1'
      'fedora(?: linux)? ?(3[5-9]|[4-9]\d)\b': 'Fedora Linux \1'
      'fedora[ -]?(2\d|3[0-4])\b': 'Fedora \1'
      'alma ?linux (?:release )?(\d+(?:\.\d+)?)': 'AlmaLinux \1'
      'amazon ?linux (?:release )?(2023|2|(?-i:AMI) 20\d\d\.\d\d)\b': 'Amazon Linux \1'
      'mint[ -](\d\d(?:\.\d)?)': 'Linux Mint \1'
      'pop[!_ ]*os (\d\d\.\d\d)': 'Pop!_OS \1'
      'alpine(?: linux)? v?(3\.\d+(?:\.\d+)?)': 'Alpine Linux \1'
      '(?:sles|suse linux enterprise server) ?(1\d)[ -]?sp(\d)': 'SLES \1.\2'
      'leap (\d\d\.\d)': 'openSUSE Leap \1'
      '((?-i:Alibaba Cloud Linux|elementary OS|Deepin|Anolis OS|openEuler|EulerOS|Oracle Linux Server|TencentOS Server|Scientific Linux|NixOS|Kylin Linux Advanced Server)) (?:release )?(V?\d+(?:\.\d+)?)': '\1 \2'
      manjaro: Manjaro Linux
      gentoo: Gentoo
      'arch ?linux|-with-arch\b': Arch Linux
  - name: Darwin
    words: 'darwin|mac ?os|\bos ?x|\bmac(?:book)?\b|^10\.1[1-5]\.\d$|yosemite|el capitan|sierra|mojave|catalina|big sur|monterey|ventura|sonoma|sequoia'
    releases:
      # Programs built for older systems are told 10.16 or 16.0 by every later one.
      '(?:mac ?os ?x?|os ?x|\bmac|capitan|sierra|mojave|catalina|sur|monterey|ventura|sonoma|sequoia|tahoe)(?: (?!darwin)[a-z ]{3,12})?[ :,(v-]{0,3}(?:version:? )?((?:10\.(?!16)\d+|1[1-5]|2[6-9])(?:\.\d+){0,2})(?![\d"]|.inch)': 'macOS \1'
      '^(10\.1[1-5]\.\d)$': 'macOS \1'
      yosemite: macOS 10.10
      el capitan: macOS 10.11
      '(?<!high )sierra': macOS 10.12
      high sierra: macOS 10.13
      mojave: macOS 10.14
      catalina: macOS 10.15
      big sur: macOS 11
      monterey: macOS 12
      ventura: macOS 13
      sonoma: macOS 14
      sequoia: macOS 15
  - name: Windows
    words: '(?<![a-z])win(?:dows|\b|1[01]|7|32|64)|^w1[01]\b|\bwin[dow]{2,3}s\b'
    releases:
      '\b10\.0\.(?:2[2-9]|[3-9]\d)\d{3}|\b2[26]\d{3}\.\d{3,4}\b|\bw(?:in(?:[dow]{2,3}s)?)?\W{0,2}11(?!\d)': Windows 11
      '^(?!.*(?:server|10\.0\.[2-9])).*(?:\b10\.0\.1\d{4}|\bw(?:in(?:[dow]{2,3}s)?)?\W{0,2}10(?!\d))': Windows 10
      '\bwin(?:dows)?[ -]?(7|8\.1|8)\b': 'Windows \1'

# Words for a package that is not there. The others also mean "not set".
absent: [not installed, module not found, no module, package not found]
absent in a list: [none, missing, not found]

# Lines that have no label, or several. Each match gives these labels their values.
lines:
  - {pattern: '^((?:Linux|Darwin|macOS|Windows)-\d\S+)$', gives: {platform: '\1'}}
  - {pattern: '^(?:Linux|Darwin) +(?:\S+ )?\d+\.\d+\.\S+ (?:#\d|Darwin).*', gives: {platform: '\g<0>'}}
  - {pattern: '^(OS|CPU|GPU|Platform) (?!(?i:version|model|type|name))([A-Z][a-z]+[ (][^:=]*\d[^:=]*)$', gives: {'\1': '\2'}}
  - {pattern: '^(?:Microsoft Windows \[\w+|Version +:) (10\.0\.\d{5})\b', gives: {platform: 'Windows \1'}}
  - {pattern: '^([\w-]+), version (\d\S+)$', gives: {'\1 version': '\2'}}
  - {pattern: '^([\w.-]+) [<>=!][^:]*: +(\S+) \(N?OK\)$', gives: {'\1 version': '\2'}}
  - pattern: '^(?:(\d\S+) (\d\S+) )?sys.version_info\(major=(\d), minor=(\d+), micro=(\d+)'
    gives: {scipy: '\1', numpy: '\2', python: '\3.\4.\5'}
  - pattern: '^(?!.*print.*print).*python\S* -c .*print\((\w+)\.(?:__version__|version\.(cuda))\)["'']$'
    gives: {'\1 \2 version': ''}
  - {pattern: '^Name: ([\w.-]+)\W+Version: (\d\S*)$', gives: {'\1 version': '\2'}}
  - {pattern: '^print\((\w+)\.__version__\) *(?:#|-+>|=>?) *''?(\d[^\s'']*)''?$', gives: {'\1 version': '\2'}}
  # What Python 2 prints for print("NumPy", version).
  - {pattern: '^\(''([A-Za-z][\w-]*)'', ''(\d+\.\d[^'']*)''\)$', gives: {'\1': '\2'}}
  - {pattern: '^Python ([23]\.[\d.]+) : (?:Anaconda|Continuum|Intel)', gives: {python: '\1'}}
  - {pattern: '^(?:PRETTY_NAME|DISTRIB_DESCRIPTION|NAME)="([^"]+)"$', gives: {platform: '\1'}}
  - {pattern: '^(\d\d?) GPUs(?: \((.+)\))?$', gives: {gpu count: '\1', gpu: '\2'}}
  - {pattern: '^\w+\.version\.(?:GIT|COMPILER)_VERSION\b(.*)', gives: {compiler: '\1'}}
  - {pattern: '^\w+ \(((?:[\w-]+ = \d+\.\d+\.\d[\w.]*(?:, |\),?$))+)', gives: {packages: '\1'}}
  - {pattern: '^\(''([A-Z][\w ]+?) *:'', ''([^'']+)''\)$', gives: {'\1': '\2'}}
  # AutoGluon runs CUDA's first number and the driver's version together.
  - {pattern: '^cuda version +: 1\d\.(\d{3}\.\d+(?:\.\d+)?)$', gives: {driver: '\1'}}
  - {pattern: '^Compiler version \(if [^()]*\): *((gcc|clang)\b.*)', gives: {'\2': '\1'}}
  - {pattern: '^(\w.*\d.*) \\n \\l$', gives: {platform: '\1'}}
  # A plugin, and the distribution that brings it.
  - {pattern: '^\w+\.[\w.]+ \(([A-Za-z][\w-]*?)-(\d+\.\d[\w.+]*)\)$', gives: {'\1': '\2'}}
  # MNE tells which BLAS numpy has.
  - {pattern: '^numpy:? +(\d\S+) +(?:\{blas=(\w+)|\((\w+) \S+ with \d+ thread)', gives: {numpy: '\1', blas info: '\2\3'}}
  # Modules named after the native library that they wrap, whose own numbers are unlike these.
  - {pattern: '^OpenSSL:? +([12]\d\.\d+\.\d+)$', gives: {pyopenssl: '\1'}}
  - {pattern: '^mkl:? +([12]\.\d+\.\d+)$', gives: {mkl-service: '\1'}}
  # Unsloth's banner, whose "CUDA" is the card's compute capability.
  - pattern: '^==\(\(====\)\)== +Unsloth ([\d.]+):(?:.* Transformers ?[:=] ?(\S+)\.(?: |$))?(?:.*vLLM: (\S+)\.$)?'
    gives: {unsloth: '\1', transformers: '\2', vllm: '\3'}
  - pattern: '^\\+ +/\| +(?:GPU: )?(.+?)\. (?:Num GPUs = (\d+)\. )?Max memory.*Platform ?[:=] (\w+)'
    gives: {gpu: '\1', gpu count: '\2', platform: '\3'}
  - pattern: '^O\^O/.*orch: (\S+)\. CUDA ?[:=] (\S+)\. CUDA Toolkit ?[:=] (\d+\.\d)(?:.*Triton: (\S+))?'
    gives: {torch: '\1', compute capability: '\2', torch cuda: '\3', triton: '\4'}
  - {pattern: 'Bfloat16 = .*Xformers = (\d\S+)\. ', gives: {xformers: '\1'}}
  # torch divides cuDNN 9's number as if it were 8's, so 9.10.2 comes out as 91.0.2.
  - {pattern: '^CuDNN 9(?:0|(\d))\.(\d)(\.\d+)?', gives: {cudnn: '9.\1\2\3'}}
  - {pattern: '^([\w.-]+):? (not installed)$', gives: {'\1': '\2'}}
  # Python's banner, which may take two lines.
  - {pattern: '^Python ([23]\.\d+\.\d.*\[(?:GCC|Clang|MSC) .*?)(?: on (\w+))?$', gives: {python: '\1', platform: '\2'}}
  - {pattern: '^\[((?:GCC|Clang|MSC) .*)\](?: :[^:]*?)?(?: on (\w+))?$', gives: {compiler: '\1', platform: '\2'}}
  - {pattern: '^(\w+)\.version\.(?:full_)?version$', gives: {'\1 version': ''}}
  # Its CUDA is the newest that the driver can run, which says nothing of what is installed.
  - pattern: 'NVIDIA-SMI \S+ +(?:Driver|KMD) Version: (\S+)(?: +CUDA (?:UMD )?Version: (\S+))?'
    gives: {driver: '\1', cuda driver: '\2'}
  - {pattern: 'Driver Version: (\d{3}\.\S+) +CUDA Version: (\S+)', gives: {driver: '\1', cuda driver: '\2'}}
  - {pattern: '(?i)^(?=.*nvidia.smi)(?:nvidia.smi\W+)?cuda\b[^\d,]*(1\d\.\d)\D*$', gives: {cuda driver: '\1'}}
  - {pattern: '^(?:Device|Name): cuda:\d+ (.+?)(?: : \w+)?$', gives: {gpu: '\1'}}
  - {pattern: '^(\w+) +\d\S+ .*\(you have (\S+)\)$', gives: {'\1': '\2'}}
  - {pattern: '^(\d+\.\d\S*) : ([A-Za-z][\w-]*)$', gives: {'\2': '\1'}}
  - {pattern: '^(?!(?:latest|master|main|nightly|stable) )([a-z][\w.-]*) \((\d+\.\d[\w.+]*)\)$', gives: {'\1': '\2'}}
  - {pattern: '^# GPU: ?(.+)', gives: {gpu: '\1'}}
  - {pattern: '^(\w+) : (?:OS|Machine)$', gives: {platform: '\1'}}
  - {pattern: '^3\.\d+\.\d+\w* (?:\((?:main|default|tags/|v3)|\| packaged by ).*', gives: {python: '\g<0>'}}
  - {pattern: '^Python ([23]\.[\d.]+) on ([\w .()-]{3,30})$', gives: {python: '\1', platform: '\2'}}
  - {pattern: '^Cuda compilation tools, release ([\d.]+)', gives: {nvcc: '\1'}}
  - {pattern: 'PyTorch built with:(?:\\n.)?$', gives: {pytorch built with: ''}}
  - {pattern: '^gcc \(.*\) (\d[\d.]+)', gives: {gcc: '\1'}}
  - {pattern: '^(\d+) (?:logical CPU cores|: CPU\(s\)$)', gives: {cpu count: '\1'}}
  - {pattern: '\[(\d+)\] _XpuDeviceProperties\(name=.([^''"]+)', gives: {gpu 0: '\2'}}
  - {pattern: '(?:^|: )__glibc=([\d.]+)=', gives: {glibc: '\1'}}
  - {pattern: '(?:^|: )__cuda=([\d.]+)=', gives: {cuda driver: '\1'}}
  - {pattern: '(?:^|: )__osx=([\d.]+)=', gives: {platform: 'macOS \1'}}
  - pattern: '^Ultralytics (?:YOLOv)?(\S+) .{0,12}Python-(\S+) torch-(\S+) (?:CUDA:\d \((.*, \d+MiB)\)|(?:CPU|MPS) \((.*)\))?'
    gives: {ultralytics: '\1', python: '\2', torch: '\3', gpu: '\4', cpu: '\5'}
  - {pattern: '^platform (\w+) -- Python (\S+), pytest-(\S+),', gives: {platform: '\1', python: '\2', pytest: '\3'}}

# Tools' reports, known by labels that they all have (`a|b` is either). The first that fits names the
# source. Its `labels` outrank those above; an empty list ignores one. With `packages: no`, other
# labels are never packages, with `packages: known` only if the catalogue has them, and with
# `packages: at the margin` only if they are not indented either.
# `unless` is a label and a pattern that its value must not have.
reports:
  - name: vllm-env
    signs: [vllm, &torch "is debug build|is cuda available|cuda used to build pytorch|is xnnpack available|[pip]"]
    packages: known
    labels: &collect-env
      cudnn: []
      rocm: []
      name: [brand]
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
  - {name: mmengine-env, signs: [sys platform|pytorch built with, cuda available]}
  - {name: jax-env, signs: [jaxlib, process count|jax devices]}
  - {name: cupy-config, signs: [cupy, cuda root]}
  - {name: polars-versions, signs: [polars, index type]}
  - {name: xarray-versions, signs: [xarray, libhdf5], labels: {conda: [package.conda]}}
  - {name: pandas-versions, signs: [pandas, commit|python bits]}
  - {name: sklearn-versions, signs: [sklearn, executable|python dependencies|python deps]}
  - {name: diffusers-env, signs: [diffusers, platform, &hub "huggingface hub|using gpu in script"]}
  - {name: accelerate-env, signs: [accelerate, accelerate bash location|accelerate default config]}
  - {name: transformers-env, signs: [transformers, platform, *hub]}
  - {name: datasets-env, signs: [datasets, platform, pyarrow]}
  - {name: pennylane-about, signs: [pennylane, devices], labels: {catalyst: [package.pennylane-catalyst]}}
  - {name: watermark, signs: [python implementation, ipython]}
  - {name: session-info, signs: [session info]}
  # Its tensorflow flavor writes TensorFlow's version as keras_version.
  - {name: mlflow-model, signs: [flavors], packages: known, labels: {tensorflow keras: [package.tensorflow]}}
  - {name: numpy-runtime, signs: [numpy|user api, simd extensions], labels: {found: [numpy features]}}
  # The compilers and Cython that it names are those of the machine that built numpy.
  - name: numpy-config
    signs: ["build dependencies|blas opt info|openblas64 info|openblas info"]
    packages: at the margin
    labels: {found: [numpy features], blas name: [blas], libraries: [blas], blas: [blas.version],
      build cpu: [], build system: []}
  - {name: threadpoolctl, signs: [user api, internal api]}
  - {name: conda-info, signs: [active environment, conda], labels: {conda: [package.conda]},
    unless: {active environment: '^(?!base$|None$)'}}
  - {name: conda-info, signs: [root environment, conda], labels: {conda: [package.conda]},
    unless: {default environment: '[/\\]envs[/\\]'}}
  # Its Python is that of the base environment, and not that of the active one.
  - {name: conda-info, signs: [virtual packages], packages: no, labels: {python: []}}
  - {name: conda-info, signs: [base environment|root environment, conda], packages: no, labels: {python: []}}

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
  hf-hub: huggingface-hub
  hugging-face-hub: huggingface-hub
  imblearn: imbalanced-learn
  iris: scitools-iris
  jax-jaxlib: jax
  jupyter-client: jupyter-client
  jupyter-core: jupyter-core
  jupyter-notebook: notebook
  jwt: pyjwt
  lgb: lightgbm
  lxml-etree: lxml
  markdown-it: markdown-it-py
  mmdetection: mmdet
  mpl: matplotlib
  msgpack-python: msgpack
  multipart: python-multipart
  nio: pynio
  np: numpy
  opencv: opencv-python
  onnx-runtime: onnxruntime
  paddle: paddlepaddle
  pd: pandas
  pil: pillow
  pyg: torch-geometric
  pytables: tables
  pythonjsonlogger: python-json-logger
  pytorch: torch
  pytorch-geometric: torch-geometric
  pytroch: torch
  serial: pyserial
  skimage: scikit-image
  sklearn: scikit-learn
  skmisc: scikit-misc
  socks: pysocks
  tenserflow: tensorflow
  tensoflow: tensorflow
  tf: tensorflow
  tfp: tensorflow-probability
  torch-trt: torch-tensorrt
  transformer: transformers
  trt: tensorrt
  trt-llm: tensorrt-llm
  umap: umap-learn
  websocket: websocket-client
  wx: wxpython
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
  - {pattern: '(ubuntu:?\d\d\.\d\d)|[-:](bullseye|bookworm|trixie)', gives: {platform: 'Linux \1\2'}}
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
