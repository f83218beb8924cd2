"""The ladder's steps, and how well `ft.track_record` tells its levels from their moves."""

import statistics

import joblib
from report import report, run_parts
from seeds import derived_seed
from strength import match

import fivetowers as ft

GAMES_JUDGED, TRIALS = 5, 4


def step(level: int, games: int) -> None:
    result = match([f"level{level}", f"level{level - 1}"], games, luck=True)
    share = result.bots[0].adjusted.win_share
    report(f"level {level}'s wins", f"{share:.1%}", "58% to 72%", 0.58 <= share <= 0.72)


def two() -> None:
    for level in range(2, 12):
        step(level, 500)


def four() -> None:
    for level in range(2, 12):
        match([f"level{level}", f"level{level - 1}"], 400, 0.25, players=4, luck=True)


def top() -> None:
    step(12, 120)


def judged_level(level: int, trial: int) -> float:
    games = []
    for number in range(GAMES_JUDGED):
        seed = derived_seed("track record", level, trial, number)
        game = ft.Game(2, seed)
        bots = [ft.bot(f"level{level}", seed=seed), ft.bot("level6", seed=seed)]
        while game.state.phase != "over":
            game.play(bots[game.state.to_move].choose(game.state))
        games.append(game)
    return ft.track_record(games, seat=0, progress=False).level


def track_record() -> None:
    cases = [(level, trial) for level in range(1, 12) for trial in range(TRIALS)]
    judged = joblib.Parallel(-1)(joblib.delayed(judged_level)(*case) for case in cases)
    errors = [found - level for found, (level, _) in zip(judged, cases, strict=True)]
    error = statistics.fmean(map(abs, errors))
    figure = (
        f"{error:.2f} levels in {len(cases)} trials, with a bias of {statistics.fmean(errors):+.2f}"
    )
    report(f"mean error from {GAMES_JUDGED} games", figure, "about 1", error < 1.25)


if __name__ == "__main__":
    parts = [two, four, top, track_record]
    run_parts(__doc__, {part.__name__.replace("_", "-"): part for part in parts})
