"""Print each section as a Markdown table."""

import argparse
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any

from benchmarks import interfaces, lattice, reading, segments, significant, skyline
from benchmarks.measuring import RECORDED_YARDSTICK, yardstick

SECTIONS: dict[str, tuple[Any, Any]] = {
    "java": (skyline.versus_java, skyline.JAVA),
    "two-steps": (skyline.versus_two_steps, ["eisen", "mushroom", "retail"]),
    "searches": (skyline.other_search, skyline.OTHERS),
    "kingfisher": (significant.versus_kingfisher, significant.BASKETS),
    "pysubgroup": (significant.versus_pysubgroup, significant.CLASSES),
    "partners": (significant.partners_versus_scipy, significant.ORDERS),
    "chance": (significant.in_yardsticks, significant.WAITS),
    "prince": (lattice.versus_pyfim, lattice.SUPPORTS),
    "worst-case": (lattice.worst_case, [20]),
    "graphml": (lattice.graphml, [17]),
    "threshold": (lattice.threshold, ["retail", "eisen"]),
    "reading": (reading.versus_pandas, reading.FILES),
    "segments": (segments.in_yardsticks, segments.CASES),
    "waits": (interfaces.waits, interfaces.INTERFACES),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("sections", nargs="*", help=f"from {', '.join(SECTIONS)}; all by default")
    chosen = parser.parse_args().sections or SECTIONS
    print(f"Yardstick: {yardstick():.3f} s here, {RECORDED_YARDSTICK} s where the Java times were recorded.")
    for section in chosen:
        measure, cases = SECTIONS[section]
        print(f"\n## {section}\n")
        for position, case in enumerate(cases):
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                result = process.submit(measure, case).result()
            rows = result if isinstance(result, list) else [result]
            if position == 0:
                print(f"| {' | '.join(rows[0])} |\n|{'---|' * len(rows[0])}")
            for row in rows:
                cells = (f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in row.values())
                print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
