"""Whatever a reader is given, it returns something sound or raises ValueError."""

import contextlib
import copy
import json
import zlib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fivetowers as ft
from fivetowers._bots.registry import BOTS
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


@given(damaged(POSITIONS))
def test_positions(position):
    try:
        state = ft.State.from_dict(position)
    except ft.InvalidPosition:
        return
    assert ft.State.from_dict(state.to_dict()) == state
    if state.to_move is not None:
        for spec in ("uct:simulations=3", "mcts:simulations=2"):
            assert state.apply(ft.bot(spec).choose(state)) != state


@given(damaged([GAME | {"history": GAME["history"][:12]}]))
def test_games(saved):
    with contextlib.suppress(ValueError):
        game = ft.Game.from_dict(saved)
        assert ft.Game.from_dict(game.to_dict()).state == game.state


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz") / "file"


@given(content=spliced((SAMPLES / "game-v1.json").read_bytes()))
def test_game_files(scratch, content):
    scratch.write_bytes(content)
    with contextlib.suppress(ValueError):
        assert ft.Game.load(scratch).state.players >= 2


MATCH = [json.loads(line) for line in (SAMPLES / "match-v1.jsonl").read_text().splitlines()]


@given(lines=damaged([MATCH]))
def test_match_files(scratch, lines):
    scratch.write_text("".join(json.dumps(line) + "\n" for line in lines))
    with contextlib.suppress(ValueError):
        result = ft.MatchResult.load(scratch)
        assert repr(result)
        assert result.game(0).state.players >= 2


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
def test_weights(scratch, content):
    scratch.write_bytes(content)
    try:
        players = load_weights(scratch).players
    except ValueError:
        return
    analysis = ft.analyse(ft.Game(players, 1).state, ft.bot(weights=scratch, simulations=2))
    assert 0 <= analysis.moves[0].win <= 1


keys = st.sampled_from(
    ["seconds", "simulations", "threads", "memory_mb", "rounds", "evaluator", ""]
)
values = st.sampled_from(["1", "-1", "nan", "inf", "1e999", "9" * 5000, "0", "=", "rollouts"])
options = st.lists(st.builds("{}={}".format, keys, values | st.text(max_size=4)), max_size=3)


@given(
    st.text() | st.builds(lambda n, o: f"{n}:{','.join(o)}", st.sampled_from(list(BOTS)), options)
)
def test_specs(spec):
    try:
        bot = ft.bot(spec)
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
