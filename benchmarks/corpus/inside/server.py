"""Run jobs in forks of one interpreter, which pays for their imports once.

This runs inside an environment, in the folder of the jobs. It reads a JSON list of their names,
and prints each one's answer to the task, or null for a job that failed or took too long.
"""

import ast
import contextlib
import gc
import hashlib
import io
import json
import os
import re
import signal
import sys
import tempfile
import warnings
from pathlib import Path

from replay import replay

LONGEST_OUTPUT = 300_000


def printed(source):
    with contextlib.redirect_stdout(io.StringIO()) as stream:
        exec(compile(source, "job.py", "exec"), {"__name__": "__main__"})
    if stream.tell() > LONGEST_OUTPUT:
        raise ValueError("the job prints too much")
    return stream.getvalue()


# Each task, and the CPU seconds that a job gets for it.
TASKS = {
    "admission": (lambda source: bool(re.search(r"\.\d{7}", printed(source))), 0.4),
    "output": (lambda source: hashlib.sha256(printed(source).encode()).hexdigest()[:16], 3),
    "printed": (printed, 120),
    "replay": (replay, 20),
}


def forked(task, seconds, source):
    with tempfile.TemporaryFile("w+") as answer:
        if os.fork() == 0:
            try:
                for stream in (1, 2):
                    os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
                signal.setitimer(signal.ITIMER_PROF, seconds)
                signal.alarm(900)
                json.dump(task(source), answer)
                answer.flush()
            finally:
                os._exit(0)
        os.wait()
        answer.seek(0)
        return json.loads(answer.read() or "null")


def import_for(sources):
    imports = {
        ast.unparse(statement)
        for source in sources
        for statement in ast.parse(source).body
        if isinstance(statement, (ast.Import, ast.ImportFrom))
    }
    for statement in sorted(imports):
        with contextlib.suppress(Exception), contextlib.redirect_stdout(io.StringIO()):
            exec(statement, {})


def main():
    sys.path[0] = os.getcwd()
    warnings.simplefilter("ignore")
    sources = {name: Path(f"{name}.py").read_text() for name in json.load(sys.stdin)}
    answers = {}
    # The smaller the process, the cheaper a fork, so the libraries are imported in turn.
    for library in dict.fromkeys(name.partition(".")[0] for name in sources):
        batch = {name: text for name, text in sources.items() if name.startswith(f"{library}.")}
        import_for(batch.values())
        gc.freeze()
        answers |= {name: forked(*TASKS[sys.argv[1]], text) for name, text in batch.items()}
    json.dump(answers, sys.stdout)


if __name__ == "__main__":
    main()
