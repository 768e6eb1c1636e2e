//! Lists the tables of a database, whoever made them.

use std::fmt;

use super::{pool::Store, sql::Sql};
use crate::Result;

pub struct TableName {
    /// Only PostgreSQL has schemas within a database.
    schema: Option<String>,
    pub name: String,
}

impl Store {
    pub async fn tables(&self) -> Result<Vec<TableName>> {
        let mut tx = self.read().await?;
        let select = Sql::new(tx.dialect.tables()).text("ORDER BY 1, 2");
        let tables = tx.map(select, |row| Ok(TableName { schema: row.optional()?, name: row.get()? })).await?;
        tx.done(tables).await
    }
}

impl fmt::Display for TableName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.schema {
            Some(schema) => write!(f, "{schema}.{}", self.name),
            None => f.write_str(&self.name),
        }
    }
}
