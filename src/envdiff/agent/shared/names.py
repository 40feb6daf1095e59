"""One spelling for each name, whether it comes from a machine or from a pasted listing."""

from __future__ import annotations

import re
from typing import Collection

_SEPARATORS = re.compile(r"[-_.]+")

_BUILD_PARTS = ("wheel", "digest", "conda", "variant", "commit", "blas", "cuda")
_CONDA_TO_PYPI = {
    "brotli-python": "brotli",
    "dask-core": "dask",
    "geopandas-base": "geopandas",
    "matplotlib-base": "matplotlib",
    "msgpack-python": "msgpack",
    "nbconvert-core": "nbconvert",
    "numpy-base": "numpy",
    "py-lief": "lief",
    "py-lightgbm": "lightgbm",
    "py-opencv": "opencv-python",
    "py-xgboost": "xgboost",
    "pyarrow-core": "pyarrow",
    "pytables": "tables",
    "python-blosc": "blosc",
    "python-blosc2": "blosc2",
    "python-duckdb": "duckdb",
    "python-fastjsonschema": "fastjsonschema",
    "python-flatbuffers": "flatbuffers",
    "python-graphviz": "graphviz",
    "python-libarchive-c": "libarchive-c",
    "python-lmdb": "lmdb",
    "python-tzdata": "tzdata",
    "python-xxhash": "xxhash",
    "pytorch": "torch",
    "seaborn-base": "seaborn",
    "tensorflow-base": "tensorflow",
    "torchtriton": "triton",
}
# These stay text until conda is met: compiling them would slow every snapshot.
_CONDA_NATIVE = (
    r"lib(?!rosa|cst|clang$|pysal|sass|mambapy|archive-c|tmux|retranslate).*"
    r"|(?:xorg|xcb|fonts?|aws-c|gst|m2w64|ld-impl|r)-.*|cuda-(?!python|bindings|core|pathfinder).*"
    r"|.*-(?:linux-64|linux-aarch64|osx-64|osx-arm64|win-64|mutex|cpp)|vs20\d\d-runtime|"
    + "|".join(
        """alsa-lib aom aws-checksums blas blas-devel blis blosc brotli brotli-bin bzip2 c-ares
        c-blosc2 ca-certificates cairo cfitsio charls cpuonly cudatoolkit cudnn curl cyrus-sasl
        dav1d dbus eigen expat ffmpeg fftw fontconfig freeglut freetype fribidi geos geotiff gettext
        gflags giflib glib glib-tools glog gmp gnutls graphite2 graphviz gsl gstreamer harfbuzz hdf4
        hdf5 icc-rt icu intel-openmp jasper jbig jpeg jxrlib keyutils krb5 lame lcms2 leptonica lerc
        llvm-openmp lz4-c lzo magma metis mkl mkl-devel mkl-include mpc mpfr mpg123 mpi mpich nccl
        ncurses nettle nodejs nomkl nspr nss onednn openblas opencv openh264 openjpeg openldap
        openmpi openssl orc pandoc pango pcre pcre2 pixman proj pthread-stubs python-abi pytorch-cpu
        pytorch-cuda pytorch-gpu pytorch-select qhull qt qt-main qt6-main qtbase re2 readline s2n
        sleef snappy sqlite suitesparse svt-av1 tbb tbb-devel tesseract tflow-select tk tzdata ucrt
        ucx unixodbc utf8proc vc vc14-runtime vcomp14 winpty x264 x265 xkeyboard-config xxhash xz
        yaml zeromq zfp zlib zlib-ng zstd""".split()  # noqa: SIM905
    )
)
_NATIVE_BUILD = r"(?!.*(?:py|cp3))(?:.*_)?h[0-9a-f]{7}_\w+"
# Python packages whose conda package is a wrapper or a binary, and so has a native build string.
_PYTHON_DESPITE_BUILD = ("mlflow", "tensorflow", "keras", "ruff", "uv", "py", "jupyter", "faiss")
_BLAS_VENDORS = ("openblas", "mkl", "accelerate", "blis", "netlib")
_ARCHITECTURES = {"aarch64": "arm64", "amd64": "x86_64", "x64": "x86_64", "i686": "x86"}
_SIMD_LEVELS = (
    ("avx512f", "avx512"),
    ("avx2", "avx2"),
    ("avx", "avx"),
    ("sse4_2", "sse4"),
    ("sse2", "sse2"),
    ("sve", "sve"),
    ("asimd", "neon"),
    ("neon", "neon"),
)


def normalize(name: str) -> str:
    """The PEP 503 form."""
    return _SEPARATORS.sub("-", name).lower().strip("-")


def normal_key(key: str) -> str:
    """A fact's key, or a pattern, with its package named as a snapshot names it."""
    section, _, name = key.partition(".")
    if section not in ("package", "library", "build"):
        return key
    package, dot, part = name.rpartition(".")
    if section == "build" and dot and (part in _BUILD_PARTS or "*" in part):
        return f"build.{normalize(package)}.{part}"
    return key if section == "build" else f"{section}.{normalize(name)}"


def conda_channel(location: str) -> tuple[str, str]:
    """The names of a channel and its subdir, from either's address. No host or token is kept."""
    address = re.sub(r"/[^/]+\.(?:conda|tar\.bz2)(?:#.*)?$|[?#].*", "", location).rstrip("/")
    parts = re.sub(r"^\w+://[^/]*|/t/[^/]+", "", address).strip("/").split("/")
    subdir = parts.pop() if re.fullmatch(r"noarch|(?:linux|osx|win)-\w+", parts[-1]) else ""
    count = 3 if parts[-2:-1] == ["label"] else 2 if parts[-2:-1] == ["pkgs"] else 1
    name = "/".join(parts[-count:])
    is_folder = re.match(r"file:|[/~]|[A-Za-z]:", address)
    return name if re.fullmatch(r"[\w./-]{1,60}", name) and not is_folder else "", subdir


def conda_fact(name: str, build: str = "") -> str | None:
    """The key for a conda package whose files can't be seen. Python has keys of its own."""
    name = normalize(name)
    if name == "python":
        return None
    built_as_native = re.fullmatch(_NATIVE_BUILD, build) and not name.startswith(
        _PYTHON_DESPITE_BUILD
    )
    if built_as_native or re.fullmatch(_CONDA_NATIVE, name):
        return f"library.{name}"
    return f"package.{_CONDA_TO_PYPI.get(name, name)}"


def blas_vendor(text: str) -> str | None:
    return next((vendor for vendor in _BLAS_VENDORS if vendor in text.lower()), None)


def conda_blas_vendor(name: str, build: str) -> str | None:
    """conda selects a BLAS through the build string of ``libblas`` or ``blas``."""
    return blas_vendor(build) if name in ("libblas", "blas") else None


def architecture(text: str) -> str:
    return _ARCHITECTURES.get(text.lower(), text.lower())


def simd_level(flags: Collection[str]) -> str | None:
    return next((level for flag, level in _SIMD_LEVELS if flag in flags), None)
