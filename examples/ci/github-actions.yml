# Copy to .github/workflows/. The repository variables ENVDIFF_REPOSITORY and ENVDIFF_COMMIT say
# where envdiff is. Pin a commit, since scores improve from release to release.
name: numeric drift
on: [pull_request]
permissions:
  contents: read

jobs:
  envdiff:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.ENVDIFF_REPOSITORY }}
          ref: ${{ vars.ENVDIFF_COMMIT }}
          path: .envdiff
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install -r requirements.txt
      - uses: ./.envdiff
        id: envdiff
        with:
          baseline: baseline.json
          run: python evaluate.py
          options: --rtol 1e-6
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: fingerprint
          path: ${{ steps.envdiff.outputs.fingerprint }}
