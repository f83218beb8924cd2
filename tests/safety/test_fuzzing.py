"""Whatever a reader is given, it returns something sound or raises ValueError.

Only the reading may raise. Most damage is refused, so each property has a sound example too.
"""

import copy
import json
import math
import os
import zlib
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import fivetowers as ft
from fivetowers._bots.kinds import BOTS
from fivetowers._evaluation.network.weights import load_weights
from fivetowers._names import CARD_NAMES

SAMPLES = Path(__file__).parents[1] / "samples"
GAME = json.loads((SAMPLES / "game-v1.json").read_text())
CASES = Path(__file__).parents[1] / "cases"
POSITIONS = [case["position"] for case in json.loads((CASES / "positions.json").read_text())[::10]]
POSITIONS += [case["position"] for case in json.loads((CASES / "heavy.json").read_text())]
BUILDING = [state for state in map(ft.State.from_dict, POSITIONS) if state.phase == "build"]

words = st.sampled_from([*CARD_NAMES, "pass", "bid 3", "towers", "tree", "place sand8 beneath"])
leaves = st.none() | st.booleans() | st.integers() | st.integers(0, 16) | st.floats() | words
junk = st.recursive(
    leaves | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(words, inner, max_size=3),
    max_leaves=6,
)


def places(value):
    keys = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    )
    for key in keys:
        yield value, key
        yield from places(value[key])


@st.composite
def damaged(draw, originals):
    """Mostly right, since that gets furthest in."""
    value = copy.deepcopy(draw(st.sampled_from(originals)))
    for _ in range(draw(st.integers(1, 3))):
        if found := list(places(value)):
            holder, key = found[draw(st.integers(0, len(found) - 1))]
            how = draw(st.sampled_from(["replace", "drop", "insert"]))
            if how == "drop":
                del holder[key]
            elif how == "insert" and isinstance(holder, list):
                holder.insert(key, draw(leaves))
            else:
                holder[key] = draw(junk)
    return value


def spliced(content):
    cuts = st.integers(0, len(content))
    return st.builds(
        lambda start, length, new: content[:start] + new + content[start + length :],
        cuts | st.integers(0, 200),
        st.integers(0, 4) | cuts,
        st.binary(max_size=4),
    )


def read_or_refused(read, path):
    """What was read, or None once it is checked that the refusal names the file."""
    try:
        return read(path)
    except ValueError as error:
        refusal = str(error)
    assert str(path) in refusal
    return None


def assert_is_as_written(game, saved):
    state = ft.State.from_dict(saved["start"])
    assert (game.start, game.seed) == (state, saved["seed"])
    for action, text in zip(game.history, saved["history"], strict=False):
        assert state.apply(action) == (state := state.apply(state.parse(text)))
    assert len(game.history) - len(saved["history"]) == (state.phase == "deal")
    assert ft.Game.from_dict(game.to_dict()).history == game.history


@given(damaged(POSITIONS))
@example(BUILDING[0].to_dict())
def test_positions(position):
    try:
        state = ft.State.from_dict(position)
    except ft.InvalidPosition:
        return
    assert ft.State.from_dict(state.to_dict()) == state
    if state.to_move is not None:
        for spec in ("uct:simulations=3", "mcts:simulations=2"):
            action = ft.bot(spec).choose(state)
            assert state.parse(str(action)) == action


OPENING = GAME | {"history": GAME["history"][:12]}


@given(damaged([OPENING]))
@example(OPENING)
def test_games(saved):
    try:
        game = ft.Game.from_dict(saved)
    except ValueError:
        return
    assert_is_as_written(game, saved)


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz") / "file"


GAME_FILE = (SAMPLES / "game-v1.json").read_bytes()


@given(content=spliced(GAME_FILE))
@example(content=GAME_FILE)
def test_game_files(scratch, content):
    scratch.write_bytes(content)
    if game := read_or_refused(ft.Game.load, scratch):
        assert_is_as_written(
            game, {key.strip().lower(): v for key, v in json.loads(content).items()}
        )


MATCH = [json.loads(line) for line in (SAMPLES / "match-v1.jsonl").read_text().splitlines()]


@given(lines=damaged([MATCH]))
@example(lines=MATCH)
@example(lines=[MATCH[0] | {"bots": {"pass": 0, "tree": 1}}, *MATCH[1:]])
@example(lines=[MATCH[0] | {"bots": "ab"}, *MATCH[1:]])
@example(lines=MATCH[:1] + MATCH[2:])
def test_match_files(scratch, lines):
    scratch.write_text("".join(json.dumps(line) + "\n" for line in lines))
    if not (result := read_or_refused(ft.MatchResult.load, scratch)):
        return
    written = {line["game"]: line for line in reversed(lines[1:])}  # the first of two counts
    seats = lines[0]["players"]
    counted = [
        number
        for number in sorted(written)
        if sum(other // seats == number // seats for other in written) == seats
    ]
    assert result.games == len(counted)
    scores = [score for number in counted for score in written[number]["scores"]]
    frame = result.games_frame()
    assert frame.sort_values(["game", "seat"]).score.tolist() == scores
    shares = frame.groupby("bot").win.mean().tolist()
    assert [bot.win_share for bot in result.bots] == pytest.approx(shares)
    assert [bot.spec for bot in result.bots] == lines[0]["bots"]
    assert f"{result.games} games" in repr(result)
    first, history = counted[0], written[counted[0]]["history"]
    try:
        game = result.game(first)
    except ft.IllegalAction:  # a history is read only when its game is asked for
        assert (lines[0], history) != (MATCH[0], MATCH[1 + first]["history"])
    else:
        moves = [action for action in game.history if not isinstance(action, ft.Deal)]
        assert len(moves) == len(list(filter(None, history.split(";"))))


MAGIC, _, PACKED = (SAMPLES / "weights-v1.weights").read_bytes().partition(b"\n")
HEADER, _, NUMBERS = zlib.decompress(PACKED).partition(b"\n")


def packed(header, numbers):
    """With a true checksum, so that the damage gets past it."""
    return MAGIC + b"\n" + zlib.compress(json.dumps(header).encode() + b"\n" + numbers, 0)


@settings(max_examples=settings().max_examples // 2)
@given(
    content=spliced(MAGIC + b"\n" + PACKED)
    | st.builds(packed, damaged([json.loads(HEADER)]), st.just(NUMBERS))
    | st.builds(packed, st.just(json.loads(HEADER)), spliced(NUMBERS))
)
@example(content=packed(json.loads(HEADER), NUMBERS))
def test_weights(scratch, content):
    scratch.write_bytes(content)
    if weights := read_or_refused(load_weights, scratch):
        state = ft.Game(weights.players, 1).state
        best = ft.analyse(state, ft.bot(weights=scratch, simulations=2)).moves[0]
        assert sum(best.wins) == pytest.approx(1, abs=1e-4)
        assert all(map(math.isfinite, best.margins))


A_FOLDER = IsADirectoryError if os.name == "posix" else PermissionError  # on opening one
keys = st.sampled_from(
    ["seconds", "simulations", "threads", "memory_mb", "rounds", "evaluator", ""]
)
values = st.sampled_from(["1", "-1", "nan", "inf", "1e999", "9" * 5000, "0", "=", "rollouts"])
options = st.lists(st.builds("{}={}".format, keys, values | st.text(max_size=4)), max_size=3)


@given(
    st.text() | st.builds(lambda n, o: f"{n}:{','.join(o)}", st.sampled_from(list(BOTS)), options)
)
@example("uct:simulations=1,evaluator=rollouts")
@example("mcts:evaluator=no/where")
@example("mcts:evaluator=~0")
@example("mcts:evaluator=.")
def test_specs(spec):
    try:
        bot = ft.bot(spec)
    except (FileNotFoundError, A_FOLDER):  # an evaluator may be the path of weights
        assert "evaluator" in spec.lower()
        return
    except ValueError:
        return
    assert repr(ft.bot(repr(bot))) == repr(bot)


@given(st.sampled_from(BUILDING), st.randoms(use_true_random=True))
def test_the_stepwise_builder(state, rng):
    build = state.start_build()
    for _ in range(60):
        kind, legal = rng.choice(["pay", "tear", "place", "recover"]), build.legal_steps()
        card = rng.choice(state.display + build.rubble() + [rng.choice(CARD_NAMES)])
        wild = ft.Step(kind, card, kind in ("place", "recover") and rng.random() < 0.3)
        step = rng.choice([wild, *legal[:1], *legal[-1:]])
        try:
            build = build.apply(step)
        except ft.IllegalAction:
            assert step not in legal
        else:
            assert step in legal
    while build.owed:
        build = build.apply(build.legal_steps()[0])
    assert state.apply(build.finish()).towers(state.to_move) == build.towers()
