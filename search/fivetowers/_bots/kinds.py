"""What each bot's name stands for."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from .._names import unknown
from .._search.expectimax import Expectimax
from .._search.guided import Guided
from .._search.mcts import Search
from .._search.puct import Puct
from .._search.uct import Uct
from .._settings import ExpectimaxSettings, MctsSettings, PuctSettings, Settings, UctSettings
from .ladder import LADDER, RUNGS, SIGHT, TEMPERATURES


@dataclass(frozen=True)
class Kind:
    search: type[Search] | None  # with none, it moves at random
    defaults: Settings
    takes_only_a_seed: bool = False
    temperature: float = 0  # in points, of the softmax by which it chooses; at 0 it takes the best


def _level(rung: int) -> Kind:
    if rung == len(LADDER):
        return Kind(Guided, MctsSettings(usual_seconds=1))
    sight = replace(ExpectimaxSettings(), **SIGHT)
    return Kind(Expectimax, sight, takes_only_a_seed=True, temperature=TEMPERATURES[rung - 1])


BOTS = {
    "random": Kind(None, Settings()),
    "greedy": Kind(
        Expectimax, ExpectimaxSettings(rounds=1, evaluator="heuristic"), takes_only_a_seed=True
    ),
    "uct": Kind(Uct, UctSettings()),
    "expectimax": Kind(Expectimax, ExpectimaxSettings()),
    "mcts": Kind(Guided, MctsSettings()),
    "puct": Kind(Puct, PuctSettings()),
    **{name: _level(rung) for name, rung in RUNGS.items()},
}


def read_options(name: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """The options for the bot `name`, each of the right type and in range."""
    if name not in BOTS:
        raise ValueError(unknown("bot", name, BOTS))
    readers = (Settings() if BOTS[name].takes_only_a_seed else BOTS[name].defaults).options()
    for key in given:
        if key in readers:
            continue
        if any(key in kind.defaults.options() for kind in BOTS.values()):
            raise ValueError(f"{name} has no option {key!r}: it takes {', '.join(readers)}")
        if key == "depth":  # or the nearest name would be `width`
            raise ValueError("unknown option 'depth': a search's depth is its option 'rounds'")
        raise ValueError(unknown("option", key, readers))
    if "model" in readers and "model" not in given:
        raise ValueError(f"{name} needs a model, given from Python: ft.bot('{name}', model=mine)")
    if "weights" in given and given.get("evaluator", "network") != "network":
        raise ValueError("weights are for evaluator=network")
    return {key: readers[key](key, value) for key, value in given.items()}
