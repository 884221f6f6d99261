"""Prints a small random input for one of the problems of `boardcount judge`. docs/contests.md shows its use."""

import argparse
from random import Random


def fairy_chess(random: Random) -> None:
    side = random.randint(1, 6)
    rows = [random.choices(".P", weights=(3, 1), k=side) for _ in range(side)]
    rows[random.randrange(side)][random.randrange(side)] = "L"
    print(1)
    print(side, random.randint(1, 20), random.randint(1, side))
    for row in rows:
        print("".join(row))


def fugitive(random: Random) -> None:
    height, width = random.randint(5, 7), random.randint(5, 7)
    # Without many crossings, most starts would lead nowhere.
    rows = [random.choices(range(8), weights=(1, 6, 1, 1, 1, 1, 1, 1), k=width) for _ in range(height)]
    start_row, start_col = random.randrange(height), random.randrange(width)
    rows[start_row][start_col] = random.randint(1, 7)
    print(1)
    print(height, width, start_row, start_col, random.randint(1, 10))
    for row in rows:
        print(*row)


def kings(random: Random) -> None:
    side = random.randint(1, 9)
    most_that_fit = ((side + 1) // 2) ** 2
    print(side, random.randint(0, min(most_that_fit + 1, side * side)))


PROBLEMS = {"fairy-chess": fairy_chess, "fugitive": fugitive, "kings": kings}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problem", choices=PROBLEMS)
    parser.add_argument("seed", type=int)
    arguments = parser.parse_args()
    PROBLEMS[arguments.problem](Random(arguments.seed))
