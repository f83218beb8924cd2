"""The core for Cython programs. `native.pxd` is the interface, and hides the core's structs."""

from libc.string cimport memcpy

from ._evaluation cimport rollouts, value as values
from ._planning.lookahead cimport Lookahead
from ._rules cimport chance, convert, position as core, state as states, tower

from ._planning.evaluator import source_of
from ._rules.deck import checked_seed
from ._rules.position_dict import read_seats
from ._rules.requirements import require_state

if (
    sizeof(core.Position) > sizeof(Position) or sizeof(core.Move) > sizeof(Move)
    or sizeof(values.Value) != sizeof(Value)
):
    raise ImportError("the core's structs have outgrown those of native.pxd")


cdef Position position_of(object state) except *:
    cdef Position position
    cdef states.State checked = require_state(state)
    memcpy(&position, &checked.position, sizeof(core.Position))
    return position


cdef object state_of(const Position* position):
    return states.state_of(<const core.Position*>position)


cdef Move move_of(const Position* position, object action) except *:
    cdef Move move
    states.state_of(<const core.Position*>position).read_move(action, <core.Move*>&move)
    return move


cdef object action_of(const Position* position, const Move* move):
    return convert.action_object(<const core.Position*>position, <const core.Move*>move)


cdef Phase phase(const Position* position) noexcept nogil:
    return <Phase><int>core.phase_of(<const core.Position*>position)


cdef int players(const Position* position) noexcept nogil:
    return (<const core.Position*>position).seats


cdef int to_move(const Position* position) noexcept nogil:
    return core.to_move(<const core.Position*>position) if phase(position) in (BID, BUILD) else -1


cdef int score(const Position* position, int seat) noexcept nogil:
    cdef const core.Position* inner = <const core.Position*>position
    return tower.score(&inner.players[seat], inner.powers)


cdef void play(Position* position, const Move* move) noexcept nogil:
    core.play(<core.Position*>position, <const core.Move*>move)


cdef Move random_move(const Position* position, Random* random) noexcept nogil:
    cdef Move move
    chance.random_move(<const core.Position*>position, <chance.Random*>random, <core.Move*>&move)
    return move


cdef Value playout(const Position* position, Random* random) noexcept nogil:
    cdef Value result
    rollouts.playout(<const core.Position*>position, <chance.Random*>random, <values.Value*>&result)
    return result


cdef class Evaluator:
    def __cinit__(self, source, players, seed=0):
        self._players = read_seats(players)
        cdef Lookahead lookahead = Lookahead(source_of(source).leaf(self._players))
        lookahead.planner.evaluator.random = chance.Random(checked_seed(seed))
        self._lookahead = lookahead

    cdef int evaluate(self, const Position* position, Value* value) except -1 nogil:
        if players(position) != self._players:
            with gil:
                raise ValueError(f"this is for {self._players} players, not {players(position)}")
        (<Lookahead>self._lookahead).request(<const core.Position*>position, <values.Value*>value)
        return (<Lookahead>self._lookahead).planner.evaluator.flush()
