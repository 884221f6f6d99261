//! Questions on graphs, and vertex names in every output format.

use crate::{assert_prints, assert_rejects, create_random_generator, get_answer, get_json};

const CITY_EDGE_LIST: &str = "source,target\nOslo,Bern\nBern,\"=Rome, IT\"\nOslo,Riga\n";

#[test]
fn vertex_names_appear_in_every_format() {
    let format_record = |fields: &str| format!("{{\"piece\":\"graph\",\"board\":\"-\",{fields}}}\n");
    let route_question = "reach graph - --from Riga --farthest --path";
    for (question, expected) in [
        (route_question, "Riga\nOslo\nBern\n=Rome, IT\n".into()),
        (&format!("{route_question} --format csv"), "name\nRiga\nOslo\nBern\n\"'=Rome, IT\"\n".into()),
        (&format!("{route_question} --moves 1 --format json"), format_record(r#""moves":1,"path":["Riga","Oslo"]"#)),
        ("reach graph - --from Bern --directed --map", "- 0 1 -\n".into()),
        ("reach graph - --from Bern --directed --map --names", "Oslo -\nBern 0\n=Rome, IT 1\nRiga -\n".into()),
        (
            "walks graph - --from Oslo --moves 2 --map --format json",
            format_record(r#""names":["Oslo","Bern","=Rome, IT","Riga"],"map":[["2","0","1","0"]]"#),
        ),
        (
            "place graph - -k 2 --map --names --format csv",
            "name,count\nOslo,1\nBern,1\n\"'=Rome, IT\",2\nRiga,2\n".into(),
        ),
        (&format!("{route_question} --moves 1 --names"), "Riga\nOslo\n".into()),
        ("show graph - --from Oslo", "a graph of 4 vertices and 3 edges\nOslo -> Bern\nOslo -> Riga\n".into()),
    ] {
        assert_prints(question, CITY_EDGE_LIST, &expected);
    }
    for (question, expected) in [
        ("list graph - -k 2", "o.o\n".into()),
        ("list graph - -k 2 --format csv", "placement,row,col\n1,0,0\n1,0,2\n".into()),
        ("list graph - -k 2 --names", "a\nc\n".into()),
        ("sample graph - -k 2 --count 2 --names", "a\nc\n\na\nc\n".into()),
        ("sample graph - -k 2 --names --format csv", "placement,name\n1,a\n1,c\n".into()),
        ("list graph - -k 2 --format json", format_record(r#""k":2,"placement":[[0,0],[0,2]],"names":["a","c"]"#)),
    ] {
        assert_prints(question, "a b\nb c", &expected);
    }
    let expected_output = "a directed graph of 2 vertices and 3 arcs\na -> a\na -> b\na -> b\n";
    assert_prints("show graph - --directed --from a", "a b\na a\na b", expected_output);
    let points_json = r#"{"register": [{"name": "q\n1", "x": 0, "y": 0}]}"#;
    assert_prints("list disk:1 - -k 1 --names", points_json, "q\\n1\n");
}

#[test]
fn vertex_name_takes_precedence_over_a_keyword() {
    assert_prints("walks graph - --from any --moves 1", "any marks\nmarks c", "1\n");
    assert_prints("walks graph - --from ANY --to marks --moves 1", "any marks\nmarks c", "2\n");
}

#[test]
fn invalid_graph_questions_are_rejected() {
    assert_rejects("reach graph - --from Oslo --to Paris", CITY_EDGE_LIST, "--to: there is no vertex 'Paris'");
    assert_rejects("walks graph - --from any --from Paris --moves 1", CITY_EDGE_LIST, "'Paris'");
    assert_rejects("reach graph -", CITY_EDGE_LIST, "give a vertex with --from");
    assert_rejects("reach graph - --from marks", CITY_EDGE_LIST, "no such marks");
    assert_rejects("reach king - --from 1", "p edge 1 0", "the piece 'graph'");
    assert_rejects("reach graph 3 --from 0,0", "", "give it a graph");
    assert_rejects("reach disk:1 - --from 0", "x,y\n0,0", "points");
    assert_rejects("reach king 3 --from 0,0 --directed", "", "--directed");
    assert_rejects("reach king 3 --from 0,0 --map --names", "", "--names");
}

/// A weighted random 3-tree, which has treewidth 3 and vertices of high degree: each vertex is joined to a random
/// triangle of earlier ones.
fn generate_3_tree(vertex_count: usize) -> String {
    let (mut sample_below, mut triangles) = (create_random_generator(3), vec![[1, 2, 3]]);
    let mut text = format!("p edge {vertex_count} {}\ne 1 2\ne 1 3\ne 2 3\n", 3 * vertex_count - 6);
    for vertex in 4..=vertex_count {
        let [a, b, c] = triangles[sample_below(triangles.len())];
        text += &format!("e {vertex} {a}\ne {vertex} {b}\ne {vertex} {c}\n");
        triangles.extend([[vertex, a, b], [vertex, a, c], [vertex, b, c]]);
    }
    (1..=vertex_count).fold(text, |text, vertex| text + &format!("n {vertex} {}\n", 1 + sample_below(5)))
}

/// The plan's estimate, which is deterministic, unlike a measured time.
fn get_planned_seconds(options: &str, graph: &str) -> f64 {
    get_json(&format!("place graph - {options} --plan"), graph)["plan"]["seconds"].as_f64().unwrap()
}

#[test]
fn low_treewidth_graph_is_counted_within_a_small_memory_limit() {
    let graph = generate_3_tree(400);
    let count_placements = |options: &str| get_answer(&format!("place graph - --memory 50M {options}"), &graph);
    for rule in ["independent", "dominating", "total-dominating"] {
        assert!(get_planned_seconds(&format!("--memory 50M --rule {rule} --total"), &graph) < 10.0, "{rule}");
    }
    for question in ["--weighted --verify", "--unweighted --rule maximal --verify"] {
        let all_counts = count_placements(question);
        assert_eq!(count_placements(&format!("{question} --top 1")).lines().next(), all_counts.lines().last());
    }
}

#[test]
fn high_degree_vertex_keeps_a_low_pathwidth_graph_cheap() {
    let path_edges = (2..500).map(|vertex| format!("{vertex} {}\n", vertex + 1));
    let hub_edges = (2..500).step_by(3).map(|vertex| format!("1 {vertex}\n"));
    let graph: String = path_edges.chain(hub_edges).collect();
    for options in ["--top 4", "-k max", "-k 230", "--rule dominating -k min"] {
        assert!(get_planned_seconds(options, &graph) < 10.0, "{options}");
    }
}
