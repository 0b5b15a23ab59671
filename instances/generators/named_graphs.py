"""Well-known graphs that break plausible claims, and that a random search would not find."""

import networkx as nx

from reductions.instances.logic.graphs import AnyGraph


def named_graphs() -> list[AnyGraph]:
    """Smallest first."""
    graphs = [
        nx.complete_bipartite_graph(3, 3),
        nx.octahedral_graph(),
        nx.circular_ladder_graph(3),
        nx.cubical_graph(),
        nx.complete_graph(8),
        nx.wheel_graph(8),
        nx.complete_bipartite_graph(4, 5),
        nx.cycle_graph(9),
        nx.paley_graph(13).to_undirected(),
        nx.grid_2d_graph(3, 3),
        nx.petersen_graph(),
        _bridged_cubic_graph(),
        nx.mycielski_graph(4),
        nx.chvatal_graph(),
        nx.frucht_graph(),
        nx.icosahedral_graph(),
        nx.star_graph(12),
        nx.heawood_graph(),
        nx.balanced_tree(2, 3),
    ]
    return sorted(graphs, key=len)


def _bridged_cubic_graph() -> AnyGraph:
    half = nx.complete_graph(4)
    half.remove_edge(0, 1)
    nx.add_path(half, [0, 4, 1])
    graph = nx.disjoint_union(half, half)
    graph.add_edge(4, 9)
    return graph
