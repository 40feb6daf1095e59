"""What every layer needs: errors, safe text, patterns, versions, and reading and writing files."""
