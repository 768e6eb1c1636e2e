-- A migration tool drops the tables and sequences that it does not know. A view that depends on ours makes that fail, and
-- PostgreSQL's error gives the view's name.
DO $migration$
DECLARE
  home regnamespace;
  owner regrole;
  tables text;
BEGIN
  SELECT relnamespace, relowner INTO home, owner FROM pg_class WHERE oid = 'durable_inbox'::regclass;
  SELECT string_agg(name, ', ') INTO tables FROM unnest('{TABLES}'::text[]) name WHERE to_regclass(name) IS NOT NULL;
  EXECUTE format($statements$
    CREATE OR REPLACE VIEW %1$s.durable_tables_hold_live_runs_exclude_them_from_migrations AS
      SELECT 1 AS guard FROM %3$s, durable_inbox_ids WHERE false;
    ALTER VIEW %1$s.durable_tables_hold_live_runs_exclude_them_from_migrations OWNER TO %2$s;
  $statements$, home, owner, tables);
END
$migration$
