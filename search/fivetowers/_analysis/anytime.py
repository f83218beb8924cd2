"""A confidence interval that may be looked at again and again while its samples come in.

The usual two standard errors are right for one look. Whoever looks after every few games, and stops
at the first difference, finds a false one far more often than 1 time in 20.

For samples x ≥ -1 with mean μ, and any 0 < λ < 1, let ψ(λ) = -log(1 - λ) - λ. Then
exp(λ Σ(x - μ) - ψ(λ) Σx²) is a supermartingale, so by Ville's inequality the chance that it ever
reaches 1 / risk is at most that risk. This is an empirical Bernstein confidence sequence.
"""

import numpy as np

_STEPS = np.arange(1, 17)
_LAMBDAS = 0.5**_STEPS  # a large one suits few samples, and a small one many
_SHARES = 1 / (_STEPS * (_STEPS + 1))  # of the risk, for each λ; they sum to less than 1
_PSIS = -np.log1p(-_LAMBDAS) - _LAMBDAS


def anytime_radius(count: int, sum_of_squares: float, risk: float) -> float:
    """How far the mean of `count` samples, each from -1 to 1, may be above their true mean.

    The chance that it is ever further above, at any count, is at most `risk`. The same goes for
    below.
    """
    radii = (_PSIS * sum_of_squares - np.log(risk * _SHARES)) / (_LAMBDAS * count)
    return float(radii.min())
