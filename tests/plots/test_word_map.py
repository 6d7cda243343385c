import json
from html.parser import HTMLParser

import pytest

from sentlab.plots import word_map


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags = []
        self.feed(str(markup))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))


def test_words_stay_text_and_points_keep_their_shape():
    words = ['"><img src=x>', "</script><b>", "猫 & 'dog'"]
    points = [[10, 0], [14, 0], [10, 2]]
    page = Page(word_map(words, points, title="<i>", neighbours=[[1], [2], [0]]))
    assert json.loads(page.tags[0][1]["data-map"]) == {
        "words": words,
        "points": [[-0.5, -0.25], [0.5, -0.25], [-0.5, 0.25]],
        "links": [[1], [2], [0]],
    }
    plain = Page(word_map(["a"], [[0, 0]], title="Words"))
    assert [tag for tag, _ in page.tags] == [tag for tag, _ in plain.tags]


def test_the_map_fetches_nothing():
    markup = word_map(["a"], [[0, 0]], title="Words")._repr_html_()
    assert "http" not in markup
    assert not any({"src", "href"} & set(attributes) for _, attributes in Page(markup).tags)


@pytest.mark.parametrize(
    ("points", "neighbours", "message"),
    [
        ([[0, 0, 0]], None, "points"),
        ([[0, float("nan")]], None, "points"),
        ([[0, 0]], [[1]], "neighbours"),
    ],
)
def test_bad_input_is_named(points, neighbours, message):
    with pytest.raises(ValueError, match=message):
        word_map(["a"], points, title="Words", neighbours=neighbours)
