name: envdiff
description: Compare this job's environment, or its results, with a baseline.

inputs:
  baseline:
    description: The fingerprint or lock file that gave the right numbers.
    required: true
  current:
    description: A file to compare it with, such as uv.lock. By default, this runner is measured.
  run:
    description: A shell command to record with `envdiff run`, so that its results are compared too.
  python:
    description: The interpreter or environment to measure, without `current` or `run`.
  run-options:
    description: More options for `envdiff run`, such as `--output metrics.csv`.
  options:
    description: More options for `envdiff compare`, such as `--rtol 1e-6`.
  working-directory:
    description: Where to run, and to look for the policy.
    default: .

outputs:
  fingerprint:
    description: The file that was compared with the baseline, if there is one.
    value: ${{ steps.compare.outputs.fingerprint }}

runs:
  using: composite
  steps:
    - name: Install envdiff apart from the project
      shell: bash
      run: |
        python3 -m venv "$RUNNER_TEMP/envdiff"
        "$RUNNER_TEMP/envdiff/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
    - name: Compare with the baseline
      id: compare
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      # Through variables, so that no input is ever read as part of the script.
      env:
        ENVDIFF_BASELINE: ${{ inputs.baseline }}
        ENVDIFF_CURRENT: ${{ inputs.current }}
        ENVDIFF_RUN: ${{ inputs.run }}
        ENVDIFF_PYTHON: ${{ inputs.python }}
        ENVDIFF_RUN_OPTIONS: ${{ inputs.run-options }}
        ENVDIFF_OPTIONS: ${{ inputs.options }}
      run: |
        set -f
        envdiff="$RUNNER_TEMP/envdiff/bin/envdiff"
        current=$ENVDIFF_CURRENT
        job_status=0
        if [[ -n $ENVDIFF_RUN ]]; then
          current="$RUNNER_TEMP/envdiff-run.json"
          rm -f "$current"
          "$envdiff" run -o "$current" $ENVDIFF_RUN_OPTIONS -- bash -ec "$ENVDIFF_RUN" || job_status=$?
        fi
        echo "fingerprint=$current" >>"$GITHUB_OUTPUT"
        "$envdiff" compare --github ${ENVDIFF_PYTHON:+--python "$ENVDIFF_PYTHON"} $ENVDIFF_OPTIONS \
          -- "$ENVDIFF_BASELINE" ${current:+"$current"}
        exit "$job_status"
