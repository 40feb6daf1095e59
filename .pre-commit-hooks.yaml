- id: envdiff
  name: envdiff
  description: Stop a change of pinned packages that is likely to change results.
  language: python
  # Each staged file against its last commit. A new file has none.
  entry: >-
    sh -c 'status=0; for file; do git cat-file -e "HEAD:$file" 2>/dev/null || continue;
    git show "HEAD:$file" | envdiff compare -- - "$file" || status=1; done; exit $status' --
  files: (^|/)(requirements[^/]*\.txt|(uv|poetry|pixi|Pipfile)\.lock|pylock[^/]*\.toml|conda-lock\.yml)$
  require_serial: true
