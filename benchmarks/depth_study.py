"""What does deeper search buy in 5 Towers? Five experiments, as tables and plots.

The full study takes several core-hours, and the same command resumes it. The quick one takes
a few minutes on two cores, and shows the method but not the answer. Run nothing else meanwhile.
"""

import argparse
import platform
import time
from pathlib import Path

import joblib
from study import depth, endgames, game, techniques, time_a_move
from study.lab import Lab

PARTS = {
    "time": time_a_move,
    "depth": depth,
    "endgames": endgames,
    "techniques": techniques,
    "game": game,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of: {', '.join(PARTS)}")
    parser.add_argument("--quick", action="store_true", help="few games, and small budgets only")
    parser.add_argument(
        "--longest", type=int, metavar="MS", help="leave out longer budgets (default: 3000)"
    )
    parser.add_argument("--out", type=Path, help="the folder (default: benchmarks/results/MODE)")
    parser.add_argument("--jobs", type=int, help="cores to use (default: all)")
    parser.add_argument("--scheduler", help="play the matches on a Dask cluster instead")
    arguments = parser.parse_args()
    for name in set(arguments.parts) - set(PARTS):
        parser.error(f"no part is called {name!r}: choose from {', '.join(PARTS)}")

    mode = "quick" if arguments.quick else "full"
    folder = arguments.out or Path(__file__).parent / "results" / mode
    folder.mkdir(parents=True, exist_ok=True)
    started = time.monotonic()
    longest = arguments.longest or (30 if arguments.quick else 3000)
    lab = Lab(folder, arguments.quick, arguments.jobs, arguments.scheduler, longest)
    for name in arguments.parts or PARTS:
        text = PARTS[name].run(lab)
        (folder / f"{name}.md").write_text(text + "\n", encoding="utf-8")
        print(f"## {PARTS[name].__doc__}\n\n{text}\n", flush=True)
    cores = arguments.jobs or joblib.cpu_count()
    hardware = arguments.scheduler or f"{cores} cores, {platform.machine()}"
    print(f"{(time.monotonic() - started) / 60:.1f} minutes on {hardware}. Plots are in {folder}.")


if __name__ == "__main__":
    main()
