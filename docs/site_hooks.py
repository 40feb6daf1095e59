"""MkDocs hooks. The README is the home page, and links to the rest of the checkout become text."""

import re
from pathlib import Path

from mkdocs.structure.files import File

README = Path(__file__).parent.parent / "README.md"


def on_files(files, config):
    # As a page of docs/ would write its links.
    text = re.sub(r"\]\((?!https?:|#)", "](../", README.read_text(encoding="utf-8"))
    files.append(File.generated(config, "index.md", content=text.replace("](../docs/", "](")))
    return files


def on_page_markdown(markdown, **_):
    return re.sub(r"\[([^\]]*)\]\(\.\./[^)]*\)", r"\1", markdown)
