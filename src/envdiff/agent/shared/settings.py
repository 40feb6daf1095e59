"""Which of an application's own settings are known to be harmless. All others are withheld.

No list of secrets' names is ever complete, so the question is put the other way round. A value is
kept if it is too simple to be a secret, or if it is named as a setting and looks like one.
"""

from __future__ import annotations

import re
from typing import Sequence

from .redact import is_password_name, is_secret_name, looks_random, words_of


def _set(words: str) -> frozenset[str]:
    return frozenset(words.upper().split())


# The last word of a name whose value is one of the program's choices, or a file.
_CHOICES = _set(
    """accelerator accuracy act activation agg aggregation algo algorithm approach arch architecture
    attention attn aug augmentation average averaging backbone backend behavior behaviour booster
    branch cache calibration case channel checkpoint choice ckpt class classifier codec col color
    colour column compression criterion currency curve dataset date decoder delimiter device dir
    direction directory distance distribution driver dtype edition embedding encoder encoding engine
    estimator feature field file filename filter flag flavor flavour folder format formula framework
    freq frequency func function id2label impl implementation imputation imputer init initializer
    integrator interp interpolation kernel kind label lang language layer layout level locale loss
    method metric mode model module monitor norm normalisation normalise normalization normalize
    normalizer objective op operation opt optim optimiser optimization optimizer option order
    ordering pad padding path penalty period pipeline platform policy pooling precision preprocess
    preprocessing preprocessor preset profile provider quant quantization reduce reduction
    regularization regularizer release resample resampling revision rounding rule sampler sampling
    scale scaler scaling sched schedule scheduler schema scheme scoring separator setting side
    smoothing solver sort split stage statistic strategy style subset suffix task tier timezone
    tokenizer transform truncation type tz unit variant version weight weighting window zone"""
)
# These say too little of a word, but enough of a file's name.
_HOLDERS = _set("config data env environment input output")
# These say where something lies, and not what it is.
_PLACES = _set("cache dir directory file filename folder path")
# Any word of a name whose value is a number.
_AMOUNTS = _set(
    """alpha batch beta bias bin bit block budget buffer byte capacity chunk clip coef coefficient
    col constant context count cutoff day decay degree delta depth dim dropout epoch eps epsilon
    dimension every factor fold fraction frame gain gamma head height hidden horizon index interval
    iter iteration k lambda len length limit lr margin max mean min momentum multiplier n num offset
    param parameter patience position radius rate ratio resolution round row sample second seed
    shape shift sigma size sr state std step stride temperature thread threshold timeout tol token
    tolerance total tree trial vocab warmup width worker year"""
)
_QUANTITIES = _CHOICES | _HOLDERS | _AMOUNTS
_FILLERS = _set("cls fn id list name or str target use used value values")
_PERSONAL = _set(
    """account card email host hostname lat latitude lng login lon longitude mail phone server user
    username"""
)
_PRIVATE_SECTIONS = _set("account header headers login smtp totp vault wallet")
_COMMAND_LINES = _set("flags options settings")
_COUNTED = _set("max min n num")
_WORDS = _set(
    """true false yes no on off none null nan inf auto default enabled disabled all any always never
    low medium high small base large tiny full half single double mixed fast slow exact approx
    approximate accurate precise strict safe simple standard normal robust legacy old new stable
    debug info warning error dev development staging prod production train training test eval val
    validation left right center up down even ceil floor round trunc first last asc desc min max sum
    mean median avg std log sqrt exp l minmax zscore linear cubic bilinear bicubic nearest lanczos
    cosine constant step uniform gaussian random same valid reflect zero zeros float bfloat int uint
    fp bf tf bool cpu gpu cuda mps tpu rocm xla relu gelu silu tanh sigmoid softmax swish adam adamw
    sgd rmsprop lbfgs svd qr lu cholesky mse mae rmse auc accuracy eager sdpa rgb bgr gray utf ascii
    json csv utc metric imperial v e x"""
)
_EXTENSIONS = _set(
    """arrow bin cfg ckpt csv db feather gguf gz h5 hdf5 ini joblib jpg json jsonl keras log nc npy
    npz onnx parquet pb pickle pkl png pt pth py safetensors sqlite tar tif toml tsv txt wav xlsx
    xml yaml yml zarr zip"""
)
_ALSO_DOMAINS = _set("nc pt py zip")
_IN_FILE_NAMES = _WORDS | _EXTENSIONS | _QUANTITIES | _set("best ema final latest")
_LIBRARIES = _set("flax jax keras nn np numpy optax scipy sklearn tf torch torchvision")
_REVISIONS = _set("checksum commit revision sha sha1 sha256")
_NUMBER = re.compile(r"[-+]?(?:\d{1,30}\.?\d{0,30}|\.\d{1,30})(?:[eE][-+]?\d{1,3})?", re.ASCII)
_ADDRESS = (
    r"\w\.\w+\.(?:net|ai|dev|de|uk|fr|cn)$|"
    r"(?:\d+\.){3}\d|\w\.(?:internal|intranet|local|lan|corp|svc|example|com|org|io|cloud)\b"
)
_CREDENTIAL_FILE = re.compile(
    r"(?:^|/)(?:\.(?:ssh|aws|azure|gnupg|kube|docker|kaggle|oci)|gcloud|secrets?)/"
    r"|(?:^|/)(?:[._](?:netrc|pgpass|pypirc|npmrc|my\.cnf|s3cfg|boto|databrickscfg)|id_[a-z0-9]+"
    r"|(?:[^/]*\.)?env(?:rc)?(?:\.[^/]*)?(?<!\.py)"
    r"|pip\.conf|shadow|kubeconfig|[^/]*service.?account[^/]*)$"
    r"|\.(?:pem|key|p12|pfx|jks|keytab|keystore|ppk|kdbx|gpg)$"
)


def is_harmless(path: Sequence[str], value: object) -> bool:
    """Whether a single value may be stored. ``path`` is its name, after those of its sections."""
    if value is None or isinstance(value, bool) or value == "":
        return True
    # ``model: {name: ...}`` is named as ``model_name: ...`` is.
    words = [word for name in path for word in words_of(name)]
    while len(words) > 1 and (words[-1] in _FILLERS or words[-1].isdigit()):
        words.pop()
    own = next((name for name in reversed(path) if not name.isdigit()), "")
    last = _singular(words[-1].rstrip("0123456789")) if words else ""
    if any(map(is_password_name, path)) or last in _PERSONAL:
        return False
    text, is_private = str(value), not _PRIVATE_SECTIONS.isdisjoint(words)
    numbers = [number for number in re.split(r"[,x ]+", text.strip("[]()")) if number]
    if numbers and all(map(_NUMBER.fullmatch, numbers)):
        own_words = {_singular(word) for word in words_of(own)}
        is_named = own_words & _COUNTED or "TOKEN_ID" in own.upper()
        if not any(map(is_secret_name, path)):
            is_named = is_named or own_words & _QUANTITIES or last in _QUANTITIES
        return bool(is_named and not is_private) or all(_is_simple(float(n)) for n in numbers)
    if len(text) > 200 or any(map(is_secret_name, path)):
        return False
    if words and words[-1] in _REVISIONS and re.fullmatch("[0-9a-f]{7,64}", text):
        return True
    if re.fullmatch(r"[\w .,:-]+", text, re.ASCII) and _is_made_of_known_words(text):
        return True
    if is_private or not _COMMAND_LINES.isdisjoint(words[-1:]):
        return False
    if last == "OBJECTIVE":
        text = text.replace(":", "-")
    is_file = text.rpartition(".")[2].upper() in _EXTENSIONS
    # A folder of this machine may be named after a customer or a project. A model's says which.
    if text.startswith((".../", "~", "/")) and not is_file:
        names_a_choice = not (_CHOICES - _PLACES).isdisjoint(map(_singular, words_of(own)))
        if not (names_a_choice or _is_made_of_known_words(text.rpartition("/")[2])):
            return False
    is_file = is_file or "/" in text
    is_special = own == "_target_" or own.lower().endswith("_token")
    is_choice = last in _CHOICES or (last in _HOLDERS and is_file) or is_special
    return is_choice and all(map(_looks_like_a_choice, re.split(", ?", text)))


def is_harmless_key(key: str) -> bool:
    """Whether a name in a config may be stored: some tables are keyed by host or by token."""
    return not looks_random(key) and not re.search(_ADDRESS, key)


def is_credential_file(path: str) -> bool:
    """Whether a file's name says that it holds secrets. Even a digest of one can be guessed."""
    path = path.replace("\\", "/")
    stem = path.rpartition("/")[2].lstrip(".").partition(".")[0]
    is_about_text = re.search(r"(?i)tokens|keys", stem) and not re.search(r"(?i)api|access", stem)
    return bool(_CREDENTIAL_FILE.search(path.lower())) or (
        is_secret_name(stem) and (is_password_name(stem) or not is_about_text)
    )


def _singular(word: str) -> str:
    return word[:-1] if word.endswith("S") and word[:-1] in _QUANTITIES | _PERSONAL else word


def _is_simple(number: float) -> bool:
    """Small and short, round, or a power of two: nobody's PIN, account number or latitude."""
    size = abs(number)
    # 1.0001 and 0.99999 are as short as 1.1 and 0.9.
    digits = re.sub(r"e.*|0|99+|\.", "", f"{size:.12g}")
    if (size < 1000 and len(digits) < 5) or float(f"{size:.2g}") == size:
        return True
    return size < 2**64 and size.is_integer() and int(size) & int(size) - 1 == 0


def _is_made_of_known_words(text: str) -> bool:
    pieces = re.findall(r"[A-Z]+|\d+", text.upper())
    is_known = all(p in _WORDS or (p.isdigit() and len(p) < 4) for p in pieces)
    return len(text) < 3 or (is_known and sum(map(str.isdigit, pieces)) < 4)


def _looks_like_a_choice(text: str) -> bool:
    """A word, a model's or a class's name, a version or a file; not a key, a host or a sentence."""
    if not re.fullmatch(r"(?!-)[\w./+~<>|\[\]-]*(?::\d{1,2}[a-z]?)?", text, re.ASCII):
        return False
    if looks_random(text) or re.search(r"\d{9}|[A-Za-z0-9]{40}|(?:\d+[.-]){3}\d", text):
        return False
    long_words = re.findall("[a-z]{14,}|[A-Z]{14,}", text)
    if any(len(re.findall("(?i)[aeiou]", word)) < 0.3 * len(word) for word in long_words):
        return False
    return not _may_be_a_host(text.partition("/")[0].partition(":")[0])


def _may_be_a_host(name: str) -> bool:
    *labels, ending = name.upper().split(".")
    if not labels or not re.search(r"\.[a-z]{2,}$", name) or labels[0] in _LIBRARIES:
        return False
    # db.acme.py is no script, but model.best.pt and data.tar.zip are files.
    has_a_domain = len(labels) > 1 and labels[-1].isalpha() and labels[-1] not in _IN_FILE_NAMES
    return ending not in _EXTENSIONS or (ending in _ALSO_DOMAINS and has_a_domain)
