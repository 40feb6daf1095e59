site_name: envdiff
site_dir: build/site
# So that the site also opens from disk, and asks no other host for anything.
use_directory_urls: false
theme: {name: readthedocs, highlightjs: false}
hooks: [docs/site_hooks.py]
exclude_docs: |
  site_hooks.py
  __pycache__/
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Home: index.md
  - tutorial.md
  - Tasks: [machines.md, ci.md, upgrade.md, pin.md, bug-reports.md, fleet.md]
  - Reference:
      [glossary.md, run.md, outputs.md, calls.md, trace.md, bisect.md, snapshot.md, probes.md,
       inputs.md, ranking.md, format.md, api.md]
  - Development: [figures.md, corpus.md, knowledge.md, architecture.md]
