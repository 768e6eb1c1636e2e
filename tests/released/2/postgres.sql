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
CREATE TABLE public.durable_home (
    id bigint NOT NULL,
    server text NOT NULL COLLATE pg_catalog."C",
    renewed_at bigint NOT NULL
);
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
CREATE TABLE public.durable_receipts (
    id bytea NOT NULL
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
    updated_at bigint NOT NULL,
    first_timer_at bigint DEFAULT 0 NOT NULL,
    compensation text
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
CREATE TABLE public.durable_stragglers (
    run_key bytea NOT NULL,
    step bigint NOT NULL,
    token bigint NOT NULL,
    session_id bigint NOT NULL,
    over_at bigint NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    since_at bigint NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', autovacuum_vacuum_cost_delay='0', vacuum_truncate='false');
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
    started_at bigint NOT NULL,
    lease_ms bigint DEFAULT 0 NOT NULL,
    trouble text,
    declares text
);
INSERT INTO public.durable_events VALUES ('\x01a2bbaf47c8747d92605805194a4dc3', 1, 'ExecutionStarted', NULL, 1798445156296, 'json', '{"input":{"seq":[{"deploy":[{"sleep":0},{"call":{"label":"new"}}]},{"receive":"a"}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf47c8747d92605805194a4dc3', 2, 'TimerScheduled', NULL, 1798445156332, 'json', '{"step":1,"delay_ms":0}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf47c8747d92605805194a4dc3', 3, 'TimerCompleted', 'step:1', 1798445156372, 'json', '{"step":1}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf48dc772e9d92b0137a2e94ae', 1, 'ExecutionStarted', NULL, 1798445156572, 'json', '{"input":{"try":{"saga":[[{"any":[{"call":{"activity":"blocking_job","does":"block_thread","holds":true,"label":"stubborn"}},{"receive":"a"}]},{"label":"late"}],["fail",{"label":"never"}]]}}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf48dc772e9d92b0137a2e94ae', 2, 'ActivityScheduled', NULL, 1798445156606, 'json', '{"step":1,"name":"blocking_job","input":{"label":"stubborn","does":"block_thread","holds":true,"fails":0,"takes_ms":0,"activity":"blocking_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf491a77019978b6f84b14cb90', 1, 'ExecutionStarted', NULL, 1798445156635, 'json', '{"input":{"call":{"holds":true,"label":"apart","no_overlap":true}}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf491c761d8bbde2b96c0409b7', 1, 'ExecutionStarted', NULL, 1798445156632, 'json', '{"input":null}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf491a77019978b6f84b14cb90', 2, 'ActivityScheduled', NULL, 1798445156689, 'json', '{"step":1,"name":"job","input":{"label":"apart","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"no_overlap":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"no_overlap":true}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf491c761d8bbde2b96c0409b7', 2, 'ValueRecorded', NULL, 1798445156693, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf491c761d8bbde2b96c0409b7', 3, 'ActivityScheduled', NULL, 1798445156693, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf496c7218a5e024289432d4ee', 1, 'ExecutionStarted', NULL, 1798445156717, 'json', '{"input":{"seq":[{"timeout":[0,{"call":{"activity":"new_job"}}]},{"receive":"a"}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf491c761d8bbde2b96c0409b7', 4, 'ActivityCompleted', 'step:2', 1798445156736, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":19}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf496c7218a5e024289432d4ee', 2, 'TimerScheduled', NULL, 1798445156750, 'json', '{"step":1,"delay_ms":0}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf496c7218a5e024289432d4ee', 3, 'ActivityScheduled', NULL, 1798445156750, 'json', '{"step":2,"name":"new_job","input":{"label":"","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":"new_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf491c761d8bbde2b96c0409b7', 5, 'ExecutionCompleted', NULL, 1798445156778, 'json', '{"result":"hello"}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf47c8747d92605805194a4dc3', 4, 'SignalReceived', 'signal:01a2bbaf-49b0-715e-bea9-b6dca757f7ac', 1798445156784, 'json', '{"name":"a","key":"01a2bbaf-49b0-715e-bea9-b6dca757f7ac","payload":1}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf496c7218a5e024289432d4ee', 4, 'TimerCompleted', 'step:1', 1798445156806, 'json', '{"step":1}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf496c7218a5e024289432d4ee', 5, 'StepCancelled', 'step:2', 1798445156866, 'json', '{"step":2,"unattempted":true}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf49e174b798daa1ca9dd64743', 1, 'ExecutionStarted', NULL, 1798445156832, 'json', '{"input":null}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf48dc772e9d92b0137a2e94ae', 3, 'SignalReceived', 'signal:01a2bbaf-4a34-77fc-a2b0-073c27c1a91e', 1798445156917, 'json', '{"name":"a","key":"01a2bbaf-4a34-77fc-a2b0-073c27c1a91e","payload":null}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf49e174b798daa1ca9dd64743', 2, 'ValueRecorded', NULL, 1798445156925, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf49e174b798daa1ca9dd64743', 3, 'ActivityScheduled', NULL, 1798445156925, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf48dc772e9d92b0137a2e94ae', 4, 'StepCancelled', 'step:1', 1798445156958, 'json', '{"step":1}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf48dc772e9d92b0137a2e94ae', 5, 'TimerScheduled', NULL, 1798445156958, 'json', '{"step":2,"delay_ms":0,"settles_from":1}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf49e174b798daa1ca9dd64743', 4, 'ActivityCompleted', 'step:2', 1798445157004, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":30}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4a9075b1a06a51f6de36650e', 1, 'ExecutionStarted', NULL, 1798445157009, 'json', '{"input":{"seq":[{"call":{"label":"é\n''\\"}},{"catch":{"does":"decline"}},{"sleep":1}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf49e174b798daa1ca9dd64743', 5, 'ExecutionCompleted', NULL, 1798445157029, 'json', '{"result":"hello"}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4a9075b1a06a51f6de36650e', 2, 'ActivityScheduled', NULL, 1798445157043, 'json', '{"step":1,"name":"job","input":{"label":"é\n''\\","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4ad273b095be1b57ea8bcf4e', 1, 'ExecutionStarted', NULL, 1798445157075, 'json', '{"input":{"call":{"attempts":1,"does":"fail_until_open","label":"failed","stalls":false}}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4a9075b1a06a51f6de36650e', 3, 'ActivityCompleted', 'step:1', 1798445157089, 'json', '{"step":1,"result":"é\n''\\","attempt":1,"interruptions":0,"took_ms":3}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4ad273b095be1b57ea8bcf4e', 2, 'ActivityScheduled', NULL, 1798445157130, 'json', '{"step":1,"name":"job","input":{"label":"failed","does":"fail_until_open","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":1,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":1,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4a9075b1a06a51f6de36650e', 4, 'ActivityScheduled', NULL, 1798445157130, 'json', '{"step":2,"name":"job","input":{"label":"","does":"decline","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4b1c72888037048c308fbf4b', 1, 'ExecutionStarted', NULL, 1798445157148, 'json', '{"input":{"call":{"attempts":1,"does":"fail_until_open","label":"stalled","stalls":true}}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4a9075b1a06a51f6de36650e', 5, 'ActivityFailed', 'step:2', 1798445157154, 'json', '{"step":2,"error":{"kind":"typed","message":"{\"code\":51}","details":{"code":51},"retryable":false},"attempt":1,"interruptions":0,"took_ms":1}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4ad273b095be1b57ea8bcf4e', 3, 'ActivityFailed', 'step:1', 1798445157154, 'json', '{"step":1,"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"attempt":1,"interruptions":0,"took_ms":1}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4b1c72888037048c308fbf4b', 2, 'ActivityScheduled', NULL, 1798445157192, 'json', '{"step":1,"name":"job","input":{"label":"stalled","does":"fail_until_open","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":1,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":true},"policy":{"attempts":1,"backoff_ms":1,"max_backoff_ms":1,"stall_when_exhausted":true}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4a9075b1a06a51f6de36650e', 6, 'TimerScheduled', NULL, 1798445157192, 'json', '{"step":3,"delay_ms":1}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4ad273b095be1b57ea8bcf4e', 4, 'ExecutionFailed', NULL, 1798445157192, 'json', '{"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"retry":{"step":1}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4b65769abf2ad5cb84fddf37', 1, 'ExecutionStarted', NULL, 1798445157221, 'json', '{"input":{"seq":["record",{"sleep":3600000}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4b65769abf2ad5cb84fddf37', 8, 'ActivityCompleted', 'step:6', 1798445157330, 'json', '{"step":6,"result":"{\"nothing\":1,\"now\":1798445157253,\"pid\":23522,\"random\":9213517074359877164,\"uuid\":\"ca474aa4-82e8-4eba-8865-c1969d0a8725\"}","attempt":1,"interruptions":0,"took_ms":2}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4b6f775fb1ab7d8e4ad1fcce', 4, 'ActivityCompleted', 'step:2', 1798445157375, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":32}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4b65769abf2ad5cb84fddf37', 9, 'TimerScheduled', NULL, 1798445157386, 'json', '{"step":7,"delay_ms":3600000}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4be17023917b9fdab0d4cf16', 2, 'ActivityScheduled', NULL, 1798445157386, 'json', '{"step":1,"name":"job","input":{"label":"again","does":"nothing","holds":false,"fails":1,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":3600000,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":3600000,"max_backoff_ms":3600000}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4b6f775fb1ab7d8e4ad1fcce', 5, 'ExecutionCompleted', NULL, 1798445157408, 'json', '{"result":"hello"}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4c2f76b6a0128e1607c1d8ab', 5, 'ExecutionCompleted', NULL, 1798445157540, 'json', '{"result":"hello"}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4ccf76b08d3d56b84c9da908', 2, 'ActivityScheduled', NULL, 1798445157611, 'json', '{"step":1,"name":"job","input":{"label":"once","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"at_most_once":true}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4dc271b99915b20072da6079', 1, 'ExecutionStarted', NULL, 1798445157826, 'json', '{"input":null}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4d78709b83ee0fec14985476', 4, 'TimerScheduled', NULL, 1798445158014, 'json', '{"step":2,"delay_ms":0,"settles_from":1}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4dc9718d9b700b51fccb55e6', 3, 'ExecutionCancelled', NULL, 1798445158014, 'json', '{}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4d78709b83ee0fec14985476', 5, 'TimerCompleted', 'step:2', 1798445158056, 'json', '{"step":2}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4dc271b99915b20072da6079', 4, 'ActivityCompleted', 'step:2', 1798445158065, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":25}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4d78709b83ee0fec14985476', 6, 'ActivityScheduled', NULL, 1798445158105, 'json', '{"step":3,"name":"job","input":{"label":"undo","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4f0176a09a746fe19ae7dc7f', 2, 'ValueRecorded', NULL, 1798445158161, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"},"id":"greet"},{"does":{"signal":{"name":"go","expect":null,"timeout_ms":null,"continues":false}},"id":"go"},{"does":{"activity":"greet"},"id":"again"}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4f0176a09a746fe19ae7dc7f', 3, 'ActivityScheduled', NULL, 1798445158161, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4f567070b2f452b4362691c4', 1, 'ExecutionStarted', NULL, 1798445158229, 'json', '{"input":null}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4f567070b2f452b4362691c4', 5, 'ExecutionCompleted', NULL, 1798445158437, 'json', '{"result":"hello"}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf519675c3a10289df8bd0a19e', 4, 'ActivityCompleted', 'step:2', 1798445158873, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":30}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf519675c3a10289df8bd0a19e', 5, 'ExecutionCompleted', NULL, 1798445158908, 'json', '{"result":"hello"}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4b6f775fb1ab7d8e4ad1fcce', 1, 'ExecutionStarted', NULL, 1798445157227, 'json', '{"input":null}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4cf57261b5088a7496df8b49', 2, 'ValueRecorded', NULL, 1798445157679, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4cf57261b5088a7496df8b49', 3, 'ActivityScheduled', NULL, 1798445157679, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4cfd77f697e36aed34c3ba54', 2, 'ActivityScheduled', NULL, 1798445157679, 'json', '{"step":1,"name":"limited_job","input":{"label":"key:1","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"limit_key":"key"}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4cfd77f697e36aed34c3ba54', 3, 'ActivityScheduled', NULL, 1798445157679, 'json', '{"step":2,"name":"limited_job","input":{"label":"key:2","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"limit_key":"key"}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4d2c7499b8c518a036735267', 2, 'ActivityScheduled', NULL, 1798445157705, 'json', '{"step":1,"name":"blocking_job","input":{"label":"paused","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":"blocking_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4cf57261b5088a7496df8b49', 4, 'ActivityCompleted', 'step:2', 1798445157728, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":30}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4cf57261b5088a7496df8b49', 5, 'ExecutionCompleted', NULL, 1798445157766, 'json', '{"result":"hello"}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4d78709b83ee0fec14985476', 2, 'ActivityScheduled', NULL, 1798445157804, 'json', '{"step":1,"name":"job","input":{"label":"","does":"fatal","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4da0749e83b06395f255d9fe', 2, 'ChildScheduled', NULL, 1798445157874, 'json', '{"step":1,"name":"script","id":"child","key":"01a2bbaf-4dc8-7b59-82c8-5abbc4af2096","input":{"receive":"a"},"on_parent_close":"cancel"}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4dc87b5982c85abbc4af2096', 1, 'ExecutionStarted', NULL, 1798445157874, 'json', '{"input":{"receive":"a"}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4dc271b99915b20072da6079', 2, 'ValueRecorded', NULL, 1798445157929, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4dc271b99915b20072da6079', 3, 'ActivityScheduled', NULL, 1798445157929, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4d78709b83ee0fec14985476', 3, 'ActivityFailed', 'step:1', 1798445157929, 'json', '{"step":1,"error":{"kind":"error","message":"no such account","details":null,"retryable":false},"attempt":1,"interruptions":0,"took_ms":0}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf52747020aeea59dcb60b7531', 1, 'ExecutionStarted', NULL, 1798445159028, 'json', '{"input":null}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf52747020aeea59dcb60b7531', 2, 'ValueRecorded', NULL, 1798445159047, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf52747020aeea59dcb60b7531', 3, 'ActivityScheduled', NULL, 1798445159047, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4a9075b1a06a51f6de36650e', 7, 'TimerCompleted', 'step:3', 1798445157258, 'json', '{"step":3}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4b65769abf2ad5cb84fddf37', 2, 'ValueRecorded', NULL, 1798445157279, 'json', '{"step":1,"name":"now","value":1798445157253}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4b65769abf2ad5cb84fddf37', 3, 'ValueRecorded', NULL, 1798445157279, 'json', '{"step":2,"name":"pid","value":23522}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4b65769abf2ad5cb84fddf37', 4, 'ValueRecorded', NULL, 1798445157279, 'json', '{"step":3,"name":"nothing","value":1}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4b65769abf2ad5cb84fddf37', 5, 'ValueRecorded', NULL, 1798445157279, 'json', '{"step":4,"name":"random","value":9213517074359877164}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4b65769abf2ad5cb84fddf37', 6, 'ValueRecorded', NULL, 1798445157279, 'json', '{"step":5,"name":"uuid","value":"ca474aa4-82e8-4eba-8865-c1969d0a8725"}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4b65769abf2ad5cb84fddf37', 7, 'ActivityScheduled', NULL, 1798445157279, 'json', '{"step":6,"name":"job","input":{"label":"{\"nothing\":1,\"now\":1798445157253,\"pid\":23522,\"random\":9213517074359877164,\"uuid\":\"ca474aa4-82e8-4eba-8865-c1969d0a8725\"}","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4b6f775fb1ab7d8e4ad1fcce', 2, 'ValueRecorded', NULL, 1798445157297, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4b6f775fb1ab7d8e4ad1fcce', 3, 'ActivityScheduled', NULL, 1798445157297, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4bb6735fb702acf903e925c6', 1, 'ExecutionStarted', NULL, 1798445157302, 'json', '{"input":{"seq":[{"receive":"a"},{"receive":"b"}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4a9075b1a06a51f6de36650e', 8, 'ExecutionCompleted', NULL, 1798445157304, 'json', '{"result":["é\n''\\",51,null]}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4be17023917b9fdab0d4cf16', 1, 'ExecutionStarted', NULL, 1798445157346, 'json', '{"input":{"call":{"backoff_ms":3600000,"fails":1,"label":"again"}}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4c2f76b6a0128e1607c1d8ab', 1, 'ExecutionStarted', NULL, 1798445157423, 'json', '{"input":null}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4c3971f68a50427f147e0b36', 1, 'ExecutionStarted', NULL, 1798445157437, 'json', '{"input":{"call":{"holds":true,"label":"held"}}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4c2f76b6a0128e1607c1d8ab', 2, 'ValueRecorded', NULL, 1798445157459, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4c2f76b6a0128e1607c1d8ab', 3, 'ActivityScheduled', NULL, 1798445157459, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4c3971f68a50427f147e0b36', 2, 'ActivityScheduled', NULL, 1798445157474, 'json', '{"step":1,"name":"job","input":{"label":"held","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4c2f76b6a0128e1607c1d8ab', 4, 'ActivityCompleted', 'step:2', 1798445157512, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":26}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4c8d7369b8feea9bcdcaea24', 1, 'ExecutionStarted', NULL, 1798445157519, 'json', '{"input":{"call":{"does":{"count_to":4},"label":"count"}}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4c8d7369b8feea9bcdcaea24', 2, 'ActivityScheduled', NULL, 1798445157556, 'json', '{"step":1,"name":"job","input":{"label":"count","does":{"count_to":4},"holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4ccf76b08d3d56b84c9da908', 1, 'ExecutionStarted', NULL, 1798445157584, 'json', '{"input":{"try":{"call":{"at_most_once":true,"holds":true,"label":"once"}}}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4cf57261b5088a7496df8b49', 1, 'ExecutionStarted', NULL, 1798445157620, 'json', '{"input":null}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4cfd77f697e36aed34c3ba54', 1, 'ExecutionStarted', NULL, 1798445157630, 'json', '{"input":{"all":[{"call":{"activity":"limited_job","holds":true,"label":"key:1"}},{"call":{"activity":"limited_job","holds":true,"label":"key:2"}}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4d2c7499b8c518a036735267', 1, 'ExecutionStarted', NULL, 1798445157676, 'json', '{"input":{"call":{"activity":"blocking_job","label":"paused"}}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4d78709b83ee0fec14985476', 1, 'ExecutionStarted', NULL, 1798445157753, 'json', '{"input":{"try":{"saga":[[{"call":{"does":"fatal"}},{"holds":true,"label":"undo"}]]}}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4da0749e83b06395f255d9fe', 1, 'ExecutionStarted', NULL, 1798445157793, 'json', '{"input":{"child":{"id":"child","runs":{"receive":"a"}}}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4dc9718d9b700b51fccb55e6', 1, 'ExecutionStarted', NULL, 1798445157833, 'json', '{"input":{"receive":"a"}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4e2575e69f33680cfbfcb527', 1, 'ExecutionStarted', NULL, 1798445157926, 'json', '{"input":{"receive":"a"}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4e5070c09475161788a26157', 1, 'ExecutionStarted', NULL, 1798445157968, 'json', '{"input":{"receive":"a"}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4dc9718d9b700b51fccb55e6', 2, 'CancelRequested', 'cancel:1', 1798445158000, 'json', '{"error":{"kind":"cancelled","message":"the run was cancelled","details":null,"retryable":false}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4e2575e69f33680cfbfcb527', 2, 'ExecutionTerminated', NULL, 1798445158049, 'json', '{"reason":"the run was terminated"}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4bb6735fb702acf903e925c6', 2, 'SignalReceived', 'signal:01a2bbaf-4ec3-7027-a0b1-11d1f3d2aa5c', 1798445158084, 'json', '{"name":"b","key":"01a2bbaf-4ec3-7027-a0b1-11d1f3d2aa5c","payload":2}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4f0176a09a746fe19ae7dc7f', 4, 'ActivityCompleted', 'step:2', 1798445158237, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":57}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4f567070b2f452b4362691c4', 2, 'ValueRecorded', NULL, 1798445158320, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4f567070b2f452b4362691c4', 3, 'ActivityScheduled', NULL, 1798445158320, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4f3572dda691c95767d71051', 3, 'SignalAnswered', 'answer:first', 1798445158320, 'json', '{"key":"first","answer":2}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4ff272e5b4281f95dd4518d3', 5, 'ExecutionContinued', NULL, 1798445158607, 'json', '{"input":[5,[1,2,3]],"first_step":1,"unreceived":[],"changes":[]}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf50e973d686c50b683fa09f8b', 2, 'ValueRecorded', NULL, 1798445158668, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf50e973d686c50b683fa09f8b', 3, 'ActivityScheduled', NULL, 1798445158668, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf50e973d686c50b683fa09f8b', 4, 'ActivityCompleted', 'step:2', 1798445158716, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":18}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf50e973d686c50b683fa09f8b', 5, 'ExecutionCompleted', NULL, 1798445158733, 'json', '{"result":"hello"}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf519675c3a10289df8bd0a19e', 2, 'ValueRecorded', NULL, 1798445158825, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf519675c3a10289df8bd0a19e', 3, 'ActivityScheduled', NULL, 1798445158825, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4dc271b99915b20072da6079', 5, 'ExecutionCompleted', NULL, 1798445158118, 'json', '{"result":"hello"}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4f0176a09a746fe19ae7dc7f', 1, 'ExecutionStarted', NULL, 1798445158145, 'json', '{"input":null}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4f3572dda691c95767d71051', 1, 'ExecutionStarted', NULL, 1798445158198, 'json', '{"input":5}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4f3572dda691c95767d71051', 2, 'SignalReceived', 'signal:first', 1798445158250, 'json', '{"name":"add","key":"first","payload":2}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4ff272e5b4281f95dd4518d3', 1, 'ExecutionStarted', NULL, 1798445158387, 'json', '{"input":[5,[]]}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4f567070b2f452b4362691c4', 4, 'ActivityCompleted', 'step:2', 1798445158391, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":30}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4ff272e5b4281f95dd4518d3', 2, 'SignalReceived', 'signal:01a2bbaf-5019-7749-b563-d3b278d78728', 1798445158426, 'json', '{"name":"item","key":"01a2bbaf-5019-7749-b563-d3b278d78728","payload":1}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4ff272e5b4281f95dd4518d3', 3, 'SignalReceived', 'signal:01a2bbaf-5057-7268-bca5-4d39cc28637a', 1798445158488, 'json', '{"name":"item","key":"01a2bbaf-5057-7268-bca5-4d39cc28637a","payload":2}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4ff272e5b4281f95dd4518d3', 4, 'SignalReceived', 'signal:01a2bbaf-50a7-71e8-9d36-370a8ab22cc2', 1798445158568, 'json', '{"name":"item","key":"01a2bbaf-50a7-71e8-9d36-370a8ab22cc2","payload":3}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4ff272e5b4281f95dd4518d3', 6, 'SignalReceived', 'signal:01a2bbaf-50d7-7490-9a64-0367f6eb79ed', 1798445158616, 'json', '{"name":"item","key":"01a2bbaf-50d7-7490-9a64-0367f6eb79ed","payload":4}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf50e973d686c50b683fa09f8b', 1, 'ExecutionStarted', NULL, 1798445158633, 'json', '{"input":null}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4ad273b095be1b57ea8bcf4e', 5, 'ExecutionRetried', NULL, 1798445158736, 'json', '{}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4ad273b095be1b57ea8bcf4e', 6, 'ActivityScheduled', NULL, 1798445158736, 'json', '{"step":2,"name":"job","input":{"label":"failed","does":"fail_until_open","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":1,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":1,"backoff_ms":1,"max_backoff_ms":1},"succeeds":1}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4ad273b095be1b57ea8bcf4e', 7, 'ActivityFailed', 'step:2', 1798445158765, 'json', '{"step":2,"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"attempt":1,"interruptions":0,"took_ms":0}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4ad273b095be1b57ea8bcf4e', 8, 'ExecutionFailed', NULL, 1798445158775, 'json', '{"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"retry":{"step":2}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf519675c3a10289df8bd0a19e', 1, 'ExecutionStarted', NULL, 1798445158806, 'json', '{"input":null}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf52747020aeea59dcb60b7531', 4, 'ActivityCompleted', 'step:2', 1798445159083, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":12}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf52747020aeea59dcb60b7531', 5, 'ExecutionCompleted', NULL, 1798445159098, 'json', '{"result":"hello"}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf4e5070c09475161788a26157', 2, 'CancelRequested', 'cancel:1', 1798445159472, 'json', '{"error":{"kind":"cancelled","message":"the run was cancelled","details":null,"retryable":false}}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf54567262a89e3e64d0665d52', 1, 'ExecutionStarted', NULL, 1798445159510, 'json', '{"input":1.10}');
INSERT INTO public.durable_events VALUES ('\x01a2bbaf547b7713a8bbae5dd42892a9', 1, 'ExecutionStarted', NULL, 1798445159547, 'json', '{"input":7}');
INSERT INTO public.durable_gates VALUES ('key', 'limited_job', 1798445157698);
INSERT INTO public.durable_limits VALUES ('gateway', '{"bounds":{"overall":{"concurrency":null,"rate":{"attempts":100,"period_ms":1000}},"per_key":{"concurrency":1,"rate":null}},"activities":["limited_job","other_limited_job"]}');
INSERT INTO public.durable_notices VALUES ('keyed', 'limited_job', 99803776521, 1798445156463);
INSERT INTO public.durable_notices VALUES ('keyed', 'other_limited_job', 459959804900, 1798445156463);
INSERT INTO public.durable_notices VALUES ('paused activity', 'blocking_job', 173385057802, 1798445156844);
INSERT INTO public.durable_notices VALUES ('paused schedule', 'beat', 161114049680, 1798445159150);
INSERT INTO public.durable_notices VALUES ('priority', '2', 227800838798, 1798445159510);
INSERT INTO public.durable_permits VALUES ('gateway', 'running:key', 7184899479615869567, 8317172551820561625, 8771189400038181381, 0, 0);
INSERT INTO public.durable_permits VALUES ('gateway', 'begun', 614594346906736786, 0, 8771189400038181381, 1000, 1798445158856);
INSERT INTO public.durable_queue VALUES ('\x01a2bbaf491a77019978b6f84b14cb90', 1, 6191618897530153529, 'activity', 'job', 'job', '', 1798445156689, 2, 8317172551820561625, 604778615344184374, 1798445156710, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"apart","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"no_overlap":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"no_overlap":true},"origin":1}}');
INSERT INTO public.durable_queue VALUES ('\x01a2bbaf47c8747d92605805194a4dc3', 0, 6703352650227991400, 'resume', '!refused', 'script', '', 1798445156844, 2, 0, 0, 1798445156818, 0, 0, 0, 0, 0, '6be3444500000003', '', NULL, NULL, '{"resume":{"seq":4}}');
INSERT INTO public.durable_queue VALUES ('\x01a2bbaf4b65769abf2ad5cb84fddf37', 7, 7197927792146232454, 'timer', '', '', '', 1798448757387, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"append":{"TimerCompleted":{"step":7}}}');
INSERT INTO public.durable_queue VALUES ('\x01a2bbaf4be17023917b9fdab0d4cf16', 1, 7802146052089075357, 'activity', 'job', 'job', '', 1798448757435, 2, 0, 0, 1798445157418, 1, 0, 0, 0, 0, '', '{"kind":"error","message":"the vendor is down","details":null,"retryable":true}', NULL, NULL, '{"attempt":{"input":{"label":"again","does":"nothing","holds":false,"fails":1,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":3600000,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":3600000,"max_backoff_ms":3600000},"origin":1}}');
INSERT INTO public.durable_queue VALUES ('\x01a2bbaf4c3971f68a50427f147e0b36', 1, 7755795519723129685, 'activity', 'job', 'job', '', 1798445157474, 2, 8317172551820561625, 5930263375982832169, 1798445157480, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"held","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO public.durable_queue VALUES ('\x01a2bbaf4c8d7369b8feea9bcdcaea24', 1, 5449403584417105246, 'activity', 'job', 'job', '', 1798445157556, 2, 8317172551820561625, 5227911503022222038, 1798445157561, 0, 0, 0, 0, 1, '', NULL, '2', NULL, '{"attempt":{"input":{"label":"count","does":{"count_to":4},"holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO public.durable_queue VALUES ('\x01a2bbaf4ccf76b08d3d56b84c9da908', 1, 3517661780090926904, 'activity', 'job', 'job', '', 1798445157611, 2, 8317172551820561625, 2668881715193288454, 1798445157632, 0, 0, 0, 0, 1, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"once","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"at_most_once":true},"origin":1}}');
INSERT INTO public.durable_queue VALUES ('\x01a2bbaf4cfd77f697e36aed34c3ba54', 1, 4066128333143300162, 'activity', 'limited_job', 'limited_job', 'key', 1798445157679, 2, 8317172551820561625, 8771189400038181381, 1798445157698, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"key:1","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO public.durable_queue VALUES ('\x01a2bbaf4cfd77f697e36aed34c3ba54', 2, 4248868019018053910, 'activity', '!23eb3814f5025038a759f50ed1f602cb/limited_job', 'limited_job', 'key', 1798445157679, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"key:2","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":2}}');
INSERT INTO public.durable_queue VALUES ('\x01a2bbaf4d2c7499b8c518a036735267', 1, 5002880104754072783, 'activity', 'blocking_job', 'blocking_job', '', 1798445157705, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"paused","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":"blocking_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO public.durable_queue VALUES ('\x01a2bbaf4d78709b83ee0fec14985476', 3, 3618743049738364126, 'activity', 'job', 'job', '', 1798445158105, 2, 8317172551820561625, 2055939649889278465, 1798445158121, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"undo","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":3}}');
INSERT INTO public.durable_queue VALUES ('\x01a2bbaf48dc772e9d92b0137a2e94ae', 2, 4557674324597226828, 'timer', '', '', '', 1798445159493, 2, 0, 0, 1798445158971, 0, 0, 0, 0, 0, '', '', NULL, NULL, '{"settle":{"from":1}}');
INSERT INTO public.durable_queue VALUES ('\x01a2bbaf4e5070c09475161788a26157', 0, 2861803814131784167, 'resume', 'script', 'script', '', 1798445159472, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"resume":{"seq":2}}');
INSERT INTO public.durable_queue VALUES ('\x01a2bbaf54567262a89e3e64d0665d52', 0, 5410109116214493462, 'resume', '!2/sample.echo', 'sample.echo', '', 1798445159510, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"resume":{"seq":1}}');
INSERT INTO public.durable_queue VALUES ('\x01a2bbaf547b7713a8bbae5dd42892a9', 0, 522782896487171009, 'timer', '', '', '', 4954208759549, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"append":{"CancelRequested":{"error":{"kind":"deadline","message":"the run passed its deadline of 100years","details":null,"retryable":false}}}}');
INSERT INTO public.durable_queue VALUES ('\x01a2bbaf547b7713a8bbae5dd42892a9', 0, 1798828051767812542, 'resume', 'sample.echo', 'sample.echo', '', 1798448759548, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"resume":{"seq":1}}');
INSERT INTO public.durable_receipts VALUES ('\x01a2bbaf49ec710c909e903e11eb4fae');
INSERT INTO public.durable_receipts VALUES ('\x01a2bbaf4e6f765c802ea9462c767b9e');
INSERT INTO public.durable_receipts VALUES ('\x01a2bbaf4ea076fa996d8e2d9dbb09be');
INSERT INTO public.durable_receipts VALUES ('\x01a2bbaf514f74a5a48696e926a5d4e9');
INSERT INTO public.durable_receipts VALUES ('\x01a2bbaf52ee77108db4eef4e6c70e5e');
INSERT INTO public.durable_receipts VALUES ('\x01a2bbaf543073a383cafe9a40e10d1d');
INSERT INTO public.durable_runs VALUES ('\x01a2bbaf4b1c72888037048c308fbf4b', 'stalled', 'script', 'stalled', 2, 2, 1, 1, 450, 0, 0, '[]', '1', '{"kind":"error","message":"the activity \"job\" has no attempts left, and waits for durable retry: the vendor is down","details":null,"retryable":true}', '', 0, NULL, 0, '', 1798445157148, 1798445157237, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2bbaf4ccf76b08d3d56b84c9da908', 'at-most-once', 'script', 'running', 2, 2, 1, 1, 420, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445157584, 1798445157611, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2bbaf491a77019978b6f84b14cb90', 'apart', 'script', 'running', 2, 2, 1, 1, 429, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445156635, 1798445156689, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2bbaf491c761d8bbde2b96c0409b7', 'beat@2026-12-28T08:05:56.600Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445156632, 1798445156778, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2bbaf4a9075b1a06a51f6de36650e', 'completed', 'script', 'completed', 2, 8, 7, 1, 1017, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445157009, 1798445157304, 1798445157194, '');
INSERT INTO public.durable_runs VALUES ('\x01a2bbaf47c8747d92605805194a4dc3', 'diverged', 'script', 'stalled', 2, 4, 3, 1, 187, 6703352650227991400, 0, '["a"]', '0', '{"kind":"diverged","message":"step 1 is a timer in the journal, but the code asks for the activity \"job\": roll the code back, or guard the change with Context::changed","details":null,"retryable":false}', '', 0, NULL, 0, '', 1798445156296, 1798445156844, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2bbaf496c7218a5e024289432d4ee', 'unattempted', 'script', 'running', 2, 5, 4, 1, 457, 0, 0, '["a"]', '', '', '', 0, NULL, 0, '', 1798445156717, 1798445156866, 1798445156750, '');
INSERT INTO public.durable_runs VALUES ('\x01a2bbaf4dc271b99915b20072da6079', 'beat@2026-12-28T08:05:57.800Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445157826, 1798445158118, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2bbaf48dc772e9d92b0137a2e94ae', 'settling', 'script', 'running', 2, 5, 3, 1, 666, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445156572, 1798445156958, 4503599627370496, '{"undos":["job"]}');
INSERT INTO public.durable_runs VALUES ('\x01a2bbaf4da0749e83b06395f255d9fe', 'parent', 'script', 'running', 2, 2, 1, 1, 192, 0, 1, '[]', '', '', '', 0, NULL, 0, '', 1798445157793, 1798445157874, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2bbaf49e174b798daa1ca9dd64743', 'beat@2026-12-28T08:05:56.800Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445156832, 1798445157029, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2bbaf4b65769abf2ad5cb84fddf37', 'sleeping', 'script', 'running', 2, 9, 8, 1, 969, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445157221, 1798445157386, 1798448757387, '');
INSERT INTO public.durable_runs VALUES ('\x01a2bbaf4be17023917b9fdab0d4cf16', 'backing-off', 'script', 'running', 2, 2, 1, 1, 409, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445157346, 1798445157386, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2bbaf4b6f775fb1ab7d8e4ad1fcce', 'beat@2026-12-28T08:05:57.200Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445157227, 1798445157408, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2bbaf4cfd77f697e36aed34c3ba54', 'limited', 'script', 'running', 2, 3, 1, 1, 871, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445157630, 1798445157679, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2bbaf4d2c7499b8c518a036735267', 'paused', 'script', 'running', 2, 2, 1, 1, 410, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445157676, 1798445157705, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2bbaf4c3971f68a50427f147e0b36', 'held', 'script', 'running', 2, 2, 1, 1, 373, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445157437, 1798445157474, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2bbaf4c2f76b6a0128e1607c1d8ab', 'beat@2026-12-28T08:05:57.400Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445157423, 1798445157540, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2bbaf4c8d7369b8feea9bcdcaea24', 'checkpointed', 'script', 'running', 2, 2, 1, 1, 390, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445157519, 1798445157556, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2bbaf4cf57261b5088a7496df8b49', 'beat@2026-12-28T08:05:57.600Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445157620, 1798445157766, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2bbaf4dc9718d9b700b51fccb55e6', 'cancelled', 'script', 'cancelled', 2, 3, 2, 1, 124, 0, 0, '[]', '', '{"kind":"cancelled","message":"the run was cancelled","details":null,"retryable":false}', '', 0, NULL, 0, '', 1798445157833, 1798445158014, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2bbaf4bb6735fb702acf903e925c6', 'waiting', 'script', 'running', 2, 2, 2, 1, 120, 0, 0, '["a"]', '', '', '', 0, NULL, 0, '', 1798445157302, 1798445158118, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2bbaf4f3572dda691c95767d71051', 'counter', 'counter', 'running', 2, 3, 2, 1, 77, 0, 0, '["add"]', '', '', '', 0, NULL, 0, '', 1798445158198, 1798445158320, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2bbaf4dc87b5982c85abbc4af2096', 'child', 'script', 'running', 2, 1, 1, 1, 25, 0, 0, '["a"]', '', '', '', 0, '\x01a2bbaf4da0749e83b06395f255d9fe', 1, '"cancel"', 1798445157874, 1798445157989, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2bbaf4e2575e69f33680cfbfcb527', 'terminated', 'script', 'terminated', 2, 2, 1, 1, 60, 0, 0, '["a"]', '', '{"kind":"terminated","message":"the run was terminated","details":null,"retryable":false}', '', 0, NULL, 0, '', 1798445157926, 1798445158049, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2bbaf4d78709b83ee0fec14985476', 'undoing', 'script', 'running', 2, 6, 5, 1, 919, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445157753, 1798445158105, 4503599627370496, '{"undos":["job"]}');
INSERT INTO public.durable_runs VALUES ('\x01a2bbaf50e973d686c50b683fa09f8b', 'beat@2026-12-28T08:05:58.600Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445158633, 1798445158733, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2bbaf4f0176a09a746fe19ae7dc7f', 'filed', 'filed', 'running', 2, 4, 4, 1, 417, 0, 0, '["go"]', '', '', '', 0, NULL, 0, '', 1798445158145, 1798445158311, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2bbaf4f567070b2f452b4362691c4', 'beat@2026-12-28T08:05:58.200Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445158229, 1798445158437, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2bbaf4ff272e5b4281f95dd4518d3', 'continued', 'collect', 'running', 2, 6, 6, 5, 137, 0, 0, '["item"]', '', '', '', 0, NULL, 0, '', 1798445158387, 1798445158654, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2bbaf4ad273b095be1b57ea8bcf4e', 'failed', 'script', 'failed', 2, 8, 6, 1, 1265, 0, 0, '[]', '', '{"kind":"error","message":"the vendor is down","details":null,"retryable":true}', '', 0, NULL, 0, '', 1798445157075, 1798445158775, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2bbaf519675c3a10289df8bd0a19e', 'beat@2026-12-28T08:05:58.800Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445158806, 1798445158908, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2bbaf52747020aeea59dcb60b7531', 'beat@2026-12-28T08:05:59Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445159028, 1798445159098, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2bbaf4e5070c09475161788a26157', 'cancelling', 'script', 'running', 2, 2, 1, 1, 122, 2861803814131784167, 0, '["a"]', '', '', '', 0, NULL, 0, '', 1798445157968, 1798445159472, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2bbaf54567262a89e3e64d0665d52', 'queued', 'sample.echo', 'running', 2, 1, 0, 1, 14, 5410109116214493462, 0, '[]', '', '', 'trace', 2, NULL, 0, '', 1798445159510, 1798445159510, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2bbaf547b7713a8bbae5dd42892a9', 'delayed', 'sample.echo', 'running', 2, 1, 0, 1, 11, 1798828051767812542, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445159547, 1798445159547, 4954208759549, '');
INSERT INTO public.durable_schedules VALUES ('beat', 1798445159600, 1798445159000, '{"workflow":"greet","input":null,"when":{"every_ms":200},"timezone":null,"overlap":"skip","catch_up":"latest","priority":0}');
INSERT INTO public.durable_schema VALUES (1, 1);
INSERT INTO public.durable_schema VALUES (2, 1);
INSERT INTO public.durable_stragglers VALUES ('\x01a2bbaf48dc772e9d92b0137a2e94ae', 1, 3840611309667845110, 8317172551820561625, 0, 'blocking_job', 1798445156958);
INSERT INTO public.durable_tallies VALUES (5317980350386039466, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445156296);
INSERT INTO public.durable_tallies VALUES (4186269552518965328, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1798445156332);
INSERT INTO public.durable_tallies VALUES (7019506010599437957, 0, 0, 0, 0, 0, 0, -1, 0, 0, 1798445156372);
INSERT INTO public.durable_tallies VALUES (2839187375159071287, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445156572);
INSERT INTO public.durable_tallies VALUES (864296629929547643, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445156635);
INSERT INTO public.durable_tallies VALUES (28705652083281351, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445156632);
INSERT INTO public.durable_tallies VALUES (6940292202930826111, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445156717);
INSERT INTO public.durable_tallies VALUES (2720179161593579343, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1798445156750);
INSERT INTO public.durable_tallies VALUES (8948300522574418241, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798445156778);
INSERT INTO public.durable_tallies VALUES (7475976286923335884, 0, 0, 0, 0, 0, 0, -1, 0, 0, 1798445156806);
INSERT INTO public.durable_tallies VALUES (5315414629482643550, -1, 1, 0, 0, 0, 0, 0, 0, 0, 1798445156844);
INSERT INTO public.durable_tallies VALUES (92709480216797553, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445156832);
INSERT INTO public.durable_tallies VALUES (8845563682294037790, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1798445156958);
INSERT INTO public.durable_tallies VALUES (1692565629330222595, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445157009);
INSERT INTO public.durable_tallies VALUES (8567501242028224560, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798445157029);
INSERT INTO public.durable_tallies VALUES (3810149290553545270, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445157075);
INSERT INTO public.durable_tallies VALUES (4250583785795317414, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445157148);
INSERT INTO public.durable_tallies VALUES (353740712027687252, -1, 0, 0, 1, 0, 0, 1, 0, 1, 1798445157192);
INSERT INTO public.durable_tallies VALUES (8203662423636764974, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445157221);
INSERT INTO public.durable_tallies VALUES (2920843399108427524, -1, 1, 0, 0, 0, 0, 0, 0, 0, 1798445157237);
INSERT INTO public.durable_tallies VALUES (5245876679031569367, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445157227);
INSERT INTO public.durable_tallies VALUES (3870148375328414001, 0, 0, 0, 0, 0, 0, -1, 0, 0, 1798445157258);
INSERT INTO public.durable_tallies VALUES (5836861314993671949, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445157302);
INSERT INTO public.durable_tallies VALUES (2806633990113189260, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798445157304);
INSERT INTO public.durable_tallies VALUES (3819576787288381456, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445157346);
INSERT INTO public.durable_tallies VALUES (7959726448769115066, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1798445157386);
INSERT INTO public.durable_tallies VALUES (7247734293097448154, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798445157408);
INSERT INTO public.durable_tallies VALUES (8954390522642330612, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445157423);
INSERT INTO public.durable_tallies VALUES (7669247864363724041, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445157437);
INSERT INTO public.durable_tallies VALUES (8728402280233647517, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445157519);
INSERT INTO public.durable_tallies VALUES (227786551407149201, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798445157540);
INSERT INTO public.durable_tallies VALUES (5861112684848493394, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445157584);
INSERT INTO public.durable_tallies VALUES (3657964047174638426, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445157620);
INSERT INTO public.durable_tallies VALUES (2641447717832981496, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445157630);
INSERT INTO public.durable_tallies VALUES (3704027331073251349, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445157676);
INSERT INTO public.durable_tallies VALUES (58091347825257291, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445157753);
INSERT INTO public.durable_tallies VALUES (5698203375130416406, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798445157766);
INSERT INTO public.durable_tallies VALUES (549659688837179304, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445157793);
INSERT INTO public.durable_tallies VALUES (2690796042495422716, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445157833);
INSERT INTO public.durable_tallies VALUES (8381907531671296808, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445157826);
INSERT INTO public.durable_tallies VALUES (2363073516459635553, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445157874);
INSERT INTO public.durable_tallies VALUES (5730314872921641946, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445157926);
INSERT INTO public.durable_tallies VALUES (1334457262829649765, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445157968);
INSERT INTO public.durable_tallies VALUES (4294315348590134233, -1, 0, 0, 0, 1, 0, 1, 0, 0, 1798445158014);
INSERT INTO public.durable_tallies VALUES (4260751888698590959, -1, 0, 0, 0, 0, 1, 0, 0, 0, 1798445158049);
INSERT INTO public.durable_tallies VALUES (1860753619191238971, 0, 0, 0, 0, 0, 0, -1, 0, 0, 1798445158056);
INSERT INTO public.durable_tallies VALUES (2813217824495070658, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798445158118);
INSERT INTO public.durable_tallies VALUES (5166841912537942166, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445158145);
INSERT INTO public.durable_tallies VALUES (2277124150480318178, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445158198);
INSERT INTO public.durable_tallies VALUES (3827172324554390770, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445158229);
INSERT INTO public.durable_tallies VALUES (3435281472753855156, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445158387);
INSERT INTO public.durable_tallies VALUES (1194327012272358390, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798445158437);
INSERT INTO public.durable_tallies VALUES (5901794324957230922, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445158633);
INSERT INTO public.durable_tallies VALUES (2585925445813792754, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798445158733);
INSERT INTO public.durable_tallies VALUES (7121299313779390266, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1798445158736);
INSERT INTO public.durable_tallies VALUES (8333910135161690557, -1, 0, 0, 1, 0, 0, 0, 0, 1, 1798445158775);
INSERT INTO public.durable_tallies VALUES (6345945264980347362, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445158806);
INSERT INTO public.durable_tallies VALUES (6863492837068612871, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798445158908);
INSERT INTO public.durable_tallies VALUES (7636779663427647831, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445159028);
INSERT INTO public.durable_tallies VALUES (1709687970025604727, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798445159098);
INSERT INTO public.durable_tallies VALUES (8050148217300776186, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445159510);
INSERT INTO public.durable_tallies VALUES (7237503882054561586, 1, 0, 0, 0, 0, 0, 1, 0, 0, 1798445159547);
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
INSERT INTO public.durable_workers VALUES (8317172551820561625, 'old-host', 23522, 'all', 'new', '[["workflow","calls_command"],["workflow","collect"],["workflow","counter"],["workflow","filed"],["workflow","greet"],["workflow","new_script"],["workflow","sample.chain"],["workflow","sample.echo"],["workflow","sample.fanout"],["workflow","sample.order"],["workflow","script"],["schedule","beat"],["activity","blocking_job"],["activity","greet"],["activity","job"],["activity","limited_job"],["activity","other_limited_job"],["activity","sample.add_one"],["activity","sample.charge"],["activity","sample.refund"],["activity","sample.release"],["activity","sample.reserve"],["activity","sample.return_input"],["activity","sample.ship"]]', 0, 0, 1798445156495, 3000, NULL, '{"schedules":{"beat":{"workflow":"greet","input":null,"when":{"every_ms":200},"timezone":null,"overlap":"skip","catch_up":"latest","priority":0}},"limits":{"gateway":{"overall":{"concurrency":null,"rate":{"attempts":100,"period_ms":1000}},"per_key":{"concurrency":1,"rate":null}}},"signals":{"filed":["go"],"greet":[]}}');
ALTER TABLE ONLY public.durable_answers
    ADD CONSTRAINT durable_answers_key PRIMARY KEY (id);
ALTER TABLE ONLY public.durable_events
    ADD CONSTRAINT durable_events_key PRIMARY KEY (run_key, seq);
ALTER TABLE ONLY public.durable_gates
    ADD CONSTRAINT durable_gates_key PRIMARY KEY (limit_key, lane);
ALTER TABLE ONLY public.durable_home
    ADD CONSTRAINT durable_home_key PRIMARY KEY (id);
ALTER TABLE ONLY public.durable_limits
    ADD CONSTRAINT durable_limits_key PRIMARY KEY (name);
ALTER TABLE ONLY public.durable_notices
    ADD CONSTRAINT durable_notices_key PRIMARY KEY (kind, name);
ALTER TABLE ONLY public.durable_permits
    ADD CONSTRAINT durable_permits_key PRIMARY KEY (limit_name, bucket, id);
ALTER TABLE ONLY public.durable_queue
    ADD CONSTRAINT durable_queue_key PRIMARY KEY (run_key, step, id);
ALTER TABLE ONLY public.durable_receipts
    ADD CONSTRAINT durable_receipts_key PRIMARY KEY (id);
ALTER TABLE ONLY public.durable_remnants
    ADD CONSTRAINT durable_remnants_key PRIMARY KEY (run_key);
ALTER TABLE ONLY public.durable_runs
    ADD CONSTRAINT durable_runs_key PRIMARY KEY (run_key);
ALTER TABLE ONLY public.durable_schedules
    ADD CONSTRAINT durable_schedules_key PRIMARY KEY (name);
ALTER TABLE ONLY public.durable_schema
    ADD CONSTRAINT durable_schema_key PRIMARY KEY (version);
ALTER TABLE ONLY public.durable_stragglers
    ADD CONSTRAINT durable_stragglers_key PRIMARY KEY (run_key, step, token, session_id);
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
CREATE INDEX durable_stragglers_session ON public.durable_stragglers USING btree (session_id) WHERE (session_id IS NOT NULL);
