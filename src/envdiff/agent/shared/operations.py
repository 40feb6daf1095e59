"""The kinds of operation whose bits depend on the machine, by the words that code has for them."""

from __future__ import annotations

import re

_WORDS = {
    "elementary": r"""\b(exp|exp2|expm1|log|log2|log10|log1p|pow|power|cbrt|(a|arc)?(sin|cos|tan)h?
        |a(rc)?tan2|angle|\w*softmax|logsumexp|geomspace|logspace)\(
        |[\w)\]][ ]*\*\*(?![ ]*(2|0?\.5)\b)""",
    "linear algebra": r"""\b(\w*dot|matmul|einsum|inner|cov|convolve|get_\w+_funcs|\w*(gemm|svd))\(
        |\blinalg\.|[\w)\]][ ]*@""",
}


def operations_in(code: str) -> list[str]:
    return [kind for kind, words in _WORDS.items() if re.search(words, code, re.VERBOSE)]
