from __future__ import annotations

import click

from envdiff.cli.console import check_output, deliver, note, terminal_width
from envdiff.cli.options import FILE, format_option, output_option


@click.command("show")
@click.argument("file", type=FILE)
@format_option(
    "markdown",
    help="json is a fingerprint; markdown is a block for an issue, which compare reads back.",
)
@click.option("--all", "everything", is_flag=True, help="List every fact, not a summary.")
@output_option
def command(file: str, form: str, everything: bool, output: str | None) -> None:
    """Show a fingerprint, or any listing that compare takes.

    FILE may be pip's or conda's listing, a lock file, a pasted issue, or - for stdin.
    """
    from envdiff.readers import read_file
    from envdiff.render.listing import ISSUE_LIMIT, as_markdown, as_text

    check_output(output, file)
    fingerprint = read_file(file)
    if form == "json":
        text = fingerprint.to_json()
    elif form == "text":
        text = as_text(fingerprint, terminal_width(output), everything=everything)
    elif len(text := as_markdown(fingerprint)) > ISSUE_LIMIT:
        note(f"{len(text):,} characters are more than a GitHub issue takes; attach it as a file")
    deliver(text, output)
