"""The resting potential, as a tug of war between ions."""

import numpy as np
from numpy.random import Generator

from ilab.draw import Axis, Picture, Plot, Sheet, number
from ilab.interaction import Lab, Slider
from ilab.labs.action_potentials import parts
from ilab.labs.action_potentials.parts import CHLORIDE, POTASSIUM, SODIUM
from ilab.models.potentials import Ion, goldman, nernst, thermal_voltage

MM_A_DOT = 5
ROWS, COLUMNS = 4, 24


class RestingPotentialLab(Lab):
    """Each ion pulls the voltage towards its own equilibrium, as hard as the membrane lets it."""

    sodium_permeability = Slider(0.001, 100, default=0.05, log=True, label="P(Na) / P(K)")
    chloride_permeability = Slider(0.0, 2.0, default=0.0, label="P(Cl) / P(K)")
    potassium_outside = Slider(2, 140, default=5, label="K⁺ outside", unit="mM")
    sodium_outside = Slider(10, 160, default=145, label="Na⁺ outside", unit="mM")

    def arrange(self, rng: Generator) -> None:
        row, column = np.divmod(rng.permutation(ROWS * COLUMNS), COLUMNS)
        x, y = 8 + 14.9 * column, 16 * row
        self.seats = np.column_stack([x, y]) + rng.uniform(-3, 3, (len(x), 2))

    @property
    def ions(self) -> dict[str, Ion]:
        return {
            POTASSIUM: Ion(140, self.potassium_outside),
            SODIUM: Ion(12, self.sodium_outside, self.sodium_permeability),
            CHLORIDE: Ion(10, 110, self.chloride_permeability, charge=-1),
        }

    @property
    def voltage(self) -> float:
        return goldman(*self.ions.values())

    def equilibrium(self, name: str) -> float:
        ion = self.ions[name]
        return nernst(ion.inside, ion.outside, ion.charge)

    def draw(self) -> Picture:
        potassium, sodium = (number(self.equilibrium(ion), 0) for ion in (POTASSIUM, SODIUM))
        sentence = (
            f"The membrane rests at {number(self.voltage, 1)} mV. Potassium alone would hold it at "
            f"{potassium} mV, and sodium alone at {sodium} mV."
        )
        return Picture(self._membrane(), self._curve(), sentence=sentence)

    def _membrane(self) -> Sheet:
        sheet = Sheet(f"A dot is {MM_A_DOT} mM, and a wider pore is more permeable")
        total = sum(ion.permeability for ion in self.ions.values())
        places = [100.0, 180.0, 260.0]
        pores = 22 * np.sqrt([ion.permeability / total for ion in self.ions.values()])
        parts.bilayer(sheet, 123, places, clearance=16 + pores / 2)
        taken = [0, 0]
        for x, pore, (name, ion) in zip(places, pores, self.ions.items(), strict=True):
            for side, (amount, top) in enumerate([(ion.outside, 24), (ion.inside, 174)]):
                seats = self.seats[taken[side] :][: max(1, round(amount / MM_A_DOT))]
                parts.ions(sheet, name, seats[:, 0], seats[:, 1] + top, named=True)
                taken[side] += len(seats)
            parts.channel(sheet, (x, 123), parts.COLOURS[name], pore)
            # The constant-field flux, up to a factor that all the ions share.
            lean = np.exp(ion.charge * self.voltage / thermal_voltage() / 2)
            outward = ion.permeability * (ion.inside * lean - ion.outside / lean)
            parts.flow(sheet, (x, 123), name, outward / total / 100, 42)
        sheet.text((4, 9), "outside: 0 mV", "muted", anchor="start")
        sheet.text((4, 237), f"inside: {number(self.voltage, 0)} mV", anchor="start", bold=True)
        return sheet

    def _curve(self) -> Plot:
        ratios = Axis(0.001, 100, "P_{Na} / P_{K}", log=True)
        plot = Plot("Goldman's equation", ratios, Axis(-130, 90, "resting voltage (mV)"))
        potassium, sodium, chloride = self.ions.values()
        x = np.geomspace(ratios.low, ratios.high, 41)
        curve = [goldman(potassium, sodium._replace(permeability=p), chloride) for p in x]
        for name, dash in [(POTASSIUM, "dashed"), (SODIUM, "dashed"), (CHLORIDE, "dotted")]:
            symbol = f"E_{{{name.partition('^')[0]}}}"
            plot.level(self.equilibrium(name), symbol, parts.COLOURS[name], dash)
        plot.line(x, curve, "ink", label="resting voltage")
        plot.points(self.sodium_permeability, self.voltage, "purple", size=6, label="this membrane")
        return plot
