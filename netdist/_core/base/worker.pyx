"""What every kernel stands on: checked memory, shared-out work, interruption, the CPU level.

A pass over ``size`` independent items is a subclass of Worker, with one instance per thread.
Its ``__init__(lead, ...)`` sets ``size`` and allocates, and its ``work`` handles a range of
items without the GIL. ``netdist._utils.parallel.run`` makes the instances and drives them.
"""

from libc.stdint cimport int64_t, uint32_t, uint64_t, uintptr_t
from libc.stdlib cimport calloc, free, malloc

from netdist._core.base.intrinsics cimport best_level, fetch_add, forbid, prefer_huge_pages, seconds


cdef enum:
    CACHE_LINE = 64
    MAX_GRAIN = 256
    LARGEST_HEAP_BLOCK = 31 << 20  # just under glibc's DEFAULT_MMAP_THRESHOLD_MAX

# The time between polls doubles up to this, so that a pass soon gets the threads that it needs.
cdef double LONGEST_POLL_INTERVAL = 0.02
# Long enough to hide the cost of claiming items, short enough to end level with other threads.
cdef double GRAIN_SECONDS = 2e-5

cdef int current_level = best_level()

CPU_LEVELS = ("baseline", "popcnt", "avx2", "avx512")[:best_level() + 1]


def cpu_level():
    """The instruction set that kernels use: the last of CPU_LEVELS unless a test set another."""
    return CPU_LEVELS[current_level]


def set_cpu_level(name):
    global current_level
    current_level = CPU_LEVELS.index(name)


cdef class Arena:
    """Hands out blocks aligned to a cache line, and frees them all when it goes."""

    def __dealloc__(self):
        cdef void* block
        while self.last_block != NULL:
            block = self.last_block
            self.last_block = (<void**>block)[0]
            free(block)

    cdef void* empty(self, size_t count, size_t itemsize) except NULL:
        return self.adopt(malloc(count * itemsize + 2 * CACHE_LINE), count * itemsize)

    cdef void* zeros(self, size_t count, size_t itemsize) except NULL:
        return self.adopt(calloc(count * itemsize + 2 * CACHE_LINE, 1), count * itemsize)

    cdef void* adopt(self, void* block, size_t size) except NULL:
        if block == NULL:
            raise MemoryError(f"could not allocate {size / 1e9:.2f} GB of working memory")
        prefer_huge_pages(block, size)
        (<void**>block)[0] = self.last_block
        self.last_block = block
        cdef char* padding = <char*>block + sizeof(void*)
        cdef char* data = <char*>((<uintptr_t>padding + CACHE_LINE) & -<uintptr_t>CACHE_LINE)
        forbid(padding, data)
        forbid(data + size, <char*>block + size + 2 * CACHE_LINE)
        return data


def keep_in_heap(size_t n_bytes):
    """Let the next count reuse this one's memory: fresh pages can double the time of a count.

    glibc hands free memory back to the system once it is twice the largest block ever freed (see
    M_MMAP_THRESHOLD in mallopt(3)). A count has many blocks, so this frees one, unused, of their
    total size.
    """
    if n_bytes < 2 * LARGEST_HEAP_BLOCK:
        Arena().empty(min(n_bytes, <size_t>LARGEST_HEAP_BLOCK), sizeof(char))


cdef class Worker(Arena):
    """One thread's share of a pass."""

    label = "Counting"  # of its progress bar

    def __cinit__(self, Worker lead, *args):
        self.lead = lead
        self.cursor = &self.own_cursor if lead is None else &lead.own_cursor
        self.level = current_level

    @property
    def claimed(self):
        """How many items the pass's workers have begun."""
        return min(fetch_add(self.cursor, 0), self.size)

    def run(self, poll, double first_poll=LONGEST_POLL_INTERVAL):
        """Claim items, in ascending order, until none is left.

        ``poll()`` is first called after ``first_poll`` seconds. What it raises ends the run.
        """
        cdef int64_t start, grain = 1
        cdef double before = seconds(), now
        self.poll = poll
        self.poll_interval = first_poll
        self.next_poll = before + first_poll
        with nogil:
            while not self.halted:
                start = fetch_add(self.cursor, grain)
                if start >= self.size:
                    break
                self.work(start, min(start + grain, self.size))
                now = seconds()
                if now - before < GRAIN_SECONDS:
                    grain = min(4 * grain, <int64_t>MAX_GRAIN)
                elif now - before > 8 * GRAIN_SECONDS:
                    grain = (grain + 3) // 4
                before = now
                if now > self.next_poll:
                    self.interrupted()
        error, self.poll, self.error = self.error, None, None
        if error is not None:
            raise error

    def finish(self):
        """Add this worker's tallies to the totals. Called once all threads have stopped."""
        cdef uintptr_t total, own
        cdef size_t count, itemsize, i
        for total, own, count, itemsize in self.tallies or ():
            with nogil:
                if itemsize == sizeof(uint32_t):
                    for i in range(count):
                        (<uint32_t*>total)[i] += (<uint32_t*>own)[i]
                else:
                    for i in range(count):
                        (<uint64_t*>total)[i] += (<uint64_t*>own)[i]

    cdef void* tally(self, void* total, size_t count, size_t itemsize) except NULL:
        """Where this thread adds to an array of 4- or 8-byte integers that others add to too."""
        self.footprint += count * itemsize
        if self.lead is None:
            return total
        cdef void* own = self.zeros(count, itemsize)
        if self.tallies is None:
            self.tallies = []
        self.tallies.append((<uintptr_t>total, <uintptr_t>own, count, itemsize))
        return own

    cdef void work(self, int64_t start, int64_t stop) noexcept nogil:
        pass

    cdef bint interrupted(self) noexcept nogil:
        """Whether to give up. Costs a clock reading; call it inside any item that can be long."""
        if not self.halted and seconds() > self.next_poll:
            with gil:
                self.call_poll()
        return self.halted

    cdef void call_poll(self) noexcept:
        try:
            self.poll()  # Python code, so a pending Ctrl-C is raised here
        except BaseException as error:
            self.error = error
            self.halted = True
        self.poll_interval = min(2 * self.poll_interval, LONGEST_POLL_INTERVAL)
        self.next_poll = seconds() + self.poll_interval

    cdef void halt_all(self) noexcept nogil:
        """End this worker's run without an error, and leave the others nothing to claim."""
        self.halted = True
        fetch_add(self.cursor, self.size)

    cdef void out_of_memory(self) noexcept nogil:
        """Halt the run with a MemoryError, for an allocation that failed inside ``work``."""
        with gil:
            self.error = MemoryError("could not allocate working memory")
        self.halted = True
