"""A caption stays within the room that its lab keeps for it, all the way to its ending."""

import pytest

from ilab import labs
from ilab.draw.text import as_plain

LABS = labs.catalogue()
STRIDES = (0, 1, 1, 1, 2, 5, 10, 30, 50, 200, 500)  # to the end of nearly every run that has one


@pytest.mark.parametrize("lab_class", LABS.values(), ids=LABS.keys())
def test_no_caption_outgrows_its_room(lab_class):
    lab = lab_class()
    for stride in STRIDES if lab.runs() else [0]:
        lab.step(stride)
        caption = as_plain(f"{lab.draw().sentence} {lab.finished}".strip())
        assert len(caption) <= lab.longest_caption, caption
