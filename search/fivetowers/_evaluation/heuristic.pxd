from .leaf cimport LeafEvaluator


cdef class Heuristic(LeafEvaluator):
    pass
