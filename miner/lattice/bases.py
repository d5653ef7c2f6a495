"""Prince's third step: the exact and the approximate basis, read off the lattice."""

from fractions import Fraction

import numpy as np

from miner.engine.compiled import kernel
from miner.engine.control import TooLarge
from miner.lattice.structure import Structure
from miner.model.rules import Rules


def exact_basis(structure: Structure, complete: bool) -> Rules:
    """g ⇒ clos(g) ∖ g for each generator that is not closed."""
    members = structure.classes.members.items
    generators = members[structure.informative[members]]
    return structure.rules(generators, structure.classes.class_of[generators], complete)


def approximate_basis(structure: Structure, confidence: Fraction, complete: bool, most: int) -> Rules:
    """g ⇒ f ∖ g for each edge from g's class to that of f, if it is confident enough."""
    members, edges = structure.classes.members, structure.predecessors
    least, counts = structure.least_counts(confidence), structure.classes.counts
    size, generators, classes = _along_edges(
        members.offsets, members.items, edges.offsets, edges.items, least, counts, most
    )
    if size > most:
        raise TooLarge
    return structure.rules(generators, classes, complete)


@kernel
def _along_edges(
    member_offsets: np.ndarray,
    members: np.ndarray,
    edge_offsets: np.ndarray,
    edge_lower: np.ndarray,
    least: np.ndarray,
    counts: np.ndarray,
    most: int,
) -> tuple[int, np.ndarray, np.ndarray]:
    """The number of rules and, unless that is over `most`, each one's generator and upper class."""
    generators = classes = np.empty(0, np.int32)
    for writing in (False, True):  # the first pass only counts, so that the arrays can be sized
        size = 0
        for upper in range(len(counts)):
            for edge in range(edge_offsets[upper], edge_offsets[upper + 1]):
                lower = edge_lower[edge]
                start, stop = member_offsets[lower], member_offsets[lower + 1]
                if counts[upper] >= least[lower]:
                    for member in range(start, stop if writing else start):
                        rule = size + member - start
                        generators[rule], classes[rule] = members[member], upper
                    size += stop - start
        if writing or size > most:
            break
        generators, classes = np.empty(size, np.int32), np.empty(size, np.int32)
    return size, generators, classes
