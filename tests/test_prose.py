import pytest

from ilab import practice
from ilab.draw import prose
from ilab.practice import sheets

AWKWARD = r"$x^23 + \frac 12 y^{4}_{5} \sqrt[3]{8}$, $\mathbf{1} - \text{layer 2} (-77770, 0.5)$"


@pytest.mark.parametrize("topic", ["backpropagation", "lstm", "pagerank"])
def test_reusing_a_conversion_for_other_numbers_changes_nothing(topic, monkeypatch):
    def typeset():
        prose._mathml.cache_clear()
        worked = [sheets.working(kind(3)) for kind in practice.kinds(topic).values()]
        return [prose.typeset(AWKWARD), *worked]

    quick = typeset()
    monkeypatch.setattr(prose, "_line", prose._convert)
    assert quick == typeset()


def test_bold_greek_letters_are_bold_without_the_browsers_help():
    typeset = prose.typeset(r"$\boldsymbol{\delta}^{(2)} \boldsymbol{\varepsilon}\delta$")
    assert "<mi>\N{MATHEMATICAL BOLD ITALIC SMALL DELTA}</mi>" in typeset
    assert "<mi>\N{MATHEMATICAL BOLD ITALIC SMALL EPSILON}</mi>" in typeset
    assert "mathvariant" not in typeset


def test_punctuation_cannot_be_parted_from_its_formula():
    assert prose.typeset("It is $-1$. Next").endswith("<mtext>.</mtext></math> Next")
