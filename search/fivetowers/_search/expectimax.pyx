"""Expectimax at a fixed depth: every afterstate of this round meets the same sampled deals.

An afterstate is worth the plain mean of its samples, as in sparse sampling: Kearns, Mansour and Ng,
"A sparse sampling algorithm for near-optimal planning in large Markov decision processes", 1999.
"""

cimport cython
from libc.math cimport NAN, sqrtf
from libc.stdint cimport int64_t

from .._evaluation.value cimport Value, move_towards
from .._planning.auction cimport MAX_SALES
from .._planning.planner cimport Planner
from .._planning.shortlist cimport MAX_WIDTH
from .._rules.chance cimport Deck, shuffle_sample
from .._rules.position cimport BIDDING, Position
from .mcts cimport Search
from .round_tree cimport Place, RoundTree, place_of
from .tree cimport Node

import math

from .._rules.position_dict import read_powers


cdef struct Afterstate:
    Position position
    Value latest  # its last sample
    float squares  # the sum of the squared deviations of the mover's win


@cython.final
cdef class Expectimax(Search):
    """A simulation plays one afterstate on by one sample. A sample counts once all have had it."""

    cdef int width, horizon  # the horizon is the rounds after this one
    cdef int64_t most_samples
    cdef Planner planner
    cdef RoundTree round
    cdef Afterstate afterstates[<int>MAX_SALES]
    cdef int64_t samples  # that every afterstate has had

    def __cinit__(self, _evaluator, _memory_mb, settings):
        self.planner = Planner(self.evaluator, settings.margin_weight, settings.temperature)
        self.round = RoundTree(self.tree, self.planner)
        overlooked = set(settings.overlook.split("+")) - {""}
        self.planner.repertoire.powers = ~<int>read_powers(overlooked - {"tear"})
        self.planner.repertoire.tears = "tear" not in overlooked
        self.width, self.horizon = settings.width, settings.rounds - 1
        has_budget = settings.seconds or settings.simulations
        samples = settings.samples or (10**9 if has_budget else settings.usual_samples)
        self.most_samples = math.ceil(samples / settings.threads) if self.horizon else 0

    cdef int prepare_root(self) except -1 nogil:
        """While bidding, each bid stands or falls with its best build."""
        cdef Node* root = self.path[0]
        cdef const Place* place
        cdef int index
        self.round.grow(root, &self.position, self.width, 1 if root.phase == BIDDING else MAX_WIDTH)
        self.samples = 0
        for index in range(self.round.count):
            place = place_of(self.round.afterstates[index])
            self.planner.write_result(&self.afterstates[index].position, place.standing, place.rank)
            self.afterstates[index].squares = 0
        return 0

    cdef int simulate(self) except -1 nogil:
        cdef Afterstate* afterstate = &self.afterstates[self.simulations % self.round.count]
        cdef Deck deck
        self.position = afterstate.position
        shuffle_sample(&deck, &self.position, self.root_key, self.samples % 2**30)
        self.deals = self.planner.play_out(&self.position, &deck, self.horizon, &afterstate.latest)
        if (self.simulations + 1) % self.round.count == 0:
            self.count_sample()
        return 0

    cdef void count_sample(self) noexcept nogil:
        cdef Afterstate* afterstate
        cdef Node* node
        cdef int index, seat = self.root.seat
        cdef float residual
        self.samples += 1
        for index in range(self.round.count):
            afterstate, node = &self.afterstates[index], self.round.afterstates[index]
            residual = afterstate.latest.win[seat] - node.value.win[seat]
            afterstate.squares += residual * residual * (self.samples - 1) / self.samples
            move_towards(&node.value, &afterstate.latest, <float>1 / self.samples)
            self.round.revalue(node)
        node = self.root.first_child
        while node != NULL:
            node.visits += 1
            node = node.next_sibling

    cdef Node* best_child(self, const Node* node) noexcept nogil:
        return self.round.best_child(node)

    cdef float estimate(self, const Node* child, Value* value) noexcept nogil:
        cdef int index = place_of(self.round.afterstate_of(child)).afterstate
        self.round.write_value(child, value)
        if self.samples < 2:
            return NAN
        return sqrtf(self.afterstates[index].squares / self.samples / (self.samples - 1))

    @property
    def has_softmax_rivals(self):
        return self.root != NULL and self.round.has_softmax_rivals()

    def simulations_needed(self):
        return self.most_samples * self.round.count

    def preference(self, move, /):
        return move.win + self.planner.margin_weight * move.margin
