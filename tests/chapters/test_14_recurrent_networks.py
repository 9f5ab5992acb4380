"""What the chapter on recurrent networks says will happen, happens."""

import numpy as np
import pytest

from ilab.labs.recurrent import ClippingLab, SunspotLab, TaggerLab, UnrollLab

SEEDS = range(5)


def after(lab, steps):
    lab.step(steps)
    return lab


def test_the_worked_example():
    unit = UnrollLab().unit
    assert unit.h.round(3).tolist() == [0, 0.762, 0.363, 0.180]
    assert (1 - unit.h[1:] ** 2).round(3).tolist() == [0.420, 0.868, 0.968]
    assert unit.delta.round(3).tolist() == [-0.072, -0.344, -0.794]
    assert (unit.delta * unit.h[:-1]).round(3).tolist() == [0, -0.262, -0.288]
    assert (round(unit.dw_h, 2), round(unit.dw_x, 2)) == (-0.55, -0.07)
    assert (f"{0.8**50:.6f}", round(1.2**50, -2)) == ("0.000014", 9100)


def test_the_lab_spells_out_each_number():
    lab = UnrollLab()
    endings = [after(lab, 1).draw().sentence.split()[-1] for _ in range(7)]
    assert endings[:6] == ["0.762.", "0.363.", "0.180.", "−0.794.", "−0.344.", "−0.072."]
    assert lab.finished


def test_order_feedback_and_saturation():
    assert round(UnrollLab(inputs="0, 0, 1").unit.h[3], 3) == 0.762
    forgetful, firm = UnrollLab(w_h=0).unit, UnrollLab(w_h=2, target=0).unit
    assert forgetful.h[3] == forgetful.delta[0] == 0
    assert firm.h[3] > 0.9
    assert 0.25 < firm.delta[0] / firm.delta[2] < 0.3


def test_the_cliff_throws_the_bias_away():
    lab = after(ClippingLab(), 50)
    assert np.abs(np.diff(lab.biases[:5])).max() < 0.05
    assert abs(lab.passes[4].db) > 100 * abs(lab.passes[3].db)
    assert min(lab.biases[5:]) > 6
    assert lab._try(-0.2).h[-1] < -0.85


def test_clipping_or_a_short_sequence_tames_the_cliff():
    clipped, short = after(ClippingLab(clipping=True), 50), after(ClippingLab(length=5), 50)
    assert np.abs(np.diff(clipped.biases)).max() == pytest.approx(0.005)
    assert max(clipped.passes[-1].loss, short.passes[-1].loss) < 0.002
    assert max(abs(one.db) for one in short.passes) < 1


@pytest.mark.parametrize(
    ("values", "about"),
    [({}, 18), ({"window": 1}, 30), ({"window": 2}, 20), ({"cell": "Jordan"}, 25)],
    ids=str,
)
def test_sunspot_errors(values, about):
    errors = [after(SunspotLab(seed, **values), 100).errors[-1][1] for seed in SEEDS]
    assert np.mean(errors) == pytest.approx(about, abs=1.2)


def test_the_rivals_and_the_split():
    lab = SunspotLab()
    assert [round(lab.error(forecast), 1) for forecast in lab.rivals.values()] == [30.4, 17.4]
    assert len(lab.training.X) == 1920 - 1700 + 1 - lab.window


@pytest.mark.parametrize("seed", range(4))
def test_a_large_network_overfits_the_sunspots(seed):
    seen, unseen = np.transpose(after(SunspotLab(seed, units=32, learning_rate=0.01), 500).errors)
    assert np.median(seen[-50:]) < 5
    assert np.median(unseen[-50:]) > np.median(unseen[20:70])


@pytest.mark.parametrize(("clue", "one_way"), [("after", 50), ("before", 100), ("either", 75)])
def test_taggers(clue, one_way):
    labs = [after(TaggerLab(seed, clue=clue), 50) for seed in SEEDS]
    assert np.mean([lab.scores["one-way"][-1] for lab in labs]) == pytest.approx(one_way, abs=5)
    assert np.mean([lab.scores["two-way"][-1] for lab in labs]) > 97


def test_the_tables_keep_their_height():
    heights = [TaggerLab(sentence="May " * n).draw().panels[0].height for n in (0, 1, 16)]
    assert heights == pytest.approx([heights[0]] * 3)


def test_a_typed_sentence_is_read_kindly():
    lab = TaggerLab(sentence="  PARIS is, I think, zorbly!")
    assert lab.words() == ["Paris", "is", "I", "think", "zorbly"]
    assert "not in the corpus" in lab.draw().sentence
    lab.set(sentence="May " * 30)
    assert "first 16 words" in lab.draw().sentence
