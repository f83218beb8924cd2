# Between the core's structs and Python's objects.

from .cards cimport Bag
from .position cimport Move, Position
from .tower cimport Player
from .turn cimport Step


cdef int fill_position(Position* position, object fields) except -1
cdef dict position_as_dict(const Position* position)
cdef list pile_names(const Bag* pile)
cdef dict tower_values(const Player* player)
cdef list rubble_names(const Player* player)
cdef object parts_of_score(const Player* player, int powers)

cdef object bid_object(int amount)
cdef object step_object(Step step)
cdef Step step_struct(object step) except *
cdef object action_object(const Position* position, const Move* move)
