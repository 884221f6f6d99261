"""The benchmarks: an input, a baseline command and boardcount's arguments. IN is the name of the input file."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random

InputGenerator = Callable[[Random], Iterator[str]]


@dataclass(frozen=True)
class Benchmark:
    make_input: InputGenerator
    baseline_command: str
    arguments: str


def make_grid_input(rows: int, cols: int, blocked_fraction: float = 0) -> InputGenerator:
    def generate_lines(random: Random) -> Iterator[str]:
        cell_by_byte = bytes(ord("#" if byte < 256 * blocked_fraction else ".") for byte in range(256))
        return (random.randbytes(cols).translate(cell_by_byte).decode() for _ in range(rows))

    return generate_lines


def generate_fairy_chess(random: Random) -> Iterator[str]:
    """Generates the contest's largest input, with move ranges from the minimum to the maximum."""
    yield "10"
    for move_range in (1, 2, 5, 17, 40, 77, 100, 150, 199, 200):
        rows = [list(row.replace("#", "P")) for row in make_grid_input(200, 200, 0.2)(random)]
        rows[random.randrange(200)][random.randrange(200)] = "L"
        yield f"200 200 {move_range}"
        yield from map("".join, rows)


def make_pipes_input(side: int, crossing_fraction: float) -> InputGenerator:
    """A pipe grid in which `crossing_fraction` of the pipes are four-way. The start is in a central block of those."""

    def generate_lines(random: Random) -> Iterator[str]:
        digit_by_byte = bytes(ord("1" if byte < 256 * crossing_fraction else "234567"[byte % 6]) for byte in range(256))
        middle, line = side // 2, bytearray(b" " * (2 * side - 1))
        yield f"1\n{side} {side} {middle} {middle} {side * 5 // 6}"
        for row in range(side):
            cells = bytearray(random.randbytes(side).translate(digit_by_byte))
            if abs(row - middle) < 50:
                cells[middle - 50 : middle + 50] = b"1" * 100
            line[::2] = cells
            yield line.decode()

    return generate_lines


def with_open_corners(make_input: InputGenerator) -> InputGenerator:
    def generate_lines(random: Random) -> Iterator[str]:
        rows = list(make_input(random))
        yield from ["." + rows[0][1:], *rows[1:-1], rows[-1][:-1] + "."]

    return generate_lines


def format_dimacs(vertex_count: int, edges: list[tuple[int, int]]) -> Iterator[str]:
    yield f"p edge {vertex_count} {len(edges)}"
    yield from (f"e {a + 1} {b + 1}" for a, b in edges)


def make_cubic_graph_input(vertex_count: int) -> InputGenerator:
    """A uniformly random 3-regular graph, by rejection sampling from the configuration model."""

    def generate_lines(random: Random) -> Iterator[str]:
        half_edges = list(range(vertex_count)) * 3
        while True:
            random.shuffle(half_edges)
            edges = {(min(a, b), max(a, b)) for a, b in zip(half_edges[::2], half_edges[1::2], strict=True) if a != b}
            if 2 * len(edges) == len(half_edges):
                return format_dimacs(vertex_count, sorted(edges))

    return generate_lines


def make_k_tree_input(vertex_count: int, treewidth: int) -> InputGenerator:
    """A random k-tree, k = `treewidth`: each vertex joins a random earlier clique, so the first few become hubs."""

    def generate_lines(random: Random) -> Iterator[str]:
        cliques = [list(range(treewidth))]
        edges = [(a, b) for a in range(treewidth) for b in range(a)]
        for vertex in range(treewidth, vertex_count):
            clique = random.choice(cliques)
            edges += [(vertex, other) for other in clique]
            cliques += [[vertex, *clique[:index], *clique[index + 1 :]] for index in range(treewidth)]
        return format_dimacs(vertex_count, edges)

    return generate_lines


KING_LEAPS = "1,0 1,1"
FUGITIVE_ARGUMENTS = "judge fugitive IN"
CORNER_FLAGS = "--from 0,0 --to -1,-1"
KNIGHT_WALKS_ARGUMENTS = "walks knight IN --from any --moves 1000 --mod 1e9+7"

BENCHMARKS = {
    "fairy-chess": Benchmark(generate_fairy_chess, "fairy_chess", "judge fairy-chess IN"),
    "kings-24": Benchmark(make_grid_input(24, 24), f"place total flat IN {KING_LEAPS}", "place king IN --total"),
    "kings-28": Benchmark(make_grid_input(28, 28), f"place total flat IN {KING_LEAPS}", "place king IN --total"),
    "kings-by-k": Benchmark(make_grid_input(24, 24), f"place all flat IN {KING_LEAPS}", "place king IN"),
    "knights": Benchmark(make_grid_input(16, 16), "place total flat IN 2,1", "place knight IN --total"),
    "atoms": Benchmark(make_grid_input(32, 32, 0.2), f"place top2 flat IN {KING_LEAPS}", "place king IN --top 2"),
    "wazirs": Benchmark(make_grid_input(26, 26), "place total flat IN 1,0", "place wazir IN --total"),
    "zebras": Benchmark(make_grid_input(11, 11), "place total flat IN 3,2", "place zebra IN --total"),
    "discs": Benchmark(
        make_grid_input(24, 24), f"place total flat IN {KING_LEAPS} 2,0 2,1", "place disk:2.3 IN --total"
    ),
    "rectangle": Benchmark(make_grid_input(100, 24), f"place total flat IN {KING_LEAPS}", "place king IN --total"),
    "thin-strip": Benchmark(make_grid_input(100_000, 3), f"place total flat IN {KING_LEAPS}", "place king IN --total"),
    "holes": Benchmark(make_grid_input(28, 28, 0.1), f"place total flat IN {KING_LEAPS}", "place king IN --total"),
    "torus": Benchmark(make_grid_input(15, 15), f"place total torus IN {KING_LEAPS}", "place king IN --torus --total"),
    "queens": Benchmark(make_grid_input(16, 16), "queens 16", "place queen IN -k 16"),
    "dominating": Benchmark(
        make_grid_input(15, 15), "dominate wazir dominating total 15", "place wazir IN --rule dominating --total"
    ),
    "maximal": Benchmark(
        make_grid_input(19, 19), "dominate king maximal total 19", "place king IN --rule maximal --total"
    ),
    "fewest-guards": Benchmark(
        make_grid_input(15, 15), "dominate wazir dominating min 15", "place wazir IN --rule dominating --bottom 1"
    ),
    "graphillion": Benchmark(make_grid_input(20, 20), "graphillion_kings.py IN", "place king IN --total"),
    "grid-paths": Benchmark(make_grid_input(15, 15), "paths wazir corners 15 15", f"paths wazir IN {CORNER_FLAGS}"),
    "king-paths": Benchmark(make_grid_input(9, 9), "paths king corners 9 9", f"paths king IN {CORNER_FLAGS}"),
    "knight-tours": Benchmark(
        make_grid_input(8, 6), "paths knight tours 8 6", "paths knight IN --closed --tour --undirected"
    ),
    "graphillion-paths": Benchmark(
        make_grid_input(14, 14), "graphillion_paths.py 14", f"paths wazir IN {CORNER_FLAGS}"
    ),
    "knight-walks": Benchmark(make_grid_input(1000, 1000, 0.2), "scipy_walks.py IN 1000", KNIGHT_WALKS_ARGUMENTS),
    "queen-routes": Benchmark(
        with_open_corners(make_grid_input(2000, 2000, 0.02)),
        "queen_routes",
        f"walks rR+bR+brB IN {CORNER_FLAGS} --moves any --mod 1e9+7",
    ),
    "pipes-dense": Benchmark(make_pipes_input(6000, 0.95), "fugitive", FUGITIVE_ARGUMENTS),
    "pipes-winding": Benchmark(make_pipes_input(6000, 0.45), "fugitive", FUGITIVE_ARGUMENTS),
}

# Inputs with ten times as many squares, by benchmark name.
TENFOLD_INPUTS = {
    "knight-walks": make_grid_input(3162, 3162, 0.2),
    "pipes-dense": make_pipes_input(18974, 0.95),
    "pipes-winding": make_pipes_input(18974, 0.45),
}
