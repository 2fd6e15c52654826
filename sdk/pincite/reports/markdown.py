"""A report as Markdown."""

import re

from pincite.reports.outline import Block, Run, Table

_PREFIXES = {"title": "# ", "heading": "## ", "subheading": "### ", "quote": "> ", "item": "- "}
# Markup, and what a renderer would turn into a link.
_SYNTAX = re.compile(r"[\\`*_\[\]<>#|~&!$]|(?<=\w):(?=//)|(?<=www)\.|@")
_OPENS_A_LIST = re.compile(r"^(\d*)([-+=]|(?<=\d)[.)])")


def markdown_report(blocks: list[Block]) -> str:
    pieces = []
    for block in blocks:
        if isinstance(block, Table):
            rows = [f"| {' | '.join(map(_run, row))} |" for row in block.rows]
            pieces.append("\n".join([rows[0], "|" + "---|" * len(block.rows[0]), *rows[1:]]))
        else:
            words = _OPENS_A_LIST.sub(r"\1\\\2", "".join(map(_run, block.runs)).strip())
            pieces.append(
                "  " * min(block.depth, 1) + _PREFIXES.get(block.style, "") + "– " * (block.depth - 1) + words
            )
    # A blank line between items would make the list a loose one.
    return re.sub(r"^(- .*)\n(?=\n- )", r"\1", "\n\n".join(pieces), flags=re.MULTILINE) + "\n"


def _run(run: Run) -> str:
    text = _SYNTAX.sub(r"\\\g<0>", run.text)
    # Asterisks stop being emphasis beside punctuation, which citations are full of.
    tag = {"strong": "b", "fault": "b", "difference": "mark", "highlight": "mark"}.get(run.mark)
    return f"<{tag}>{text}</{tag}>" if tag else text
