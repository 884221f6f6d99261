//! The JSON keys and CSV columns of counts, maps, routes and plans, as `docs/commands.md` specifies them.

use serde_json::{Value, json};

use crate::{assert_prints, get_json};

const BOARD_WITH_WALL: &str = "S.#\n...\n";

/// `expected` omits the keys `piece` and `board`, which must repeat the arguments.
fn assert_json(arguments: &str, mut expected: Value) {
    let argument_tokens: Vec<&str> = arguments.split(' ').collect();
    (expected["piece"], expected["board"]) = (argument_tokens[1].into(), argument_tokens[2].into());
    assert_eq!(get_json(arguments, BOARD_WITH_WALL), expected, "{arguments}");
}

#[test]
fn json_counts_are_decimal_strings() {
    assert_json("place king 3 -k max", json!({"k": 4, "count": "1"}));
    assert_json("place king 3 --total --mod 8", json!({"modulus": "8", "count": "3"}));
    assert_json("place king 2", json!({"counts": [{"k": 0, "count": "1"}, {"k": 1, "count": "4"}]}));
    assert_json("reach king - --moves 1", json!({"count": "4"}));
}

#[test]
fn hardness_needs_two_exact_counts() {
    assert_json("place king 3 --top 1", json!({"counts": [{"k": 4, "count": "1"}]}));
    assert_json("place king 0 --top 2", json!({"counts": [{"k": 0, "count": "1"}], "hardness": null}));
    let counts = json!([{"k": 3, "count": "3"}, {"k": 4, "count": "1"}]);
    assert_json("place king 3 --top 2 --mod 5", json!({"modulus": "5", "counts": counts, "hardness": null}));
    assert_prints("place king 3 --top 2 --mod 5 --format csv", "", "board,k,count,hardness\n3,3,3,\n3,4,1,\n");
}

#[test]
fn maps_mark_blocked_and_unreached_squares() {
    assert_json("walks wazir - --moves 2 --map", json!({"map": [["2", "0", "#"], ["0", "2", "0"]]}));
    assert_json("reach ferz - --map", json!({"map": [[0, null, "#"], [null, 1, null]]}));
    assert_prints("reach wazir - --moves 3 --exactly --map --format csv", BOARD_WITH_WALL, "-,3,#\n3,-,3\n");
    assert_prints("place king - 1x2 -k 1 --map --format csv", BOARD_WITH_WALL, "-,1,1,#\n-,1,1,1\n1x2,1,1\n");
}

#[test]
fn routes_list_their_squares() {
    let arguments = "reach wazir 1x3 --from 0,0 --to 0,2";
    assert_json(arguments, json!({"moves": 2}));
    assert_json(&format!("{arguments} --path"), json!({"moves": 2, "path": [[0, 0], [0, 1], [0, 2]]}));
    assert_prints(&format!("{arguments} --path --format csv"), "", "row,col\n0,0\n0,1\n0,2\n");
}

#[test]
fn unreachable_goal_is_not_an_error() {
    let arguments = "reach ferz 1x3 --from 0,0 --to 0,2";
    assert_json(&format!("{arguments} --path"), json!({"moves": null, "path": null}));
    assert_prints(&format!("{arguments} --path"), "", "unreachable\n");
    assert_prints(&format!("{arguments} --format csv"), "", "board,moves\n1x3,unreachable\n");
}

#[test]
fn json_plans_have_estimates_and_no_count() {
    for (arguments, has_parts) in [
        ("place king 9 --total", true),
        ("place king 9 --total --work w --part 1/2", false),
        ("walks king 9 --from a1 --moves n -n 1..9", false),
        ("reach king 9 --from a1", false),
        ("sample king 9 -k 3", false),
        ("formula king -k 3", false),
    ] {
        let record = get_json(&format!("{arguments} --plan"), "");
        let has_estimates = |plan: &Value| plan["seconds"].is_number() && plan["bytes"].is_u64();
        let (plan, parts) = (&record["plan"], &record["plan"]["parts"]);
        assert!(plan["method"].is_string() && has_estimates(plan) && record.get("count").is_none(), "{record}");
        assert_eq!(parts["useful"].is_u64() && has_estimates(parts), has_parts, "{record}");
    }
}
