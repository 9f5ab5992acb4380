"""A mouse learns a maze by Q-learning."""

import numpy as np
from numpy.random import Generator

from ilab.draw import Axis, Picture, Plot, Sheet, number, plural
from ilab.draw.svg import Point
from ilab.interaction import Choice, Lab, Pointer, Slider
from ilab.models.q_learning import (
    CHEESE,
    CRUMB,
    FLOOR,
    MOVES,
    REWARDS,
    TRAP,
    WALL,
    GridWorld,
    QLearner,
)

MAPS = {
    "maze": ["...#..C", ".#...#.", ".#.#...", "...#.#.", "S#...X."],
    "crumb or cheese": ["#######", "c..#..C", "#S....#", "#..#..#", "#######"],
}
ENDINGS = {1.0: "the cheese", 0.2: "the crumb", -1.0: "a trap", 0.0: "nothing"}
NEXT_KIND = {FLOOR: WALL, WALL: TRAP, TRAP: FLOOR}
SQUARE, MARGIN = 49, 8.5
MOST_MOVES, MOST_EPISODES = 200, 500


class MouseMazeLab(Lab):
    """A mouse with no map and no teacher learns its way from nothing but rewards."""

    instructions = "Click a square to turn it from floor to wall to trap and back."
    pace = 5
    still_steps = 40
    random = True

    exploration = Slider(0.0, 1.0, default=0.1, step=0.05, label="Exploration ε")
    discount = Slider(0.1, 0.99, default=0.9, step=0.01, label="Discount γ")
    learning_rate = Slider(0.05, 1.0, default=0.5, step=0.05, label="Learning rate η")
    world = Choice(*MAPS, rearranges=True)
    stride = Choice("an episode", "a move", label="One step is")

    def arrange(self, rng: Generator) -> None:
        self.grid = GridWorld(MAPS[self.world])

    def start(self, rng: Generator) -> None:
        self.rng, self.mouse = rng, QLearner(self.grid)
        self.changed("")
        self.trail, self.over = [self.grid.start], False
        self.results: list[tuple[int, float]] = []

    def changed(self, name: str) -> None:
        mouse = self.mouse
        mouse.exploration, mouse.discount = self.exploration, self.discount
        mouse.learning_rate = self.learning_rate

    def advance(self) -> None:
        if self.over:
            self.trail = [self.grid.start]
        for _ in range(1 if self.stride == "a move" else MOST_MOVES):
            here = self.trail[-1]
            there, reward, ended = self.mouse.act(here, self.mouse.choose(here, self.rng))
            self.trail.append(there)
            self.over = ended or len(self.trail) > MOST_MOVES
            if self.over:
                self.results.append((len(self.trail) - 1, reward))
                break
        if len(self.results) >= MOST_EPISODES:
            self.finish(f"The mouse rests after {MOST_EPISODES} episodes.")

    def tap(self, pointer: Pointer) -> None:
        rows, columns = self.grid.shape
        row = min(int(pointer.y / SQUARE), rows - 1)
        column = min(max(int((pointer.x - MARGIN) / SQUARE), 0), columns - 1)
        squares, state = list(self.grid.squares), row * columns + column
        squares[state] = NEXT_KIND.get(squares[state], squares[state])
        self.grid.squares = "".join(squares)
        self.trail, self.over = [self.grid.start], False

    def _centre(self, state: int) -> Point:
        row, column = divmod(state, self.grid.shape[1])
        return MARGIN + SQUARE * (column + 0.5), 1 + SQUARE * (row + 0.5)

    def draw(self) -> Picture:
        plan, so_far = self.mouse.plan(), plural(len(self.trail) - 1, "move")
        did = f"Episode {len(self.results) + 1}: the mouse has made {so_far}."
        if self.over:
            found = ENDINGS[self.results[-1][1]]
            did = f"Episode {len(self.results)}: the mouse found {found} in {so_far}."
        knows = "Its arrows do not yet lead from the start to any food."
        if plan.reward > 0:
            route = plural(len(plan.path) - 1, "move")
            knows = f"Its arrows now lead to {ENDINGS[plan.reward]} in {route}."
        return Picture(self._maze(), self._chart(), sentence=f"{did} {knows}")

    def _maze(self) -> Sheet:
        rows, columns = self.grid.shape
        sheet = Sheet("What each square is worth, and which way to go", height=rows * SQUARE + 6)
        path = np.array([self._centre(state) for state in self.trail])
        path += 5 * np.sin(np.outer(np.arange(len(path)), [1.7, 2.9]))  # so that revisits show
        sheet.line(path[:, 0], path[:, 1], "purple", width=1.3, opacity=0.45, label="latest trail")
        for state, kind in enumerate(self.grid.squares):
            self._square(sheet, state, kind)
        x, y = self._centre(self.grid.start if self.over else self.trail[-1])
        sheet.points([x - 9, x + 9], y - 13, "muted", size=7.5)
        sheet.polygon(
            x + np.array([-11, 11, 7, 0, -7]),
            y + np.array([-12, -12, 1, 8, 1]),
            "muted",
            opacity=1,
            smooth=True,
        )
        sheet.points([x - 4, x + 4], y - 4, "paper", size=1.8)
        sheet.points(x, y + 7, "red", size=2.6)
        sheet.surface(
            "square", "Maze", (rows, columns), (MARGIN, MARGIN + SQUARE * columns, rows * SQUARE, 0)
        )
        return sheet

    def _square(self, sheet: Sheet, state: int, kind: str) -> None:
        (x, y), values = self._centre(state), self.mouse.Q[state]
        worth = 0.0 if kind in REWARDS else float(values.max())
        colour, tint = ("blue", 0.04 + 0.4 * worth) if worth > 0 else ("grey", 0.07)
        colour, tint = {WALL: ("grey", 0.75), TRAP: ("red", 0.15)}.get(kind, (colour, tint))
        reach = SQUARE / 2 - 1
        if worth > 0 or kind in REWARDS:  # the trail passes behind the number
            sheet.ellipse((x, y + 16), (16, 7), "paper", opacity=1, stroke=None)
        sheet.polygon(
            x + reach * np.array([-1, 1, 1, -1]),
            y + reach * np.array([-1, -1, 1, 1]),
            colour,
            opacity=round(tint, 2),
        )
        if kind == CHEESE:
            sheet.polygon(
                [x - 17, x + 17, x + 17, x + 6],
                [y + 5, y + 5, y - 10, y - 18],
                "gold",
                opacity=0.85,
            )
            sheet.points([x - 2, x + 7, x + 11], [y - 1, y - 9, y], "paper", size=2.4)
        elif kind in REWARDS:
            mark = ("blue", "diamond", 6) if kind == CRUMB else ("red", "cross", 11)
            sheet.points(x, y - 6, mark[0], shape=mark[1], size=mark[2])
        if kind in REWARDS:
            sheet.text(
                (x, y + 16), f"{'+' * (kind != TRAP)}{number(REWARDS[kind])}", size=11, bold=True
            )
        elif kind != WALL and worth > 0:
            down, across = list(MOVES.values())[values.argmax()]
            sheet.arrow((x - 10 * across, y - 6 - 10 * down), (x + 10 * across, y - 6 + 10 * down))
            sheet.text((x, y + 16), number(worth, 2) if worth >= 0.01 else "<0.01", size=11)

    def _chart(self) -> Plot:
        episodes = Axis.growing(len(self.results), "episode", at_least=50)
        moves = Axis(0.8, 1.3 * MOST_MOVES, "moves", log=True, ticks=(1, 3, 10, 30, 100))
        plot = Plot("How long each episode took", episodes, moves, height=275)
        lengths, rewards = np.reshape(self.results, (-1, 2)).T
        crowded = len(lengths) > 100  # the pale rims of solid marks would hide one another
        size = 2 if crowded else 3.8
        marks = {
            "cheese": ("gold", "triangle"),
            "crumb": ("blue", "diamond"),
            "trap": ("red", "cross"),
            "gave up": ("grey", "circle"),
        }
        for reward, (name, (colour, shape)) in zip(ENDINGS, marks.items(), strict=True):
            which = np.flatnonzero(rewards == reward)
            x, y = which + 1, lengths[which]
            plot.points(x, y, colour, shape=shape, size=size, hollow=crowded, label=name)
        return plot
