-- An identity column calls nextval, and so changes the lastval that PDO gives an application as its own row's id. setval
-- does not, but needs a lock. Raising an exception frees that lock at once, and a sequence is never rolled back.
-- The function runs as the table's owner, so that an application still needs only the right to insert.
DO $migration$
DECLARE
  home regnamespace;
  owner regrole;
BEGIN
  SELECT relnamespace, relowner INTO home, owner FROM pg_class WHERE oid = 'durable_inbox'::regclass;
  ALTER TABLE durable_inbox ALTER COLUMN id DROP IDENTITY IF EXISTS;
  EXECUTE format($statements$
    CREATE SEQUENCE IF NOT EXISTS %1$s.durable_inbox_ids;
    ALTER SEQUENCE %1$s.durable_inbox_ids OWNER TO %2$s;
    ALTER SEQUENCE %1$s.durable_inbox_ids OWNED BY %1$s.durable_inbox.id;
    GRANT SELECT ON SEQUENCE %1$s.durable_inbox_ids TO PUBLIC;
    CREATE OR REPLACE FUNCTION %1$s.durable_inbox_next_id() RETURNS bigint
    LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $function$
      DECLARE
        next_id bigint;
      BEGIN
        PERFORM pg_advisory_xact_lock(-28276592760286311);
        next_id := (SELECT setval(tableoid, last_value + is_called::int) FROM %1$s.durable_inbox_ids);
        RAISE EXCEPTION 'the lock is no longer needed';
      EXCEPTION WHEN raise_exception THEN
        RETURN next_id;
      END
    $function$;
    ALTER FUNCTION %1$s.durable_inbox_next_id() OWNER TO %2$s;
    GRANT EXECUTE ON FUNCTION %1$s.durable_inbox_next_id() TO PUBLIC;
    ALTER TABLE durable_inbox ALTER COLUMN id SET DEFAULT %1$s.durable_inbox_next_id();
  $statements$, home, owner);
  PERFORM setval('durable_inbox_ids', max(id)) FROM durable_inbox HAVING max(id) > 0;
END
$migration$
