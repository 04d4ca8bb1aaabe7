"""Learn directed acyclic graphs from data, and break the cycles of other graphs.

Start with `fasdag.learn(table)` or `fasdag.feedback_arc_set(graph)`. Each name is imported on first
use, so `import fasdag` is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from .continuous.gd import GD as GD
    from .continuous.nonnegative import NonNegative as NonNegative
    from .continuous.proximas import OptiMAS as OptiMAS
    from .continuous.proximas import ProxiMAS as ProxiMAS
    from .data.arc_lists import ArcList as ArcList
    from .data.files import read_table as read_table
    from .data.graph_files import read_graph as read_graph
    from .data.knowledge import Knowledge as Knowledge
    from .data.parent_sets import LocalScores as LocalScores
    from .data.parent_sets import read_scores as read_scores
    from .feedback.breaking import feedback_arc_set as feedback_arc_set
    from .feedback.breaking import maximum_acyclic_subgraph as maximum_acyclic_subgraph
    from .feedback.cuts import Cut as Cut
    from .graphs.equivalence import cpdag as cpdag
    from .graphs.metrics import average_precision as average_precision
    from .graphs.metrics import cpdag_shd as cpdag_shd
    from .graphs.metrics import normalised_error as normalised_error
    from .graphs.metrics import precision as precision
    from .graphs.metrics import recall as recall
    from .graphs.metrics import shd as shd
    from .graphs.simulation import simulate as simulate
    from .proofs.bnsl2mas import BNSL2MAS as BNSL2MAS
    from .proofs.enumeration import local_scores as local_scores
    from .proofs.exact import Exact as Exact
    from .results.effects import Effect as Effect
    from .results.network import Network as Network
    from .results.network import load as load
    from .runtime.errors import InputError as InputError
    from .runtime.run import Interrupted as Interrupted
    from .search.order_search import OrderSearch as OrderSearch
    from .workflow.bootstrap import Bootstrap as Bootstrap
    from .workflow.bootstrap import bootstrap as bootstrap
    from .workflow.estimator import DAGLearner as DAGLearner
    from .workflow.fitting import fit as fit
    from .workflow.learning import learn as learn

_EXPORTS = {
    "continuous.gd": "GD",
    "continuous.nonnegative": "NonNegative",
    "continuous.proximas": "OptiMAS ProxiMAS",
    "data.arc_lists": "ArcList",
    "data.files": "read_table",
    "data.knowledge": "Knowledge",
    "data.parent_sets": "LocalScores read_scores",
    "feedback.cuts": "Cut",
    "feedback.breaking": "feedback_arc_set maximum_acyclic_subgraph",
    "data.graph_files": "read_graph",
    "graphs.equivalence": "cpdag",
    "graphs.metrics": "average_precision cpdag_shd normalised_error precision recall shd",
    "graphs.simulation": "simulate",
    "runtime.errors": "InputError",
    "runtime.run": "Interrupted",
    "proofs.bnsl2mas": "BNSL2MAS",
    "proofs.exact": "Exact",
    "proofs.enumeration": "local_scores",
    "search.order_search": "OrderSearch",
    "workflow.bootstrap": "Bootstrap bootstrap",
    "workflow.estimator": "DAGLearner",
    "workflow.fitting": "fit",
    "workflow.learning": "learn",
    "results.effects": "Effect",
    "results.network": "Network load",
}
_HOME = {name: module for module, names in _EXPORTS.items() for name in names.split()}
__all__ = sorted(_HOME.keys() - {"DAGLearner"})  # which needs scikit-learn


def __getattr__(name: str) -> Any:
    if name not in _HOME:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOME[name]}", __name__), name)


def __dir__() -> list[str]:
    return [*_HOME, "__version__"]
