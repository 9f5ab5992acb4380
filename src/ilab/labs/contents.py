"""The map of the chapters, for the welcome page."""

from ilab.draw import Picture, Sheet
from ilab.interaction import Diagram

# Each chapter's short title, its (column, row), and the chapters that lead to it.
CHAPTERS = {
    1: ("Learning", (1, 0), ()),
    2: ("Spikes", (0, 0), (1,)),
    3: ("Gates", (1, 1), (1,)),
    4: ("Perceptron", (1, 2), (3,)),
    5: ("Regression", (1, 3), (4,)),
    6: ("Layers", (1, 4), (5,)),
    7: ("Activations", (1, 5), (6,)),
    8: ("Losses", (1, 6), (7,)),
    9: ("Backprop", (1, 7), (8,)),
    10: ("Optimisers", (1, 8), (9,)),
    11: ("Deep nets", (2, 8), (10,)),
    12: ("Convolution", (0, 8), (10,)),
    13: ("Radial basis", (0, 4), (6,)),
    14: ("Recurrent", (2, 7), (11,)),
    15: ("LSTM", (2, 6), (14,)),
    16: ("Words", (2, 5), (15,)),
    17: ("Hopfield", (0, 2), (4,)),
    18: ("Maps", (0, 5), (13,)),
    19: ("Graphs", (2, 0), ()),
    20: ("PageRank", (2, 1), (19,)),
    21: ("Similarity", (2, 2), (20,)),
}
LAST_OF_PART = {2: "grey", 5: "blue", 13: "purple", 16: "green", 18: "gold", 21: "orange"}


class ChapterMap(Diagram):
    def draw(self) -> Picture:
        sheet, boxes = Sheet(height=400), {}
        for chapter, (title, (column, row), _) in CHAPTERS.items():
            colour = next(colour for last, colour in LAST_OF_PART.items() if chapter <= last)
            at = 54 + 126 * column, 18 + 45.5 * row
            boxes[chapter] = sheet.box(at, (102, 26), f"{chapter} {title}", colour)
        for chapter, (*_, before) in CHAPTERS.items():
            for earlier in before:
                sheet.link(boxes[earlier], boxes[chapter])
        sheet.alt = "A map of the chapters. " + " ".join(
            f"{chapter}, {title}, needs {' and '.join(map(str, before)) or 'no other'}."
            for chapter, (title, _, before) in CHAPTERS.items()
        )
        advice = "Read in order, or follow the arrows to the chapter you need."
        return Picture(sheet, sentence=f"{advice} Each colour is one part of the book.")
