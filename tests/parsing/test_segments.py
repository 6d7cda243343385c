import pytest

from sentlab.parsing.features import plain_form
from sentlab.parsing.segments import MAX_SEGMENT_WORDS, split


@pytest.mark.parametrize(
    "marked",
    [
        "good . | bad ! ? | so-so",
        'he said " no . " | then he left .',
        'he left . | " no . " | fine',
        "( it ends . ) | next",
        "mamma mia ! , the film .",
        "wait ... what",
        "好 。 | 「 不 好 ！ 」 | 对",
        "अच्छी । | बुरी ।",
    ],
)
def test_splits_fall_between_sentences(marked):
    words = marked.replace("|", "").split()
    segments = split([plain_form(word) for word in words])
    assert " | ".join(" ".join(words[segment]) for segment in segments) == marked


def test_a_long_sentence_is_cut_at_a_pause():
    assert split(["a"] * 39 + [","] + ["b"] * 60) == [slice(0, 40), slice(40, 100)]


@pytest.mark.parametrize("word", ["a", ",", ".", '"'])
def test_no_segment_is_too_long(word):
    segments = split([word] * 1_000)
    assert [position for segment in segments for position in range(1_000)[segment]] == list(
        range(1_000)
    )
    assert all(0 < segment.stop - segment.start <= MAX_SEGMENT_WORDS for segment in segments)
