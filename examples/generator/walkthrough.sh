#!/bin/sh
# From "prod plays another melody" to the cause and the fix, as in docs/tutorial.md.
# Needs envdiff and uv on PATH; `make demo` sees to both.
set -eu
unset PYTHONDONTWRITEBYTECODE # Or each run would compile pandas anew.
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp "$here/generate.py" "$here/calibration.csv" "$work"
cd "$work"

step() { printf '\n== %s\n' "$1"; }
show() { printf '\n$ %s\n' "$*"; "$@"; }

echo "Building two environments, staging and prod, in a temporary folder."
for side in staging prod; do
  # numpy 1.26 has no wheels for later Pythons.
  uv venv --quiet --python '>=3.10,<3.13' $side
  uv pip install --quiet --python $side --requirement "$here/$side.txt"
done

step "1. The same code, data and seed give two melodies"
show envdiff run -o staging.json -- staging/bin/python generate.py
show envdiff run -o prod.json -- prod/bin/python generate.py

step "2. Find the line"
show envdiff compare staging.json prod.json --fail-on never

step "3. Prove the cause"
show envdiff bisect staging.json --yes --export fix -- prod/bin/python generate.py

step "4. Apply the fix, and check it"
show uv pip install --quiet --python prod --requirement fix/requirements.txt
show envdiff run -o fixed.json -- prod/bin/python generate.py
show envdiff compare staging.json fixed.json
printf "\nprod plays staging's melody again.\n"
