"""Time pysubgroup. It needs an old numpy, so this script runs in an environment of its own.

Its argument is an .npz file with a flag per row and item (`held`) and a flag per row (`inside`).
It prints the seconds of the faster algorithm.
"""

import sys
import timeit

import numpy as np
import pandas as pd
import pysubgroup as ps

DEPTH, TOP = 3, 500


def main() -> None:
    np.seterr(invalid="ignore")  # pysubgroup divides by the size of empty subgroups
    arrays = np.load(sys.argv[1])
    table = pd.DataFrame(arrays["held"]).add_prefix("item")
    selectors = [ps.EqualitySelector(column, True) for column in table]
    table["inside"] = arrays["inside"]

    def seconds(algorithm: ps.Apriori | ps.DFS) -> float:
        def run() -> None:
            target, quality = ps.BinaryTarget("inside", True), ps.StandardQF(0.5)
            algorithm.execute(ps.SubgroupDiscoveryTask(table, target, selectors, quality, TOP, DEPTH))

        return min(timeit.repeat(run, number=1, repeat=3))

    print(min(seconds(ps.Apriori()), seconds(ps.DFS(ps.BitSetRepresentation))))


if __name__ == "__main__":
    main()
