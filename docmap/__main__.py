"""The program's entry."""

import sys


def main() -> None:
    # The hook runs before each of an agent's reads, and loading click would double its time.
    if sys.argv[1:2] == ["hook"] and "--help" not in sys.argv:
        from docmap.steer.hook import main as run
    else:
        from docmap.cli import main as run
    run()


if __name__ == "__main__":
    main()
