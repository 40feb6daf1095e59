"""Running the manual's examples in a shell, and comparing what they print with what is shown."""

import os
import re
import subprocess
import sys
from pathlib import Path

from support import ROOT

STORY = ROOT / "examples/generator"
TOOLS = Path(sys.executable).parent
_END = "\x1e"

# What another CPU, a busy machine or refitted weights may change. Names, lines, versions, ranks,
# exit codes and all other words must be as shown.
_VARIES = [
    r"(?<=melody:)( \d+)+",
    r"\b\d+%|(?<=\d\. )(high|medium|low)\b",
    r"(?<=by )(up to |about )?\d[\d.]*(e-?\d+)?",
    r"\b\d+(?= (of \d+ numbers|runs|times|other)\b)",
    r"(?<=upward\.).*(?= verified on this machine)|(?<=verified on this machine).*",
]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def examples(page, setup=False):
    """Each command with the output shown for it. With ``setup``, also ``sh`` blocks, whole."""
    for language, text in re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.M | re.S):
        if language == "console":
            for example in re.split(r"^\$ ", text, flags=re.M)[1:]:
                yield example.partition("\n")[::2]
        elif language == "sh" and setup:
            yield f"set -e\n{text}set +e", ""


def _steady(text):
    text = " ".join(text.split())
    for pattern in _VARIES:
        text = re.sub(pattern, "#", text)
    return text


def shows(shown, printed):
    """A line of ``...`` stands for any lines."""
    pieces = [re.escape(_steady(piece)) for piece in re.split(r"^\.\.\.$", shown, flags=re.M)]
    return re.fullmatch(".*".join(pieces), _steady(printed)) is not None


def environment(*path, **variables):
    """A reader's shell: outside pytest, and with bytecode, or each run compiles pandas anew."""
    ours = {"PYTHONDONTWRITEBYTECODE", "VIRTUAL_ENV", "PYTHONPATH"}
    kept = {name: value for name, value in os.environ.items() if name not in ours}
    return kept | variables | {"PATH": os.pathsep.join([*map(str, path), os.environ["PATH"]])}


def follow(steps, env, folder="."):
    """Type the commands into one shell. Only a comparison or a test suite may exit 1."""
    steps = list(steps)
    mark = f"\nstatus=$?; printf '{_END}%d{_END}' $status; (exit $status)\n"
    script = "exec 2>&1\n" + "".join(command + mark for command, _ in steps)
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "text": True}
    done = subprocess.run(["sh", "-c", script], env=env, cwd=folder, **pipes)
    *fields, rest = done.stdout.split(_END)
    assert len(fields) == 2 * len(steps), rest
    wrong = [
        f"$ {command}\n{printed}[exit {status}]"
        for (command, shown), printed, status in zip(steps, fields[::2], fields[1::2], strict=True)
        if int(status) > bool(re.search(r" (compare|pytest)\b", command))
        or (shown and not shows(shown, printed))
    ]
    assert not wrong, "not as shown:\n" + "\n\n".join(wrong)
