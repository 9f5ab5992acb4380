"""What the chapter on words says about its labs."""

import numpy as np
import pytest

from ilab.data.corpora import NOUNS, book_prose
from ilab.interaction import Pointer
from ilab.labs.words import AffinityLab, CharacterModelLab, CosineLab, EmbeddingLab, SentimentLab
from ilab.labs.words.affinity import EXAMPLE
from ilab.labs.words.shared import MOST_CHARACTERS
from ilab.models.embeddings import analogy, neighbours
from ilab.models.words import encode
from ilab.models.writing import temper

ANALOGIES = [
    "man king woman queen",
    "dog puppy cat kitten",
    "man boy dog puppy",
    "king prince queen princess",
    "boy prince girl princess",
    "king queen boy girl",
]
SEEDS = range(3)


def trained(lab, steps=10_000):
    lab.step(steps)
    return lab


def solved(lab, question):
    a, b, c, wanted = encode(lab.vocabulary, question.split())
    return analogy(lab.model.vectors, a, b, c, without=[0])[0][0] == wanted


def nearest(lab, word, count):
    E, code = lab.model.vectors, lab.vocabulary.codes[word]
    return set(lab.vocabulary.decode(neighbours(E, E[code], count, [0, code])[0]))


def test_counting():
    lab = AffinityLab()
    assert encode(lab.vocabulary, ["cat", "dog", "eats"]).tolist() == [2, 3, 4]
    assert (lab.counts[2] == lab.counts[3]).all()
    assert "“cat” is “dog” (cosine 1.00)" in lab.draw().sentence
    lab.text = f"{EXAMPLE} The fox eats fish."
    fox, sleeps = encode(lab.vocabulary, ["fox", "sleeps"])
    assert lab.probabilities[fox, sleeps] == 0
    lab.text = ""
    assert lab.length // 1000 == 9
    assert lab.empty_share > 0.99
    assert "“a” is “the”" in lab.draw().sentence


def test_the_matrix_keeps_its_height():
    settings = {}, {"rows": 4}, {"text": "", "rows": 20}, {"text": "incomprehensibilities of it"}
    matrices = [AffinityLab(**values).draw().panels[0] for values in settings]
    assert len({matrix.height for matrix in matrices}) == 1
    assert all(matrix.area[1] + matrix.area[3] < matrix.height for matrix in matrices)


def test_cosines_ignore_turning_and_length():
    lab = CosineLab()
    before, (cat, kitten, dog, _) = lab.table(), lab.vectors
    assert before[0, 1:3] == pytest.approx([1, 0.96])
    assert np.linalg.norm(cat - dog) < np.linalg.norm(cat - kitten)
    lab.touch("drag", Pointer("tip", 1, 2.4, 3.2))
    lab.turn = 70
    assert lab.table() == pytest.approx(before)
    assert lab.vectors[0] != pytest.approx(cat)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_fable_gives_clusters_and_analogies_if_there_is_room(seed):
    lab, cramped = trained(EmbeddingLab(seed)), trained(EmbeddingLab(seed, components=2))
    assert all(solved(lab, question) for question in ANALOGIES)
    for kind in NOUNS.values():
        assert all(nearest(lab, noun, 1) <= kind.keys() for noun in kind)
    assert 0.8 < lab.curves.held_out[-1] < 1.2
    assert cramped.curves.held_out[-1] > lab.curves.held_out[-1]
    assert sum(solved(cramped, question) for question in ANALOGIES) <= 4
    assert not all(solved(cramped, question) for question in ANALOGIES[:3])
    E, queen = cramped.model.vectors, cramped.vocabulary.codes["queen"]
    assert neighbours(E, E[queen], 7, [0, queen])[1].min() > 0.9


@pytest.mark.parametrize("seed", SEEDS)
def test_the_book_gives_grammar_but_not_analogies(seed):
    lab = trained(EmbeddingLab(seed, corpus="this book"))
    assert {"will", "must"} <= nearest(lab, "can", 7)
    assert not solved(lab, "unit units weight weights")


@pytest.mark.parametrize("seed", SEEDS)
def test_only_the_lstm_sees_order(seed):
    lab = trained(SentimentLab(seed))
    assert lab.scores[-1][0] >= 98
    assert 66 < lab.scores[-1][1] < 84
    halves = ["the plot was clever", "the acting was dull"]
    both = [" but ".join(order).split() for order in (halves, halves[::-1])]
    lstm, bag = lab.verdicts(lab.vocabulary.encode(both))
    assert lstm[0] < 0.5 < lstm[1]
    assert bag[0] == pytest.approx(bag[1])
    assert "superb" not in lab.vocabulary.codes


def test_a_readers_own_examples_are_learned():
    lines = [f"{day} was {w},{w in 'fine sunny'}" for day in range(30) for w in ("fine", "wet")]
    lab = trained(SentimentLab(text="\n".join(["text,label", *lines])), 20)
    assert (lab.classes, lab.scores[-1]) == (["false", "true"], [100, 100])


@pytest.mark.parametrize("seed", range(2))
def test_the_character_model_beats_pairs_and_feels_the_temperature(seed):
    lab = trained(CharacterModelLab(seed), 200)
    assert lab.curves.held_out[-1] < lab.pair_loss
    lab.step(800)
    lab.temperature = 0.05
    written = " ".join(lab.lines).split()
    assert lab.real_share() > 0.85
    assert len(set(written)) < len(written) / 3
    lab.temperature = 3
    assert lab.real_share() < 0.35
    assert temper([[0.6, 0.3, 0.1]], 0.5)[0] == pytest.approx([0.78, 0.2, 0.02], abs=0.005)


def test_a_short_text_is_learned_by_heart():
    curves = trained(CharacterModelLab(text=book_prose()[:1500]), 500).curves
    assert curves.trained[-1] < 0.8
    assert curves.held_out[-1] > min(curves.held_out) + 0.5


TEXTS = {
    "one word": "a " * 150,
    "no words": "?!-" * 100,
    "one long word": "x" * MOST_CHARACTERS,
    "all different": " ".join(map(str, range(35_000))),
    "other scripts": "Привет, мир! 你好。 x_{1} <b>&\x00\x0c " * 20,
}


@pytest.mark.parametrize("lab_class", [AffinityLab, EmbeddingLab, SentimentLab, CharacterModelLab])
@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
def test_any_text_is_used_or_explained(lab_class, text):
    lab = trained(lab_class(text=text), 2)
    picture = lab.draw()
    assert "nan" not in picture.sentence
    assert not {"\x00", "\x0c"} & set("".join(panel.to_svg() for panel in picture.panels))
    assert lab_class is AffinityLab or lab.own or "not used" in picture.sentence
