"""The figures of the strategy guide, counted in the engine's games against itself."""

import statistics
from collections import defaultdict

import joblib
from report import report
from seeds import derived_seed

import fivetowers as ft

PLAYER, GAMES = "mcts:simulations=20", 200
Counts = dict[str, list[float]]


def value_of(card: str) -> int:
    return int(card.lstrip("abcdefghijklmnopqrstuvwxyz"))


def count_build(counts: Counts, state: ft.State, build: ft.Build) -> None:
    deck, partial = f"deck {state.cycle}", state.start_build()
    kinds = [step.kind for step in build.steps]
    counts["the winning bid"].append(max(state.bids))
    counts["builds that tear down"].append("tear" in kinds)
    counts["builds that pay"].append("pay" in kinds)
    taken = [step.card for step in build.steps if step.kind == "place"]
    for card in state.display:
        value = value_of(card)
        group = str(value) if value in (0, 8, 9) else "1 to 7" if value < 8 else "10 to 15"
        counts[f"{deck}: taken from the display, value {group}"].append(card in taken)
    for step in build.steps:
        value = value_of(step.card)
        tower = partial.towers()[step.card.rstrip("0123456789")]
        if step.kind == "place" and not tower:
            counts[f"{deck}: towers started with 8 or more"].append(value >= 8)
        elif step.kind == "place" and not value:
            counts["caps that come in deck 2"].append(state.cycle == 2)
            counts[f"{deck}: cards under a cap"].append(len(tower))
        elif step.kind == "place" and not step.beneath and value < tower[-1] and value != 9:
            counts[f"{deck}: steps down of at most 3"].append(tower[-1] - value <= 3)
        partial = partial.apply(step)


def count_game(number: int) -> Counts:
    game, player = ft.Game(2, derived_seed("strategy", number)), ft.bot(PLAYER)
    counts: Counts = defaultdict(list)
    while (state := game.state).phase != "over":
        game.play(action := player.choose(state))
        if isinstance(action, ft.Build):
            count_build(counts, state, action)
    steps = [step for each in game.history if isinstance(each, ft.Build) for step in each.steps]
    for kind in ("tear", "recover", "pay"):
        counts[f"a player's steps in a game: {kind}"].append(sum(s.kind == kind for s in steps) / 2)
    for seat in range(2):
        counts["rubble at the end"].append(len(game.state.rubble(seat)))
        counts["points for pairs"].append(game.state.score_parts(seat).pairs)
        counts["score"].append(game.state.scores()[seat])
    return counts


if __name__ == "__main__":
    games = joblib.Parallel(-1)(joblib.delayed(count_game)(number) for number in range(GAMES))
    for name in sorted({name for game in games for name in game}):
        samples = [sample for game in games for sample in game[name]]
        report(name, f"{statistics.fmean(samples):.2f}, the mean of {len(samples):,}")
