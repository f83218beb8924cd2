"""One review of a game whose position was edited, from those of the stretches between edits."""

from collections.abc import Sequence
from dataclasses import replace

from ..._rules.game import Game
from ..history import actions_before
from .figures import Split
from .review import Review


def joined_review(game: Game, reviews: Sequence[Review]) -> Review:
    """Its moves are numbered on through the edits."""
    moves = tuple(
        replace(move, index=actions_before(review.game) + move.index)
        for review in reviews
        for move in review.moves
    )
    players = tuple(
        parts[0]._replace(
            win=_joined_split([part.win for part in parts]),
            margin=_joined_split([part.margin for part in parts]),
        )
        for parts in zip(*(review.players for review in reviews), strict=True)
    )
    return replace(reviews[-1], game=game, moves=moves, players=players)


def _joined_split(splits: Sequence[Split]) -> Split:
    """What an edit gave or took is neither luck nor skill, so it counts with the start."""
    total = Split(*map(sum, zip(*splits, strict=True)))
    return total._replace(start=total.start - sum(split.result for split in splits[:-1]))
