"""`puct` on the study board."""

import numpy as np
from play_driver import Driver, short_game

import fivetowers as ft
from fivetowers._play.study.study import Study


def uniform(_observations, masks):
    return np.zeros(masks.shape), np.full((len(masks), 2), 0.5)


def test_it_ranks_each_decision_of_a_game_and_shows_its_tree():
    game = short_game()
    board = Driver(Study(game, ft.bot("puct:simulations=20", model=uniform)))
    ranked = 0
    for _ in game.history:
        board.work()
        if board.state.to_move is not None:
            assert (board.board.opinion.failure, board.analysis.simulations) == (None, 20)
            board.send({"do": "tab", "tab": "tree"})
            board.send({"do": "simulate"})
            assert board.board.browser.simulation.after
            board.send({"do": "tab", "tab": "moves"})
            ranked += 1
        board.send({"do": "by", "steps": 1})
    assert ranked > 2
