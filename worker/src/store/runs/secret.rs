//! The key that links are signed with. It is in the database, so that any client can make a link for any server.

use crate::{
    ambient,
    store::{
        Result,
        db::{Batch, Kind::Name, SECRETS, Sql, Store, row},
    },
};

impl Store {
    /// `None` if no link has been made, or none since they were revoked.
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

    pub async fn forget_link_secret(&self) -> Result<()> {
        let mut tx = self.write().await?;
        tx.execute(Sql::new("DELETE FROM durable_secrets WHERE name = 'links'")).await?;
        tx.done(()).await
    }
}
