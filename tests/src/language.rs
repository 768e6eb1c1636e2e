//! The languages that have an SDK, and their conformance apps.

use std::{fs, path::PathBuf, process::Command, sync::LazyLock};

use crate::{Finished, World, binary, repository};

/// A language that has an SDK.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Language {
    Python,
    Php,
    Typescript,
}

impl Language {
    /// Each of them.
    pub const ALL: [Self; 3] = [Self::Python, Self::Php, Self::Typescript];

    /// What its folder is called.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// The folder of its interpreter and its tools, which are installed if need be.
    pub fn tools(self) -> PathBuf {
        static PYTHON: LazyLock<PathBuf> = LazyLock::new(|| prepared("tests/python"));
        static NODE: LazyLock<PathBuf> = LazyLock::new(|| prepared("tests/typescript"));
        static PHP: LazyLock<PathBuf> = LazyLock::new(|| prepared("tests/php"));
        match self {
            Self::Python => PYTHON.clone(),
            Self::Php => PHP.clone(),
            Self::Typescript => NODE.clone(),
        }
    }

    /// The command that runs a program of this name, and the name of its file.
    pub fn command(self, name: &str) -> (String, String) {
        let (program, extension) = match self {
            Self::Python => ("python", "py"),
            Self::Php => ("php", "php"),
            Self::Typescript => ("node", "mjs"),
        };
        (format!("{} {name}.{extension}", self.tools().join(program).display()), format!("{name}.{extension}"))
    }

    /// Puts one of its tests' apps into a world's folder, and gives the command that runs it.
    pub fn install(self, world: &World, name: &str) -> String {
        let (command, file) = self.command(name);
        self.lend(world);
        fs::copy(self.sdk().join("tests").join(&file), world.folder().join(file)).unwrap();
        command
    }

    /// Runs a test runner of the language in a folder of its SDK, with the engine's programs and Python on the path.
    pub fn passes(self, folder: &str, runner: &str, args: &[&str]) {
        let folders = [binary(""), Self::Python.tools(), self.tools()].map(|folder| folder.display().to_string());
        let path = format!("{}:{}", folders.join(":"), std::env::var("PATH").unwrap());
        let mut command = Command::new(self.tools().join(runner));
        command.args(args).current_dir(self.sdk().join(folder)).env("PATH", path);
        let Finished { code, stdout, stderr } = Finished::of(&mut command);
        assert_eq!(code, Some(0), "{stdout}{stderr}");
    }

    /// Has programs in a world's folder find the SDK of this checkout.
    pub fn lend(self, world: &World) {
        if self == Self::Typescript && fs::create_dir(world.folder().join("node_modules")).is_ok() {
            std::os::unix::fs::symlink(self.sdk(), world.folder().join("node_modules/durable-worker")).unwrap();
        } else if self == Self::Php {
            fs::create_dir_all(world.folder().join("vendor")).unwrap();
            world.write(
                "vendor/autoload.php",
                format!("<?php require '{}';", self.sdk().join("tests/autoload.php").display()),
            );
        }
    }

    /// The folder of its SDK.
    pub fn sdk(self) -> PathBuf {
        repository().join("sdk").join(self.name())
    }
}

fn prepared(script: &str) -> PathBuf {
    Finished::of(&mut Command::new(repository().join(script))).ok().into()
}

/// Makes a test of each function for each language, on SQLite or on the database named.
#[macro_export]
macro_rules! in_each_language {
    ($kind:ident: $($test:ident),+ $(,)?) => { $(mod $test {
        $crate::in_each_language!(@one $kind $test python Python);
        $crate::in_each_language!(@one $kind $test php Php);
        $crate::in_each_language!(@one $kind $test typescript Typescript);
    })+ };
    (@one $kind:ident $test:ident $name:ident $language:ident) => {
        #[test]
        #[ignore = "installs the language's tools: use tests/run"]
        fn $name() {
            super::$test(&$crate::World::new($crate::Kind::named(stringify!($kind))), $crate::Language::$language);
        }
    };
}
