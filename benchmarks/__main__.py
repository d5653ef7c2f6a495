"""Print each section as a Markdown table."""

import argparse
from typing import Any

from benchmarks import hard, interfaces, lattice, reading, segments, shapes, significant, skyline
from benchmarks.isolation import in_own_process
from benchmarks.measuring import RECORDED_YARDSTICK, yardstick

SECTIONS: dict[str, tuple[Any, Any]] = {
    "default": (hard.default_question, shapes.HARD_SHAPES),
    "ties": (hard.many_ties, [50_000, 200_000]),
    "exact": (hard.exact, [*shapes.HARD_SHAPES, *hard.MILLIONS]),
    "java": (skyline.versus_java, skyline.JAVA),
    "two-steps": (skyline.versus_two_steps, ["eisen", "mushroom"]),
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
CASE_SECONDS = 240  # after which a case is given up


def _print_section(section: str, seconds: float) -> list[str]:
    """Returns a sentence for each case that gave no result."""
    measure, cases = SECTIONS[section]
    print(f"\n## {section}\n")
    failures, has_header = [], False
    for case in cases:
        try:
            lines = in_own_process(measure, case, seconds)
        except (TimeoutError, EOFError) as error:
            reason = f"took over {seconds:g} s" if isinstance(error, TimeoutError) else "failed"
            failures.append(f"No result for {section}: {case} {reason}.")
            continue
        if not has_header:
            print(f"| {' | '.join(lines[0])} |\n|{'---|' * len(lines[0])}")
            has_header = True
        for line in lines:
            cells = (f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in line.values())
            print(f"| {' | '.join(cells)} |", flush=True)
    return failures


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("sections", nargs="*", help=f"from {', '.join(SECTIONS)}; all by default")
    parser.add_argument("--seconds", type=float, default=CASE_SECONDS, help="the time limit of each case")
    options = parser.parse_args()
    if unknown := [section for section in options.sections if section not in SECTIONS]:
        parser.error(f"there is no section {unknown[0]!r}; choose from {', '.join(SECTIONS)}")
    print(f"Yardstick: {yardstick():.3f} s here, {RECORDED_YARDSTICK} s where the Java times were recorded.")
    failures = [
        failure
        for section in options.sections or SECTIONS
        for failure in _print_section(section, options.seconds)
    ]
    if failures:
        raise SystemExit("\n".join(failures))


if __name__ == "__main__":
    main()
