"""Save screenshots of fresh hints, for a reader who has seen no code to judge.

It needs Playwright and Chromium.
"""

import argparse
import itertools
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import fivetowers as ft

PLAYERS = (2, 3, 2, 4, 2, 5)
RIVALS = ("Ann", "Bo", "Cy", "Di", "Ed")
WIDTH, HEIGHT = 820, 1100
ONE_IN = 12  # decisions


def games_at_a_choice(seed: int) -> Iterator[ft.Game]:
    """At decisions that are drawn at random from games of the level Strong."""
    rng = np.random.default_rng(seed)
    for players in itertools.cycle(PLAYERS):
        game, bot = ft.Game(players, int(rng.integers(2**31))), ft.bot("strong", seed=seed)
        while (state := game.state).to_move is not None:
            has_choice = len(list(itertools.islice(state.legal_actions(), 2))) > 1
            if has_choice and rng.integers(ONE_IN) == 0:
                yield game
            game.play(bot.choose(state))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    tests = Path(__file__).parents[1] / "tests"
    sys.path += [str(tests / "widgets"), str(tests / "play")]
    from scenes import hinted
    from stage import open_stage

    with open_stage() as stage:
        stage.page.set_viewport_size({"width": WIDTH, "height": HEIGHT})
        games = itertools.islice(games_at_a_choice(arguments.seed), arguments.count)
        for number, game in enumerate(games, start=1):
            seats = [(name, "strong") for name in RIVALS[: game.state.players]]
            seats[game.state.to_move or 0] = ("You", "human")
            hinted(stage, dict(seats), game)
            stage.root.screenshot(path=arguments.folder / f"{number:02}.png")


if __name__ == "__main__":
    main()
