//! Hexagonal pieces, triangles and hexagons.

use std::fs;

use crate::{assert_prints, assert_rejects, get_answer_in, run_command, run_command_in};

#[test]
fn shape_counts_match_oeis() {
    // OEIS A000217, A003215, A027740 and A002047.
    assert_prints("place hex-wazir triangle:n -k 1 -n 0..3", "", "0 0\n1 1\n2 3\n3 6\n");
    assert_prints("place hex-wazir Hexagon:n -k 1 -n 0..3", "", "0 0\n1 1\n2 7\n3 19\n");
    assert_prints("place hex-wazir triangle:7 --total", "", "40638\n");
    assert_prints("place hex-rook hexagon:n+1 -k 2n+1 -n 3..4", "", "3 28\n4 244\n");
}

#[test]
fn invalid_shapes_are_rejected() {
    assert_rejects("place king hexagon:big", "", "the length of a side");
    assert_rejects("place king triangle:n", "", "-n");
    assert_rejects("place king triangle:3 --torus", "", "rectangular");
    assert_rejects("reach hex-wazir hexagon:3 --from 0,0", "", "has columns 2 to 4");
    assert!(
        ["triangle:1e5", "hexagon:1e30"].iter().all(|board| run_command(&format!("place king {board}"), "").0 == 3)
    );
}

#[cfg(unix)]
#[test]
fn file_takes_precedence_over_a_shape() {
    let directory = tempfile::tempdir().unwrap();
    ["hexagon:3", "triangle:n"].iter().for_each(|name| fs::write(directory.path().join(name), "..").unwrap());
    assert_eq!(
        get_answer_in(directory.path(), "place king hexagon:3 triangle:n -k n -n 1"),
        "hexagon:3 1 2\ntriangle:n 1 2\n"
    );
}

#[test]
fn piece_determines_whether_cells_are_drawn_as_hexagons() {
    let directory = tempfile::tempdir().unwrap();
    // Returns the number of hexagonal cells in the SVG, and whether its legend lists blocked squares.
    let inspect_picture = |question: &str| {
        assert!(
            ["p.png", "p.svg"].iter().all(|file| run_command_in(
                directory.path(),
                &format!("{question} --picture {file}")
            )
            .0 == 0)
        );
        let svg = fs::read_to_string(directory.path().join("p.svg")).unwrap();
        let first_svg_path = svg.lines().find(|line| line.starts_with("<path")).unwrap();
        let hexagon_count =
            first_svg_path.split('M').skip(1).filter(|outline| outline.split(' ').count() == 12).count();
        (hexagon_count, svg.contains("blocked"))
    };
    assert_eq!(inspect_picture("place hex-rook hexagon:3 -k max"), (19, false));
    assert_eq!(inspect_picture("reach W+frF+blF triangle:4 --from 0,0 --to 3,0 --wall 1,0"), (10, true));
    assert_eq!(inspect_picture("walks hex-wazir 2x3 --torus --from 0,0 --moves 2"), (6, false));
    assert_eq!(inspect_picture("show king hexagon:3"), (0, true));
}
