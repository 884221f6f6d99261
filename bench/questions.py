"""Random questions of every verb, rule and kind of board, for the survey.

A `QuestionFamily` fixes every parameter except a scale from 0 to 1, over which its questions range from trivial to
infeasible.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from random import Random

from benchmarks import (
    InputGenerator,
    format_dimacs,
    make_cubic_graph_input,
    make_grid_input,
    make_k_tree_input,
    with_open_corners,
)


@dataclass(frozen=True)
class Question:
    arguments: str
    # The input files that `arguments` refers to.
    files: dict[str, InputGenerator] = field(default_factory=dict)


QuestionFamily = Callable[[float], Question]

LEAPERS = ["king", "king", "knight", "knight", "wazir", "ferz", "camel", "zebra", "disk:2.3", "diamond:2", "pawn", "WD"]
RIDERS = ["queen", "queen", "rook", "bishop", "nightrider", "amazon", "R3", "BN"]
SPECIAL_PIECES = ["mao", "R3+nN", "diamond:20", "square:5", "hex-wazir"]
RULES = ["maximal", "dominating", "total-dominating"]


def interpolate_geometric(min_value: float, max_value: float, scale: float) -> int:
    return round(min_value * math.pow(max_value / min_value, scale))


def make_points_input(point_count: int, density: float) -> InputGenerator:
    def generate_lines(random: Random) -> Iterator[str]:
        side = math.sqrt(point_count / density)
        yield "x,y"
        yield from (f"{random.uniform(0, side):.4f},{random.uniform(0, side):.4f}" for _ in range(point_count))

    return generate_lines


def make_weights_input(side: int, decimals: int) -> InputGenerator:
    def generate_lines(random: Random) -> Iterator[str]:
        return (" ".join(f"{random.uniform(1, 5):.{decimals}f}" for _ in range(side)) for _ in range(side))

    return generate_lines


def make_random_graph_input(vertex_count: int, degree: float) -> InputGenerator:
    def generate_lines(random: Random) -> Iterator[str]:
        pairs = {
            (random.randrange(vertex_count), random.randrange(vertex_count))
            for _ in range(int(vertex_count * degree / 2))
        }
        return format_dimacs(vertex_count, sorted({(min(pair), max(pair)) for pair in pairs if pair[0] != pair[1]}))

    return generate_lines


def make_tree_input(vertex_count: int, parent_count: int) -> InputGenerator:
    """Each vertex's parent is one of the first `parent_count` vertices, so 1 gives a star."""
    return lambda random: format_dimacs(
        vertex_count, [(random.randrange(min(v, parent_count)), v) for v in range(1, vertex_count)]
    )


def choose_board_family(random: Random, min_side: int, max_side: int) -> QuestionFamily:
    """The family's arguments specify only the board. Its top left and bottom right corners are open."""
    kind = random.choice(["plain", "plain", "plain", "oblong", "walls", "walls", "torus", "cylinder"])
    blocked_fraction = random.choice([0.05, 0.2, 0.3])

    def build_question(scale: float) -> Question:
        side = interpolate_geometric(min_side, max_side, scale)
        if kind == "walls":
            return Question("BOARD", {"BOARD": with_open_corners(make_grid_input(side, side, blocked_fraction))})
        return Question({"plain": f"{side}", "oblong": f"{side}x{3 * side}"}.get(kind, f"{side} --{kind}"))

    return build_question


def choose_graph_family(random: Random, max_low_treewidth_vertices: int) -> QuestionFamily:
    """The family's arguments specify the piece and the board."""
    degree, treewidth, parent_count = (
        random.choice([2.5, 4, 8]),
        random.randint(2, 6),
        random.choice([1, 10, max_low_treewidth_vertices]),
    )
    input_factories: list[Callable[[float], InputGenerator]] = [
        lambda scale: make_cubic_graph_input(2 * interpolate_geometric(8, 250, scale)),
        lambda scale: make_random_graph_input(interpolate_geometric(15, 600, scale), degree),
        lambda scale: make_k_tree_input(interpolate_geometric(15, max_low_treewidth_vertices, scale), treewidth),
        lambda scale: make_tree_input(interpolate_geometric(15, max_low_treewidth_vertices, scale), parent_count),
    ]
    input_factory = random.choice(input_factories)
    return lambda scale: Question("graph GRAPH", {"GRAPH": input_factory(scale)})


def wrap_arguments(prefix: str, board_family: QuestionFamily, suffix: str) -> QuestionFamily:
    def build_question(scale: float) -> Question:
        question = board_family(scale)
        return Question(f"{prefix} {question.arguments} {suffix}".strip(), question.files)

    return build_question


def choose_size_flags(random: Random) -> str:
    return random.choice(["", "", "--total", "--total", "--total --mod 1e9+7", "-k max", "--top 3", "-k 12", "-k 40"])


def choose_rule_flags(random: Random) -> str:
    request_flags = random.choice(["", "--total", "--total", "--total --mod 1e9+7", "-k min", "--bottom 2"])
    return f"--rule {random.choice(RULES)} {request_flags}"


def choose_leaper_family(random: Random) -> QuestionFamily:
    extra_flags = random.choice(["", "", "", "", "--verify", "--work WORK", "--occupied 0,0"])
    return wrap_arguments(
        f"place {random.choice(LEAPERS)}",
        choose_board_family(random, 4, 70),
        f"{choose_size_flags(random)} {extra_flags}",
    )


def choose_rider_family(random: Random) -> QuestionFamily:
    request_flags = random.choice([choose_size_flags(random), "-k 5", "-k max"])
    return wrap_arguments(f"place {random.choice(RIDERS)}", choose_board_family(random, 4, 150), request_flags)


def choose_rule_family(random: Random) -> QuestionFamily:
    piece = random.choice([*LEAPERS, "queen", "rook", "bishop"])
    return wrap_arguments(f"place {piece}", choose_board_family(random, 3, 40), choose_rule_flags(random))


def choose_symmetry_or_weight_family(random: Random) -> QuestionFamily:
    piece, decimals = random.choice([*LEAPERS[:-2], "queen"]), random.choice([0, 2, 12])
    flags = random.choice(
        [
            "--total --inequivalent",
            "--inequivalent",
            "--symmetric half-turn",
            "--total --symmetric diagonal",
            "--total --fugacity 3/2",
            "--total --fugacity 2",
            "--weights WEIGHTS -k max",
            "--weights WEIGHTS --top 3",
        ]
    )

    def build_question(scale: float) -> Question:
        side = interpolate_geometric(4, 70, scale)
        files = {"WEIGHTS": make_weights_input(side, decimals)} if "WEIGHTS" in flags else {}
        return Question(f"place {piece} {side} {flags}", files)

    return build_question


def choose_small_k_family(random: Random) -> QuestionFamily:
    piece, piece_count = random.choice(LEAPERS + RIDERS), random.randint(3, 5)
    return wrap_arguments(f"place {piece}", choose_board_family(random, 8, 5000), f"-k {piece_count}")


def choose_formula_family(random: Random) -> QuestionFamily:
    piece = random.choice(LEAPERS)
    prefix = random.choice([f"formula {piece}", f"place {piece} 1e6"])
    return lambda scale: Question(f"{prefix} -k {interpolate_geometric(2, 300, scale)}")


def choose_max_size_family(random: Random) -> QuestionFamily:
    if random.random() < 0.3:
        return wrap_arguments("place", choose_graph_family(random, 100_000), "-k max --size")
    return wrap_arguments(
        f"place {random.choice(LEAPERS + RIDERS)}", choose_board_family(random, 6, 1500), "-k max --size"
    )


def choose_graph_placement_family(random: Random) -> QuestionFamily:
    request_flags = choose_size_flags(random) if random.random() < 0.6 else choose_rule_flags(random)
    return wrap_arguments("place", choose_graph_family(random, 100_000), request_flags)


def choose_point_placement_family(random: Random) -> QuestionFamily:
    density, request_flags = random.choice([0.5, 1, 2, 4]), choose_size_flags(random)
    return lambda scale: Question(
        f"place disk:1 POINTS {request_flags}",
        {"POINTS": make_points_input(interpolate_geometric(20, 100_000, scale), density)},
    )


def choose_enumeration_family(random: Random) -> QuestionFamily:
    verb, flags = random.choice([("place", "--map"), ("sample", "--count 20 --seed 1"), ("list", "--limit 20")])
    request_flags = random.choice(["--total", "-k max", "-k 12", f"--rule {random.choice(RULES)} -k min"])
    return wrap_arguments(
        f"{verb} {random.choice([*LEAPERS, 'queen'])}", choose_board_family(random, 4, 50), f"{request_flags} {flags}"
    )


def choose_strip_family(random: Random) -> QuestionFamily:
    piece = random.choice(LEAPERS[:6])
    prefix, request_flags = random.choice(
        [
            (f"place {piece}", "--total"),
            (f"place {piece}", f"--total --rule {random.choice(RULES)}"),
            (f"paths {piece}", "--closed"),
            (f"paths {piece}", "--from 0,0 --to -1,-1"),
        ]
    )
    length = random.choice(["n --recurrence", "1e18 --mod 1e9+7", "1e18 --mod 1e9", "3000", "100000"])
    return lambda scale: Question(f"{prefix} {interpolate_geometric(2, 40, scale)}x{length} {request_flags}")


def choose_long_board_family(random: Random) -> QuestionFamily:
    piece, width, request_flags = random.choice(LEAPERS), random.randint(1, 6), choose_size_flags(random)
    return lambda scale: Question(f"place {piece} {width}x{interpolate_geometric(20, 1e6, scale)} {request_flags}")


def choose_walk_family(random: Random) -> QuestionFamily:
    piece = random.choice(LEAPERS + RIDERS + SPECIAL_PIECES)
    endpoint_flags = random.choice(["--from 0,0", "--from any", "--from 0,0 --to -1,-1"])
    moves = random.choice(
        ["3", "50", "50 --mod 1e9+7", "1000", "1000 --mod 1e9+7", "1e18 --mod 1e9+7", "1e18 --mod 1e9"]
    )
    return wrap_arguments(f"walks {piece}", choose_board_family(random, 5, 6000), f"{endpoint_flags} --moves {moves}")


def choose_route_family(random: Random) -> QuestionFamily:
    acyclic_piece = random.choice(["step:0,1+step:1,0", "brRbrB", "brWbrFbnN", "brWbrF"])
    piece, moves = random.choice([(acyclic_piece, "any"), (random.choice(LEAPERS + RIDERS), "min")])
    modulus_flag = random.choice(["", "--mod 1e9+7"])
    return wrap_arguments(
        f"walks {piece}", choose_board_family(random, 20, 8000), f"--from 0,0 --to -1,-1 --moves {moves} {modulus_flag}"
    )


def choose_graph_walk_family(random: Random) -> QuestionFamily:
    moves = random.choice(["200", "2000 --mod 1e9+7", "1e18 --mod 1e9+7"])
    return wrap_arguments("walks", choose_graph_family(random, 100_000), f"--from 1 --moves {moves}")


def choose_reach_family(random: Random) -> QuestionFamily:
    piece = random.choice(LEAPERS + RIDERS + SPECIAL_PIECES)
    request_flags = random.choice(["", "", "--farthest", "--to -1,-1", "--to -1,-1 --path", "--moves 999 --exactly"])
    if random.random() < 0.2:
        return lambda scale: Question(f"reach {piece} plane --moves {interpolate_geometric(100, 1e6, scale)}")
    return wrap_arguments(f"reach {piece}", choose_board_family(random, 100, 15_000), f"--from 0,0 {request_flags}")


def choose_path_family(random: Random) -> QuestionFamily:
    piece = random.choice(["wazir", "wazir", "king", "knight", "knight", "hex-wazir", "camel", "queen", "rook"])
    endpoint_flags = random.choice(
        ["--from 0,0 --to -1,-1", "--from 0,0 --to -1,-1", "--from 0,0", "--from any", "--closed"]
    )
    request_flags = random.choice(
        ["", "", "--tour", "--by-moves", "--moves 12", "--moves max", "--mod 1e9+7", "--work WORK", "--sample --seed 1"]
    )
    return wrap_arguments(f"paths {piece}", choose_board_family(random, 3, 30), f"{endpoint_flags} {request_flags}")


def choose_graph_path_family(random: Random) -> QuestionFamily:
    return wrap_arguments(
        "paths", choose_graph_family(random, 2000), random.choice(["--closed", "--from 1 --to 2", "--closed --tour"])
    )


def choose_plane_path_family(random: Random) -> QuestionFamily:
    piece = random.choice(["wazir", "king", "knight", "hex-wazir"])
    return lambda scale: Question(f"paths {piece} plane --moves {interpolate_geometric(4, 60, scale)}")


# The sampling weight of each family.
FAMILY_WEIGHTS: dict[Callable[[Random], QuestionFamily], int] = {
    choose_leaper_family: 12,
    choose_rider_family: 6,
    choose_rule_family: 8,
    choose_symmetry_or_weight_family: 6,
    choose_small_k_family: 5,
    choose_formula_family: 2,
    choose_max_size_family: 3,
    choose_graph_placement_family: 8,
    choose_point_placement_family: 3,
    choose_enumeration_family: 6,
    choose_strip_family: 5,
    choose_long_board_family: 2,
    choose_walk_family: 10,
    choose_route_family: 3,
    choose_graph_walk_family: 2,
    choose_reach_family: 5,
    choose_path_family: 10,
    choose_graph_path_family: 2,
    choose_plane_path_family: 1,
}


def choose_family(random: Random) -> QuestionFamily:
    return random.choices(list(FAMILY_WEIGHTS), list(FAMILY_WEIGHTS.values()))[0](random)
