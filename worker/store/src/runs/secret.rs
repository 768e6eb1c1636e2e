//! What all web servers must share about access: the key that links are signed with, and the browsers that signed out.

use durable_core::ambient;

use crate::{
    Result,
    db::{Batch, Kind::Name, SECRETS, Sql, Store, row},
};

impl Store {
    /// Returns the key that links are signed with, or `None` if no link has been made since links were last revoked.
    pub async fn link_secret(&self) -> Result<Option<String>> {
        let mut tx = self.read().await?;
        let secret =
            tx.map(Sql::new("SELECT secret FROM durable_secrets WHERE name = 'links'"), |row| row.get()).await?.pop();
        tx.done(secret).await
    }

    pub async fn ensure_link_secret(&self) -> Result<String> {
        loop {
            if let Some(secret) = self.link_secret().await? {
                return Ok(secret);
            }
            let (mut tx, secret) =
                (self.write().await?, format!("{:032x}{:032x}", ambient::entropy(), ambient::entropy()));
            let insert = tx
                .dialect
                .inserts_of_new(&SECRETS, Batch::new(&[("name", Name), ("secret", Name)], [row!["links", secret]]));
            tx.execute_all(insert).await?;
            tx.commit().await?;
        }
    }

    /// Records that a sign-in is over, until it would have expired anyway. Times are in seconds since 1970.
    pub async fn sign_out(&self, expires: u64, id: &str) -> Result<()> {
        let mut tx = self.write().await?;
        // The web servers' clocks decide when a cookie expires, and may be behind the database's.
        let long_ago = (tx.clock().await?.0 / 1000 - 86_400).max(0) as u64;
        let expired = Sql::new("DELETE FROM durable_secrets WHERE name > ? AND name < ?");
        tx.execute(expired.bind(signed_out(0, "")).bind(signed_out(long_ago, ""))).await?;
        let rows = Batch::new(&[("name", Name), ("secret", Name)], [row![signed_out(expires, id), ""]]);
        let insert = tx.dialect.inserts_of_new(&SECRETS, rows);
        tx.execute_all(insert).await?;
        tx.commit().await.map(drop)
    }

    pub async fn has_signed_out(&self, expires: u64, id: &str) -> Result<bool> {
        let mut tx = self.read().await?;
        let select = Sql::new("SELECT secret FROM durable_secrets WHERE name = ?").bind(signed_out(expires, id));
        let found = !tx.map(select, |_| Ok(())).await?.is_empty();
        tx.done(found).await
    }

    pub async fn forget_link_secret(&self) -> Result<()> {
        let mut tx = self.write().await?;
        tx.execute(Sql::new("DELETE FROM durable_secrets WHERE name = 'links'")).await?;
        tx.done(()).await
    }
}

/// Returns the name of the row that records a sign-out. These names sort by time of expiry.
fn signed_out(expires: u64, id: &str) -> String {
    format!("out{expires:012}{id}")
}
