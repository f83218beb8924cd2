"""Expectimax at a fixed depth: every ending of this round meets the same sampled deals."""

cimport cython
from libc.math cimport INFINITY, NAN, sqrtf
from libc.stdint cimport int64_t

from .._evaluation.value cimport Value, move_towards
from .._planning.auction cimport MAX_SALES
from .._planning.planner cimport Breadth
from .._rules.chance cimport Deck, shuffle_sample
from .._rules.position cimport BUILDING, Position, play
from .rounds cimport RoundSearch
from .tree cimport Node, is_decision

import math

from .._rules.position_dict import read_powers


cdef struct Ending:
    Node* node
    Position position
    Value latest
    float squares  # the sum of the squared deviations of the mover's win


@cython.final
cdef class Expectimax(RoundSearch):
    """A simulation plays one ending on by one sample. A sample counts once all have had it."""

    cdef int horizon  # rounds after this one
    cdef Ending endings[<int>MAX_SALES]
    cdef int ending_count
    cdef int64_t samples  # that every ending has had
    cdef int64_t most_samples

    def __cinit__(self, _evaluator, _memory_mb, settings):
        overlooked = set(settings.overlook.split("+")) - {""}
        self.planner.repertoire.powers = ~<int>read_powers(overlooked - {"tear"})
        self.planner.repertoire.tears = "tear" not in overlooked
        self.horizon = settings.rounds - 1
        has_budget = settings.seconds or settings.simulations
        samples = settings.samples or (10**9 if has_budget else settings.usual_samples)
        self.most_samples = math.ceil(samples / settings.threads) if self.horizon else 0

    def simulations_needed(self):
        return self.most_samples * self.ending_count

    cdef int prepare_root(self) except -1 nogil:
        self.add_round(Breadth(self.width, slack=INFINITY))
        self.ending_count = self.samples = 0
        self.collect_endings(self.path[0], &self.position)
        return 0

    cdef void collect_endings(self, Node* node, const Position* position) noexcept nogil:
        """While bidding, each bid stands or falls with its best build."""
        cdef Position after
        cdef Ending* ending
        cdef Node* child = node.first_child
        if not is_decision(node):
            if node.notes == NULL:
                ending = &self.endings[self.ending_count]
                node.notes = ending
                ending.node, ending.position, ending.squares = node, position[0], 0
                self.ending_count += 1
        elif node.phase == BUILDING and node != self.path[0]:
            child = node.first_child = self.best_child(node)
            child.next_sibling = NULL
        while child != NULL:
            after = position[0]
            play(&after, &child.move)
            self.collect_endings(child, &after)
            child = child.next_sibling

    def insist(self, _action, /):
        """Every move that it has gets the same samples."""

    cdef int simulate(self) except -1 nogil:
        cdef Ending* ending = &self.endings[self.simulations % self.ending_count]
        cdef Deck deck
        self.position = ending.position
        shuffle_sample(&deck, &self.position, self.root_key, self.samples % 2**30)
        cdef int played = self.planner.play_out(&self.position, &deck, self.horizon, &ending.latest)
        self.rounds = max(self.rounds, 1 + played)
        if (self.simulations + 1) % self.ending_count == 0:
            self.count_sample()
        return 0

    cdef void count_sample(self) noexcept nogil:
        cdef Ending* ending
        cdef Node* node
        cdef int index, seat = self.root.seat
        cdef float residual
        self.samples += 1
        for index in range(self.ending_count):
            ending, node = &self.endings[index], self.endings[index].node
            residual = ending.latest.win[seat] - node.value.win[seat]
            ending.squares += residual * residual * (self.samples - 1) / self.samples
            move_towards(&node.value, &ending.latest, <float>1 / self.samples)
        self.refresh()
        node = self.root.first_child
        while node != NULL:
            node.visits += 1
            node = node.next_sibling

    cdef float estimate(self, const Node* child, Value* value) noexcept nogil:
        cdef const Ending* ending = <const Ending*>self.expected_ending(child).notes
        value[0] = child.value
        if self.samples < 2 or ending == NULL:
            return NAN
        return sqrtf(ending.squares / self.samples / (self.samples - 1))
