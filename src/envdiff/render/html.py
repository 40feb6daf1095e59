"""The report as one page that needs no network."""

from __future__ import annotations

import os
from typing import Any

import jinja2
from markupsafe import Markup

from envdiff import __version__
from envdiff.common.text import describe, visible
from envdiff.model.fingerprint import Fingerprint
from envdiff.model.report import Report
from envdiff.render import View, listing, pictures, wording

_MOST_SUSPECTS = 8
_MOST_PICTURED = 5


def report(report: Report, view: View) -> str:
    suspects = wording.suspects(report, _MOST_SUSPECTS)
    return page(
        "report.html",
        report=report,
        labels=view.labels,
        suspects=suspects,
        paths=pictures.path_picture(suspects[:_MOST_PICTURED]),
        depth=pictures.depth_plot(report),
        source=view.source,
        results=wording.results(report),
    )


def in_notebook(shown: Report | Fingerprint) -> str:
    if isinstance(shown, Fingerprint):
        sentences, header, rows = [listing.title(shown)], listing.HEADER, listing.rows(shown)
    else:
        sentences = [*shown.opening, wording.verdict(shown), *wording.evidence(shown)]
        header, rows = wording.suspect_table(wording.suspects(shown, _MOST_SUSPECTS), shown)
    return page("notebook.html", sentences=sentences, header=header, rows=rows)


def page(template: str, **values: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: value if isinstance(value, Markup) else visible(str(value)),
    )
    environment.globals.update(wording=wording, pictures=pictures, version=__version__)
    environment.globals.update(describe=describe, shared_start=os.path.commonprefix)
    text = environment.get_template(template).render(**values)
    return text.encode("ascii", "xmlcharrefreplace").decode() + "\n"
