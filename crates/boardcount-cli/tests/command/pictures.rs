//! Picture files, and colour on the terminal.

use std::fs;

use crate::{build_command, expect_answer, get_answer_in, run_command_in, wait_for_output};

#[test]
fn each_subcommand_draws_its_answer_with_a_title_and_a_legend() {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("walls"), "S..\n.#.\n...").unwrap();
    fs::write(directory.path().join("pipes"), "S-7\n|.|\nL-.").unwrap();
    fs::write(directory.path().join("atoms"), "x,y\n0,0\n1,0\n2,0.5").unwrap();
    let cases = [
        ("walks king walls --moves 3", &["walks of 3 moves", "log scale", "blocked", "start"][..]),
        ("reach wazir walls --to 2,2", &["route, of 4 moves", "route<", "start", "end"]),
        ("reach pipes pipes --moves 1", &["3 squares within 1 move", "not reached"]),
        ("place king walls -k 2 --map", &["% of placements", "blocked"]),
        ("place disk:1 atoms --top 2", &["3 points", "% of placements"]),
        ("place king 0 --total", &["0x0"]),
        ("sample king 3x300 -k 9 --seed 1", &["a placement of 9", "piece<"]),
        ("show pawn", &["only moves", "only captures"]),
    ];
    for (question, fragments) in cases {
        let output_without_picture = run_command_in(directory.path(), question);
        for file in ["p.svg", "p.PNG"] {
            assert_eq!(
                run_command_in(directory.path(), &format!("{question} --picture {file}")),
                output_without_picture
            );
        }
        let svg = fs::read_to_string(directory.path().join("p.svg")).unwrap();
        assert!(
            output_without_picture.0 == 0 && fragments.iter().all(|fragment| svg.contains(fragment)),
            "{question}: {svg}"
        );
        assert!(fs::read(directory.path().join("p.PNG")).unwrap().starts_with(b"\x89PNG"));
    }
}

#[test]
fn move_across_a_wrapped_edge_is_drawn_as_two_segments() {
    let directory = tempfile::tempdir().unwrap();
    get_answer_in(directory.path(), "reach wazir 1x9 --cylinder --from 0,0 --to 0,8 --picture p.svg");
    let svg = fs::read_to_string(directory.path().join("p.svg")).unwrap();
    assert_eq!(svg.lines().find(|line| line.contains("#d55e00")).unwrap().matches('L').count(), 2);
}

#[test]
fn picture_failure_preserves_the_answer_and_the_existing_file() {
    let directory = tempfile::tempdir().unwrap();
    let (exit_code, stdout, stderr) =
        run_command_in(directory.path(), "reach king 3 --from 0,0 --picture nowhere/p.svg");
    assert!((exit_code, &*stdout) == (1, "9\n") && stderr.contains("nowhere"), "{stderr}");
    #[cfg(unix)]
    {
        fs::write(directory.path().join("p.svg"), "old").unwrap();
        let (exit_code, stdout, _) =
            crate::run_with_full_disk(directory.path(), "reach king 3 --from 0,0 --picture p.svg");
        assert_eq!((exit_code, &*stdout, fs::read_dir(&directory).unwrap().count()), (1, "9\n", 1));
        assert_eq!(fs::read_to_string(directory.path().join("p.svg")).unwrap(), "old");
    }
}

#[test]
fn colour_follows_environment_variables() {
    for question in ["reach king 3 --from 0,0 --map", "place king 3 -k 2 --map", "show knight"] {
        let is_coloured = |environment: &[(&str, &str)]| {
            let child =
                build_command(question, &std::env::temp_dir()).envs(environment.iter().copied()).spawn().unwrap();
            expect_answer(wait_for_output(child), question).contains('\x1b')
        };
        assert!(
            !is_coloured(&[])
                && is_coloured(&[("CLICOLOR_FORCE", "1")])
                && !is_coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")])
        );
    }
}
