//! The programs in each release's guides run unchanged on this one. `tests/released/VERSION/` has their blocks of code.

use std::{collections::BTreeMap, fs, os::unix::fs::symlink};

use durable_tests::{Api, Finished, Language, World, binary, in_each_language, repository};

in_each_language!(sqlite: this_release_runs_each_earlier_guide);

/// The blocks of a guide whose first line names a file, each with that name.
fn blocks(guide: &str) -> Vec<(&str, &str)> {
    let code = guide.split("```").skip(1).step_by(2).filter_map(|block| Some(block.split_once('\n')?.1));
    let named = code.filter_map(|code| match Vec::from_iter(code.lines().next()?.split(' '))[..] {
        [.., "#" | "//", name] if name.contains('.') && !name.contains('/') => Some((name, code)),
        _ => None,
    });
    named.collect()
}

fn this_release_runs_each_earlier_guide(world: &World, language: Language) {
    let (released, name) = (repository().join("tests/released"), format!("{}.txt", language.name()));
    if let Some(version) = std::env::var_os("DURABLE_TEST_RELEASE") {
        let file = released.join(version).join(&name);
        assert!(!file.exists(), "that version is released already");
        let guide = fs::read_to_string(repository().join(format!("docs/{}.md", language.name()))).unwrap();
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, String::from_iter(blocks(&guide).iter().map(|(_, code)| format!("```\n{code}```\n")))).unwrap();
    }
    let files = fs::read_dir(released).unwrap().map(|version| version.unwrap().path().join(&name));
    let guides = Vec::from_iter(files.filter_map(|file| fs::read_to_string(file).ok()));
    assert!(!guides.is_empty());
    for guide in guides {
        follow(&World::new(world.kind), language, &guide);
    }
}

fn follow(world: &World, language: Language, guide: &str) {
    let mut files = BTreeMap::<_, String>::new();
    for (name, code) in blocks(guide) {
        files.entry(name).or_default().push_str(code);
    }
    language.lend(world);
    // A guide adds to its first file as it goes, so the call that serves the app moves to the end.
    let (app, client, tests) = match language {
        Language::Python => {
            let main = "if __name__ == \"__main__\":\n    app.main()\n";
            files.insert("shop.py", files["shop.py"].replace(main, "") + main);
            ("python shop.py", "python start.py", "pytest")
        }
        Language::Php => {
            let main = "(new App())->add(Payments::class, Checkout::class)->main();";
            let classes = files["shop.php"].replace(main, "");
            let more = main.replace(")->main", ", Warehouse::class, Batch::class, Fulfil::class)->main");
            files.extend([("shop.php", classes.clone() + &more), ("classes.php", classes)]);
            ("php shop.php", "php start.php", "phpunit --bootstrap classes.php ShopTest.php")
        }
        Language::Typescript => {
            symlink(language.sdk().join("node_modules/tsx"), world.folder().join("node_modules/tsx")).unwrap();
            ("node --import tsx app.mts", "node --import tsx start.mts", "node --import tsx shop.test.mts")
        }
    };
    for (name, code) in files {
        world.write(name, code);
    }
    let shell = |script: &str| world.shell(&format!("PATH={}:$PATH; {script}", language.tools().display()));
    let supervisor = binary("durable-supervisor");
    let supervisor = world.spawn(&mut shell(&format!("exec {} --ui=0 --app '{app}'", supervisor.display())));
    supervisor.logs("serving");
    let charged =
        Finished::of(shell(client).env("DURABLE_URL", format!("http://{}", Api::of(&supervisor).address))).ok();
    assert!(charged.starts_with("charged 90000 under "), "{charged}");
    Finished::of(&mut shell(tests)).ok();
}
