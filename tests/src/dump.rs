//! A database as text: all of it, to be run on an empty one, or only its columns and indexes.

use std::process::Command;

use crate::{Finished, Kind, World, servers};

impl World {
    /// The statements that make a copy of the database.
    pub fn dump(&self) -> String {
        let statements = match self.kind {
            Kind::Sqlite => self.dump_sqlite(),
            Kind::Postgres => self.dump_postgres(),
            Kind::Mysql | Kind::Mariadb => self.dump_mysql(),
        };
        statements.join("\n") + "\n"
    }

    /// A line for each column, with its type, and for each index.
    pub fn catalog(&self) -> Vec<String> {
        let mut lines = self.sql().run(match self.kind {
            Kind::Sqlite => {
                r#"SELECT concat_ws(' ', m.name, c.name, c.type, c."notnull", c.dflt_value)
                   FROM sqlite_master m, pragma_table_info(m.name) c
                   UNION ALL SELECT sql FROM sqlite_master WHERE type = 'index'"#
            }
            Kind::Postgres => {
                "SELECT concat_ws(' ', table_name, column_name, data_type, is_nullable, column_default, collation_name)
                 FROM information_schema.columns WHERE table_schema = 'public'
                 UNION ALL SELECT indexdef FROM pg_indexes WHERE schemaname = 'public'"
            }
            Kind::Mysql | Kind::Mariadb => {
                "SELECT CAST(CONCAT_WS(' ', table_name, column_name, column_type, is_nullable, column_default) AS BINARY)
                 FROM information_schema.columns WHERE table_schema = DATABASE()
                 UNION ALL SELECT CAST(CONCAT_WS(' ', table_name, index_name, non_unique, seq_in_index, column_name) AS BINARY)
                 FROM information_schema.statistics WHERE table_schema = DATABASE()"
            }
        });
        lines.sort();
        lines
    }

    fn dump_sqlite(&self) -> Vec<String> {
        let (mut sql, mut statements) = (self.sql(), vec!["PRAGMA journal_mode = WAL;".into()]);
        statements.extend(sql.run("SELECT sql || ';' FROM sqlite_master"));
        for table in sql.run("SELECT name FROM sqlite_master WHERE type = 'table'") {
            let values = sql.run(&format!("SELECT 'quote(' || name || ')' FROM pragma_table_info('{table}')"));
            statements.extend(sql.run(&inserts(&table, &values)));
        }
        statements
    }

    /// Without what only psql understands.
    fn dump_postgres(&self) -> Vec<String> {
        let mut pg_dump = Command::new(servers(&["beside", "postgres", "pg_dump"]));
        let text = Finished::of(pg_dump.args(["--inserts", "--no-owner", &self.url])).ok();
        let wanted =
            |line: &&str| !line.is_empty() && !["--", "\\", "SET ", "SELECT "].iter().any(|it| line.starts_with(it));
        text.lines().filter(wanted).map(String::from).collect()
    }

    fn dump_mysql(&self) -> Vec<String> {
        let (mut sql, mut statements) = (self.sql(), Vec::new());
        let [tables, views] =
            ["BASE TABLE", "VIEW"].map(|it| sql.run(&format!("SHOW FULL TABLES WHERE table_type = '{it}'")));
        for table in tables {
            statements.push(sql.column(1, &format!("SHOW CREATE TABLE {table}")).unwrap().remove(0) + ";");
            let values = sql.run(&format!(
                "SELECT REPLACE(CASE data_type WHEN 'bigint' THEN 'COALESCE(?, ''NULL'')'
                    WHEN 'binary' THEN 'COALESCE(CONCAT(''0x'', HEX(?)), ''NULL'')'
                    WHEN 'mediumblob' THEN 'CONCAT(''0x'', HEX(?))'
                    ELSE 'QUOTE(CONVERT(? USING utf8mb4))' END, '?', column_name)
                 FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = '{table}'
                 ORDER BY ordinal_position"
            ));
            statements.extend(sql.run(&inserts(&table, &values)));
        }
        for view in views {
            statements.push(sql.column(1, &format!("SHOW CREATE VIEW {view}")).unwrap().remove(0) + ";");
        }
        statements
    }
}

/// A query that gives an INSERT for each row. `values` are the expressions that spell its columns.
fn inserts(table: &str, values: &[String]) -> String {
    format!("SELECT CONCAT('INSERT INTO {table} VALUES (', CONCAT_WS(', ', {}), ');') FROM {table}", values.join(", "))
}
