"""Labels and their values, from lines, bullets, tables, headings and printed dictionaries."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator

from envdiff.readers.mentions import is_only_mentions, listed
from envdiff.readers.pasted import Line, without_markup
from envdiff.readers.questions import join_releases, rephrased, without_a_colon
from envdiff.readers.vocabulary import BRACKETS, Entry, by_pattern, known_package, pattern

_LONGEST = 4_000
_LONGEST_BUILD = 50
_OWN_VERSION = ("Version", "Client", "Installed")
_TAG = re.compile(r"\[(pip|uv|conda)3?\] ?(.*)")
_BULLET = re.compile(
    r"(?:[-*+\u2022\u00b7]|\d{1,2}[.)]|>>>)\s+(?:\[[xX]\] +)?"
    r"|[-\u2022](?=[A-Za-z])|\d[\uff09\u3001]"
)
_REQUIREMENT = re.compile(
    r"[\w.\[\],-]+ ?(?!<[a-z]+>)(?:[<>~!]=|[<>]|=== ?\d|@ )(?!.*OK\)$)|[-*] \[ \]"
)
_NOTEBOOK = re.compile(r"^In \[\d+\]:|^Out\[\d+\]: u?")
_COMMAND = re.compile(r"(?<=[\w:]) `(?:python|pip|conda|uv)\w* [^`]*`")
_PRINT = re.compile(r"^print\((.+)\)$|^print\(([\w.]+__version__)\)(?=:)")
_PREAMBLE = re.compile(
    r"^import [\w ,.]+; ?(?=[\w.]+__version__$)"
    r"|(?i:^(?:the )?(?:output|value|result) (?:of|from|for) )(?=(?:print\()?\w+\.__version__)"
)
_BOLD_LABEL = re.compile(r"^\*\*([^*:\uff1a]+)\*\* +(?=\w)")
_ITALIC_LABEL = re.compile(r"^([*_])(\w[^*_]{0,200}:)\1")
_SYMBOLS = re.compile(r"[\u251c\u2514\u2600-\u27bf\ufe0f\U0001f300-\U0001faff]")
_LABEL = r"(?:[^:\uff1a=(\[\t]|\((?:[^()]|\([^()]{0,99}\)){0,200}\)|\[[^\]]{0,200}\]){1,120}?"
_SIGN = r"[:\uff1a](?!//)|[=-]>|[\u2013\u2014\u2192]|(?<![<>~!=])==?(?!=)"
_LABELLED = re.compile(rf"({_LABEL})(?: *({_SIGN})|( (?:\.\.+|--?) | ?\.{{4,}})|  | ?\t)\s*(.*)")
_WORDS = re.compile(r"([A-Za-z][\w.+-]{0,60}(?: [A-Za-z][\w.]{0,20}){0,3}) ((?:v\.? ?)?\d+\.\d.*)")


def entries(lines: list[Line]) -> list[Entry]:
    """At least one for each line, so that a reader can tell what it has left unread."""
    found: list[Entry] = []
    headings: list[Entry] = []
    owner: Entry | None = None
    for entry in _in_context([entry for line in lines for entry in _parse(line)]):
        found.append(entry)
        if owner and (entry.shape == "text" or (entry.shape == "words" and not owner.value)):
            owner.items.append(entry)
        if entry.shape == "text":
            if entry.line.text[0] in "]}":
                headings = [each for each in headings if each.line.indent < entry.line.indent]
            continue
        is_heading = not entry.value
        # A heading holds what follows at its own margin, unless something was indented under it.
        ends_one = is_heading or (len(found) > 1 and found[-2].line.indent > entry.line.indent)
        while headings and headings[-1].line.indent + ends_one > entry.line.indent:
            headings.pop()
        for above in headings[-1:]:
            is_indented = above.line.indent < entry.line.indent
            entry.is_nested = is_indented or entry.line.text[0] in "-*"
            # A package with no version beside it is a question that was left open.
            entry.heading = above.label if is_indented or not above.package else ""
        headings += [entry] * is_heading
        if owner and (name := _named_above(entry, owner)):
            found[-1] = entry = Entry(entry.line, entry.shape, f"{name} version", entry.value)
        owner = entry
    for index, entry in enumerate(found):
        if not entry.value and pattern("build heading").search(entry.label):
            for part in _parts_of_a_build(entry, found[index + 1 : index + _LONGEST_BUILD]):
                part.heading, part.is_nested = entry.label, True
    join_releases(found)
    return found


def _parts_of_a_build(heading: Entry, below: list[Entry]) -> Iterator[Entry]:
    """A logger may indent the heading and not its list, and a browser drops the bullets."""
    is_bullet = bool(below and _BULLET.match(below[0].line.text))
    if not below or (
        _BULLET.match(heading.line.text) and below[0].line.indent <= heading.line.indent
    ):
        return
    first = above = below[0]
    is_indented = first.line.indent > heading.line.indent
    for entry in below:
        is_apart = entry.line.number > above.line.number + 1
        if is_bullet:
            if not _BULLET.match(entry.line.text) or entry.line.indent < first.line.indent:
                return
        elif entry.line.indent < first.line.indent or (is_apart and not is_indented):
            return
        # With no margin to go by, only the form of a line tells it from the report's own.
        if is_bullet or is_indented or entry.shape == first.shape:
            yield entry
        above = entry


def _named_above(entry: Entry, above: Entry) -> str | None:
    """Whose version it is: in `pip show`, under a package's heading, or after ``Framework:``."""
    if entry.written in _OWN_VERSION and (above.written in ("Name", "Package") or not above.value):
        return above.value or above.written
    is_under = not above.value and above.line.indent < entry.line.indent
    if entry.written == "version" and is_under and above.written.endswith(("info", "information")):
        return above.package
    if (
        entry.label
        and above.label.startswith(entry.label)
        and entry.asks_for_a_version
        and not entry.is_known
    ):
        names = (BRACKETS.sub("", above.answer), above.answer, *(e.value for e in above.items[:1]))
        return next(
            filter(None, (known_package(name.strip("() ").lower()) for name in names)), None
        )
    return None


def _in_context(parsed: list[Entry]) -> Iterator[Entry]:
    """Gives labels to the lines that only their neighbours explain."""
    rows = [entry for entry in parsed if re.search(r"\w", entry.whole)]
    following = {id(entry): below for entry, below in itertools.pairwise(rows)}
    above: Entry | None = None
    for entry in parsed:
        below = following.get(id(entry))
        found = [entry]
        if entry.shape == "text":
            label = Entry(entry.line, "labelled", entry.value[:100], "")
            named = listed(entry.line, entry.value)
            if below and _is_a_question(label, below):
                found = rephrased(label, [below])
            elif any(
                each.label != "gpu" or not above or "gpu" not in above.fields for each in named
            ):
                is_next = any(
                    (each.is_known or each.shape == "words")
                    and abs(each.line.number - entry.line.number) == 1
                    for each in filter(None, (above, below))
                )
                found = named if is_next or re.search(r"\d|^[-*]", entry.line.text) else found
        elif below and _is_only_row(entry, below, following.get(id(below))):
            pairs = zip(_cells(entry), _cells(below), strict=True)
            found = [Entry(below.line, "labelled", label, value) for label, value in pairs]
        else:
            found = rephrased(entry, [*filter(None, (below, following.get(id(below))))])
        if found[-1].shape != "text":
            above = found[-1]
        yield from found


def _is_a_question(label: Entry, below: Entry) -> bool:
    if below.shape != "text":
        return below.written in _OWN_VERSION and label.is_known
    if label.fields:
        return not label.written.islower() or below.value[0].isdigit()
    return bool((label.package or label.asks_for_a_version) and re.match(r"v?\d+\.\d", below.value))


def _cells(row: Entry) -> list[str]:
    return [row.written, row.value, *row.columns] if row.shape == "columns" else []


def _is_only_row(head: Entry, row: Entry, after: Entry | None) -> bool:
    """Of a table that has its labels along the top."""
    labels = _cells(head)
    if not labels or len(_cells(row)) != len(labels) or (after and after.shape == "columns"):
        return False
    return sum(Entry(head.line, "labelled", label, "").is_known for label in labels[:50]) > 2


def _parse(line: Line) -> Iterator[Entry]:
    text = _NOTEBOOK.sub(lambda prompt: ">>>" * (prompt[0][0] == "I"), line.text[:_LONGEST])
    if len(pairs := re.split(r",\s+(?='[^']+': )|(?<=\w)<br ?/?>(?=[^|]+$)", text)) > 1:
        yield from (entry for pair in pairs for entry in _parse(line._replace(text=pair)))
        return
    if tag := _TAG.match(text):
        yield Entry(line, "labelled", "", tag[2], "[conda]" if tag[1] == "conda" else "[pip]")
        return
    if _REQUIREMENT.match(text):
        yield Entry(line, "pin", "", text)
        return
    bullet = _BULLET.match(text)
    is_heading = re.fullmatch(
        r"#+ [^:]*|#{2,} .*:|\*\*[^*:]+\*\*|>>> (?:import .*; ?)?[^\s;]+", text
    )
    text = _COMMAND.sub("", text[bullet.end() if bullet else 0 :]).replace("::", ":")
    text = _ITALIC_LABEL.sub(r"\2", text)
    text = without_markup(_BOLD_LABEL.sub(r"\1: ", text))
    text = _SYMBOLS.sub("", _PRINT.sub(r"\1\2", _PREAMBLE.sub("", text)))
    text = text.removeprefix("##").replace("\xae", "(R)").replace("\u2122", "(TM)").strip()
    # A line in bold may be an answer too.
    if line.text.startswith("**") and re.search(r"\d", text) and is_only_mentions(line, text):
        is_heading = None
    if known := by_pattern("lines", line, text):
        yield from known
    elif is_heading and not _WORDS.fullmatch(text.lstrip("# ")):
        yield Entry(line, "labelled", text.strip("#: "), "")
    elif text.startswith(("|", "\u2502", "\u2503")) or re.match(r"[^:|]+ \| ", text):
        cells = [cell.strip() for cell in re.split("[|\u2502\u2503]", text)]
        label, value, *columns = [*filter(None, cells), "", ""]
        row = Entry(line, "columns", label, value, columns=[*filter(None, columns)])
        yield from _labelled(line, text, False) if re.search(r" \d", label) else [row]
    elif text.startswith("# ") and line.text.startswith("# "):
        yield Entry(line, "text", "", line.text)
    else:
        yield from _labelled(line, text.lstrip("#[{ "), bool(bullet))


def _labelled(line: Line, text: str, is_bullet: bool) -> list[Entry]:
    entry = _one_entry(line, text, is_bullet)
    if entry.shape == "text" or not entry.is_known:
        entry = without_a_colon(line, text) or entry
    # In "Good: torch 2.1, numpy 1.26", the label is no mention.
    for words in (text, entry.value)[: 1 if entry.is_known or entry.label.count(" ") > 2 else 2]:
        is_row = entry.shape == "columns" and (words is not text or "\t" in text)
        several = [] if is_row else listed(line, words)
        is_one = entry.shape == "words" and not entry.is_known and several
        if (is_one or len(several) > 1) and (entry.shape == "words" or not entry.is_known):
            return several
    return [entry]


def _one_entry(line: Line, text: str, is_bullet: bool) -> Entry:
    match = _LABELLED.fullmatch(text)
    words = _WORDS.fullmatch(text)
    if words and not (match and match.end(1) <= words.end(1)):
        return Entry(line, "words", words[1], words[2])
    if match and (match[2] or match[3]):
        is_pin = match[2] == "==" and not is_bullet
        return Entry(line, "pin" if is_pin else "labelled", match[1].strip("'\" "), _bare(match[4]))
    if match:
        value, *columns = re.split(r"\s{2,}|\t", match[4])
        return Entry(line, "columns", match[1], value, columns=columns)
    return Entry(line, "text", "", _bare(text))


def _bare(value: str) -> str:
    """Without the quotes and brackets of JSON, or of a dictionary that Python printed."""
    quoted = re.fullmatch(r"""\[?(['"])([^'"]*)\1[\]},]*""", value)
    if quoted or value in ("{", "["):
        return quoted[2] if quoted else ""
    return value.removesuffix("}]").rstrip("},")
