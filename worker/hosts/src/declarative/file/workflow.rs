//! Reads a `[workflows.NAME]` table of `durable.toml`.

use std::collections::BTreeMap;

use durable_core::{
    journal::{Json, millis},
    registry::LimitKey,
};

use super::{
    Activities,
    node::{Node, Read, Table},
};
use crate::declarative::{
    names::unknown,
    plan::{Action, OnMissing, Plan, Planned},
    pointer::{NO_EXPRESSIONS, is_expression},
};

const KEYS_OF_ANY_STEP: &[&str] = &["id", "when", "on_missing"];
/// The keys of each kind of step. The first key of each list names the kind.
const KINDS: [&[&str]; 5] = [
    &["activity", "undo", "input", "on_error"],
    &["signal", "expect", "timeout", "on_timeout"],
    &["sleep"],
    &["all", "undo", "input", "on_error"],
    &["each", "over", "undo", "input", "on_error"],
];

struct Steps<'a> {
    activities: &'a [&'a str],
    commands: &'a Activities,
    /// The results of the earlier steps, by name. Each has the action that makes it, and whether the run goes on if
    /// that action fails.
    earlier: BTreeMap<String, (Action, bool)>,
}

pub(super) fn read(table: Table<'_>, activities: &[&str], commands: &Activities) -> Read<Plan> {
    let (table, mut steps) =
        (table.with_keys(&["steps", "on_failure"])?, Steps { activities, commands, earlier: BTreeMap::new() });
    let list = table.required("steps", r#"[{ activity = "charge" }]"#)?.list()?;
    let mut plan = Plan {
        on_failure: table.optional("on_failure", |node| steps.activity(node))?,
        steps: list.into_iter().map(|step| steps.step(step.table()?)).collect::<Read<_>>()?,
        ..Plan::default()
    };
    require_keys(&mut plan, commands);
    Json::encode("list of steps", &plan).or_else(|invalid| table.mistake(invalid))?;
    Ok(plan)
}

/// Records which of a plan's activities must have a key for their limit. An undo runs even without a key.
pub(super) fn require_keys(plan: &mut Plan, commands: &Activities) {
    for name in plan.steps.iter().flat_map(|step| step.does.activities()) {
        if let Some(pointer) = commands.get(name).and_then(|(command, _)| command.required_key.clone()) {
            plan.required_keys.insert(name.clone(), pointer);
        }
    }
}

impl Steps<'_> {
    fn step(&mut self, table: Table<'_>) -> Read<Planned> {
        let mut kinds = KINDS.into_iter().filter_map(|keys| Some((keys, table.get(keys[0])?)));
        let Some((keys, main)) = kinds.next() else {
            table.with_keys(&[&KINDS.concat()[..], KEYS_OF_ANY_STEP].concat())?;
            return table.mistake("a step needs one of activity, signal, sleep, all and each");
        };
        if let Some((_, other)) = kinds.next() {
            return other.mistake(format_args!(
                "a step cannot have both {} and {}: make it two",
                main.key(),
                other.key()
            ));
        }
        let table = table.with_keys(&[keys, KEYS_OF_ANY_STEP].concat())?;
        let does = self.action(table, main)?;
        let when = table.optional("when", |node| self.pointer(node))?;
        let on_missing = table.optional("on_missing", |node| match node.one_of("choice", &["skip", "run"])? {
            _ if when.is_none() => node.mistake("on_missing is about what when points at: add when, or remove this"),
            "skip" => Ok(OnMissing::Skip),
            _ => Ok(OnMissing::Run),
        })?;
        let input = table.optional("input", |node| self.input(node, &does, table))?;
        let continues =
            table.optional("on_error", |node| node.one_of("choice", &["fail", "continue"]))? == Some("continue");
        let named = match &does {
            Action::Activity(name) | Action::Signal { name, .. } | Action::Each { activity: name, .. } => {
                Some(name.clone())
            }
            Action::Sleep { .. } | Action::All(_) => None,
        };
        let id = table.optional("id", Node::name)?.or(named);
        for name in id.as_ref().map_or(does.activities(), std::slice::from_ref) {
            let made_by = if id.is_some() { does.clone() } else { Action::Activity(name.clone()) };
            if self.earlier.insert(name.clone(), (made_by, continues)).is_some() {
                let place = table.get("id").unwrap_or(main);
                return place.mistake(format_args!("two steps are called {name:?}: give one of them another id"));
            }
        }
        Ok(Planned {
            does,
            id,
            when,
            on_missing,
            undo: table.optional("undo", |node| self.activity(node))?,
            input,
            continues,
        })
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

    /// Reads a step's `input`. Such a step and its undo get nothing else, so their `limit_key` must point into that
    /// input.
    fn input(&self, node: Node<'_>, does: &Action, step: Table<'_>) -> Read<String> {
        let undo = step.optional("undo", |node| self.activity(node))?;
        for name in does.activities().iter().chain(&undo) {
            let Some(LimitKey::Pointer(key)) = self.commands.get(name).and_then(|(_, rules)| rules.limit_key.as_ref())
            else {
                continue;
            };
            let remedy = "what input picks is at /input, so have limit_key begin there";
            if !key.starts_with("/input") {
                return node
                    .mistake(format_args!("{name} has limit_key = {key:?}, which this step would not get: {remedy}"));
            } else if node.text()? != "/input" && format!("{key}/").starts_with(&format!("{}/", node.text()?)) {
                node.warn(format_args!("{name} looks for {key:?} inside this part: {remedy}"));
            }
        }
        match (does, node.text()?.split('/').take(2).collect::<Vec<_>>() == ["", "item"]) {
            (Action::Each { .. }, true) if is_expression(node.text()?) => node.mistake(NO_EXPRESSIONS),
            (Action::Each { .. }, true) => node.text().map(String::from),
            (Action::Each { .. }, false) => {
                node.mistake("the input of an each must be a JSON pointer that begins /item")
            }
            _ => self.pointer(node),
        }
    }

    /// Reads a pointer, and checks as much of it as possible, since a pointer that leads nowhere would fail a run
    /// halfway.
    fn pointer(&self, node: Node<'_>) -> Read<String> {
        let pointer = node.text()?;
        let tokens: Vec<_> = pointer.split('/').map(|token| token.replace("~1", "/").replace("~0", "~")).collect();
        let refusal = match Vec::from_iter(tokens.iter().map(String::as_str))[..] {
            ["", "input", ..] => None,
            ["", "errors"] if self.earlier.values().any(|(_, continues)| *continues) => None,
            ["", section @ ("results" | "errors"), id, ref rest @ ..] => match self.earlier.get(id) {
                None if is_expression(id) => return node.mistake(NO_EXPRESSIONS),
                None => return node.mistake(unknown("earlier step", id, &Vec::from_iter(self.earlier.keys()))),
                Some((_, false)) if section == "errors" => {
                    return node.mistake(format_args!("{id} leaves no error: give it on_error = \"continue\""));
                }
                Some((does, _)) => self.misfit(does, rest, node.key() == "over").filter(|_| section == "results"),
            },
            _ if is_expression(pointer) => return node.mistake(NO_EXPRESSIONS),
            _ => {
                let key = node.key();
                return node.mistake(format_args!(
                    "{key} must be a JSON pointer that begins /input, /results/STEP or /errors/STEP"
                ));
            }
        };
        if let Some(why) = is_expression(pointer).then(|| NO_EXPRESSIONS.into()).or(refusal) {
            return node.mistake(format_args!("{} cannot be {pointer:?}: {why}", node.key()));
        }
        Ok(pointer.into())
    }

    /// Returns why an action's result can never have a value at `rest`, or a list if `wants_list` is set. Returns
    /// `None` if the result might.
    fn misfit(&self, does: &Action, rest: &[&str], wants_list: bool) -> Option<String> {
        let (activity, rest) = match (does, rest) {
            (Action::Activity(activity), _) => (activity.as_str(), rest),
            (Action::Each { activity, .. }, [index, rest @ ..]) if index.parse::<usize>().is_ok() => {
                (activity.as_str(), rest)
            }
            (Action::Each { .. }, [_, ..]) => {
                return Some("the result of an each is a list: pick an item by its number".into());
            }
            (Action::All(names), [name, rest @ ..]) if names.iter().any(|it| it == name) => (*name, rest),
            (Action::All(names), [name, ..]) => return Some(unknown("activity", name, names)),
            _ => return None,
        };
        let prints_text = self.commands.get(activity).is_some_and(|(command, _)| !command.json_output);
        (prints_text && (wants_list || !rest.is_empty()))
            .then(|| format!("the output of {activity} is text, which has no parts: give it output = \"json\""))
    }
}
