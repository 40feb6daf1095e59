"""The HTML report of a real drift, laid out by Chromium."""

import html
import json
import platform
import re
from pathlib import Path

import pytest
from servers import need

from examples.report.picture import chromium, write_report

pytestmark = pytest.mark.slow

# A frame, since a headless window can't be as narrow as a phone.
FRAMED = """<iframe style="width: {}px; height: {}px; border: 0" srcdoc="{}" onload="
  const page = this.contentDocument, box = id => page.getElementById(id).getBoundingClientRect();
  document.title = JSON.stringify({{
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    bottoms: ['line', 'cause', 'values'].map(id => box(id).bottom),
    texts: ['line', 'cause', 'values'].map(id => page.getElementById(id).innerText),
  }})"></iframe>"""


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    need("chromium")
    if platform.machine() != "x86_64":
        pytest.skip("the two BLAS kernels are x86's")
    return write_report(tmp_path_factory.mktemp("report")).read_text()


def laid_out(report, width, height):
    page = Path("framed.html").absolute()
    page.write_text(FRAMED.format(width, height, html.escape(report)))
    return json.loads(html.unescape(re.search("<title>(.*?)</", chromium(page, "--dump-dom"))[1]))


def test_a_desktop_shows_the_line_the_cause_and_the_values_without_scrolling(report):
    seen = laid_out(report, 1280, 650)
    line, cause, values = seen["texts"]
    assert "np.linalg.lstsq(features, target" in line
    assert "env.OPENBLAS_CORETYPE" in cause
    assert len(re.findall(r"0\.\d{12}", values)) >= 6
    assert max(seen["bottoms"]) <= 650
    assert seen["overflow"] == 0


def test_a_phone_does_not_scroll_sideways(report):
    assert laid_out(report, 360, 740)["overflow"] == 0
