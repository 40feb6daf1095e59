"""Collectors on hand-made /proc and /sys trees, for machines that the tests don't run on."""

import json
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from envdiff.agent import snapshot
from envdiff.agent.collectors import blas, cpu, cuda, gpu, limits, packages, system, tpu
from envdiff.agent.shared.host import Host
from envdiff.agent.shared.record import Record

GIB = 2**30
SITE = "/env/site-packages"
MEMORY = {"/proc/meminfo": f"MemTotal: {64 * 2**20} kB\nSwapTotal: {8 * 2**20} kB"}
EIGHT_CPUS = {"/proc/self/status": "Cpus_allowed_list:\t0-5,8-9"}


def collect(collector, files, **environ):
    root = Path("machine").resolve()
    for path, text in files.items():
        (root / path[1:]).parent.mkdir(parents=True, exist_ok=True)
        (root / path[1:]).write_text(text)
    host = Host({"search_path": [SITE], "timeout": 5}, str(root), environ)
    host.platform, host.prefix = "linux", "/env"
    record = Record()
    collector.collect(host, record)
    return record


def facts(record, *keys):
    return [record.facts[key] for key in keys]


def installed(name, version):
    return {f"{SITE}/{name}-{version}.dist-info/METADATA": f"Name: {name}\nVersion: {version}"}


def test_cgroup_v2_takes_the_tightest_ancestor():
    group = "/sys/fs/cgroup/pod"
    record = collect(
        limits,
        {
            **MEMORY,
            "/proc/self/cgroup": "0::/pod/app",
            "/proc/self/mountinfo": "1 0 0:1 / /sys/fs/cgroup rw - cgroup2 cgroup2 rw",
            f"{group}/memory.max": str(4 * GIB),
            f"{group}/cpu.max": "150000 100000",
            f"{group}/app/memory.max": "max",
            f"{group}/app/memory.swap.max": "0",
            f"{group}/app/cpu.max": "max 100000",
        },
    )
    assert facts(record, "limits.memory", "limits.swap", "limits.cpu_quota") == [4 * GIB, 0, 1.5]


def test_cgroup_v1_owns_its_controllers_on_a_hybrid_system_and_in_a_namespace():
    record = collect(
        limits,
        {
            **MEMORY,
            "/proc/self/cgroup": "4:memory:/docker/abc\n2:cpu,cpuacct:/\n0::/",
            "/proc/self/mountinfo": "1 0 0:1 / /cg/unified rw - cgroup2 cgroup2 rw\n"
            "2 0 0:2 /docker/abc /cg/my\\040memory rw - cgroup cgroup rw,memory\n"
            "3 0 0:3 /../.. /cg/cpu rw shared:1 - cgroup cgroup rw,cpu,cpuacct",
            "/cg/unified/memory.max": "1",
            "/cg/my memory/memory.limit_in_bytes": str(2 * GIB),
            "/cg/my memory/memory.memsw.limit_in_bytes": str(3 * GIB),
            "/cg/cpu/cpu.cfs_quota_us": "200000",
            "/cg/cpu/cpu.cfs_period_us": "100000",
        },
    )
    assert facts(record, "limits.memory", "limits.swap", "limits.cpu_quota") == [2 * GIB, GIB, 2]


def test_without_a_cgroup_limit_the_machine_is_the_limit():
    files = {
        **MEMORY,
        "/proc/self/cgroup": "4:memory:/",
        "/proc/self/mountinfo": "2 0 0:2 / /cg rw - cgroup cgroup rw,memory",
        "/cg/memory.limit_in_bytes": "9223372036854771712",
        "/proc/self/limits": "Max stack size            8388608              unlimited    bytes",
    }
    keys = ("limits.memory", "limits.swap", "limits.cpu_quota", "limits.stack", "limits.stack_hard")
    expected = [64 * GIB, 8 * GIB, "unlimited", 8388608, "unlimited"]
    assert facts(collect(limits, files), *keys) == expected


def test_limits_are_unknown_without_proc():
    record = collect(limits, {})
    assert (record.facts, list(record.unknown)) == ({}, ["limits.*"])


def test_an_arm_processor_has_no_model_name():
    core = "Features\t: fp asimd {}\nCPU implementer\t: 0x41\nCPU part\t: {}\n\n"
    cores = core.format("sve bf16", "0xd40") + core.format("bf16", "0xd0b")
    record = collect(cpu, {"/proc/cpuinfo": cores, **EIGHT_CPUS})
    keys = ("cpu.model", "cpu.simd", "cpu.features", "cpu.count")
    assert facts(record, *keys) == ["Cortex-A76 + Neoverse-V1", "neon", "bf16", 8]


def test_alpine_in_a_container():
    files = {
        "/etc/os-release": 'NAME="Alpine Linux"\nVERSION_ID=3.20.1',
        "/proc/self/maps": "7f00-7f01 r-xp 0 0:1 2 /lib/ld-musl-x86_64.so.1",
        "/lib/apk/db/installed": "P:musl\nV:1.2.5-r0",
        "/.dockerenv": "",
    }
    record = collect(system, files, TZ="Europe/Berlin", LANG="C", LC_NUMERIC="de_DE")
    keys = ("os.release", "libc.name", "libc.version", "os.container", "os.timezone", "os.locale")
    expected = ["Alpine Linux 3.20.1", "musl", "1.2.5", True, "Europe/Berlin", "de_DE"]
    assert facts(record, *keys) == expected


@pytest.mark.parametrize(("environ", "count"), [({}, 2), ({"HIP_VISIBLE_DEVICES": "1"}, 1)])
def test_amd_gpus_from_sysfs(environ, count):
    nodes = "/sys/class/kfd/kfd/topology/nodes"
    files = {f"{nodes}/0/properties": "simd_count 0", "/sys/module/amdgpu/version": "6.7.0"}
    for node in (1, 2, 3):
        properties = f"simd_count 416\ngfx_target_version 90010\ndrm_render_minor {127 + node}"
        files[f"{nodes}/{node}/properties"] = properties
        files[f"{nodes}/{node}/mem_banks/0/properties"] = f"size_in_bytes {64 * GIB}"
    files |= {"/dev/dri/renderD128": "", "/dev/dri/renderD129": ""}
    keys = ("gpu.count", "gpu.vendor", "gpu.model", "gpu.memory", "gpu.driver")
    assert facts(collect(gpu, files, **environ), *keys) == [
        count,
        "amd",
        "gfx90a",
        64 * GIB,
        "6.7.0",
    ]


@pytest.mark.parametrize(("slot", "count"), [("0000:03:00.0", 1), ("0000:00:02.0", 0)])
def test_intel_cards_from_sysfs(slot, count):
    files = {}
    for node in ("card0", "renderD128"):
        uevent = f"DRIVER=xe\nPCI_ID=8086:E20B\nPCI_SLOT_NAME={slot}"
        files |= {f"/dev/dri/{node}": "", f"/sys/class/drm/{node}/device/uevent": uevent}
    keys = ("gpu.count", "gpu.vendor", "gpu.compute_capability", "gpu.driver")
    expected = [1, "intel", "8086:E20B", "xe"] if count else [0, None, None, None]
    assert facts(collect(gpu, files), *keys) == expected


def test_apples_chip_is_its_gpu():
    host, record = Host({}, "nowhere", {}), Record()
    host.platform, host.command = "darwin", lambda argv: "Apple M2 Pro"
    gpu.collect(host, record)
    cpu.collect(host, record)
    assert facts(record, "gpu.model", "gpu.count", "cpu.simd") == ["Apple M2 Pro", 1, "neon"]


def test_no_gpu_is_a_fact_and_not_a_failure():
    record = collect(gpu, {})
    assert (facts(record, "gpu.count", "gpu.model"), record.failed) == ([0, None], {})


def test_tpus_from_the_pci_bus():
    files = {}
    for slot, device in enumerate(["0x0063", "0x0063", "0x0042"]):
        files[f"/sys/bus/pci/devices/{slot}/vendor"] = "0x1ae0"
        files[f"/sys/bus/pci/devices/{slot}/device"] = device
    assert facts(collect(tpu, files), "tpu.model", "tpu.count") == ["v5e", 2]


TORCH = {
    **installed("torch", "2.6.0"),
    f"{SITE}/torch/version.py": "__version__ = '2.6.0+cu124'\ncuda: Optional[str] = '12.4'\n",
    **installed("nvidia_cudnn_cu12", "9.1.0.70"),
    **installed("nvidia_cudnn_cu11", "8.5.0.96"),
    **installed("nvidia_cublas_cu12", "12.4.5.8"),
}
RIVAL = {"/opt/lib/libcudnn.so.9.8.0": "", "/opt/lib/libcudnn.so.9": ""}


def test_the_frameworks_cuda_is_apart_from_the_toolkit():
    files = {
        **TORCH,
        "/usr/local/cuda/include/cuda.h": "#define CUDA_VERSION 13000",
        "/usr/lib64/libnccl.so.2.21.5": "",
    }
    record = collect(cuda, files)
    keys = ("cuda.runtime", "cuda.toolkit", "cuda.cudnn", "cuda.cublas", "cuda.nccl")
    assert facts(record, *keys) == ["12.4", "13.0", "9.1.0", "12.4.5.8", "2.21.5"]
    assert (record.facts["build.torch.variant"], record.warnings) == ("cu124", [])


def test_a_rival_copy_is_flagged_and_loses_to_torchs_own():
    record = collect(cuda, TORCH | RIVAL, LD_LIBRARY_PATH="/opt/lib")
    assert record.facts["cuda.cudnn"] == "9.1.0"
    assert "libcudnn 9.8.0" in record.warnings[0]["message"]


def test_a_rival_copy_loses_to_jaxs_wheels():
    files = {
        **installed("jax_cuda13_plugin", "0.7.2"),
        **installed("nvidia_cuda_runtime", "13.0.88"),
        **installed("nvidia_cudnn_cu13", "9.13.0.50"),
    }
    record = collect(cuda, files | RIVAL, LD_LIBRARY_PATH="/opt/lib")
    assert facts(record, "cuda.runtime", "cuda.cudnn") == ["13.0", "9.13.0"]


@pytest.mark.parametrize(("stated", "version"), [("12.5.1", "12.5.1"), ("64_112", "11.2")])
def test_tensorflows_build_and_its_taste_for_a_rival_copy(stated, version):
    source = f"build_info = collections.OrderedDict([('cuda_version', '{stated}'), ('x', '9')])"
    files = {
        **installed("tensorflow", "2.18.0"),
        **installed("nvidia_cudnn_cu12", "9.3.0.75"),
        f"{SITE}/tensorflow/python/platform/build_info.py": source,
    }
    record = collect(cuda, files | RIVAL, LD_LIBRARY_PATH="/opt/lib")
    assert facts(record, "cuda.runtime", "cuda.cudnn") == [version, "9.8.0"]


@pytest.mark.parametrize(
    ("has_wheel", "path", "source", "version"),
    [
        (False, "/opt/lib", "", "9.8.0"),
        (True, "", "def preload_dlls(): ...", "9.1.0"),
        (True, "/opt/lib", "", "9.8.0"),
        (True, "/opt/lib", "def preload_dlls(): ...", "unknown"),
    ],
)
def test_onnx_runtime_loads_a_wheel_only_if_the_job_asks(has_wheel, path, source, version):
    files = {
        **installed("onnxruntime_gpu", "1.22.0"),
        **(installed("nvidia_cudnn_cu12", "9.1.0.70") if has_wheel else {}),
        f"{SITE}/onnxruntime/__init__.py": source,
        f"{SITE}/onnxruntime/capi/build_and_package_info.py": "cuda_version = '12.2'",
    }
    record = collect(cuda, files | RIVAL, LD_LIBRARY_PATH=path)
    assert facts(record, "cuda.runtime", "cuda.cudnn") == ["12.2", version]


@pytest.mark.parametrize(
    ("files", "model"),
    [
        ({"/proc/device-tree/compatible": "nvidia,p3701-0005\0nvidia,tegra234\0"}, "Orin"),
        ({}, "unknown"),
    ],
)
def test_a_jetson_without_nvml_has_a_gpu(files, model):
    release = {"/etc/nv_tegra_release": "# R35 (release), REVISION: 3.1, GCID: 1, BOARD: t186ref"}
    record = collect(gpu, files | release)
    assert facts(record, "gpu.count", "gpu.model", "gpu.driver") == [1, model, "35.3.1"]


@pytest.mark.parametrize(("true", "release"), [("14.5", "macOS 14.5"), (None, None)])
def test_macos_is_not_what_it_tells_older_programs(true, release):
    folder = Path("System/Library/CoreServices")
    folder.mkdir(parents=True)
    for name, version in (("SystemVersion", "10.16"), (".SystemVersionPlatform", true)):
        (folder / f"{name}.plist").write_text(f"<key>ProductVersion</key><string>{version}<")
    host, record = Host({}, str(Path.cwd()), {}), Record()
    host.platform = "darwin"
    system.collect(host, record)
    assert record.facts.get("os.release") == release


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("gcc"), reason="needs Linux's gcc")
def test_the_compiler_is_the_one_on_the_path():
    banner = subprocess.check_output(["gcc", "--version"], text=True).partition("\n")[0]
    found, missing = Record(), Record()
    system.collect_compilers(Host({}), found)
    system.collect_compilers(Host({}, environ={"PATH": "/nowhere"}), missing)
    assert found.facts["compiler.gcc"] in banner.split()
    assert missing.facts == {"compiler.gcc": None, "compiler.clang": None}


@pytest.mark.parametrize(
    ("vendor", "environ", "threads"),
    [
        ("openblas", {}, 8),
        ("openblas", {"OMP_NUM_THREADS": "4,2"}, 4),
        ("openblas", {"OMP_NUM_THREADS": "4", "OPENBLAS_NUM_THREADS": "2"}, 2),
        ("openblas", {"OMP_NUM_THREADS": "64", "MKL_NUM_THREADS": "1"}, 8),
        ("openblas", {"OMP_NUM_THREADS": "0"}, 8),
        ("mkl", {"OMP_NUM_THREADS": "4", "MKL_NUM_THREADS": "3"}, 3),
        ("mkl", {"MKL_NUM_THREADS": "16", "MKL_DYNAMIC": "false"}, 16),
        ("blis", {}, 1),
    ],
)
def test_threads_follow_from_variables_and_affinity_together(vendor, environ, threads):
    files = {f"/env/conda-meta/libblas-3.9.0-1_{vendor}.json": "{}", **EIGHT_CPUS}
    assert facts(collect(blas, files, **environ), "blas.vendor", "blas.threads") == [
        vendor,
        threads,
    ]


def test_a_collector_that_breaks_or_hangs_loses_only_its_own_facts():
    release = threading.Event()
    collectors = {
        lambda host, record: record.facts.update(kept=1): ("kept",),
        lambda host, record: record.facts.update(half=1) or 1 / 0: ("broken.*",),
        lambda host, record: release.wait(): ("stuck.*",),
    }
    record = snapshot.collect(Host({"timeout": 1}), collectors)
    release.set()
    assert record.facts == {"kept": 1}
    assert "ZeroDivisionError" in record.failed["broken.*"]
    assert "did not finish" in record.failed["stuck.*"]


@pytest.mark.parametrize(
    ("url", "channel", "subdir"),
    [
        ("https://example.invalid/conda-forge/linux-64", "conda-forge", "linux-64"),
        ("https://me:s3cret@example.invalid/t/s3cret/team/noarch", "team", "noarch"),
        ("https://example.invalid/pkgs/main/osx-arm64", "pkgs/main", "osx-arm64"),
        ("https://example.invalid/nv/label/cuda-12.1/win-64", "nv/label/cuda-12.1", "win-64"),
        ("https://example.invalid/t/s3cret/linux-64", "", "linux-64"),
        ("file:///home/s3cret/linux-64", "", "linux-64"),
    ],
)
def test_a_conda_package_has_its_channels_name_and_no_address(url, channel, subdir):
    text = json.dumps({"url": f"{url}/_openmp_mutex-4.5-2_gnu.conda"})
    record = collect(packages, {"/env/conda-meta/_openmp_mutex-4.5-2_gnu.json": text})
    assert record.evidence["conda"]["_openmp_mutex"] == {
        "version": "4.5",
        "build": "2_gnu",
        "channel": channel,
        "subdir": subdir,
        "key": "library.openmp-mutex",
    }
