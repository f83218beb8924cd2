"""Expectimax at a fixed depth: every ending of this round meets the same sampled deals."""

cimport cython
from libc.math cimport INFINITY

from .._evaluation.value cimport Value, move_towards
from .._planning.planner cimport Breadth
from .._rules.chance cimport Deck, shuffle_sample
from .._rules.position cimport BUILDING, MAX_BID, MAX_SEATS, Position, play
from .rounds cimport RoundSearch
from .tree cimport Node, is_decision


cdef enum:
    MAX_ENDINGS = MAX_SEATS * MAX_BID + 1


cdef struct Ending:
    Node* node
    Position position
    Value latest


@cython.final
cdef class Expectimax(RoundSearch):
    """A simulation plays one ending on by one sample. A sample counts once all have had it."""

    cdef int horizon  # rounds after this one
    cdef Ending endings[<int>MAX_ENDINGS]
    cdef readonly int ending_count

    def __cinit__(self, _evaluator, _memory_mb, settings):
        self.horizon = settings["rounds"] - 1
        self.transpositions = True  # so each sale is one ending, and `endings` has room for all

    cdef int prepare_root(self) except -1 nogil:
        self.add_round(Breadth(self.width, slack=INFINITY))
        self.ending_count = 0
        self.collect_endings(self.path[0], &self.position)
        return 0

    cdef void collect_endings(self, Node* node, const Position* position) noexcept nogil:
        """While bidding, each bid stands or falls with its best build."""
        cdef Position after
        cdef Node* child = node.first_child
        cdef int index
        if not is_decision(node):
            for index in range(self.ending_count):
                if self.endings[index].node == node:
                    return
            self.endings[self.ending_count].node = node
            self.endings[self.ending_count].position = position[0]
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
        shuffle_sample(&deck, &self.position, self.root_key, ending.node.samples % 2**30)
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
        for index in range(self.ending_count):
            ending, node = &self.endings[index], self.endings[index].node
            residual = ending.latest.win[seat] - node.value.win[seat]
            node.samples += 1
            node.squares[seat] += residual * residual * (node.samples - 1) / node.samples
            move_towards(&node.value, &ending.latest, <float>1 / node.samples)
        node = self.root.first_child
        while node != NULL:
            node.visits += 1
            node = node.next_sibling
