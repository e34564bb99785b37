"""`python -m benchmarks [TOPIC...] [--quick] [--assignment NAME]...` prints one Markdown table."""

import argparse
import compileall
import importlib
import site
from pathlib import Path

HERE = Path(__file__).parent
TOPICS = ("commands", "grading", "gradebook", "pages", "reference")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=", ".join(TOPICS))
    parser.add_argument("--quick", action="store_true", help="small inputs only")
    parser.add_argument(
        "--assignment", action="append", default=[], help="for grading; by default the core five"
    )
    options = parser.parse_args()
    if unknown := set(options.topics) - set(TOPICS):
        parser.error(f"no such topic: {unknown.pop()}")
    # PYTHONDONTWRITEBYTECODE would otherwise charge every run, ours and Otter's, for compiling.
    ours = [str(HERE.parent / package) for package in ("autograder", "linmod_ref")]
    for folder in ours + site.getsitepackages():
        compileall.compile_dir(folder, quiet=2, workers=0)
    print("| What | Size | Measured |\n|---|---|---|")
    for topic in options.topics or TOPICS:
        chosen = [options.assignment] if topic == "grading" else []
        for row in importlib.import_module(f"benchmarks.{topic}").measure(options.quick, *chosen):
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
