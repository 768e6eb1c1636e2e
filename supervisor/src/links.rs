//! Resolves the symbolic links that a deploy may move, in a path or in the text of a command.

use std::{
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

/// The characters that may come just before a path in a command. After anything else, such as `$HOME`, a word is only
/// part of a path.
const BEFORE_A_PATH: &str = " \t\n'\"=:;&|(<";

/// Returns a path to the same file, in which no folder is a symbolic link.
///
/// A symbolic link to a file is kept if the file is a program or is in another folder. Programs find their libraries by
/// the name that they were run under, as in a Python environment, and the commands of a `durable.toml` run in the
/// folder that names the file.
pub(crate) fn resolve(path: &Path) -> Option<PathBuf> {
    let (real, file) = (path.canonicalize().ok()?, path.metadata().ok()?);
    if file.is_dir() {
        return Some(real);
    }
    let folder = path.parent()?.canonicalize().ok()?;
    let is_program = file.permissions().mode() & 0o111 != 0;
    Some(if real.parent() == Some(&folder) && !is_program { real } else { folder.join(path.file_name()?) })
}

/// Resolves each word of a command that is plainly a path, as seen from `folder`. All else is left as it was written.
pub(crate) fn resolve_words(command: &str, folder: &Path) -> String {
    let (mut resolved, mut rest) = (String::new(), command);
    while let Some(start) = rest.find(is_plain) {
        let (gap, tail) = rest.split_at(start);
        let (word, tail) = tail.split_at(tail.find(|it| !is_plain(it)).unwrap_or(tail.len()));
        resolved.push_str(gap);
        let begins_here = resolved.chars().next_back().is_none_or(|last| BEFORE_A_PATH.contains(last));
        // A word with no slash or dot may just as well be the name of a module or of a subcommand.
        let is_path = word.contains(['/', '.']) && !resolved.ends_with("-m ") || resolved.ends_with("cd ");
        match resolve_word(word, folder).filter(|_| begins_here && is_path) {
            Some(path) => resolved.push_str(&path),
            None => resolved.push_str(word),
        }
        rest = tail;
    }
    resolved + rest
}

/// Resolves one path. Returns `None` if no symbolic link is on the way, or if a shell would need the result quoted.
fn resolve_word(word: &str, folder: &Path) -> Option<String> {
    let path = folder.join(word.trim_end_matches('/'));
    // The symbolic links under `/proc` and `/dev` lead somewhere different for each process.
    if path.starts_with("/proc") || path.starts_with("/dev") || !path.ancestors().any(Path::is_symlink) {
        return None;
    }
    let real = resolve(&path).filter(|real| *real != path)?.into_os_string().into_string().ok()?;
    let real = if word.ends_with('/') { real + "/" } else { real };
    real.chars().all(is_plain).then_some(real)
}

fn is_plain(character: char) -> bool {
    character.is_alphanumeric() || "/._-+@%".contains(character)
}

#[cfg(test)]
mod tests {
    use std::{fs, os::unix::fs::symlink};

    use super::*;

    #[test]
    fn only_words_that_are_paths_through_links_change() {
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path().canonicalize().unwrap();
        fs::create_dir(folder.join("41")).unwrap();
        fs::write(folder.join("41/shop.py"), "").unwrap();
        symlink("/bin/sh", folder.join("41/python")).unwrap();
        symlink("41", folder.join("current")).unwrap();
        symlink("shop.py", folder.join("41/latest.py")).unwrap();
        for (command, expected) in [
            ("current/python '@/current/shop.py'", "@/41/python '@/41/shop.py'"),
            (
                "cd current && PATH=current/:$PATH run --file=current/latest.py",
                "cd @/41 && PATH=@/41/:$PATH run --file=@/41/shop.py",
            ),
            (
                "python -m current 41/shop.py ${X}@/current >/dev/stdout",
                "python -m current 41/shop.py ${X}@/current >/dev/stdout",
            ),
        ] {
            let placed = |text: &str| text.replace('@', folder.to_str().unwrap());
            assert_eq!(resolve_words(&placed(command), &folder), placed(expected));
        }
    }
}
