"""How soon the study board answers, and whether a review can be trusted."""

import contextlib
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import joblib
import numpy as np
from limits import HEAVY
from report import report, run_parts
from scipy import stats
from seeds import derived_seed
from strength import SEED

import fivetowers as ft

GAMES = 200
CERTAIN = 1 - 1e-9
STRONGER = "mcts:simulations=200"


def played(number: int, specs: list[str]) -> ft.Game:
    game = ft.Game(len(specs), derived_seed("coaching", SEED, number))
    bots = [ft.bot(spec, seed=number) for spec in specs]
    while (seat := game.state.to_move) is not None:
        game.play(bots[seat].choose(game.state))
    return game


@contextlib.contextmanager
def open_notebook() -> Iterator[Any]:
    """A notebook in JupyterLab, as the tests drive it. It needs Playwright and Chromium."""
    sys.path.append(str(Path(__file__).parents[1] / "tests" / "widgets"))
    from jupyter_lab import notebook_page

    with tempfile.TemporaryDirectory() as home, notebook_page(Path(home)) as notebook:
        yield notebook


def first_analysis() -> None:
    """From a click on Next in JupyterLab until the new position's moves are in the page."""
    waits = []
    with open_notebook() as notebook:
        for players in (2, 5):
            game = played(0, ["casual"] * players).to_dict()
            board = notebook.run(f"import fivetowers as ft; ft.study(ft.Game.from_dict({game}))")
            waits += board.evaluate(STEP_THROUGH)
    figure = f"median {statistics.median(waits):.0f} ms, at most {max(waits):.0f} ms"
    report(f"first analysis, {len(waits)} positions", figure, "300 ms", max(waits) <= 300)


STEP_THROUGH = """async (board) => {
  const frame = () => new Promise(requestAnimationFrame);
  const here = () => board.querySelector("[role=slider]").ariaValueNow;
  const waits = [];
  while (board.querySelector("button.ft-candidate")) {
    await new Promise((done) => setTimeout(done, 100));
    const [before, started] = [here(), performance.now()];
    board.querySelector("[aria-label=Next]").click();
    while (here() === before) {
      if (performance.now() - started > 5000) throw new Error(`no answer after ${before}`);
      await frame();
    }
    await frame();
    waits.push(performance.now() - started);
  }
  return waits;
}"""


def suggest() -> None:
    """From a click on Suggest, which searches for 0.5 s, until a heavy build can be confirmed."""
    waits = []
    with open_notebook() as notebook:
        for state in (state for state in HEAVY if state.phase == "build"):
            start = f"ft.State.from_dict({state.to_dict()})"
            table = notebook.run(
                f"import fivetowers as ft; ft.play({['human'] * state.players}, start={start})"
            )
            waits.append(table.evaluate(SUGGEST))
    figure = f"at most {max(waits):.0f} ms"
    report(f"Suggest, {len(waits)} heavy positions", figure, "700 ms", max(waits) <= 700)


SUGGEST = """async (table) => {
  const enabled = (name) => [...table.querySelectorAll("button")].find(
    (button) => button.textContent.startsWith(name) && !button.disabled && !button.ariaDisabled);
  if (enabled("Confirm")) throw new Error("the build is whole before it is suggested");
  const started = performance.now();
  enabled("Suggest").click();
  while (!enabled("Confirm")) {
    if (performance.now() - started > 5000) throw new Error("no suggestion came");
    await new Promise(requestAnimationFrame);
  }
  return performance.now() - started;
}"""


def big_tree() -> None:
    """One simulation and a new explorer, which is more than Python does for a click in one."""
    for spec in ("uct", "mcts"):
        tree = ft.SearchTree(ft.Game(2, SEED).state, f"{spec}:memory_mb=1000")
        while tree.nodes < 1_000_000:
            tree.run(5000)
        seconds = []
        ft.explore(tree).close()  # the first also imports the widgets
        for _ in range(20):
            started = time.perf_counter()
            tree.step()
            ft.explore(tree).close()
            seconds.append(time.perf_counter() - started)
        figure = f"at most {1000 * max(seconds):.0f} ms"
        report(f"a click on {spec}'s {tree.nodes:,} nodes", figure, "100 ms", max(seconds) <= 0.1)


def review_time() -> None:
    seconds = []
    for number in range(10):
        game, started = played(number, ["casual", "strong"]), time.perf_counter()
        ft.review(game, progress=False)
        seconds.append(time.perf_counter() - started)
    figure = f"median {statistics.median(seconds):.1f} s, at most {max(seconds):.1f} s"
    report("reviewing 10 two-player games", figure, "10 s", max(seconds) <= 10)


def thrown_away(state: ft.State, action: ft.Action) -> bool:
    """Whether `solve`, asked afresh, proves a win before the move and none after it."""
    try:
        before = ft.solve(state, seconds=0.3).moves
        if before[0].win < CERTAIN:
            return False
        after = state.apply(action)
        if after.phase == "over":
            return after.winners() != [state.to_move]
        return any(move.action == action and move.win < CERTAIN for move in before)
    except ft.Unsolvable:
        return False


def reviewed(number: int, specs: list[str]) -> ft.Review:
    return ft.review(played(number, specs), progress=False)


def luck_and_skill() -> None:
    lineups = [[STRONGER, "greedy"], ["greedy", STRONGER]]
    games = joblib.Parallel(-1)(joblib.delayed(reviewed)(n, lineups[n % 2]) for n in range(GAMES))
    for measure, form in (("margin", "+.1f"), ("win", "+.1%")):
        splits = [getattr(review.players[n % 2], measure) for n, review in enumerate(games)]
        for part, target in (("luck", "0"), ("skill", "above 0"), ("error", "")):
            samples = [getattr(split, part) for split in splits]
            low, high = stats.ttest_1samp(samples, 0).confidence_interval()
            figure = f"{np.mean(samples):{form}} ({low:{form}} to {high:{form}})"
            name = f"{STRONGER} against greedy, {GAMES} games, {measure}: {part}"
            report(
                name, figure, target, {"luck": low <= 0 <= high, "skill": low > 0}.get(part, True)
            )
    for side, name in enumerate([STRONGER, "greedy"]):
        grades = Counter(
            move.grade
            for number, review in enumerate(games)
            for move in review.moves
            if move.seat == (number + side) % 2 and move.grade != "forced"
        )
        shares = [f"{grade} {count / grades.total():.2%}" for grade, count in grades.most_common()]
        report(f"grades of {name}'s {grades.total()} moves", ", ".join(shares))


def blunders() -> None:
    """In the last two rounds of close games, played at random."""
    grades: list[str] = []
    for number in range(150):
        game = played(number, ["strong", "strong"])
        while len(game.state.draw_pile) < 5 or game.state.bids:
            game.undo()
        ending, rng = ft.Game(start=game.state, seed=number), np.random.default_rng(number)
        if abs(np.subtract(*ending.state.scores())) < 12:
            while ending.state.phase != "over":
                ending.play(ending.state.random_action(rng))
            review = ft.review(ending, progress=False)
            grades += [move.grade for move in review.moves if thrown_away(move.state, move.action)]
    figure = f"{grades.count('blunder')} of {len(grades)}"
    report("thrown-away wins graded as blunders", figure, "all", set(grades) == {"blunder"})


if __name__ == "__main__":
    parts = [first_analysis, suggest, big_tree, review_time, luck_and_skill, blunders]
    run_parts(__doc__, {part.__name__.replace("_", "-"): part for part in parts})
