"""Every kind of node, by its stored name. A file can make nothing else."""

from __future__ import annotations

from .boost import BoostNode
from .calibration import CalibrationNode
from .constant import ConstantNode
from .derived import DerivedNode
from .embedded import EmbeddedNode
from .experts import ExpertsNode
from .learners import BayesNode, KernelNode, LayersNode, NeighboursNode
from .node import Node
from .prepared import PreparedNode
from .stack import StackNode
from .target_units import ExposureNode, LogTargetNode
from .threshold import ThresholdNode
from .trees import TreesNode
from .vote import VoteNode
from .wrappers import CalibratedNode, ColumnsNode, RescaledNode, WidenedNode

NODE_KINDS: dict[str, type[Node]] = {}


def register_nodes(*node_types: type[Node]) -> None:
    for node_type in node_types:
        if node_type.kind in NODE_KINDS:
            raise ValueError(f"Two kinds of node are named {node_type.kind!r}.")
        NODE_KINDS[node_type.kind] = node_type


register_nodes(ConstantNode, TreesNode, LayersNode, BayesNode, NeighboursNode, KernelNode)
register_nodes(EmbeddedNode, DerivedNode)
register_nodes(PreparedNode, ColumnsNode, WidenedNode, CalibratedNode, RescaledNode)
register_nodes(VoteNode, BoostNode, StackNode, ExpertsNode, CalibrationNode, ThresholdNode)
register_nodes(ExposureNode, LogTargetNode)
