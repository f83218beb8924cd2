"""What a leaf evaluator does unless it says otherwise."""


cdef class LeafEvaluator:
    cdef int evaluate(self, const Position* position, Value* value) except -1 nogil:
        with gil:
            raise NotImplementedError(f"{type(self).__name__} has no `evaluate`")

    cdef int request(self, const Position* position, Value* value) except -1 nogil:
        return self.evaluate(position, value)

    cdef int flush(self) except -1 nogil:
        return 0

    cdef int set_potentials(
        self, const Position* passed, int seat, Candidates* candidates
    ) except -1 nogil:
        """With no potentials, builds are shortlisted by their score alone."""
        return 0
