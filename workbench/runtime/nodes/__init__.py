"""Internal. A fitted model as a tree of nodes, which is what the cache, projects and exports hold.

Each kind of node is a frozen dataclass that states its fields, how it answers and what makes it
sound. `registry` lists the kinds, and `records` stores any of them by its declared fields.
"""

from .node import Combination, Node
from .records import node_from_record, node_to_record
from .trees import answer_node

__all__ = ["Combination", "Node", "answer_node", "node_from_record", "node_to_record"]
