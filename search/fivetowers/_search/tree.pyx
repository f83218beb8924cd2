"""Memory for nodes: a chain of blocks that is reused from search to search."""

cimport cython
from libc.math cimport NAN
from libc.stdlib cimport free, malloc
from libc.string cimport memset


cdef enum:
    BLOCK_BYTES = 256 * 1024
    SPARE_BLOCKS = 2  # an expansion that has begun may finish


@cython.final
cdef class Tree:
    def __cinit__(self, double megabytes):
        cdef double blocks = megabytes * 2**20 / <int>BLOCK_BYTES - <int>SPARE_BLOCKS
        self.block_limit = <size_t>max(1, min(blocks, 2**30))

    def __dealloc__(self):
        cdef Block* block
        while self.first != NULL:
            block, self.first = self.first, self.first.next
            free(block)

    cdef void clear(self) noexcept nogil:
        self.current, self.blocks, self.nodes = NULL, 0, 0

    cdef bint is_full(self) noexcept nogil:
        return self.blocks > self.block_limit

    cdef void* allocate(self, size_t size) except NULL nogil:
        cdef Block** link
        if self.current == NULL or self.used + size > BLOCK_BYTES:
            link = &self.first if self.current == NULL else &self.current.next
            if link[0] == NULL:
                link[0] = <Block*>malloc(BLOCK_BYTES)
                if link[0] == NULL:
                    with gil:
                        raise MemoryError("no memory for the search tree: lower memory_mb")
                link[0].next = NULL
            self.current, self.used = link[0], sizeof(Block)
            self.blocks += 1
        self.used += size
        return memset(<char*>self.current + self.used - size, 0, size)

    cdef Node* add_node(self, Node* parent, const Move* move) except NULL nogil:
        """A new first child for `parent`."""
        cdef Node* node = <Node*>self.allocate(sizeof(Node))
        node.move, node.number, node.prior = move[0], parent.tries, NAN
        node.next_sibling, parent.first_child = parent.first_child, node
        parent.tries += 1
        self.nodes += 1
        return node
