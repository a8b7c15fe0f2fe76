//! What happens past a limit, on an awkward molecule, and when a write fails.

#![cfg(test)]
#![cfg(unix)]

mod folder;

use folder::Folder;

const FREESOLV: &str = include_str!("../../../public/examples/freesolv.csv");
/// 2 GB of memory, and two minutes of the processor: far more than a refusal needs.
const CAPS: &str = "ulimit -d 2000000; ulimit -t 120";

fn refusal(folder: &Folder, arguments: &str) -> String {
    let output = folder.run_within(CAPS, &format!("{arguments} --threads 2"));
    assert_eq!(output.status.code(), Some(1), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_dense_series_is_refused_with_a_threshold_that_fits() {
    let groups = Vec::from_iter("C CC CCC F Cl Br O N OC NC C#N C(F)(F)F C(C)C S SC C(=O)O C(=O)N CO CN CCO CCN C=C I OCC N(C)C C(C)=O CF CCl".split(' '));
    let row = |i: usize| {
        let [a, b, c] = [1, 28, 28 * 28].map(|place| groups[i / place % 28]);
        format!(
            "O=C(Nc1ccc({a})cc1)c1cnc2c(c1)c(=O)n(Cc1ccc(cc1)S(=O)(=O)N1CCN(CC1)C(=O)C{b})c(=O)n2CC{c},{}.5\n",
            i * i % 97
        )
    };
    let folder = Folder::with(&format!(
        "smiles,y\n{}",
        String::from_iter((0..20_000).map(row))
    ));
    let message = refusal(&folder, "cliffs in.csv");
    let fitting = message
        .split("A threshold of ")
        .nth(1)
        .unwrap()
        .split(' ')
        .next()
        .unwrap();
    let output = folder.run_within(
        CAPS,
        &format!("cliffs in.csv --threads 2 --threshold {fitting}"),
    );
    assert!(output.status.success(), "{output:?}");
}

#[test]
fn a_file_past_a_limit_is_refused_within_the_caps() {
    let folder = Folder::with(&format!("smiles,y\n{}", "C,1\n".repeat(2_000_001)));
    assert!(refusal(&folder, "inspect in.csv").contains("more than 2,000,000 rows"));

    let huge = std::fs::File::create(folder.0.path().join("huge.csv")).unwrap();
    huge.set_len(50_000_000_000).unwrap();
    assert!(refusal(&folder, "inspect huge.csv").contains("more than 500,000,000 bytes"));

    let packing = "head -c 10000000 /dev/zero | gzip > part; for i in $(seq 400); do cat part; done > bomb.gz";
    assert!(folder.run_within(packing, "--version").status.success());
    assert!(refusal(&folder, "inspect bomb.gz").contains("bytes when unpacked"));

    folder.write(
        "long.csv",
        &format!("smiles,y\nCCO,1.5\n{},2\nCCN,3\n", "C".repeat(5_000_000)),
    );
    assert!(
        folder.json("inspect long.csv")["skipped"][0]["reason"]
            .as_str()
            .unwrap()
            .contains("more than 1000 atoms")
    );
}

#[test]
fn no_awkward_molecule_ends_a_job() {
    let usual = String::from_iter(FREESOLV.split_inclusive('\n').skip(1).take(40));
    let folder = Folder::with(&[include_str!("data/awkward.csv"), &usual].concat());
    assert_eq!(folder.json("inspect in.csv")["molecules"], 55);
    for arguments in [
        "cliffs in.csv --measures",
        "split in.csv --method scaffold --test 0.3 --out split.csv",
        "audit split.csv --split-column split --out report.html",
        "features in.csv --out features.csv",
        "train in.csv --model gp,dmpnn,visnet,empp,moleculeformer,unimol --loss base --seeds 1 --epochs 1 --width 8 --pretraining 1 --out models",
        "predict in.csv --model-file models/unimol-base-1.safetensors",
    ] {
        let output = folder.run_within(CAPS, &format!("{arguments} --threads 2"));
        assert!(output.status.success(), "{arguments}: {output:?}");
    }
    assert_eq!(folder.file("features.csv").lines().count(), 56);
}

#[test]
fn a_write_that_fails_or_is_interrupted_leaves_the_old_file() {
    let folder = Folder::with(FREESOLV);
    folder.write("out.csv", "old");
    // At this size the system ends the command, or if told otherwise refuses the write.
    for (limits, code) in [
        ("ulimit -f 8", None),
        ("trap '' XFSZ; ulimit -f 8", Some(1)),
    ] {
        assert_eq!(
            folder
                .run_within(limits, "split in.csv --out out.csv")
                .status
                .code(),
            code
        );
        assert_eq!(folder.file("out.csv"), "old");
    }
}

/// Starts the command, and kills it as soon as `has_kept` some work.
fn interrupt(folder: &Folder, arguments: &str, has_kept: impl Fn() -> bool) {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_cliffscope"));
    command
        .current_dir(&folder.0)
        .args(arguments.split(' '))
        .stderr(std::process::Stdio::null());
    let mut running = command.spawn().unwrap();
    while !has_kept() && running.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    running.kill().unwrap();
    assert_eq!(running.wait().unwrap().code(), None, "it ended by itself");
}

#[test]
fn an_interrupted_command_keeps_its_best_model_and_its_conformers() {
    let folder = Folder::with(include_str!("../../../public/examples/lipophilicity.csv"));
    let size = |name: &str| {
        folder
            .0
            .path()
            .join(name)
            .metadata()
            .map_or(0, |file| file.len())
    };
    let seeds = Vec::from_iter((0..100).map(|seed| seed.to_string())).join(",");
    let training = format!(
        "train in.csv --model mlp --device cpu --threads 1 --seeds {seeds} --out m.safetensors"
    );
    interrupt(&folder, &training, || size("m.safetensors") > 0);
    folder.write("new.csv", "smiles\nCCO\n");
    assert!(
        folder.json("predict new.csv --model-file m.safetensors")["predictions"][0]["value"]
            .is_f64()
    );

    let features = "features in.csv --threads 1 --out out.csv --cache shapes.json";
    interrupt(&folder, features, || size("shapes.json") > 200);
    let cache: serde_json::Value = serde_json::from_str(&folder.file("shapes.json")).unwrap();
    assert!(!cache["shapes"].as_object().unwrap().is_empty());
}
