"""Internal. The compiled loops that bin, grow and walk trees.

`cart*` and `stump` grow classification and regression trees, and `newton*` grow the trees of
gradient boosting. Three habits here look odd, and are there for speed:

- Indices in hot loops are `unsigned`. numba tests every signed index for being negative, which
  costs a branch and keeps a loop from being vectorised. A sum of a signed and an unsigned number
  is signed again, hence constants such as `ONE`.
- Where the data decide a condition, it is added to a cursor or joined with `&`. The processor
  would guess such a branch wrong half of the time.
- Helpers allocate nothing, and work in arrays that they are handed in a named tuple.

Every kernel also runs as plain Python under NUMBA_DISABLE_JIT=1, which checks each index.
"""
