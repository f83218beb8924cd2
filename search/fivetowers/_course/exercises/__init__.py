"""The exercises. Each tries an answer, and yields what is wrong with it."""

from ..trials import Exercise
from . import compiled, first_steps, learning, policies, sampling, trees

EXERCISES = {
    faults.__name__: Exercise(lesson, answer, faults)
    for lesson, answer, faults in [
        (1, "my_build", first_steps.best_build),
        (1, "room", first_steps.room),
        (2, "games_needed", first_steps.games_needed),
        (2, "Careful", first_steps.careful_bot),
        (3, "my_bid", trees.first_bid),
        (3, "fewest_leaves", trees.fewest_leaves),
        (3, "expectiminimax", trees.expectiminimax),
        (3, "paranoid", trees.paranoid),
        (4, "regret", sampling.regret),
        (4, "epsilon_greedy", sampling.epsilon_greedy),
        (5, "principal_line", sampling.principal_line),
        (5, "by_margin", sampling.by_margin),
        (6, "wants_new_child", sampling.wants_new_child),
        (6, "shared_deal", sampling.shared_deal),
        (7, "lambda_targets", learning.lambda_targets),
        (7, "brier", learning.brier),
        (8, "elo", learning.elo),
        (8, "false_alarm", learning.false_alarm),
        (9, "overall_speedup", compiled.overall_speedup),
        (9, "count_fitting", compiled.count_fitting),
        (9, "sampled_value", compiled.sampled_value),
        (10, "relu_backward", learning.relu_backward),
        (10, "puct", learning.puct),
        (11, "visit_policy", policies.visit_policy),
        (11, "improved_policy", policies.improved_policy),
        (11, "cross_entropy", policies.cross_entropy),
    ]
}
