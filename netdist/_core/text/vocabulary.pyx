"""Number the labels of a file in order of first appearance, making a string of each only once.

Small numbers index an array. Other labels go into a hash table with linear probing. Either is far
larger than the cache, so each label's place is prefetched some labels before it is needed.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memcmp

from netdist._core.base.intrinsics cimport prefetch
from netdist._core.base.worker cimport Arena

import os

import numpy as np


cdef uint64_t MIXER = int.from_bytes(os.urandom(8)) | 1  # no file can aim at one slot

cdef enum:
    BATCH = 2048
    AHEAD = 48
    DIRECT_PER_LABEL = 2  # the array for small numbers is this many times the count of cells

cdef struct Slot:
    uint64_t key  # a number, text of up to 8 bytes, or the hash of longer text
    int32_t size  # one more than that of the text, and 0 for a number
    int32_t code  # counted from 1, so that 0 is an empty slot

cdef struct Waiting:
    int64_t token
    uint64_t key
    void* place  # an entry of the array, or the slot at which the search starts


@cython.final
cdef class Vocabulary(Arena):
    """The labels among up to ``most`` tokens of ``data``."""

    cdef bytes text
    cdef const char* data
    cdef object first_tokens
    cdef int64_t* firsts  # the token with which each code first stood
    cdef int32_t* by_number
    cdef Slot* slots
    cdef int64_t count, n_numbers, n_slots_used
    cdef int bits
    cdef bint has_text

    def __init__(self, bytes data, int64_t most):
        self.first_tokens = np.empty(most + 1, np.int64)  # only what is written takes memory
        cdef int64_t[::1] firsts = self.first_tokens
        self.text, self.data, self.firsts = data, data, &firsts[0]
        self.bits, self.n_numbers = 6, min(DIRECT_PER_LABEL * most, 1 << 26)
        self.slots = <Slot*>self.zeros(1 << self.bits, sizeof(Slot))
        self.by_number = <int32_t*>self.zeros(self.n_numbers, sizeof(int32_t))

    def add(self, const int64_t[:, :] tokens, int32_t[:, :] codes):
        """Write the code of each token. Both have a row for each column of the table."""
        cdef int64_t width = tokens.shape[0], count = tokens.shape[1], batch, start
        cdef int64_t rows = BATCH // max(width, 1)
        if not self.count and width * count and np.max(tokens) >= self.n_numbers:
            self.n_numbers = 0  # a few small ids among large ones would touch the whole array
        with nogil:
            for batch in range((count + rows - 1) // rows if width else 0):
                start = batch * rows
                self.add_batch(
                    &tokens[0, start], tokens.strides[0] // sizeof(int64_t),
                    &codes[0, start], codes.strides[0] // sizeof(int32_t),
                    min(rows, count - start), width,
                )

    def labels(self, codes):
        """By code: an array if all are plain numbers, and otherwise a list of strings.

        A label with a quote may stand both bare and escaped. ``codes`` are then made one.
        """
        firsts = self.first_tokens[:self.count].copy()
        if not self.has_text:
            return firsts
        labels = [str(t) if t >= 0 else decode(from_token(t, self.data)) for t in firsts.tolist()]
        if b'""' not in self.text:
            return labels
        place = {}
        codes[:] = np.array([place.setdefault(label, len(place)) for label in labels])[codes]
        return list(place)

    cdef int add_batch(
        self, const int64_t* tokens, int64_t stride, int32_t* codes, int64_t code_stride,
        int64_t rows, int64_t width,
    ) except -1 nogil:
        """A column starts a stride after the one before."""
        cdef Waiting[BATCH + AHEAD] batch
        cdef Waiting* item = batch
        cdef int64_t row, column, i, count = rows * width
        cdef uint64_t n_numbers = self.n_numbers  # unsigned, so that text compares as too large
        cdef int32_t* known
        while 3 * (self.n_slots_used + count) >> self.bits:  # keeps it under a third full
            self.grow()
        for row in range(rows):
            for column in range(width):
                item.token = tokens[column * stride + row]
                if <uint64_t>item.token < n_numbers:
                    item.place = self.by_number + item.token
                else:
                    item.key = item.token if item.token >= 0 else _key(item.token, self.data)
                    item.place = self.home(item.key)
                item += 1
        for i in range(AHEAD):
            batch[count + i] = Waiting(0, 0, self.slots)
            prefetch(batch[i].place)
        item = batch
        for row in range(rows):
            for column in range(width):
                prefetch(item[AHEAD].place)
                if <uint64_t>item.token < n_numbers:
                    known = <int32_t*>item.place
                    if not known[0]:
                        known[0] = self.new_code(item.token)
                    codes[column * code_stride + row] = known[0] - 1
                else:
                    self.prefetch_more(item)
                    codes[column * code_stride + row] = self.look_up(item) - 1
                item += 1
        return 0

    cdef inline void prefetch_more(self, const Waiting* item) noexcept nogil:
        """A search may go on into the next cache line, and long text is compared with its first
        occurrence, which is two more loads away."""
        cdef const Slot* slot
        prefetch(<Slot*>item[AHEAD].place + 2)
        if item[AHEAD // 2].token < 0:
            slot = <Slot*>item[AHEAD // 2].place
            prefetch(self.firsts + slot.code - 1)
        if item[AHEAD // 4].token < 0:
            slot = <Slot*>item[AHEAD // 4].place
            if slot.size > 1 + <int32_t>sizeof(uint64_t):
                prefetch(from_token(self.firsts[slot.code - 1], self.data).text)

    cdef inline int32_t look_up(self, const Waiting* item) noexcept nogil:
        cdef uint64_t key = item.key
        cdef int64_t token = item.token
        cdef Cell label = Cell(NULL, 0, token) if token >= 0 else from_token(token, self.data)
        cdef int32_t size = <int32_t>label.size + (token < 0)
        cdef Slot* slot = <Slot*>item.place
        while slot.code:
            if slot.key == key and slot.size == size and self.is_same(slot, label):
                return slot.code
            slot = self.after(slot)
        slot[0] = Slot(key, size, self.new_code(token))
        self.n_slots_used += 1
        self.has_text |= token < 0
        return slot.code

    cdef inline bint is_same(self, const Slot* slot, Cell label) noexcept nogil:
        if label.size <= <int64_t>sizeof(uint64_t):
            return True
        cdef Cell first = from_token(self.firsts[slot.code - 1], self.data)
        return not memcmp(first.text, label.text, label.size)

    cdef inline int32_t new_code(self, int64_t token) noexcept nogil:
        self.firsts[self.count] = token
        self.count += 1
        return <int32_t>self.count

    cdef inline Slot* home(self, uint64_t key) noexcept nogil:
        return self.slots + (_mix(key) >> (64 - self.bits))

    cdef inline Slot* after(self, Slot* slot) noexcept nogil:
        return self.slots + ((slot - self.slots + 1) & ((1LL << self.bits) - 1))

    cdef int grow(self) except -1 with gil:
        cdef Slot* old = self.slots
        cdef Slot* slot
        cdef int64_t at, size = 1LL << self.bits
        self.slots = <Slot*>self.zeros(2 * size, sizeof(Slot))
        self.bits += 1
        for at in range(size):
            if old[at].code:
                slot = self.home(old[at].key)
                while slot.code:
                    slot = self.after(slot)
                slot[0] = old[at]
        return 0


cdef inline uint64_t _key(int64_t token, const char* data) noexcept nogil:
    """The bytes side by side in a word, which is mixed before each further eight."""
    cdef Cell label = from_token(token, data)
    cdef uint64_t key = 0
    cdef int64_t i
    for i in range(label.size):
        if i and not i & 7:
            key = _mix(key)
        key ^= <uint64_t><unsigned char>label.text[i] << 8 * (i & 7)
    return key


cdef inline uint64_t _mix(uint64_t word) noexcept nogil:
    word *= MIXER
    return (word ^ (word >> 32)) * 0x9E3779B97F4A7C15ULL
