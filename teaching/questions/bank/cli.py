"""The command line."""

import argparse

from bank.catalogue import templates_of
from bank.preview import preview


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("--preview", action="store_true", required=True)
    parser.add_argument("--chapters", type=int, required=True)
    parser.add_argument("--variants", type=int, default=1)
    parser.add_argument("--seed", default="1")
    options = parser.parse_args()
    for one in templates_of(options.chapters):
        for index, question in enumerate(one.variants(options.seed, options.variants), 1):
            print(preview(one, index, question))
    return 0
