"""How a split is encoded. The growing kernels write this, and `nodes.trees` reads it."""

# The bits of a split's flags.
GAP_RIGHT = 1
BY_CATEGORY = 2

CATEGORY_CODES = 256
MASK_BYTES = CATEGORY_CODES // 8  # a category split has one bit for each code
