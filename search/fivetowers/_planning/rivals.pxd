# An auction among players who bid by a softmax, as each may see things a little differently.
#
# Max^n is sure of every reply. With three or more players, a small error then flips who is expected
# to outbid whom, and the others' values jump. Here a rival is only likely to make their best bid.

from libc.math cimport expf

from .._rules.position cimport MAX_BID, MAX_SEATS
from .auction cimport Auction, Sale


# How likely an auction is to stand, or to end, in each way: [high bidder][high bid].
cdef struct Chances:
    float of[<int>MAX_SEATS][MAX_BID + 1]


# The player to bid makes their best bid, and the later ones draw theirs. `temperatures` has, for
# each seat, the utility by which a bid must be worse to be e times rarer.
cdef void sale_chances(
    Chances* chances, const Auction* auction, int bids_made, Sale standing,
    const float* temperatures,
) noexcept nogil


cdef inline void softmax(float* utilities, int count, float temperature) noexcept nogil:
    """Turn utilities into chances. At no temperature, the first of the best is certain."""
    cdef float total = 0
    cdef int index, best = 0
    for index in range(count):
        if utilities[index] > utilities[best]:
            best = index
    cdef float most = utilities[best]
    for index in range(count):
        if temperature > 0:
            utilities[index] = expf(max((utilities[index] - most) / temperature, <float>-40))
        else:
            utilities[index] = index == best
        total += utilities[index]
    for index in range(count):
        utilities[index] /= total
