"""What the convolution chapter says will happen, happens."""

import re
from functools import cache
from pathlib import Path

import nbformat
import numpy as np
import pytest

from ilab import data
from ilab.data.handwriting import from_strokes, printed
from ilab.interaction import Pointer
from ilab.labs.convolution import DigitReaderLab, PoolingLab, SlidingFilterLab, TransferLab
from ilab.labs.convolution.images import accuracy, scaled
from ilab.labs.convolution.reader import slide
from ilab.labs.convolution.trial import TASKS
from ilab.models.cnn import ConvNet
from ilab.models.convolution import convolve
from tools.scribble import scribble

SEEDS = range(3)


@cache
def reader(seed, **values):
    lab = DigitReaderLab(seed=seed, **values)
    lab.step(1000)
    assert lab.finished
    return lab


def transferred(seeds=(0, 1), **values):
    """Scores of scratch, frozen, fine-tuned and old head, in ten trials for each seed."""
    labs = [TransferLab(seed=seed, **values) for seed in seeds]
    for lab in labs:
        lab.step(20_000)
        assert lab.scores.shape == (10, 4)
    return np.vstack([lab.scores for lab in labs]).T


def draw(lab, strokes):
    lab.clear()
    for stroke in strokes:
        for k, (x, y) in enumerate(stroke):
            lab.drag(Pointer("pad", 0, x, y, first=k == 0))


def test_the_code_prints_what_the_text_says(capsys):
    names = {}
    for cell in nbformat.read(Path(__file__).parents[2] / "nbs/12-convolution.ipynb", 4).cells:
        if cell.cell_type == "code" and not re.search(
            r"^(labs|exercises|ilab)\.", cell.source, re.M
        ):
            exec(cell.source, names)
    out = capsys.readouterr().out
    assert out.startswith("[[-2  1]\n [-1  1]]\n[[7 ")
    filters, head = (int(n.replace(",", "")) for n in re.findall(r"\d+,\d+,\d+", out))
    assert round((filters + head) / 1e6) == 61
    assert filters < 0.04 * (filters + head)
    dense, cnn, augmented = np.array(re.findall(r"([\d.]+)%", out), float).reshape(3, 2)
    assert abs(cnn[0] - dense[0]) < 2.5
    assert cnn[1] < 85 < 95 < augmented[1]


def test_the_edge_filter_finds_edges_and_ignores_plain_ink():
    assert SlidingFilterLab().map[2].tolist() == [3, 3, 0, 0, -3, -3]
    assert not SlidingFilterLab(picture="all ink").map.any()


def test_the_diagonal_filter_peaks_on_the_slanting_stroke():
    z = SlidingFilterLab(picture="seven", weights="diagonal line").map
    assert np.argwhere(z == z.max()).tolist() == [[2, 4], [3, 3], [4, 2]]


def test_a_stride_leaves_out_rows_and_columns():
    full, strided = (SlidingFilterLab(padding=1, stride=s).map for s in (1, 2))
    assert full.shape == (8, 8)
    assert (strided == full[::2, ::2]).all()


def test_a_stride_steps_over_the_bar_of_the_seven():
    for stride, peak in (1, 6), (2, 1):
        lab = SlidingFilterLab(picture="seven", padding=1, stride=stride)
        lab.w[...] = [[-1], [2], [-1]]
        assert lab.map.max() == peak


def test_a_quick_stroke_leaves_no_gaps():
    lab = SlidingFilterLab(picture="all ink")
    lab.drag(Pointer("image", 0, 1, 2))
    lab.drag(Pointer("image", 0, 6, 2, first=False))
    assert np.argwhere(lab.image == 0).tolist() == [[2, column] for column in range(1, 7)]


def test_weights_and_pixels_can_be_edited_and_outlive_reset():
    lab = SlidingFilterLab(padding=2, weights="copy")
    for _ in range(2):
        lab.tap(Pointer("weight", 4, 0, 0))
    lab.tap(Pointer("image", 0, 9.2, 1.9))
    lab.tap(Pointer("image", 0, 0, 0))  # padding stays zero
    lab.reset()
    assert (lab.w[1, 1], lab.image[0, 7], lab.image.sum(), lab.map[1, 8]) == (-2, 1, 17, -2)


def test_maps_move_with_the_image_and_pooling_hides_only_some_moves():
    _, edges, pooled = zip(*map(PoolingLab().maps, range(7)), strict=True)
    assert all((edges[k] == np.roll(edges[0], k, axis=1)).all() for k in range(7))
    assert (pooled[0] == pooled[1]).all()
    assert (pooled[1] != pooled[2]).any()
    assert {PoolingLab(tile=8).maps(k)[2].item() for k in range(7)} == {3}


def test_parameter_count_and_receptive_field():
    network = ConvNet((20, 20), 10)
    assert network.w["W1"].size + network.w["b1"].size == 1168
    network.w["W0"][...] = network.w["W1"][...] = 1
    dots = np.eye(400).reshape(-1, 20, 20)
    assert sum(network.feature_maps(dot)[1][0, 5, 5] > 0 for dot in dots) == 8 * 8


def test_same_padding_keeps_the_size():
    for k in 1, 3, 5:
        assert convolve(np.ones((6, 7)), np.ones((k, k)), padding=(k - 1) // 2).shape == (6, 7)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_reader_learns_but_cannot_bear_a_shift(seed):
    lab = reader(seed)
    ink, labels = lab.held_out
    assert len(lab.training.X) == 1440
    assert max(lab.scores[:10]) > 90
    assert lab.scores[-1] > 96.5
    assert accuracy(lab.network, slide(ink, 2), labels) < 50


def test_the_reader_usually_ends_above_97():
    assert np.median([reader(seed).scores[-1] for seed in SEEDS]) > 97


@pytest.mark.parametrize("seed", SEEDS)
def test_a_huge_rate_kills_the_second_layer(seed):
    lab = reader(seed, learning_rate=1)
    assert lab.scores[-1] < 20
    assert np.mean(lab.network.feature_maps(scaled(lab.seen()))[1] > 0) < 0.05


@pytest.mark.parametrize("seed", SEEDS)
def test_drawings_of_any_size_and_place_are_usually_read(seed):
    lab, rng, right = reader(seed), np.random.default_rng(seed), []
    for digit in [*range(10)] * 15:
        draw(lab, scribble(rng, digit))
        right.append(lab.read().argmax() == digit)
    assert np.mean(right) > 0.85
    assert np.reshape(right, (-1, 10)).mean(axis=0).min() >= 0.5


@pytest.mark.parametrize("seed", SEEDS)
def test_most_drawings_are_misread_at_a_shift_of_two(seed):
    rng, digits = np.random.default_rng(seed), [*range(10)] * 20
    drawn = np.array([from_strokes(scribble(rng, digit)) for digit in digits])
    assert accuracy(reader(seed).network, slide(drawn, 2), np.array(digits)) < 50


def test_a_seven_is_read_more_surely_with_a_bar():
    plain = [[(0, 0), (70, 0), (30, 100)]]
    sevens = np.array([from_strokes(plain), from_strokes([*plain, [(20, 52), (80, 52)]])])
    without, barred = np.mean([reader(s).network.predict(scaled(sevens))[:, 7] for s in SEEDS], 0)
    assert without < barred


def test_drawings_are_centred_and_scaled_like_the_training_data():
    rng, real = np.random.default_rng(0), data.digits()[0]
    drawings = [scribble(rng, k % 10) for k in range(100)]
    images = np.array([from_strokes(strokes) for strokes in drawings])
    for axes in (0, 1), (0, 2):
        assert images.mean(axes) == pytest.approx(real.mean(axes), abs=1.5)
    assert images.sum(1) @ np.arange(8) / images.sum((1, 2)) == pytest.approx(3.5, abs=0.15)
    assert images[:, [0, -1]].any(axis=2).all()
    elsewhere = from_strokes([0.25 * stroke + (500, -40) for stroke in drawings[4]])
    assert elsewhere == pytest.approx(images[4], abs=1)


@pytest.mark.parametrize("strokes", [[], [[(5, 5)]], [[(0, 3), (90, 3)]], [[(1, 1)], [(9, 50)]]])
def test_dots_and_dashes_are_drawings_too(strokes):
    lab = DigitReaderLab()
    draw(lab, strokes)
    assert lab.seen().any() == bool(strokes)
    assert lab.read().sum() == pytest.approx(1)


def test_a_face_is_often_taken_confidently_for_a_digit():
    turn, rng, confidence = np.linspace(0, 2 * np.pi, 20), np.random.default_rng(0), []
    ring = np.column_stack([np.cos(turn), np.sin(turn)])
    face = [80 * ring, [(-30, -25)], [(30, -25)], 45 * ring[1:9]]
    for seed in [*SEEDS] * 5:
        draw(reader(seed), [98 + np.array(part) + rng.normal(0, 6, 2) for part in face])
        confidence.append(reader(seed).read().max())
    assert np.mean(np.array(confidence) > 0.7) > 1 / 3


def test_print_is_on_the_scale_of_handwriting():
    images, labels = printed(np.random.default_rng(0), 300)
    assert (images.shape, images.min(), images.max()) == ((300, 8, 8), 0, 16)
    assert set(labels) == set(range(10))
    assert images.mean() == pytest.approx(data.digits()[0].mean(), abs=1.5)


def test_frozen_filters_beat_scratch_with_three_examples():
    scratch, frozen, tuned, old = transferred()
    assert 3.5 < np.mean(frozen - scratch) < 8.5
    assert np.mean(frozen > scratch) >= 0.8
    assert frozen.min() < scratch.max()
    assert abs(np.mean(tuned - frozen)) < 2
    assert np.mean(old - tuned) < 2


def test_the_preview_shows_three_whole_trials_and_a_gain():
    lab = TransferLab()
    lab.step(lab.still_steps)
    assert len(lab.trials) == len(lab.scores) == 3
    assert "filters gain" in lab.draw().sentence


def test_the_gain_shrinks_with_ten_examples():
    scratch, frozen, tuned, old = transferred(seeds=[0], examples=10)
    assert 0 < np.mean(frozen - scratch) < 3
    assert np.mean(old - tuned) < 1


def test_the_old_head_is_best_with_one_example():
    assert transferred(seeds=[0], examples=1).mean(axis=1).argmax() == 3


def test_five_digits_are_too_narrow_a_schooling():
    scratch, frozen, _, old = transferred(task=TASKS[1])
    assert -6 < np.mean(frozen - scratch) < 0
    assert np.mean(old - scratch) < -10
    assert (data.digits()[1] < 5).sum() == 901
