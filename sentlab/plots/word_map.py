"""A map of words that the reader can pan, zoom and hover over, with no library behind it."""

import json
from collections.abc import Sequence
from html import escape
from importlib.resources import files

import numpy as np
from numpy.typing import ArrayLike

from sentlab.plots.explanations import Html

_BUTTON = "font:inherit;color:inherit;background:none;border:1px solid #888;border-radius:4px"


def word_map(
    words: Sequence[str], points: ArrayLike, *, title: str, neighbours: ArrayLike | None = None
) -> Html:
    """Draw `words[i]` at `points[i]`. Where labels would overlap, the earlier word gets its own.

    `neighbours[i]` lists the positions in `words` that are joined to word `i` on hovering.
    A notebook displays the result, and `str` of it is the HTML.
    """
    points = np.asarray(points, float)
    if not len(words) or points.shape != (len(words), 2) or not np.isfinite(points).all():
        raise ValueError("points must hold two finite numbers for each of one or more words")
    links = np.zeros((len(words), 0), int) if neighbours is None else np.asarray(neighbours)
    if links.ndim != 2 or len(links) != len(words) or not np.isin(links, range(len(words))).all():
        raise ValueError("neighbours must hold a row of positions in `words` for each word")
    points = (points - points.min(0) - np.ptp(points, axis=0) / 2) / (np.ptp(points, 0).max() or 1)
    content = {
        "words": [str(word) for word in words],
        "points": points.round(4).tolist(),
        "links": links.tolist(),
    }
    buttons = "".join(
        f'<button aria-label="{name}" style="{_BUTTON};min-width:2.4em">{sign}</button>'
        for name, sign in [("Zoom in", "+"), ("Zoom out", "&minus;"), ("Show all", "all")]
    )
    script = files("sentlab.plots").joinpath("word_map.js").read_text(encoding="utf-8")
    # Words travel as an escaped attribute and are only ever drawn as text, never as markup.
    return Html(
        '<div class="tex2jax_ignore mathjax_ignore sentlab-word-map" style="width:100%" '
        f'data-map="{escape(json.dumps(content, separators=(",", ":")))}">'
        f'<b>{escape(title)}</b><div style="display:flex;gap:0.4em;margin:0.4em 0">'
        '<input type="search" aria-label="Find a word" placeholder="Find a word" '
        f'style="{_BUTTON};flex:1;min-width:0;padding:0.3em">{buttons}</div>'
        f'<canvas tabindex="0" role="img" aria-label="{escape(title)}" style="display:block;'
        'width:100%;height:min(32em,130vw);outline:1px solid #888;touch-action:none"></canvas>'
        '<div role="status" style="min-height:3em;margin-top:0.4em">'
        "This map is drawn by a script, which the book's site and a running notebook allow."
        f"</div></div><script>{script}</script>",
        "An interactive map of words",
    )
