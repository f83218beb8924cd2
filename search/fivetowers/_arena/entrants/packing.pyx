"""A state as the bytes of its struct, which is a hundred times quicker than pickling it.

Only a referee sends them, to a process that it has started from the same build. A checksum keeps
any other bytes from becoming a state.
"""

from libc.stdint cimport uint32_t
from libc.string cimport memcpy

from ..._rules.position cimport Position
from ..._rules.state cimport State, state_of


cdef struct Packet:
    Position position
    uint32_t checksum


def packed(State state not None):
    cdef Packet packet
    memcpy(&packet.position, &state.position, sizeof(Position))
    packet.checksum = checksum_of(&packet.position)
    return (<char*>&packet)[:sizeof(Packet)]


def unpacked(bytes content not None):
    cdef Packet packet
    if <size_t>len(content) == sizeof(Packet):
        memcpy(&packet, <char*>content, sizeof(Packet))
        if packet.checksum == checksum_of(&packet.position):
            return state_of(&packet.position)
    raise ValueError("these are not the bytes of a state")


cdef uint32_t checksum_of(const Position* position) noexcept:
    cdef const unsigned char* content = <const unsigned char*>position
    cdef uint32_t checksum = 1
    cdef size_t index
    for index in range(sizeof(Position)):
        checksum += content[index] * (2 * index + 1)
    return checksum
