CREATE TABLE public.durable_answers (
    id bigint NOT NULL,
    expires_at bigint NOT NULL,
    body text NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', autovacuum_vacuum_cost_delay='0', vacuum_truncate='false');
CREATE TABLE public.durable_events (
    run_key bytea NOT NULL,
    seq bigint NOT NULL,
    type text NOT NULL COLLATE pg_catalog."C",
    once text COLLATE pg_catalog."C",
    recorded_at bigint NOT NULL,
    encoding text DEFAULT 'json'::text NOT NULL COLLATE pg_catalog."C",
    body text NOT NULL
);
CREATE TABLE public.durable_gates (
    limit_key text NOT NULL COLLATE pg_catalog."C",
    lane text NOT NULL COLLATE pg_catalog."C",
    due_at bigint NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', autovacuum_vacuum_cost_delay='0', vacuum_truncate='false');
CREATE TABLE public.durable_limits (
    name text NOT NULL COLLATE pg_catalog."C",
    definition text NOT NULL
);
CREATE TABLE public.durable_notices (
    kind text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    id bigint NOT NULL,
    posted_at bigint NOT NULL
);
CREATE TABLE public.durable_permits (
    limit_name text NOT NULL COLLATE pg_catalog."C",
    bucket text NOT NULL COLLATE pg_catalog."C",
    id bigint NOT NULL,
    session_id bigint NOT NULL,
    token bigint NOT NULL,
    linger_ms bigint NOT NULL,
    expires_at bigint NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', autovacuum_vacuum_cost_delay='0', vacuum_truncate='false');
CREATE TABLE public.durable_queue (
    run_key bytea NOT NULL,
    step bigint NOT NULL,
    id bigint NOT NULL,
    queue_name text NOT NULL COLLATE pg_catalog."C",
    lane text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    limit_key text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    due_at bigint NOT NULL,
    format bigint NOT NULL,
    session_id bigint DEFAULT 0 NOT NULL,
    token bigint DEFAULT 0 NOT NULL,
    taken_at bigint DEFAULT 0 NOT NULL,
    failures bigint DEFAULT 0 NOT NULL,
    interruptions bigint DEFAULT 0 NOT NULL,
    deaths bigint DEFAULT 0 NOT NULL,
    give_backs bigint DEFAULT 0 NOT NULL,
    started bigint DEFAULT 0 NOT NULL,
    refused_by text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    last_error text,
    checkpoint text,
    first_outcome bigint,
    body text NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', autovacuum_vacuum_cost_delay='0', vacuum_truncate='false');
CREATE TABLE public.durable_remnants (
    run_key bytea NOT NULL,
    last_seq bigint NOT NULL,
    event_bytes bigint NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', autovacuum_vacuum_cost_delay='0', vacuum_truncate='false');
CREATE TABLE public.durable_runs (
    run_key bytea NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    workflow text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL COLLATE pg_catalog."C",
    format bigint NOT NULL,
    last_seq bigint NOT NULL,
    consumed_seq bigint NOT NULL,
    began_seq bigint NOT NULL,
    journal_bytes bigint NOT NULL,
    resume_id bigint NOT NULL,
    has_children bigint NOT NULL,
    awaited_signals text NOT NULL,
    stalled_steps text NOT NULL,
    error text NOT NULL,
    trace text NOT NULL COLLATE pg_catalog."C",
    priority bigint NOT NULL,
    parent_key bytea,
    parent_step bigint NOT NULL,
    on_parent_close text NOT NULL COLLATE pg_catalog."C",
    created_at bigint NOT NULL,
    updated_at bigint NOT NULL
);
CREATE TABLE public.durable_schedules (
    name text NOT NULL COLLATE pg_catalog."C",
    next_at bigint NOT NULL,
    last_at bigint NOT NULL,
    definition text NOT NULL
);
CREATE TABLE public.durable_schema (
    version bigint NOT NULL,
    oldest_usable_by bigint NOT NULL
);
CREATE TABLE public.durable_tallies (
    id bigint NOT NULL,
    runs_running bigint NOT NULL,
    runs_stalled bigint NOT NULL,
    runs_completed bigint NOT NULL,
    runs_failed bigint NOT NULL,
    runs_cancelled bigint NOT NULL,
    runs_terminated bigint NOT NULL,
    timers bigint NOT NULL,
    completions bigint DEFAULT 0 NOT NULL,
    failures bigint DEFAULT 0 NOT NULL,
    counted_at bigint DEFAULT 0 NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', autovacuum_vacuum_cost_delay='0', vacuum_truncate='false');
CREATE TABLE public.durable_types (
    name text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.durable_workers (
    id bigint NOT NULL,
    host text NOT NULL COLLATE pg_catalog."C",
    pid bigint NOT NULL,
    role text NOT NULL COLLATE pg_catalog."C",
    build text NOT NULL COLLATE pg_catalog."C",
    serves text NOT NULL,
    draining bigint DEFAULT 0 NOT NULL,
    on_trial bigint DEFAULT 0 NOT NULL,
    started_at bigint NOT NULL
);
INSERT INTO public.durable_events VALUES ('\x01a2af16ecc6778fb98af0c40516be50', 1, 'ExecutionStarted', NULL, 1798233844938, 'json', '{"input":{"seq":[{"deploy":[{"sleep":0},{"call":{"label":"new"}}]},{"receive":"a"}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2af16ecc6778fb98af0c40516be50', 2, 'TimerScheduled', NULL, 1798233845024, 'json', '{"step":1,"delay_ms":0}');
INSERT INTO public.durable_events VALUES ('\x01a2af16ecc6778fb98af0c40516be50', 3, 'TimerCompleted', 'step:1', 1798233845171, 'json', '{"step":1}');
INSERT INTO public.durable_events VALUES ('\x01a2af16ecc6778fb98af0c40516be50', 4, 'SignalReceived', 'signal:01a2af16-f01d-71ae-b64f-3f1f461a6afe', 1798233845790, 'json', '{"name":"a","key":"01a2af16-f01d-71ae-b64f-3f1f461a6afe","payload":1}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f04c770a86fb769aafeeddb5', 1, 'ExecutionStarted', NULL, 1798233845832, 'json', '{"input":null}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f04c770a86fb769aafeeddb5', 2, 'ValueRecorded', NULL, 1798233845967, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f04c770a86fb769aafeeddb5', 3, 'ActivityScheduled', NULL, 1798233845967, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f102778d8e601ec8910dd6f1', 1, 'ExecutionStarted', NULL, 1798233846019, 'json', '{"input":{"seq":[{"call":{"label":"é\n''\\"}},{"catch":{"does":"decline"}},{"sleep":1}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f1a171be96450c704ed879e4', 1, 'ExecutionStarted', NULL, 1798233846178, 'json', '{"input":{"call":{"attempts":1,"does":"fail_until_open","label":"failed","stalls":false}}}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f102778d8e601ec8910dd6f1', 2, 'ActivityScheduled', NULL, 1798233846234, 'json', '{"step":1,"name":"job","input":{"label":"é\n''\\","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f26076fc8299b8d66a6604cd', 1, 'ExecutionStarted', NULL, 1798233846369, 'json', '{"input":{"call":{"attempts":1,"does":"fail_until_open","label":"stalled","stalls":true}}}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f04c770a86fb769aafeeddb5', 4, 'ActivityCompleted', 'step:2', 1798233846408, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":140}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f1a171be96450c704ed879e4', 2, 'ActivityScheduled', NULL, 1798233846408, 'json', '{"step":1,"name":"job","input":{"label":"failed","does":"fail_until_open","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":1,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":1,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f102778d8e601ec8910dd6f1', 3, 'ActivityCompleted', 'step:1', 1798233846524, 'json', '{"step":1,"result":"é\n''\\","attempt":1,"interruptions":0,"took_ms":13}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f33e716ea64c0c41a9fbebac', 1, 'ExecutionStarted', NULL, 1798233846593, 'json', '{"input":{"seq":["record",{"sleep":3600000}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f26076fc8299b8d66a6604cd', 2, 'ActivityScheduled', NULL, 1798233846616, 'json', '{"step":1,"name":"job","input":{"label":"stalled","does":"fail_until_open","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":1,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":true},"policy":{"attempts":1,"backoff_ms":1,"max_backoff_ms":1,"stall_when_exhausted":true}}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f3d77499a87b7c0b2aeee125', 1, 'ExecutionStarted', NULL, 1798233846744, 'json', '{"input":{"seq":[{"receive":"a"},{"receive":"b"}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f04c770a86fb769aafeeddb5', 5, 'ExecutionCompleted', NULL, 1798233846745, 'json', '{"result":"hello"}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f102778d8e601ec8910dd6f1', 4, 'ActivityScheduled', NULL, 1798233846745, 'json', '{"step":2,"name":"job","input":{"label":"","does":"decline","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f33e716ea64c0c41a9fbebac', 2, 'ValueRecorded', NULL, 1798233846745, 'json', '{"step":1,"name":"now","value":1798233846593}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f33e716ea64c0c41a9fbebac', 3, 'ValueRecorded', NULL, 1798233846745, 'json', '{"step":2,"name":"pid","value":19790}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f33e716ea64c0c41a9fbebac', 4, 'ValueRecorded', NULL, 1798233846745, 'json', '{"step":3,"name":"nothing","value":1}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f33e716ea64c0c41a9fbebac', 5, 'ValueRecorded', NULL, 1798233846745, 'json', '{"step":4,"name":"random","value":13135948376530814540}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f33e716ea64c0c41a9fbebac', 6, 'ValueRecorded', NULL, 1798233846745, 'json', '{"step":5,"name":"uuid","value":"ba578e46-17c2-454f-b225-e22caea2c157"}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f33e716ea64c0c41a9fbebac', 7, 'ActivityScheduled', NULL, 1798233846745, 'json', '{"step":6,"name":"job","input":{"label":"{\"nothing\":1,\"now\":1798233846593,\"pid\":19790,\"random\":13135948376530814540,\"uuid\":\"ba578e46-17c2-454f-b225-e22caea2c157\"}","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f1a171be96450c704ed879e4', 3, 'ActivityFailed', 'step:1', 1798233846745, 'json', '{"step":1,"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"attempt":1,"interruptions":0,"took_ms":17}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f493736b89c7f01dc8b13939', 1, 'ExecutionStarted', NULL, 1798233846932, 'json', '{"input":{"call":{"backoff_ms":3600000,"fails":1,"label":"again"}}}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f49b73e58fa418be9be5e9d2', 1, 'ExecutionStarted', NULL, 1798233846880, 'json', '{"input":null}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f55c743693c6eb6c19bd6d3a', 1, 'ExecutionStarted', NULL, 1798233847133, 'json', '{"input":{"call":{"holds":true,"label":"held"}}}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f49b73e58fa418be9be5e9d2', 2, 'ValueRecorded', NULL, 1798233847128, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f49b73e58fa418be9be5e9d2', 3, 'ActivityScheduled', NULL, 1798233847128, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f493736b89c7f01dc8b13939', 2, 'ActivityScheduled', NULL, 1798233847128, 'json', '{"step":1,"name":"job","input":{"label":"again","does":"nothing","holds":false,"fails":1,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":3600000,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":3600000,"max_backoff_ms":3600000}}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f102778d8e601ec8910dd6f1', 5, 'ActivityFailed', 'step:2', 1798233847128, 'json', '{"step":2,"error":{"kind":"typed","message":"{\"code\":51}","details":{"code":51},"retryable":false},"attempt":1,"interruptions":0,"took_ms":11}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f33e716ea64c0c41a9fbebac', 8, 'ActivityCompleted', 'step:6', 1798233847128, 'json', '{"step":6,"result":"{\"nothing\":1,\"now\":1798233846593,\"pid\":19790,\"random\":13135948376530814540,\"uuid\":\"ba578e46-17c2-454f-b225-e22caea2c157\"}","attempt":1,"interruptions":0,"took_ms":11}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f102778d8e601ec8910dd6f1', 6, 'TimerScheduled', NULL, 1798233847339, 'json', '{"step":3,"delay_ms":1}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f33e716ea64c0c41a9fbebac', 9, 'TimerScheduled', NULL, 1798233847339, 'json', '{"step":7,"delay_ms":3600000}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f102778d8e601ec8910dd6f1', 8, 'ExecutionCompleted', NULL, 1798233848323, 'json', '{"result":["é\n''\\",51,null]}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f49b73e58fa418be9be5e9d2', 5, 'ExecutionCompleted', NULL, 1798233848323, 'json', '{"result":"hello"}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f55c743693c6eb6c19bd6d3a', 2, 'ActivityScheduled', NULL, 1798233847339, 'json', '{"step":1,"name":"job","input":{"label":"held","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f64f707095073263a8fe8495', 1, 'ExecutionStarted', NULL, 1798233847381, 'json', '{"input":{"call":{"does":{"count_to":4},"label":"count"}}}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f7777262a61210dcfbd73f7a', 1, 'ExecutionStarted', NULL, 1798233847672, 'json', '{"input":{"try":{"call":{"at_most_once":true,"holds":true,"label":"once"}}}}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f1a171be96450c704ed879e4', 4, 'ExecutionFailed', NULL, 1798233847702, 'json', '{"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"retry":{"step":1}}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f102778d8e601ec8910dd6f1', 7, 'TimerCompleted', 'step:3', 1798233847702, 'json', '{"step":3}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f49b73e58fa418be9be5e9d2', 4, 'ActivityCompleted', 'step:2', 1798233847702, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":102}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f64f707095073263a8fe8495', 2, 'ActivityScheduled', NULL, 1798233847702, 'json', '{"step":1,"name":"job","input":{"label":"count","does":{"count_to":4},"holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f88870e68e3bdd4cb20ce57a', 1, 'ExecutionStarted', NULL, 1798233847945, 'json', '{"input":{"all":[{"call":{"activity":"limited_job","holds":true,"label":"key:1"}},{"call":{"activity":"limited_job","holds":true,"label":"key:2"}}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2af16fa207402875405582499269b', 2, 'ActivityScheduled', NULL, 1798233848764, 'json', '{"step":1,"name":"job","input":{"label":"","does":"fatal","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO public.durable_events VALUES ('\x01a2af16fad370c09497cb246e330506', 2, 'ValueRecorded', NULL, 1798233848955, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2af16fad370c09497cb246e330506', 3, 'ActivityScheduled', NULL, 1798233848955, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO public.durable_events VALUES ('\x01a2af16fb577140bc2df7d9d48b3402', 2, 'ChildScheduled', NULL, 1798233848955, 'json', '{"step":1,"name":"script","id":"child","key":"01a2af16-fbaf-72c0-b346-a0b14e574404","input":{"receive":"a"},"on_parent_close":"cancel"}');
INSERT INTO public.durable_events VALUES ('\x01a2af16fbaf72c0b346a0b14e574404', 1, 'ExecutionStarted', NULL, 1798233848955, 'json', '{"input":{"receive":"a"}}');
INSERT INTO public.durable_events VALUES ('\x01a2af16fa207402875405582499269b', 3, 'ActivityFailed', 'step:1', 1798233849458, 'json', '{"step":1,"error":{"kind":"error","message":"no such account","details":null,"retryable":false},"attempt":1,"interruptions":0,"took_ms":6}');
INSERT INTO public.durable_events VALUES ('\x01a2af16fad370c09497cb246e330506', 4, 'ActivityCompleted', 'step:2', 1798233849637, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":99}');
INSERT INTO public.durable_events VALUES ('\x01a2af16fa207402875405582499269b', 4, 'ActivityScheduled', NULL, 1798233849790, 'json', '{"step":2,"name":"job","input":{"label":"undo","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO public.durable_events VALUES ('\x01a2af16fc37721390ff0908e51e8718', 3, 'ExecutionCancelled', NULL, 1798233849790, 'json', '{}');
INSERT INTO public.durable_events VALUES ('\x01a2af1701627013a0be5d77100d3ef5', 2, 'ValueRecorded', NULL, 1798233850645, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"},"id":"greet"},{"does":{"signal":{"name":"go","expect":null,"timeout_ms":null,"continues":false}},"id":"go"},{"does":{"activity":"greet"},"id":"again"}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2af1701627013a0be5d77100d3ef5', 3, 'ActivityScheduled', NULL, 1798233850645, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO public.durable_events VALUES ('\x01a2af170841748ba638bdaec63c5c5b', 1, 'ExecutionStarted', NULL, 1798233851857, 'json', '{"input":null}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f7777262a61210dcfbd73f7a', 2, 'ActivityScheduled', NULL, 1798233847988, 'json', '{"step":1,"name":"job","input":{"label":"once","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"at_most_once":true}}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f986709c898b0d408b8ca0dc', 1, 'ExecutionStarted', NULL, 1798233848199, 'json', '{"input":{"call":{"activity":"blocking_job","label":"paused"}}}');
INSERT INTO public.durable_events VALUES ('\x01a2af16fad370c09497cb246e330506', 1, 'ExecutionStarted', NULL, 1798233848465, 'json', '{"input":null}');
INSERT INTO public.durable_events VALUES ('\x01a2af16fad370c09497cb246e330506', 5, 'ExecutionCompleted', NULL, 1798233849989, 'json', '{"result":"hello"}');
INSERT INTO public.durable_events VALUES ('\x01a2af17027072978bcaabcfac86dc50', 1, 'ExecutionStarted', NULL, 1798233850361, 'json', '{"input":null}');
INSERT INTO public.durable_events VALUES ('\x01a2af17027072978bcaabcfac86dc50', 2, 'ValueRecorded', NULL, 1798233850844, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2af17027072978bcaabcfac86dc50', 3, 'ActivityScheduled', NULL, 1798233850844, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO public.durable_events VALUES ('\x01a2af1701627013a0be5d77100d3ef5', 4, 'ActivityCompleted', 'step:2', 1798233850981, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":101}');
INSERT INTO public.durable_events VALUES ('\x01a2af17027072978bcaabcfac86dc50', 4, 'ActivityCompleted', 'step:2', 1798233851302, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":128}');
INSERT INTO public.durable_events VALUES ('\x01a2af170841748ba638bdaec63c5c5b', 4, 'ActivityCompleted', 'step:2', 1798233852790, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":121}');
INSERT INTO public.durable_events VALUES ('\x01a2af170841748ba638bdaec63c5c5b', 5, 'ExecutionCompleted', NULL, 1798233853004, 'json', '{"result":"hello"}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f1a171be96450c704ed879e4', 8, 'ExecutionFailed', NULL, 1798233854344, 'json', '{"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"retry":{"step":2}}');
INSERT INTO public.durable_events VALUES ('\x01a2af170cbf70a9a791d27a1313f7d5', 4, 'ActivityCompleted', 'step:2', 1798233854526, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":124}');
INSERT INTO public.durable_events VALUES ('\x01a2af170cbf70a9a791d27a1313f7d5', 5, 'ExecutionCompleted', NULL, 1798233854855, 'json', '{"result":"hello"}');
INSERT INTO public.durable_events VALUES ('\x01a2af17142e767abf1f42ef82c803e2', 4, 'ActivityCompleted', 'step:2', 1798233855780, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":61}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f88870e68e3bdd4cb20ce57a', 2, 'ActivityScheduled', NULL, 1798233848323, 'json', '{"step":1,"name":"limited_job","input":{"label":"key:1","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"limit_key":"key"}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f88870e68e3bdd4cb20ce57a', 3, 'ActivityScheduled', NULL, 1798233848323, 'json', '{"step":2,"name":"limited_job","input":{"label":"key:2","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"limit_key":"key"}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f986709c898b0d408b8ca0dc', 2, 'ActivityScheduled', NULL, 1798233848323, 'json', '{"step":1,"name":"blocking_job","input":{"label":"paused","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":"blocking_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO public.durable_events VALUES ('\x01a2af16fa207402875405582499269b', 1, 'ExecutionStarted', NULL, 1798233848353, 'json', '{"input":{"try":{"saga":[[{"call":{"does":"fatal"}},{"holds":true,"label":"undo"}]]}}}');
INSERT INTO public.durable_events VALUES ('\x01a2af16fb577140bc2df7d9d48b3402', 1, 'ExecutionStarted', NULL, 1798233848664, 'json', '{"input":{"child":{"id":"child","runs":{"receive":"a"}}}}');
INSERT INTO public.durable_events VALUES ('\x01a2af16fc37721390ff0908e51e8718', 1, 'ExecutionStarted', NULL, 1798233848892, 'json', '{"input":{"receive":"a"}}');
INSERT INTO public.durable_events VALUES ('\x01a2af16fd067610ba2eb615485dabd5', 1, 'ExecutionStarted', NULL, 1798233849095, 'json', '{"input":{"receive":"a"}}');
INSERT INTO public.durable_events VALUES ('\x01a2af16fdcf77468a3d76d9f8c3ef0d', 1, 'ExecutionStarted', NULL, 1798233849296, 'json', '{"input":{"receive":"a"}}');
INSERT INTO public.durable_events VALUES ('\x01a2af16fc37721390ff0908e51e8718', 2, 'CancelRequested', 'cancel:1', 1798233849560, 'json', '{"error":{"kind":"cancelled","message":"the run was cancelled","details":null,"retryable":false}}');
INSERT INTO public.durable_events VALUES ('\x01a2af16fd067610ba2eb615485dabd5', 2, 'ExecutionTerminated', NULL, 1798233849719, 'json', '{"reason":"the run was terminated"}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f3d77499a87b7c0b2aeee125', 2, 'SignalReceived', 'signal:01a2af17-008e-730f-9aca-7e385a177c64', 1798233849999, 'json', '{"name":"b","key":"01a2af17-008e-730f-9aca-7e385a177c64","payload":2}');
INSERT INTO public.durable_events VALUES ('\x01a2af1701627013a0be5d77100d3ef5', 1, 'ExecutionStarted', NULL, 1798233850215, 'json', '{"input":null}');
INSERT INTO public.durable_events VALUES ('\x01a2af1702267064996051f9dad65f50', 1, 'ExecutionStarted', NULL, 1798233850407, 'json', '{"input":5}');
INSERT INTO public.durable_events VALUES ('\x01a2af1702267064996051f9dad65f50', 2, 'SignalReceived', 'signal:first', 1798233850658, 'json', '{"name":"add","key":"first","payload":2}');
INSERT INTO public.durable_events VALUES ('\x01a2af1702267064996051f9dad65f50', 3, 'SignalAnswered', 'answer:first', 1798233851158, 'json', '{"key":"first","answer":2}');
INSERT INTO public.durable_events VALUES ('\x01a2af1706a57023bb276ec94a733279', 1, 'ExecutionStarted', NULL, 1798233851558, 'json', '{"input":[5,[]]}');
INSERT INTO public.durable_events VALUES ('\x01a2af17027072978bcaabcfac86dc50', 5, 'ExecutionCompleted', NULL, 1798233851626, 'json', '{"result":"hello"}');
INSERT INTO public.durable_events VALUES ('\x01a2af1706a57023bb276ec94a733279', 2, 'SignalReceived', 'signal:01a2af17-0837-73e0-ab5e-6866feb853c2', 1798233851964, 'json', '{"name":"item","key":"01a2af17-0837-73e0-ab5e-6866feb853c2","payload":1}');
INSERT INTO public.durable_events VALUES ('\x01a2af170841748ba638bdaec63c5c5b', 2, 'ValueRecorded', NULL, 1798233852260, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2af170841748ba638bdaec63c5c5b', 3, 'ActivityScheduled', NULL, 1798233852260, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO public.durable_events VALUES ('\x01a2af1706a57023bb276ec94a733279', 3, 'SignalReceived', 'signal:01a2af17-0a54-73ff-bd0c-633d7c7302b5', 1798233852502, 'json', '{"name":"item","key":"01a2af17-0a54-73ff-bd0c-633d7c7302b5","payload":2}');
INSERT INTO public.durable_events VALUES ('\x01a2af1706a57023bb276ec94a733279', 4, 'SignalReceived', 'signal:01a2af17-0ba1-7033-b4df-9fc4e012c3fc', 1798233852834, 'json', '{"name":"item","key":"01a2af17-0ba1-7033-b4df-9fc4e012c3fc","payload":3}');
INSERT INTO public.durable_events VALUES ('\x01a2af1706a57023bb276ec94a733279', 5, 'SignalReceived', 'signal:01a2af17-0cc4-74c7-bf85-79cfdf564adf', 1798233853125, 'json', '{"name":"item","key":"01a2af17-0cc4-74c7-bf85-79cfdf564adf","payload":4}');
INSERT INTO public.durable_events VALUES ('\x01a2af1706a57023bb276ec94a733279', 6, 'ExecutionContinued', NULL, 1798233853244, 'json', '{"input":[5,[1,2,3]],"first_step":1,"unreceived":[5],"changes":[]}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f1a171be96450c704ed879e4', 7, 'ActivityFailed', 'step:2', 1798233853918, 'json', '{"step":2,"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"attempt":1,"interruptions":0,"took_ms":45}');
INSERT INTO public.durable_events VALUES ('\x01a2af170cbf70a9a791d27a1313f7d5', 2, 'ValueRecorded', NULL, 1798233854038, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2af170cbf70a9a791d27a1313f7d5', 3, 'ActivityScheduled', NULL, 1798233854038, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO public.durable_events VALUES ('\x01a2af17142e767abf1f42ef82c803e2', 2, 'ValueRecorded', NULL, 1798233855308, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2af17142e767abf1f42ef82c803e2', 3, 'ActivityScheduled', NULL, 1798233855308, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO public.durable_events VALUES ('\x01a2af17142e767abf1f42ef82c803e2', 5, 'ExecutionCompleted', NULL, 1798233856086, 'json', '{"result":"hello"}');
INSERT INTO public.durable_events VALUES ('\x01a2af170cbf70a9a791d27a1313f7d5', 1, 'ExecutionStarted', NULL, 1798233853046, 'json', '{"input":null}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f1a171be96450c704ed879e4', 5, 'ExecutionRetried', NULL, 1798233853672, 'json', '{}');
INSERT INTO public.durable_events VALUES ('\x01a2af16f1a171be96450c704ed879e4', 6, 'ActivityScheduled', NULL, 1798233853672, 'json', '{"step":2,"name":"job","input":{"label":"failed","does":"fail_until_open","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":1,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":1,"backoff_ms":1,"max_backoff_ms":1},"succeeds":1}');
INSERT INTO public.durable_events VALUES ('\x01a2af17142e767abf1f42ef82c803e2', 1, 'ExecutionStarted', NULL, 1798233854905, 'json', '{"input":null}');
INSERT INTO public.durable_events VALUES ('\x01a2af16fdcf77468a3d76d9f8c3ef0d', 2, 'CancelRequested', 'cancel:1', 1798233856513, 'json', '{"error":{"kind":"cancelled","message":"the run was cancelled","details":null,"retryable":false}}');
INSERT INTO public.durable_events VALUES ('\x01a2af171ad773e1821e9525880d22ff', 1, 'ExecutionStarted', NULL, 1798233856729, 'json', '{"input":1.10}');
INSERT INTO public.durable_events VALUES ('\x01a2af171bea75a59c417c6f6d06137e', 1, 'ExecutionStarted', NULL, 1798233857003, 'json', '{"input":7}');
INSERT INTO public.durable_gates VALUES ('key', 'limited_job', 1798233848448);
INSERT INTO public.durable_limits VALUES ('gateway', '{"bounds":{"overall":{"concurrency":null,"rate":{"attempts":100,"period_ms":1000}},"per_key":{"concurrency":1,"rate":null}},"activities":["limited_job","other_limited_job"]}');
INSERT INTO public.durable_notices VALUES ('keyed', 'limited_job', 482831304104, 1798233845569);
INSERT INTO public.durable_notices VALUES ('keyed', 'other_limited_job', 268109307027, 1798233845569);
INSERT INTO public.durable_notices VALUES ('paused activity', 'blocking_job', 246488519306, 1798233845894);
INSERT INTO public.durable_notices VALUES ('paused schedule', 'beat', 449651000127, 1798233855995);
INSERT INTO public.durable_notices VALUES ('priority', '2', 139736116069, 1798233856729);
INSERT INTO public.durable_permits VALUES ('gateway', 'running:key', 2326420738901196047, 4622829608084548128, 8242181022203792610, 0, 0);
INSERT INTO public.durable_permits VALUES ('gateway', 'begun', 2805845652847420815, 0, 8242181022203792610, 1000, 1798233849928);
INSERT INTO public.durable_queue VALUES ('\x01a2af16ecc6778fb98af0c40516be50', 0, 8673073257799844988, 'resume', '!refused', 'script', '', 1798233845897, 1, 0, 0, 1798233845856, 0, 0, 0, 0, 0, '6be3444500000003', '', NULL, NULL, '{"resume":{"seq":4}}');
INSERT INTO public.durable_queue VALUES ('\x01a2af16f33e716ea64c0c41a9fbebac', 7, 7028703911721740095, 'timer', '', '', '', 1798237447340, 1, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"append":{"TimerCompleted":{"step":7}}}');
INSERT INTO public.durable_queue VALUES ('\x01a2af16f55c743693c6eb6c19bd6d3a', 1, 7424742619962408220, 'activity', 'job', 'job', '', 1798233847339, 1, 4622829608084548128, 6823350390336119583, 1798233847470, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"held","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO public.durable_queue VALUES ('\x01a2af16f493736b89c7f01dc8b13939', 1, 3434502177254921157, 'activity', 'job', 'job', '', 1798237447485, 1, 0, 0, 1798233847310, 1, 0, 0, 0, 0, '', '{"kind":"error","message":"the vendor is down","details":null,"retryable":true}', NULL, NULL, '{"attempt":{"input":{"label":"again","does":"nothing","holds":false,"fails":1,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":3600000,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":3600000,"max_backoff_ms":3600000},"origin":1}}');
INSERT INTO public.durable_queue VALUES ('\x01a2af16f7777262a61210dcfbd73f7a', 1, 7063775000462657649, 'activity', 'job', 'job', '', 1798233847988, 1, 4622829608084548128, 886000502602831210, 1798233848105, 0, 0, 0, 0, 1, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"once","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"at_most_once":true},"origin":1}}');
INSERT INTO public.durable_queue VALUES ('\x01a2af16f986709c898b0d408b8ca0dc', 1, 5211325677439400649, 'activity', 'blocking_job', 'blocking_job', '', 1798233848323, 1, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"paused","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":"blocking_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO public.durable_queue VALUES ('\x01a2af16f64f707095073263a8fe8495', 1, 5938546552687475895, 'activity', 'job', 'job', '', 1798233847702, 1, 4622829608084548128, 4944796402772022845, 1798233847985, 0, 0, 0, 0, 1, '', NULL, '2', NULL, '{"attempt":{"input":{"label":"count","does":{"count_to":4},"holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO public.durable_queue VALUES ('\x01a2af16f88870e68e3bdd4cb20ce57a', 1, 7250403700421518639, 'activity', 'limited_job', 'limited_job', 'key', 1798233848323, 1, 4622829608084548128, 8242181022203792610, 1798233848448, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"key:1","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO public.durable_queue VALUES ('\x01a2af16f88870e68e3bdd4cb20ce57a', 2, 7898912792371251541, 'activity', '!23eb3814f5025038a759f50ed1f602cb/limited_job', 'limited_job', 'key', 1798233848323, 1, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"key:2","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":2}}');
INSERT INTO public.durable_queue VALUES ('\x01a2af16fa207402875405582499269b', 2, 4404381269150264894, 'activity', 'job', 'job', '', 1798233849790, 1, 4622829608084548128, 4479047396494162681, 1798233850152, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"undo","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":2}}');
INSERT INTO public.durable_queue VALUES ('\x01a2af16fdcf77468a3d76d9f8c3ef0d', 0, 5931308178772452304, 'resume', 'script', 'script', '', 1798233856513, 1, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"resume":{"seq":2}}');
INSERT INTO public.durable_queue VALUES ('\x01a2af171ad773e1821e9525880d22ff', 0, 3177332977268671659, 'resume', '!2/sample.echo', 'sample.echo', '', 1798233856729, 1, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"resume":{"seq":1}}');
INSERT INTO public.durable_queue VALUES ('\x01a2af171bea75a59c417c6f6d06137e', 0, 4427616541636629354, 'resume', 'sample.echo', 'sample.echo', '', 1798237457004, 1, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"resume":{"seq":1}}');
INSERT INTO public.durable_queue VALUES ('\x01a2af171bea75a59c417c6f6d06137e', 0, 4928653544287977908, 'timer', '', '', '', 4953997457005, 1, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"append":{"CancelRequested":{"error":{"kind":"deadline","message":"the run passed its deadline of 100years","details":null,"retryable":false}}}}');
INSERT INTO public.durable_runs VALUES ('\x01a2af16f7777262a61210dcfbd73f7a', 'at-most-once', 'script', 'running', 1, 2, 1, 1, 420, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233847672, 1798233847988);
INSERT INTO public.durable_runs VALUES ('\x01a2af16ecc6778fb98af0c40516be50', 'diverged', 'script', 'stalled', 1, 4, 3, 1, 187, 8673073257799844988, 0, '["a"]', '0', '{"kind":"diverged","message":"step 1 is a timer in the journal, but the code asks for the activity \"job\": roll the code back, or guard the change with Context::changed","details":null,"retryable":false}', '', 0, NULL, 0, '', 1798233844938, 1798233845897);
INSERT INTO public.durable_runs VALUES ('\x01a2af16f102778d8e601ec8910dd6f1', 'completed', 'script', 'completed', 1, 8, 7, 1, 1019, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233846019, 1798233848323);
INSERT INTO public.durable_runs VALUES ('\x01a2af16f49b73e58fa418be9be5e9d2', 'beat@2026-12-25T21:24:06.800Z', 'greet', 'completed', 1, 5, 4, 1, 286, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233846880, 1798233848323);
INSERT INTO public.durable_runs VALUES ('\x01a2af16f88870e68e3bdd4cb20ce57a', 'limited', 'script', 'running', 1, 3, 1, 1, 871, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233847945, 1798233848323);
INSERT INTO public.durable_runs VALUES ('\x01a2af16f986709c898b0d408b8ca0dc', 'paused', 'script', 'running', 1, 2, 1, 1, 410, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233848199, 1798233848323);
INSERT INTO public.durable_runs VALUES ('\x01a2af16f04c770a86fb769aafeeddb5', 'beat@2026-12-25T21:24:05.800Z', 'greet', 'completed', 1, 5, 4, 1, 286, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233845832, 1798233846745);
INSERT INTO public.durable_runs VALUES ('\x01a2af16fc37721390ff0908e51e8718', 'cancelled', 'script', 'cancelled', 1, 3, 2, 1, 124, 0, 0, '[]', '', '{"kind":"cancelled","message":"the run was cancelled","details":null,"retryable":false}', '', 0, NULL, 0, '', 1798233848892, 1798233849790);
INSERT INTO public.durable_runs VALUES ('\x01a2af16f26076fc8299b8d66a6604cd', 'stalled', 'script', 'stalled', 1, 2, 1, 1, 450, 0, 0, '[]', '1', '{"kind":"error","message":"the activity \"job\" has no attempts left, and waits for durable retry: the vendor is down","details":null,"retryable":true}', '', 0, NULL, 0, '', 1798233846369, 1798233846903);
INSERT INTO public.durable_runs VALUES ('\x01a2af1702267064996051f9dad65f50', 'counter', 'counter', 'running', 1, 3, 2, 1, 77, 0, 0, '["add"]', '', '', '', 0, NULL, 0, '', 1798233850407, 1798233851158);
INSERT INTO public.durable_runs VALUES ('\x01a2af16fa207402875405582499269b', 'undoing', 'script', 'running', 1, 4, 3, 1, 869, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233848353, 1798233849790);
INSERT INTO public.durable_runs VALUES ('\x01a2af16f493736b89c7f01dc8b13939', 'backing-off', 'script', 'running', 1, 2, 1, 1, 409, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233846932, 1798233847128);
INSERT INTO public.durable_runs VALUES ('\x01a2af16fb577140bc2df7d9d48b3402', 'parent', 'script', 'running', 1, 2, 1, 1, 192, 0, 1, '[]', '', '', '', 0, NULL, 0, '', 1798233848664, 1798233848955);
INSERT INTO public.durable_runs VALUES ('\x01a2af16f33e716ea64c0c41a9fbebac', 'sleeping', 'script', 'running', 1, 9, 8, 1, 973, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233846593, 1798233847339);
INSERT INTO public.durable_runs VALUES ('\x01a2af16f55c743693c6eb6c19bd6d3a', 'held', 'script', 'running', 1, 2, 1, 1, 373, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233847133, 1798233847339);
INSERT INTO public.durable_runs VALUES ('\x01a2af1701627013a0be5d77100d3ef5', 'filed', 'filed', 'running', 1, 4, 4, 1, 418, 0, 0, '["go"]', '', '', '', 0, NULL, 0, '', 1798233850215, 1798233851302);
INSERT INTO public.durable_runs VALUES ('\x01a2af16fad370c09497cb246e330506', 'beat@2026-12-25T21:24:08.400Z', 'greet', 'completed', 1, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233848465, 1798233849989);
INSERT INTO public.durable_runs VALUES ('\x01a2af16f64f707095073263a8fe8495', 'checkpointed', 'script', 'running', 1, 2, 1, 1, 390, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233847381, 1798233847702);
INSERT INTO public.durable_runs VALUES ('\x01a2af16fbaf72c0b346a0b14e574404', 'child', 'script', 'running', 1, 1, 1, 1, 25, 0, 0, '["a"]', '', '', '', 0, '\x01a2af16fb577140bc2df7d9d48b3402', 1, '"cancel"', 1798233848955, 1798233849458);
INSERT INTO public.durable_runs VALUES ('\x01a2af17027072978bcaabcfac86dc50', 'beat@2026-12-25T21:24:10.200Z', 'greet', 'completed', 1, 5, 4, 1, 286, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233850361, 1798233851626);
INSERT INTO public.durable_runs VALUES ('\x01a2af16fd067610ba2eb615485dabd5', 'terminated', 'script', 'terminated', 1, 2, 1, 1, 60, 0, 0, '["a"]', '', '{"kind":"terminated","message":"the run was terminated","details":null,"retryable":false}', '', 0, NULL, 0, '', 1798233849095, 1798233849719);
INSERT INTO public.durable_runs VALUES ('\x01a2af16f3d77499a87b7c0b2aeee125', 'waiting', 'script', 'running', 1, 2, 2, 1, 120, 0, 0, '["a"]', '', '', '', 0, NULL, 0, '', 1798233846744, 1798233850313);
INSERT INTO public.durable_runs VALUES ('\x01a2af170841748ba638bdaec63c5c5b', 'beat@2026-12-25T21:24:11.800Z', 'greet', 'completed', 1, 5, 4, 1, 286, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233851857, 1798233853004);
INSERT INTO public.durable_runs VALUES ('\x01a2af16f1a171be96450c704ed879e4', 'failed', 'script', 'failed', 1, 8, 6, 1, 1267, 0, 0, '[]', '', '{"kind":"error","message":"the vendor is down","details":null,"retryable":true}', '', 0, NULL, 0, '', 1798233846178, 1798233854344);
INSERT INTO public.durable_runs VALUES ('\x01a2af17142e767abf1f42ef82c803e2', 'beat@2026-12-25T21:24:14.800Z', 'greet', 'completed', 1, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233854905, 1798233856086);
INSERT INTO public.durable_runs VALUES ('\x01a2af170cbf70a9a791d27a1313f7d5', 'beat@2026-12-25T21:24:13Z', 'greet', 'completed', 1, 5, 4, 1, 286, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233853046, 1798233854855);
INSERT INTO public.durable_runs VALUES ('\x01a2af16fdcf77468a3d76d9f8c3ef0d', 'cancelling', 'script', 'running', 1, 2, 1, 1, 122, 5931308178772452304, 0, '["a"]', '', '', '', 0, NULL, 0, '', 1798233849296, 1798233856513);
INSERT INTO public.durable_runs VALUES ('\x01a2af1706a57023bb276ec94a733279', 'continued', 'collect', 'running', 1, 6, 6, 6, 66, 0, 0, '["item"]', '', '', '', 0, NULL, 0, '', 1798233851558, 1798233853457);
INSERT INTO public.durable_runs VALUES ('\x01a2af171ad773e1821e9525880d22ff', 'queued', 'sample.echo', 'running', 1, 1, 0, 1, 14, 3177332977268671659, 0, '[]', '', '', 'trace', 2, NULL, 0, '', 1798233856729, 1798233856729);
INSERT INTO public.durable_runs VALUES ('\x01a2af171bea75a59c417c6f6d06137e', 'delayed', 'sample.echo', 'running', 1, 1, 0, 1, 11, 4427616541636629354, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233857003, 1798233857003);
INSERT INTO public.durable_schedules VALUES ('beat', 1798233856200, 1798233854800, '{"workflow":"greet","input":null,"when":{"every_ms":200},"timezone":null,"overlap":"skip","catch_up":"latest","priority":0}');
INSERT INTO public.durable_schema VALUES (1, 1);
INSERT INTO public.durable_tallies VALUES (5546088117836876209, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233844938);
INSERT INTO public.durable_tallies VALUES (1331190115954725683, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1798233845024);
INSERT INTO public.durable_tallies VALUES (3857143145862217474, 0, 0, 0, 0, 0, 0, -1, 0, 0, 1798233845171);
INSERT INTO public.durable_tallies VALUES (2635784066439022826, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233845832);
INSERT INTO public.durable_tallies VALUES (3278217648002768029, -1, 1, 0, 0, 0, 0, 0, 0, 0, 1798233845897);
INSERT INTO public.durable_tallies VALUES (4729770370788734826, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233846019);
INSERT INTO public.durable_tallies VALUES (3965997757443155776, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233846178);
INSERT INTO public.durable_tallies VALUES (6650191772761728305, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233846369);
INSERT INTO public.durable_tallies VALUES (9012953107461361040, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233846593);
INSERT INTO public.durable_tallies VALUES (9120793476087286750, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233846744);
INSERT INTO public.durable_tallies VALUES (6957826873340519239, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798233846745);
INSERT INTO public.durable_tallies VALUES (638515484310357528, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233846932);
INSERT INTO public.durable_tallies VALUES (5143693322517409816, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233846880);
INSERT INTO public.durable_tallies VALUES (7331802651283700580, -1, 1, 0, 0, 0, 0, 0, 0, 0, 1798233846903);
INSERT INTO public.durable_tallies VALUES (3956069303964324127, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233847133);
INSERT INTO public.durable_tallies VALUES (7537299078091015179, 0, 0, 0, 0, 0, 0, 2, 0, 0, 1798233847339);
INSERT INTO public.durable_tallies VALUES (2754363251744274758, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233847381);
INSERT INTO public.durable_tallies VALUES (7963744675508009143, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233847672);
INSERT INTO public.durable_tallies VALUES (2569971311850017138, -1, 0, 0, 1, 0, 0, -1, 0, 1, 1798233847702);
INSERT INTO public.durable_tallies VALUES (472061820732938527, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233847945);
INSERT INTO public.durable_tallies VALUES (310787024144673938, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233848199);
INSERT INTO public.durable_tallies VALUES (9056400449359733642, -2, 0, 2, 0, 0, 0, 0, 2, 0, 1798233848323);
INSERT INTO public.durable_tallies VALUES (2785831076501148365, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233848353);
INSERT INTO public.durable_tallies VALUES (3120207939137581318, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233848465);
INSERT INTO public.durable_tallies VALUES (4254561998037301036, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233848664);
INSERT INTO public.durable_tallies VALUES (3511753788093753518, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233848892);
INSERT INTO public.durable_tallies VALUES (533899079705352843, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233849095);
INSERT INTO public.durable_tallies VALUES (748592864232856201, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233848955);
INSERT INTO public.durable_tallies VALUES (4198854683427304285, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233849296);
INSERT INTO public.durable_tallies VALUES (1608331990475715803, -1, 0, 0, 0, 0, 1, 0, 0, 0, 1798233849719);
INSERT INTO public.durable_tallies VALUES (6831011125879193133, -1, 0, 0, 0, 1, 0, 0, 0, 0, 1798233849790);
INSERT INTO public.durable_tallies VALUES (8235212954081025875, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798233849989);
INSERT INTO public.durable_tallies VALUES (8253298382966496641, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233850215);
INSERT INTO public.durable_tallies VALUES (5859509765162071838, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233850407);
INSERT INTO public.durable_tallies VALUES (5562357639499887433, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233850361);
INSERT INTO public.durable_tallies VALUES (6297157491959521005, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233851558);
INSERT INTO public.durable_tallies VALUES (5538395057254187978, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798233851626);
INSERT INTO public.durable_tallies VALUES (8898536002424271910, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233851857);
INSERT INTO public.durable_tallies VALUES (1332992165467006976, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798233853004);
INSERT INTO public.durable_tallies VALUES (7273419290291709352, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233853046);
INSERT INTO public.durable_tallies VALUES (6152439262116224813, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1798233853672);
INSERT INTO public.durable_tallies VALUES (7087374719815707637, -1, 0, 0, 1, 0, 0, 0, 0, 1, 1798233854344);
INSERT INTO public.durable_tallies VALUES (8418026830535309606, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798233854855);
INSERT INTO public.durable_tallies VALUES (6876839207823407216, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233854905);
INSERT INTO public.durable_tallies VALUES (1211999904509121944, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798233856086);
INSERT INTO public.durable_tallies VALUES (931637044141585451, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233856729);
INSERT INTO public.durable_tallies VALUES (6781974874254578353, 1, 0, 0, 0, 0, 0, 1, 0, 0, 1798233857003);
INSERT INTO public.durable_types VALUES ('calls_command');
INSERT INTO public.durable_types VALUES ('collect');
INSERT INTO public.durable_types VALUES ('counter');
INSERT INTO public.durable_types VALUES ('sample.chain');
INSERT INTO public.durable_types VALUES ('sample.echo');
INSERT INTO public.durable_types VALUES ('sample.fanout');
INSERT INTO public.durable_types VALUES ('sample.order');
INSERT INTO public.durable_types VALUES ('script');
INSERT INTO public.durable_types VALUES ('filed');
INSERT INTO public.durable_types VALUES ('greet');
INSERT INTO public.durable_types VALUES ('new_script');
INSERT INTO public.durable_workers VALUES (4622829608084548128, 'old-host', 19790, 'all', 'new', '[["workflow","calls_command"],["workflow","collect"],["workflow","counter"],["workflow","filed"],["workflow","greet"],["workflow","new_script"],["workflow","sample.chain"],["workflow","sample.echo"],["workflow","sample.fanout"],["workflow","sample.order"],["workflow","script"],["schedule","beat"],["activity","blocking_job"],["activity","greet"],["activity","job"],["activity","limited_job"],["activity","new_job"],["activity","other_limited_job"],["activity","sample.add_one"],["activity","sample.charge"],["activity","sample.refund"],["activity","sample.release"],["activity","sample.reserve"],["activity","sample.return_input"],["activity","sample.ship"]]', 0, 0, 1798233845647);
ALTER TABLE ONLY public.durable_answers
    ADD CONSTRAINT durable_answers_key PRIMARY KEY (id);
ALTER TABLE ONLY public.durable_events
    ADD CONSTRAINT durable_events_key PRIMARY KEY (run_key, seq);
ALTER TABLE ONLY public.durable_gates
    ADD CONSTRAINT durable_gates_key PRIMARY KEY (limit_key, lane);
ALTER TABLE ONLY public.durable_limits
    ADD CONSTRAINT durable_limits_key PRIMARY KEY (name);
ALTER TABLE ONLY public.durable_notices
    ADD CONSTRAINT durable_notices_key PRIMARY KEY (kind, name);
ALTER TABLE ONLY public.durable_permits
    ADD CONSTRAINT durable_permits_key PRIMARY KEY (limit_name, bucket, id);
ALTER TABLE ONLY public.durable_queue
    ADD CONSTRAINT durable_queue_key PRIMARY KEY (run_key, step, id);
ALTER TABLE ONLY public.durable_remnants
    ADD CONSTRAINT durable_remnants_key PRIMARY KEY (run_key);
ALTER TABLE ONLY public.durable_runs
    ADD CONSTRAINT durable_runs_key PRIMARY KEY (run_key);
ALTER TABLE ONLY public.durable_schedules
    ADD CONSTRAINT durable_schedules_key PRIMARY KEY (name);
ALTER TABLE ONLY public.durable_schema
    ADD CONSTRAINT durable_schema_key PRIMARY KEY (version);
ALTER TABLE ONLY public.durable_tallies
    ADD CONSTRAINT durable_tallies_key PRIMARY KEY (id);
ALTER TABLE ONLY public.durable_types
    ADD CONSTRAINT durable_types_key PRIMARY KEY (name);
ALTER TABLE ONLY public.durable_workers
    ADD CONSTRAINT durable_workers_key PRIMARY KEY (id);
CREATE UNIQUE INDEX durable_events_once ON public.durable_events USING btree (run_key, once) WHERE (once IS NOT NULL);
CREATE INDEX durable_gates_time ON public.durable_gates USING btree (lane, due_at) WHERE (lane IS NOT NULL);
CREATE INDEX durable_permits_session ON public.durable_permits USING btree (session_id, expires_at) WHERE (session_id IS NOT NULL);
CREATE INDEX durable_queue_lane ON public.durable_queue USING btree (session_id, queue_name, lane, due_at) WHERE (session_id IS NOT NULL);
CREATE UNIQUE INDEX durable_runs_id ON public.durable_runs USING btree (id);
CREATE INDEX durable_runs_parent ON public.durable_runs USING btree (parent_key, parent_step) WHERE (parent_key IS NOT NULL);
CREATE INDEX durable_runs_status ON public.durable_runs USING btree (status, run_key) WHERE (status IS NOT NULL);
