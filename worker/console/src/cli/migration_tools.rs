//! Detects the migration tools that drop tables which they do not know, and says how to make each leave the engine's
//! tables alone.

use durable_core::error::Error;
use durable_operator::{Operator, TableName};

use super::output::note;

struct Tool {
    name: &'static str,
    /// The table in which the tool records the migrations that it has run.
    table: &'static str,
    /// The setting that makes the tool ignore the engine's tables. `{tables}` stands for a list of those tables.
    filter: &'static str,
}

const TOOLS: [Tool; 7] = [
    Tool {
        name: "Doctrine",
        table: "doctrine_migration_versions",
        filter: "In config/packages/doctrine.yaml, under doctrine.dbal:\n  schema_filter: '~^(?!durable_)~'",
    },
    Tool {
        name: "Alembic",
        table: "alembic_version",
        filter: "In env.py, as an argument of context.configure:\n  \
                 include_name=lambda name, kind, parents: kind != \"table\" or not name.startswith(\"durable_\")",
    },
    Tool {
        name: "drizzle-kit",
        table: "__drizzle_migrations",
        filter: "In drizzle.config.ts:\n  tablesFilter: [\"!durable_*\"]\nOn PostgreSQL, also in your schema:\n  \
                 export const durableInboxIds = pgSequence(\"durable_inbox_ids\")",
    },
    Tool {
        name: "Prisma",
        table: "_prisma_migrations",
        filter: "In prisma.config.ts:\n  experimental: { externalTables: true },\n  tables: { external: {tables} }",
    },
    Tool {
        name: "MikroORM",
        table: "mikro_orm_migrations",
        filter: "In mikro-orm.config.ts:\n  schemaGenerator: { skipTables: {tables} }",
    },
    Tool { name: "Atlas", table: "atlas_schema_revisions", filter: "In atlas.hcl, in the env:\n  exclude = {tables}" },
    Tool {
        name: "Diesel",
        table: "__diesel_schema_migrations",
        filter: "In diesel.toml, under [print_schema]:\n  filter = { except_tables = [\"^durable_\"] }",
    },
];

/// Prints the filter of each tool that has left its table in the database.
pub(super) async fn advise(operator: &Operator) -> Result<(), Error> {
    let tables = operator.tables().await?;
    let ours = tables.iter().filter(|table| table.name.starts_with("durable_"));
    let ours = format!("{:?}", ours.map(TableName::to_string).collect::<Vec<_>>());
    for Tool { name, table, filter } in TOOLS {
        if tables.iter().any(|found| found.name == table) {
            let (label, filter) = (operator.label(), filter.replace("{tables}", &ours));
            note(&format!(
                "{name} migrates {label}, and would drop the tables that begin with durable_ unless it ignores them."
            ));
            for line in filter.lines() {
                note(line);
            }
        }
    }
    Ok(())
}
