# What lets a depth-first search pause: the values of the subtrees that it has finished so far.
#
# To resume, it starts again at the root, and recalls each of those in place of solving it. A
# finished subtree replaces its own branches here, so the trail is only as long as the siblings
# along one path.

from libc.stdlib cimport realloc

from .._rules.position cimport MAX_SEATS


# A Value in double precision, so that equal chances stay equal when deals are added up.
cdef struct Exact:
    double win[<int>MAX_SEATS]
    double margin[<int>MAX_SEATS]


cdef struct Subtree:
    int ply  # tells a finished subtree from the first finished branch of an open one
    Exact value


cdef struct Trail:
    Subtree* finished
    size_t length, room
    size_t place  # how many the search has passed since it left the root


cdef inline bint recall(Trail* trail, int ply, Exact* value) noexcept nogil:
    if trail.place == trail.length or trail.finished[trail.place].ply != ply:
        return False
    value[0] = trail.finished[trail.place].value
    trail.place += 1
    return True


cdef inline int remember(Trail* trail, size_t start, int ply, const Exact* value) except -1 nogil:
    """`start` is the trail's place when the subtree was entered."""
    cdef Subtree* larger
    if start == trail.room:
        larger = <Subtree*>realloc(trail.finished, (2 * trail.room + 64) * sizeof(Subtree))
        if larger == NULL:
            with gil:
                raise MemoryError
        trail.finished, trail.room = larger, 2 * trail.room + 64
    trail.finished[start].ply, trail.finished[start].value = ply, value[0]
    trail.length = trail.place = start + 1
    return 0
