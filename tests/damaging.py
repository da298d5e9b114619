"""Strategies that damage a stored file, for fuzzing its reader."""

import copy
import json

from hypothesis import strategies as st

_ODD = [None, True, -1, 0, 1, 2.5, 10**400, 1e308, float("nan"), float("inf"), "", "x", "\0", [], {}, [[]]]
_VALUES = st.sampled_from(_ODD) | st.lists(st.sampled_from(_ODD), min_size=1, max_size=3)


def _places(node, path=()):
    yield path
    if isinstance(node, dict | list):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield from _places(node[key], (*path, key))


@st.composite
def damaged_documents(draw, document):
    """One to three values are replaced or deleted."""
    holder = [copy.deepcopy(document)]
    for _ in range(draw(st.integers(1, 3))):
        *way, last = (0, *draw(st.sampled_from(list(_places(holder[0])))))
        parent = holder
        for key in way:
            parent = parent[key]
        if way and draw(st.integers(0, 3)) == 0:
            del parent[last]
        else:
            parent[last] = copy.deepcopy(draw(_VALUES))
    return holder[0]


@st.composite
def damaged_bytes(draw, content):
    """A stretch is cut off, cut out or overwritten."""
    first = draw(st.integers(0, len(content) - 1))
    last = draw(st.sampled_from([first + 1, first + 8, len(content)]))
    return content[:first] + draw(st.binary(max_size=8)) + content[last:]


def damaged_json(content):
    documents = damaged_documents(json.loads(content)).map(lambda document: json.dumps(document).encode())
    return st.one_of(documents, documents, documents, damaged_bytes(content), st.just(b"[" * 100_000))
