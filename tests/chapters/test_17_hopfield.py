"""What the Hopfield chapter says will happen, happens."""

import numpy as np
import pytest

from ilab import Hopfield, data
from ilab.interaction import Pointer
from ilab.labs.hopfield import AllStatesLab, CobwebLab, MemoryCapacityLab, RecallLab
from ilab.labs.hopfield.capacity import LOADS
from ilab.labs.hopfield.recall import CELL, MARGIN, SLOTS
from ilab.models import hopfield_capacity as capacity

seeds = pytest.mark.parametrize("seed", range(5))


def played(lab):
    lab.step(1000)
    assert lab.finished
    return lab


def stroke(lab, cells):
    for k, (row, column) in enumerate(cells):
        lab.drag(Pointer("state", 0, MARGIN + CELL * (column + 0.5), CELL * (row + 0.5), k == 0))


def test_cobwebs():
    assert round(played(CobwebLab()).path[-1], 3) == 0.739
    heron = played(CobwebLab(function="(x + 2/x) / 2", first=1))
    assert (heron.steps, heron.path[-1]) == (4, pytest.approx(2**0.5))
    swap = played(CobwebLab(function="2/x", first=1))
    assert swap.path[:4] == [1, 2, 1, 2]
    assert "two-cycle" in swap.finished
    for first in (-1.5, -0.1, -0.05, 0.05, 0.1, 1.5):
        end = played(CobwebLab(function="tanh(wx)", first=first)).path[-1]
        assert end == pytest.approx(0.958 * np.sign(first), abs=6e-4)
    assert "no value" in played(CobwebLab(function="2/x", first=0)).finished
    assert "two-cycle" not in played(CobwebLab(function="tanh(wx)", weight=-1)).finished


def test_a_start_beside_the_root_is_moved_so_that_the_cycle_shows():
    usual, chosen = CobwebLab(), CobwebLab(first=0.5)
    for lab in usual, chosen:
        lab.set(function="2/x")
    assert (usual.first, chosen.first) == (1, 0.5)


def test_the_worked_example():
    network, cue = Hopfield(scaling="none").fit([[1, 1, -1, -1]]), [1, 1, 1, -1]
    assert network.weights_[2].tolist() == [-1, -1, 0, 1]
    assert network.fields(cue).tolist() == [1, 1, -3, -1]
    assert network.recall(cue).energies.tolist() == [0, -6]


@seeds
@pytest.mark.parametrize("picture", range(4))
def test_each_shape_returns_from_noise_and_from_its_top_half(seed, picture):
    lab = RecallLab(seed=seed)
    lab.tap(Pointer("stored", picture, 0, 0))
    assert f"stored picture {picture + 1}" in played(lab).finished
    assert (np.diff(lab.energies) <= 1e-9).all()
    lab.erase_half()
    assert f"stored picture {picture + 1}" in played(lab).finished


@seeds
def test_mostly_flipped_gives_the_negative(seed):
    lab = RecallLab(seed=seed)
    lab.set(noise=80)
    assert "negative of picture 1" in played(lab).finished


@pytest.mark.parametrize("pictures", ["shapes", "none"])
def test_a_painted_picture_is_stored_and_mended(pictures):
    lab = RecallLab(pictures=pictures)
    lab.clear()
    for column in (1, 2, 6):
        stroke(lab, [(0, column), (9, column)])  # so quick that only its ends are reported
    lab.store()
    painted = lab.state.copy()
    assert np.flatnonzero(painted.reshape(10, 10)[7] > 0).tolist() == [1, 2, 6]
    stroke(lab, [(3, column) for column in range(10)])
    assert (lab.state != painted).sum() == 7
    assert (played(lab).state == painted).all()


def test_the_shelf_can_be_filled_and_emptied():
    lab = RecallLab(rule="modern")
    for action, left in (lab.store, SLOTS), (lab.forget, 0):
        for _ in range(SLOTS + 1):
            action()
            lab.draw()
        assert len(lab.stored) == left


@seeds
def test_letters_defeat_hebb_but_not_the_better_rules(seed):
    assert "stored picture 1" not in played(RecallLab(seed, pictures="letters", noise=0)).finished
    for rule in ("pseudo-inverse", "modern"):
        lab = RecallLab(seed, pictures="letters", noise=10, rule=rule)
        assert "stored picture 1" in played(lab).finished


def test_all_states_of_tiny_networks():
    lab = AllStatesLab()
    assert all(lab.energies[j] < lab.energies[i] for i, to in enumerate(lab.moves) for j in to)
    assert "2 fixed points and 0 two-cycles" in lab.draw().sentence
    lab.set(updates="all at once")
    assert "3 two-cycles" in lab.draw().sentence
    lab.set(patterns="++++ ++-- +-+-")
    assert "+++− has E = 0 and goes to +−−+ (E = 6)" in lab.draw().sentence
    lab.set(patterns="++")
    assert "+− has E = 1 and goes to −+ (E = 1)" in lab.draw().sentence
    fixed = [AllStatesLab(patterns="++ +-", tie=tie).moves.count([]) for tie in ("on", "keep")]
    assert fixed == [1, 4]


def test_the_numbers_at_capacity():
    assert round(0.138**-0.5, 1) == 2.7
    assert round(100 * capacity.flip_chance(100_000, 13_800), 1) == 0.4
    assert round(100 * (1 - capacity.retrieval_curve()[1][-1]) / 2, 1) == 1.6


@pytest.mark.parametrize("seed", range(2))
def test_recall_collapses_and_small_networks_hold_out_longer(seed):
    small, usual, large = (
        np.array(played(MemoryCapacityLab(seed, units=n)).overlaps) for n in (50, 200, 400)
    )
    assert usual[LOADS <= 0.1].mean() > 0.99
    assert np.mean(usual[LOADS > 0.3] >= 0.9) < 0.1
    assert np.mean(small >= 0.9) > np.mean(large >= 0.9) + 0.1


@seeds
def test_digits_mixtures_and_a_nearly_full_pseudo_inverse(seed):
    rng = np.random.default_rng(seed)
    digits = np.where(data.digits()[0][:10] > 7, 1, -1)
    recalled = [
        sum((network.recall(capacity.damage(rng, x, 3 / 64)).state == x).all() for x in digits)
        for network in (Hopfield(r).fit(digits) for r in ("hebbian", "pseudo-inverse", "modern"))
    ]
    assert recalled[0] == 0
    assert min(recalled[1:]) >= 8

    three = capacity.random_patterns(rng, 3, 1000)
    mixture = np.sign(three.sum(axis=0))
    assert np.mean(three == mixture) == pytest.approx(0.75, abs=0.02)
    assert Hopfield().fit(three).is_stable(mixture)

    many = capacity.random_patterns(rng, 95, 100)
    assert all(map(Hopfield("pseudo-inverse").fit(many).is_stable, many))
