"""What the chapter on action potentials says will happen, happens."""

import numpy as np
import pytest

from ilab import HodgkinHuxley
from ilab.interaction import Pointer
from ilab.labs import action_potentials as labs
from ilab.labs.action_potentials.parts import CHLORIDE, POTASSIUM, SODIUM
from ilab.models.integrate_and_fire import IntegrateAndFire
from ilab.models.potentials import thermal_voltage

SQUID = HodgkinHuxley()


def pulsed(**values):
    return labs.HodgkinHuxleyLab(**values).run


def output_spikes(**values):
    return labs.IntegrateAndFireLab(**values).respond().spike_times


def test_the_table_of_ions():
    lab = labs.RestingPotentialLab()
    assert [round(lab.equilibrium(ion)) for ion in (POTASSIUM, SODIUM, CHLORIDE)] == [-89, 67, -64]
    assert round(thermal_voltage(), 1) == 26.7
    assert round(lab.voltage) == -65


def test_permeability_decides_which_gradient_matters():
    rest = labs.RestingPotentialLab().voltage
    assert round(labs.RestingPotentialLab(potassium_outside=10).voltage - rest) == 9
    assert abs(labs.RestingPotentialLab(sodium_outside=140).voltage - rest) < 1
    assert round(labs.RestingPotentialLab(sodium_permeability=20).voltage) == 54


def test_a_spike_is_all_or_nothing():
    assert round(pulsed(current=6.5).v.max() + 65) == 6
    for current in (7, 10, 20):
        assert pulsed(current=current).v.max() + 65 == pytest.approx(100, abs=6)


def test_potassium_makes_the_undershoot():
    run = pulsed()
    lowest = run.v.argmin()
    assert -77 < run.v[lowest] < -75
    assert run.g_k[lowest] > 10 * run.g_k[0]
    assert run.h.min() < 0.1


@pytest.mark.parametrize(("current", "gap", "spikes"), [(20, 8, 1), (50, 8, 2), (50, 5, 1)])
def test_the_refractory_period(current, gap, spikes):
    assert len(pulsed(current=current, gap=gap).spike_times) == spikes


def test_the_blockers():
    assert pulsed(sodium_block=100).v.max() < -55
    stuck = pulsed(potassium_block=100)
    assert stuck.spike_times[0] < 10
    assert stuck.v[stuck.t > stuck.spike_times[0]].min() > -20


def test_a_membrane_with_no_channels_charges_up_but_does_not_spike():
    lab = labs.HodgkinHuxleyLab(current=50, length=30, sodium_block=100, potassium_block=100)
    assert lab.run.v.max() > 100
    assert lab.draw().sentence.startswith("No spike")


def test_a_membrane_that_hovers_at_zero_is_not_firing():
    lab = labs.HodgkinHuxleyLab(sodium_block=30, potassium_block=100)
    assert (len(lab.run.spike_times), len(lab.spikes)) == (2, 1)


def test_firing_starts_abruptly_and_rises_slowly():
    runs = {i: labs.FiringRateLab(current=i).trace for i in (2.2, 2.3, 6.2, 6.3, 10, 30)}
    assert [len(runs[i].spike_times) for i in (2.2, 2.3)] == [0, 1]
    assert [round(runs[i].rate) for i in (6.2, 6.3, 10, 30)] == [0, 52, 68, 99]
    warm, cold = labs.FiringRateLab(celsius=15).trace, runs[10]
    assert warm.rate > 2 * cold.rate
    assert "peaks of 31 mV" in labs.FiringRateLab().draw().sentence
    assert "peaks of 22 mV" in labs.FiringRateLab(celsius=15).draw().sentence


def test_the_measured_curve_passes_through_the_trace():
    lab = labs.FiringRateLab()
    lab.step(120)
    assert "7 µA/cm²" in lab.finished
    assert lab.sweep.rates[10] == pytest.approx(lab.trace.rate, abs=0.05)


def test_a_bare_axon():
    speeds = [labs.BareAxonLab(diameter=d).journey.speed for d in (200, 800, 476)]
    assert speeds == pytest.approx([12, 24, 18.5], abs=0.1)
    peaks = labs.BareAxonLab().journey.v.max(axis=0)
    assert peaks[15] == pytest.approx(peaks[45], abs=1)


def test_myelin_and_its_loss():
    whole = labs.MyelinLab().journey.speed
    assert whole > 18.8
    assert labs.MyelinLab(diameter=5).journey.speed == pytest.approx(whole / 2, rel=0.01)
    assert whole / labs.MyelinLab(myelin=50).journey.speed == pytest.approx(1.1, abs=0.02)
    assert whole / labs.MyelinLab(myelin=10).journey.speed > 1.5
    assert "dies" in labs.MyelinLab(myelin=2).draw().sentence


def test_the_worked_firing_rate():
    assert round(IntegrateAndFire().rate(2)) == 55
    assert round(1000 / IntegrateAndFire().rate(2) - 2, 1) == 16.1


def test_inputs_add_only_if_they_are_close():
    lab = labs.IntegrateAndFireLab()
    assert len(lab.respond().spike_times) == 1
    lab.drag(Pointer("excitatory", 1, 25, 1))
    assert len(lab.respond().spike_times) == 0
    assert output_spikes(threshold=-64)[0] < 20


def test_shunting_leaves_no_trace_and_still_vetoes():
    shunted, free = (
        labs.IntegrateAndFireLab(**values).respond()
        for values in ({"reversal": -70}, {"inhibition": 0})
    )
    assert np.abs(shunted.v - free.v)[shunted.t < 110].max() < 0.3
    assert [len(run.spike_times) for run in (shunted, free)] == [1, 2]


def test_inhibition_works_best_on_the_path():
    lab, soma = labs.DendriteLab(), np.zeros(1)

    def at_soma(**options):
        return lab.voltage(soma, **options)[0] + 70

    alone = at_soma(inhibited=False)
    assert 0.9 < at_soma() / alone < 1
    lab.drag(Pointer("inhibitory", 0, 0.5, 0))
    assert at_soma() / alone == pytest.approx(0.25, abs=0.02)
    lab.drag(Pointer("excitatory", 0, 2, 0))
    assert at_soma(inhibited=False) < alone / 2


def test_there_is_no_one_threshold():
    assert [len(SQUID.simulate(0, 30, start=v).spike_times) for v in (-58.6, -58.4)] == [0, 1]
    assert len(SQUID.simulate(lambda t: 2.25 * (t > 50), 100).spike_times) == 1
    assert len(SQUID.simulate(lambda t: 8 * t / 400, 400).spike_times) == 0
    assert SQUID.simulate(lambda t: -3 * (t < 50), 100).spike_times == pytest.approx(
        [57.1], abs=0.05
    )


def test_spikes_are_only_roughly_alike():
    weak, strong, too_strong = (SQUID.simulate(current, 100) for current in (3, 50, 200))
    assert [round(run.v.max(), 1) for run in (weak, strong)] == [37.5, 43.0]
    assert len(weak.spike_times) == 1
    assert 0 < strong.v[strong.t > 15].max() < 10
    assert np.ptp(too_strong.v[too_strong.t > 75]) < 0.01
