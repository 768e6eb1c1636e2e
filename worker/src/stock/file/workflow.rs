//! `[workflows.NAME]`

use super::node::{Node, Read, Table, unknown};
use crate::{
    journal::{Json, millis},
    stock::plan::{Action, Plan, Planned},
};

/// Each kind of step, with the keys that it has besides `id` and `when`.
const KINDS: [&[&str]; 5] = [
    &["activity", "undo"],
    &["signal", "expect", "timeout", "on_timeout"],
    &["sleep"],
    &["all", "undo"],
    &["each", "over", "undo"],
];

struct Steps<'a> {
    activities: &'a [&'a str],
    /// The names of the results so far.
    ids: Vec<String>,
}

pub(super) fn read(table: Table<'_>, activities: &[&str]) -> Read<Plan> {
    let (table, mut steps) = (table.with_keys(&["steps", "on_failure"])?, Steps { activities, ids: Vec::new() });
    let list = table.required("steps", r#"[{ activity = "charge" }]"#)?.list()?;
    let plan = Plan {
        on_failure: table.optional("on_failure", |node| steps.activity(node))?,
        steps: list.into_iter().map(|step| steps.step(step.table()?)).collect::<Read<_>>()?,
    };
    Json::encode("list of steps", &plan).or_else(|invalid| table.mistake(invalid))?;
    Ok(plan)
}

impl Steps<'_> {
    fn step(&mut self, table: Table<'_>) -> Read<Planned> {
        let mut kinds = KINDS.into_iter().filter_map(|keys| Some((keys, table.get(keys[0])?)));
        let Some((keys, main)) = kinds.next() else {
            table.with_keys(&[&KINDS.concat()[..], &["id", "when"]].concat())?;
            return table.mistake("a step needs one of activity, signal, sleep, all and each");
        };
        if let Some((_, other)) = kinds.next() {
            return other.mistake(format_args!(
                "a step cannot have both {} and {}: make it two",
                main.key(),
                other.key()
            ));
        }
        let table = table.with_keys(&[keys, &["id", "when"]].concat())?;
        let does = self.action(table, main)?;
        let when = table.optional("when", |node| self.pointer(node))?;
        let named = match &does {
            Action::Activity(name) | Action::Signal { name, .. } | Action::Each { activity: name, .. } => {
                Some(name.clone())
            }
            Action::Sleep { .. } | Action::All(_) => None,
        };
        let id = table.optional("id", Node::name)?.or(named);
        for id in id.as_ref().map_or(does.activities(), std::slice::from_ref) {
            if self.ids.contains(id) {
                let place = table.get("id").unwrap_or(main);
                return place.mistake(format_args!("two steps are called {id:?}: give one of them another id"));
            }
            self.ids.push(id.clone());
        }
        Ok(Planned { does, id, when, undo: table.optional("undo", |node| self.activity(node))? })
    }

    fn action(&self, table: Table<'_>, main: Node<'_>) -> Read<Action> {
        Ok(match main.key() {
            "activity" => Action::Activity(self.activity(main)?),
            "sleep" => Action::Sleep { delay_ms: millis(main.duration()?) },
            "each" => {
                let over = self.pointer(table.required("over", r#""/input/items""#)?)?;
                Action::Each { activity: self.activity(main)?, over }
            }
            "all" => {
                let mut names = Vec::new();
                for node in main.list()? {
                    match self.activity(node)? {
                        name if names.contains(&name) => return node.mistake(format_args!("all has {name:?} twice")),
                        name => names.push(name),
                    }
                }
                Action::All(names)
            }
            _ => {
                let on_timeout = table.optional("on_timeout", |node| node.one_of("choice", &["fail", "continue"]))?;
                if on_timeout.is_some() {
                    table.required("timeout", r#""2d""#)?;
                }
                let expect =
                    |node: Node<'_>| Json::encode("value", &node.json()?).or_else(|invalid| node.mistake(invalid));
                Action::Signal {
                    name: main.name()?,
                    expect: table.optional("expect", expect)?,
                    timeout_ms: table.optional("timeout", Node::period)?.map(millis),
                    continues: on_timeout == Some("continue"),
                }
            }
        })
    }

    fn activity(&self, node: Node<'_>) -> Read<String> {
        node.one_of("activity", self.activities).map(String::from)
    }

    /// A pointer that leads nowhere would skip its step without a word, so as much of it as can be is checked.
    fn pointer(&self, node: Node<'_>) -> Read<String> {
        let pointer = node.text()?;
        match pointer.split('/').take(3).collect::<Vec<_>>()[..] {
            ["", "input", ..] => {}
            ["", "results", id] => {
                let (id, ids) =
                    (id.replace("~1", "/").replace("~0", "~"), Vec::from_iter(self.ids.iter().map(String::as_str)));
                if !ids.contains(&&*id) {
                    return node.mistake(unknown("earlier step", &id, &ids));
                }
            }
            _ => {
                return node.mistake(format_args!(
                    "{} must be a JSON pointer that begins /input or /results/STEP",
                    node.key()
                ));
            }
        }
        Ok(pointer.into())
    }
}
