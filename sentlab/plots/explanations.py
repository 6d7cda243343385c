"""A sentence with each word shaded by its effect on a prediction."""

from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.colors import to_hex, to_rgb

from sentlab.plots.colours import DIVERGING, INK

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class Html:
    """Markup that a notebook displays. It is no `str`, because Colab shows any `str` as text."""

    markup: str
    description: str  # for a viewer that cannot show markup

    def __str__(self) -> str:
        return self.markup

    def __repr__(self) -> str:
        return self.description

    def _repr_html_(self) -> str:
        return self.markup


def highlight(explanation: "pd.DataFrame", *, title: str | None = None) -> Html:
    """Shade each `word` by its `effect`: blue for the prediction, red and underlined against it.

    The strongest effect gets the deepest shade, and hovering over a word gives its number.
    A notebook displays the result, and `str` of it is the HTML.
    """
    if missing := {"word", "effect"} - set(explanation.columns):
        raise ValueError(f"an explanation needs the columns word and effect; it lacks {missing}")
    effects = explanation["effect"].to_numpy(dtype=float)
    if not np.isfinite(effects).all():
        raise ValueError("every effect must be a finite number")
    largest = np.abs(effects).max(initial=0) or 1
    words = " ".join(
        _shaded(str(word), effect / largest, f"{effect:+.3g}")
        for word, effect in zip(explanation["word"], effects, strict=True)
    )
    heading = f"<div><b>{escape(title)}</b></div>" if title else ""
    key = f"{_shaded('supports', 1)} or {_shaded('opposes', -1)} the prediction"
    # The first two classes stop MathJax, old and new, from reading "$5 or $6" as a formula.
    return Html(
        '<div class="tex2jax_ignore mathjax_ignore sentlab-highlight" style="line-height:2">'
        f'{heading}<div>{words}</div><div style="font-size:0.8em">{key}</div></div>',
        "A text with each word shaded by its effect",
    )


def _shaded(word: str, strength: float, hover: str = "") -> str:
    # Both colours are set, so the word is as readable on a dark page as on a light one.
    hue = np.array(to_rgb(DIVERGING[-1] if strength > 0 else DIVERGING[0]))
    background = to_hex(tuple(1 - 0.55 * abs(strength) * (1 - hue)))
    underline = ";text-decoration:underline dotted" if strength < -0.1 else ""
    return (
        f'<span title="{hover}" style="background-color:{background};color:{INK};'
        f'padding:0.2em 0.25em;border-radius:0.25em{underline}">{escape(word)}</span>'
    )
