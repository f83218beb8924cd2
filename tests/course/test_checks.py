"""The checks refuse wrong answers, with a hint only where it is true, and take any right one."""

import itertools
import math
import re

import nbformat
import numpy as np
import pytest
from lessons import LESSONS, run, solution_in

import fivetowers as ft
from fivetowers._course.exercises import EXERCISES
from fivetowers.course import WrongAnswer, check, check_hand_in
from fivetowers.reference import fits


def solutions():
    for path in LESSONS:
        cells = nbformat.read(path, as_version=4).cells
        for before, cell in itertools.pairwise(cells):
            if "solution" in cell.metadata.get("tags", ()):
                yield re.search(r'check\("(\w+)', before.source)[1], solution_in(cell)


SOLUTIONS = dict(solutions())
PYTHON = {
    "first_bid": "my_bid = 3",
    "count_fitting": "def count_fitting(top, cards):\n    return sum(top != 0 and (v < top or "
    "top == 8 or v == 9) for v in range(16) if cards >> v & 1)",
    "sampled_value": "def sampled_value(state, seat, samples, seed):\n"
    "    rng = np.random.default_rng(seed)\n"
    "    dealt = [state.apply(state.random_action(rng)) for _ in range(samples)]\n"
    "    return ft.evaluator().evaluate_many(dealt)[0][:, seat].mean()",
}
NO_HINT = r"is right\.$"
# An exercise, an edit of its solution, and what the check must say of that.
WRONG = [
    (
        "best_build",
        "tear candy10, place candy11, place scrap15, recover candy10",
        "place scary3, place tree2",
        "a pair",
    ),
    ("best_build", "scrap15, recover candy10", "tree2", "stay in the rubble"),
    ("best_build", "tear candy10, ", "", "not a legal build"),
    ("room", "not towers[suit] or", "bool(towers[suit]) and", "empty tower"),
    ("room", "or fits(", "or value == 9 or fits(", "not even a 9"),
    ("room", "[-1]", "[0]", NO_HINT),
    ("room", "towers(seat)", "towers(0)", NO_HINT),
    ("games_needed", " ** 2", "", "square root"),
    ("games_needed", "1.96", "2 * 1.96", "half-width"),
    ("games_needed", "1.96", "1.64", NO_HINT),
    ("games_needed", "return", "", "lack a `return`"),
    ("careful_bot", "return max(state", "return min(state", "needs 42"),
    ("careful_bot", "me = state.to_move\n", "return ft.Bid(9)\n", "illegal"),
    ("first_bid", "3", "2", "only if it stands"),
    ("first_bid", "3", "2.5", "a number from 0 to 3"),
    ("first_bid", "3", "math.nan", "a number from 0 to 3"),
    ("first_bid", "3", "'3'", "a number from 0 to 3"),
    ("fewest_leaves", " - 1", "", "counts once"),
    ("fewest_leaves", "(depth + 1)", "depth", "odd depth"),
    ("expectiminimax", "np.mean", "sum", "not the sum"),
    ("expectiminimax", "np.mean", "np.median", NO_HINT),
    ("paranoid", "seat == 0", "seat != 1", "Seat 2 is against"),
    ("paranoid", "tree[0]", "max(tree)", NO_HINT),
    ("paranoid", "% 3", "% 2", NO_HINT),
    ("regret", "chances.max()", "1", "not from 1"),
    ("regret", "chances.max()", "chances[-1]", NO_HINT),
    ("epsilon_greedy", "< epsilon", "< 0.2", "and epsilon 0, its shares"),
    ("epsilon_greedy", "< epsilon", "< 0", NO_HINT),
    ("epsilon_greedy", "< epsilon", "> epsilon", NO_HINT),
    ("epsilon_greedy", "wins / pulls", "wins", "wins per pull"),
    ("epsilon_greedy", "len(wins)", "len(wins) - 1", NO_HINT),
    ("epsilon_greedy", "np.argmax", "np.max", "not the index"),
    ("principal_line", ".visits", ".wins[0]", "not wins"),
    ("principal_line", ", *principal_line(child)", "", "Go on until"),
    ("principal_line", "max(", "min(", NO_HINT),
    ("principal_line", "[action,", "[child,", r"gives \[<a node with \d+ visits>\].*their actions"),
    ("by_margin", "scores[:seat] + scores[seat + 1 :]", "scores", "other seats"),
    (
        "by_margin",
        "scores[:seat] + scores[seat + 1 :]",
        "[s for s in scores if s != score] or scores",
        "same score",
    ),
    ("by_margin", "/ 10", "/ 12", NO_HINT),
    ("wants_new_child", "2 * math.sqrt(visits + 1)", "4", NO_HINT),
    ("wants_new_child", "<", "<=", "limit itself"),
    ("wants_new_child", " + 1", "", "Add 1"),
    ("shared_deal", "rank(card, sample)", "rank(card, 0)", "Does `sample` count"),
    (
        "shared_deal",
        "rank(card, sample)",
        "rank(str(pile.index(card)), sample)",
        "depend on the pile",
    ),
    ("shared_deal", "sorted(pile", "sorted(ft.State().draw_pile", "lacks some"),
    ("shared_deal", ":5", ":4", "five cards"),
    ("lambda_targets", "forecasts[1:]", "forecasts[:-1]", "next forecast"),
    ("lambda_targets", "(1 - lam) * following + lam *", "lam * following + (1 - lam) *", "weighs"),
    ("lambda_targets", "targets[0]", "result", NO_HINT),
    ("brier", "np.mean", "np.sum", "not the sum"),
    ("brier", "** 2", "** 4", NO_HINT),
    ("elo", "log10", "log", "base 10"),
    ("elo", "400", "200", NO_HINT),
    ("false_alarm", "1 - 0.95**matches", "0.05 * matches", "can pass 1"),
    ("false_alarm", "0.95", "0.975", NO_HINT),
    ("overall_speedup", "1 / (", "(", "its inverse"),
    ("overall_speedup", " + share / factor", " + 1e-9", NO_HINT),
    ("count_fitting", "top != 0 and ", "", "not even a 9"),
    ("count_fitting", "range(16)", "range(15)", NO_HINT),
    ("count_fitting", "return", "return", "still Python"),
    ("sampled_value", ":, seat", ":, 0", NO_HINT),
    ("sampled_value", "default_rng(seed)", "default_rng()", "the same seed"),
    ("sampled_value", "default_rng(seed)", "default_rng(0)", "hardly depends"),
    ("sampled_value", "return", "return", "still Python"),
    ("relu_backward", "sums > 0", "gradient > 0", "sign of the sum"),
    ("relu_backward", "sums > 0", "sums < 0", NO_HINT),
    ("puct", "c * ", "", "does not use `c`"),
    ("puct", "1 + visits", "2 + visits", NO_HINT),
    ("visit_policy", "1 / temperature", "temperature", "The power is"),
    ("visit_policy", " / weights.sum()", "", "add up to 1"),
    ("visit_policy", "weights.sum()", "weights.max()", NO_HINT),
    ("improved_policy", "priors * ", "", "does not use `priors`"),
    ("improved_policy", "priors * np.exp(", "np.exp(priors + ", "not logits"),
    ("improved_policy", "trust * values", "-trust * values", NO_HINT),
    ("cross_entropy", "return -", "return ", "minus sign"),
    ("cross_entropy", ".sum()", ".mean()", "not the mean"),
    ("cross_entropy", "> 0", ">= 0", "gives nan.*adds nothing"),
]
RIGHT = [
    (
        "principal_line",
        "    if not node.children:",
        "    if node.state.phase == 'over' or not node.children:",
    ),
    ("games_needed", "(1.96 * 0.5 / edge) ** 2", "math.ceil(1 / edge**2)"),
    ("games_needed", "(1.96 * 0.5 / edge) ** 2", "1.96**2 * (0.5 + edge) * (0.5 - edge) / edge**2"),
    ("games_needed", "(1.96 * 0.5 / edge) ** 2", "int(4 * (0.25 - edge**2) / edge**2)"),
    (
        "careful_bot",
        "class Careful:",
        "class Careful:\n    def __init__(self, seed, move_limit): np.random.default_rng(seed)",
    ),
    ("first_bid", "3", "ft.Bid(3)"),
    ("first_bid", "3", "3.0"),
    ("first_bid", "3", "np.float32(3)"),
    ("fewest_leaves", "- 1", "- 1.0"),
    ("epsilon_greedy", "np.argmax(wins / pulls)", "float(np.argmax(wins / pulls))"),
    ("cross_entropy", "(target[used] * np.log(policy[used]))", "(target * np.log(policy + 1e-12))"),
    (
        "by_margin",
        "1 / (1 + np.exp(-np.array(leads) / 10))",
        "[1 / (1 + math.exp(-x / 10)) for x in leads]",
    ),
    ("wants_new_child", "children < 2 * math.sqrt(visits + 1)", "children**2 < 4 * (visits + 1)"),
    (
        "shared_deal",
        "return sorted(pile, key=lambda card: rank(card, sample))[:5]",
        "pile.sort(key=lambda card: rank(card, sample)); return ft.Deal(pile[-5:])",
    ),
]


def rank(card, sample):
    return np.random.default_rng([*card.encode(), sample]).random()


def edited(exercise, old, new):
    source = PYTHON.get(exercise) or SOLUTIONS[exercise]
    assert old in source
    names = {"ft": ft, "np": np, "math": math, "fits": fits, "rank": rank}
    exec(source.replace(old, new), names)
    return names[EXERCISES[exercise].answer]


def test_every_exercise_has_several_wrong_answers():
    assert all([row[0] for row in WRONG].count(name) >= 2 for name in EXERCISES)


@pytest.mark.parametrize(("exercise", "old", "new", "message"), WRONG)
def test_a_wrong_answer_is_refused(exercise, old, new, message):
    with pytest.raises(WrongAnswer, match=message):
        check(exercise, edited(exercise, old, new))


@pytest.mark.parametrize(("exercise", "old", "new"), RIGHT)
def test_another_right_answer_is_accepted(exercise, old, new, capsys):
    check(exercise, edited(exercise, old, new))
    assert capsys.readouterr().out == "✓ Correct.\n"


def test_the_first_exercises_example_is_legal_but_not_the_answer():
    text = " ".join(cell.source for cell in nbformat.read(LESSONS[0], as_version=4).cells)
    [example] = re.findall(r'For example, `"(.*?)"`', text)
    with pytest.raises(WrongAnswer, match=r"That scores \d+, and"):
        check("best_build", example)


def test_a_build_object_is_as_good_as_its_text(capsys):
    steps = [
        ("tear", "candy10"),
        ("place", "candy11"),
        ("place", "scrap15"),
        ("recover", "candy10"),
    ]
    check("best_build", ft.Build(ft.Step(*step) for step in steps))
    assert capsys.readouterr().out == "✓ Correct.\n"


@pytest.mark.parametrize("exercise", sorted(EXERCISES.keys() - {"best_build", "first_bid"}))
def test_an_error_shows_its_line_and_the_input(exercise):
    def broken(*arguments):
        return {}["oops"]

    answer = type("Bot", (), {"choose": broken}) if exercise == "careful_bot" else broken
    message = (
        r'.{7}, your code raised KeyError: .oops.\nIn broken, line \d+ .*: return {}\["oops"\]'
    )
    with pytest.raises(WrongAnswer, match=message):
        check(exercise, answer)


@pytest.mark.parametrize("exercise", EXERCISES)
@pytest.mark.parametrize("result", [None, "text", [[1], [2, 3]], object(), np.zeros((2, 2))])
def test_nonsense_is_a_wrong_answer_and_no_other_error(exercise, result):
    for answer in (result, lambda *_: result):
        with pytest.raises(WrongAnswer):
            check(exercise, answer)


@pytest.mark.compiler
@pytest.mark.release
def test_a_cython_cell_that_leaves_the_last_answer_in_place_is_not_taken_for_it():
    right, checking = SOLUTIONS["count_fitting"], 'check("count_fitting", count_fitting)'
    sources = ["%load_ext Cython\nfrom fivetowers.course import check", right, checking]
    for old, new in [
        ("def count", "cdef int count"),
        ("return count", "return cont"),
        ("= 0\n", "= 1 // (top - top)\n"),
    ]:
        sources += [right.replace(old, new), checking]
    tagged = {"tags": ["raises-exception"]}
    notebook = nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_code_cell(s, metadata=tagged) for s in sources]
    )
    run(notebook)
    first, *later = (cell.outputs[0] for cell in notebook.cells[2::2])
    assert "Correct" in first.text
    for output, cause in zip(
        later, ["cannot see a `cdef`", "did not compile", "line 3 of its cell"], strict=True
    ):
        assert cause in output.evalue


def test_a_hand_in_that_fails_is_told_its_line(tmp_path):
    (tmp_path / "mine.py").write_text("class Mine:\n    def choose(self, state): return WEIGHT\n")
    with pytest.raises(WrongAnswer, match=r"'WEIGHT' is not defined \(mine.py, line 2"):
        check_hand_in(tmp_path / "mine.py", deals=1)
