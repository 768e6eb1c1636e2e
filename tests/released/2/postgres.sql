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
    trouble text
);
INSERT INTO public.durable_events VALUES ('\x01a2b444c566742d91b4171fbbc92860', 1, 'ExecutionStarted', NULL, 1798320735591, 'json', '{"input":{"seq":[{"deploy":[{"sleep":0},{"call":{"label":"new"}}]},{"receive":"a"}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444c566742d91b4171fbbc92860', 2, 'TimerScheduled', NULL, 1798320735649, 'json', '{"step":1,"delay_ms":0}');
INSERT INTO public.durable_events VALUES ('\x01a2b444c566742d91b4171fbbc92860', 3, 'TimerCompleted', 'step:1', 1798320735689, 'json', '{"step":1}');
INSERT INTO public.durable_events VALUES ('\x01a2b444c70571ec8f8eb88d7bb2a99a', 1, 'ExecutionStarted', NULL, 1798320736005, 'json', '{"input":{"try":{"saga":[[{"any":[{"call":{"activity":"blocking_job","does":"block_thread","holds":true,"label":"stubborn"}},{"receive":"a"}]},{"label":"late"}],["fail",{"label":"never"}]]}}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444c70e74bdbe6b86b951a122fa', 1, 'ExecutionStarted', NULL, 1798320736013, 'json', '{"input":null}');
INSERT INTO public.durable_events VALUES ('\x01a2b444c70571ec8f8eb88d7bb2a99a', 2, 'ActivityScheduled', NULL, 1798320736065, 'json', '{"step":1,"name":"blocking_job","input":{"label":"stubborn","does":"block_thread","holds":true,"fails":0,"takes_ms":0,"activity":"blocking_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444c758774c991fad1aa720849a', 1, 'ExecutionStarted', NULL, 1798320736088, 'json', '{"input":{"call":{"holds":true,"label":"apart","no_overlap":true}}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444c784706dad5d879b01481ca0', 1, 'ExecutionStarted', NULL, 1798320736133, 'json', '{"input":{"seq":[{"timeout":[0,{"call":{"activity":"new_job"}}]},{"receive":"a"}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444c70e74bdbe6b86b951a122fa', 2, 'ValueRecorded', NULL, 1798320736130, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444c70e74bdbe6b86b951a122fa', 3, 'ActivityScheduled', NULL, 1798320736130, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444c758774c991fad1aa720849a', 2, 'ActivityScheduled', NULL, 1798320736173, 'json', '{"step":1,"name":"job","input":{"label":"apart","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"no_overlap":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"no_overlap":true}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444c784706dad5d879b01481ca0', 2, 'TimerScheduled', NULL, 1798320736173, 'json', '{"step":1,"delay_ms":0}');
INSERT INTO public.durable_events VALUES ('\x01a2b444c784706dad5d879b01481ca0', 3, 'ActivityScheduled', NULL, 1798320736173, 'json', '{"step":2,"name":"new_job","input":{"label":"","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":"new_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444c70e74bdbe6b86b951a122fa', 4, 'ActivityCompleted', 'step:2', 1798320736274, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":69}');
INSERT INTO public.durable_events VALUES ('\x01a2b444c566742d91b4171fbbc92860', 4, 'SignalReceived', 'signal:01a2b444-c84a-710d-937e-49eec8af11d5', 1798320736331, 'json', '{"name":"a","key":"01a2b444-c84a-710d-937e-49eec8af11d5","payload":1}');
INSERT INTO public.durable_events VALUES ('\x01a2b444c784706dad5d879b01481ca0', 4, 'TimerCompleted', 'step:1', 1798320736402, 'json', '{"step":1}');
INSERT INTO public.durable_events VALUES ('\x01a2b444c70e74bdbe6b86b951a122fa', 5, 'ExecutionCompleted', NULL, 1798320736474, 'json', '{"result":"hello"}');
INSERT INTO public.durable_events VALUES ('\x01a2b444c784706dad5d879b01481ca0', 5, 'StepCancelled', 'step:2', 1798320736825, 'json', '{"step":2,"unattempted":true}');
INSERT INTO public.durable_events VALUES ('\x01a2b444c70571ec8f8eb88d7bb2a99a', 3, 'SignalReceived', 'signal:01a2b444-cab7-7598-984a-13a82cf9f4e9', 1798320736952, 'json', '{"name":"a","key":"01a2b444-cab7-7598-984a-13a82cf9f4e9","payload":null}');
INSERT INTO public.durable_events VALUES ('\x01a2b444cac076a18e1fab04bd0b474c', 1, 'ExecutionStarted', NULL, 1798320736955, 'json', '{"input":null}');
INSERT INTO public.durable_events VALUES ('\x01a2b444c70571ec8f8eb88d7bb2a99a', 4, 'StepCancelled', 'step:1', 1798320737502, 'json', '{"step":1}');
INSERT INTO public.durable_events VALUES ('\x01a2b444c70571ec8f8eb88d7bb2a99a', 5, 'TimerScheduled', NULL, 1798320737502, 'json', '{"step":2,"delay_ms":0,"settles_from":1}');
INSERT INTO public.durable_events VALUES ('\x01a2b444cac076a18e1fab04bd0b474c', 2, 'ValueRecorded', NULL, 1798320737502, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444cac076a18e1fab04bd0b474c', 3, 'ActivityScheduled', NULL, 1798320737502, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444cd317095a99caff2ee7e50bc', 1, 'ExecutionStarted', NULL, 1798320737590, 'json', '{"input":{"seq":[{"call":{"label":"é\n''\\"}},{"catch":{"does":"decline"}},{"sleep":1}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444ce55723d8017d09789badfdd', 1, 'ExecutionStarted', NULL, 1798320737888, 'json', '{"input":{"call":{"attempts":1,"does":"fail_until_open","label":"failed","stalls":false}}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444cac076a18e1fab04bd0b474c', 4, 'ActivityCompleted', 'step:2', 1798320737949, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":111}');
INSERT INTO public.durable_events VALUES ('\x01a2b444cd317095a99caff2ee7e50bc', 2, 'ActivityScheduled', NULL, 1798320737949, 'json', '{"step":1,"name":"job","input":{"label":"é\n''\\","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444ce55723d8017d09789badfdd', 2, 'ActivityScheduled', NULL, 1798320738147, 'json', '{"step":1,"name":"job","input":{"label":"failed","does":"fail_until_open","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":1,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":1,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444cf777306aa02673e488dc024', 1, 'ExecutionStarted', NULL, 1798320738168, 'json', '{"input":{"call":{"attempts":1,"does":"fail_until_open","label":"stalled","stalls":true}}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444cac076a18e1fab04bd0b474c', 5, 'ExecutionCompleted', NULL, 1798320738242, 'json', '{"result":"hello"}');
INSERT INTO public.durable_events VALUES ('\x01a2b444cd317095a99caff2ee7e50bc', 3, 'ActivityCompleted', 'step:1', 1798320738242, 'json', '{"step":1,"result":"é\n''\\","attempt":1,"interruptions":0,"took_ms":2}');
INSERT INTO public.durable_events VALUES ('\x01a2b444cf777306aa02673e488dc024', 2, 'ActivityScheduled', NULL, 1798320738265, 'json', '{"step":1,"name":"job","input":{"label":"stalled","does":"fail_until_open","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":1,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":true},"policy":{"attempts":1,"backoff_ms":1,"max_backoff_ms":1,"stall_when_exhausted":true}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444ce55723d8017d09789badfdd', 3, 'ActivityFailed', 'step:1', 1798320738276, 'json', '{"step":1,"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"attempt":1,"interruptions":0,"took_ms":3}');
INSERT INTO public.durable_events VALUES ('\x01a2b444cd317095a99caff2ee7e50bc', 4, 'ActivityScheduled', NULL, 1798320738296, 'json', '{"step":2,"name":"job","input":{"label":"","does":"decline","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d0017294883ad986f997b99a', 1, 'ExecutionStarted', NULL, 1798320738306, 'json', '{"input":{"seq":["record",{"sleep":3600000}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444ce55723d8017d09789badfdd', 4, 'ExecutionFailed', NULL, 1798320738317, 'json', '{"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"retry":{"step":1}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d0017294883ad986f997b99a', 2, 'ValueRecorded', NULL, 1798320738376, 'json', '{"step":1,"name":"now","value":1798320738324}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d0017294883ad986f997b99a', 3, 'ValueRecorded', NULL, 1798320738376, 'json', '{"step":2,"name":"pid","value":4645}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d0017294883ad986f997b99a', 4, 'ValueRecorded', NULL, 1798320738376, 'json', '{"step":3,"name":"nothing","value":1}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d0017294883ad986f997b99a', 5, 'ValueRecorded', NULL, 1798320738376, 'json', '{"step":4,"name":"random","value":2390982738909382980}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d0017294883ad986f997b99a', 6, 'ValueRecorded', NULL, 1798320738376, 'json', '{"step":5,"name":"uuid","value":"eff2ffe8-c996-48dd-bc94-dc04911cb5cb"}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d0017294883ad986f997b99a', 7, 'ActivityScheduled', NULL, 1798320738376, 'json', '{"step":6,"name":"job","input":{"label":"{\"nothing\":1,\"now\":1798320738324,\"pid\":4645,\"random\":2390982738909382980,\"uuid\":\"eff2ffe8-c996-48dd-bc94-dc04911cb5cb\"}","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444cd317095a99caff2ee7e50bc', 5, 'ActivityFailed', 'step:2', 1798320738376, 'json', '{"step":2,"error":{"kind":"typed","message":"{\"code\":51}","details":{"code":51},"retryable":false},"attempt":1,"interruptions":0,"took_ms":9}');
INSERT INTO public.durable_events VALUES ('\x01a2b444cd317095a99caff2ee7e50bc', 6, 'TimerScheduled', NULL, 1798320738421, 'json', '{"step":3,"delay_ms":1}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d0017294883ad986f997b99a', 8, 'ActivityCompleted', 'step:6', 1798320738421, 'json', '{"step":6,"result":"{\"nothing\":1,\"now\":1798320738324,\"pid\":4645,\"random\":2390982738909382980,\"uuid\":\"eff2ffe8-c996-48dd-bc94-dc04911cb5cb\"}","attempt":1,"interruptions":0,"took_ms":5}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d0707286bc8be8010691883c', 4, 'ActivityCompleted', 'step:2', 1798320738599, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":38}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d1167010a040bf8d7e2d6c04', 2, 'ActivityScheduled', NULL, 1798320738693, 'json', '{"step":1,"name":"job","input":{"label":"again","does":"nothing","holds":false,"fails":1,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":3600000,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":3600000,"max_backoff_ms":3600000}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d0707286bc8be8010691883c', 5, 'ExecutionCompleted', NULL, 1798320738754, 'json', '{"result":"hello"}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d1657027861a12050f07e31a', 2, 'ActivityScheduled', NULL, 1798320738754, 'json', '{"step":1,"name":"job","input":{"label":"held","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d4a771e5b42802e50d6b5fbd', 2, 'ValueRecorded', NULL, 1798320739554, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d4a771e5b42802e50d6b5fbd', 3, 'ActivityScheduled', NULL, 1798320739554, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d425745082f9feff8dc0a533', 3, 'ActivityFailed', 'step:1', 1798320739554, 'json', '{"step":1,"error":{"kind":"error","message":"no such account","details":null,"retryable":false},"attempt":1,"interruptions":0,"took_ms":3}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d9d970c9afa18288300a0407', 1, 'ExecutionStarted', NULL, 1798320740821, 'json', '{"input":null}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d9d970c9afa18288300a0407', 4, 'ActivityCompleted', 'step:2', 1798320740995, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":41}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d9d970c9afa18288300a0407', 5, 'ExecutionCompleted', NULL, 1798320741066, 'json', '{"result":"hello"}');
INSERT INTO public.durable_events VALUES ('\x01a2b444db7b7319bd1489f0f53a6280', 2, 'ValueRecorded', NULL, 1798320741379, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444db7b7319bd1489f0f53a6280', 3, 'ActivityScheduled', NULL, 1798320741379, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444db7b7319bd1489f0f53a6280', 4, 'ActivityCompleted', 'step:2', 1798320741532, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":52}');
INSERT INTO public.durable_events VALUES ('\x01a2b444db7b7319bd1489f0f53a6280', 5, 'ExecutionCompleted', NULL, 1798320741618, 'json', '{"result":"hello"}');
INSERT INTO public.durable_events VALUES ('\x01a2b444e106772184ea5fea3ae132c0', 4, 'ActivityCompleted', 'step:2', 1798320742865, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":65}');
INSERT INTO public.durable_events VALUES ('\x01a2b444e26d736f8393c70f2c1b3351', 5, 'ExecutionCompleted', NULL, 1798320743234, 'json', '{"result":"hello"}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d0707286bc8be8010691883c', 1, 'ExecutionStarted', NULL, 1798320738416, 'json', '{"input":null}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d06b74a29c79672e76f40fe5', 1, 'ExecutionStarted', NULL, 1798320738413, 'json', '{"input":{"seq":[{"receive":"a"},{"receive":"b"}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444cd317095a99caff2ee7e50bc', 7, 'TimerCompleted', 'step:3', 1798320738461, 'json', '{"step":3}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d0017294883ad986f997b99a', 9, 'TimerScheduled', NULL, 1798320738461, 'json', '{"step":7,"delay_ms":3600000}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d0707286bc8be8010691883c', 2, 'ValueRecorded', NULL, 1798320738503, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d0707286bc8be8010691883c', 3, 'ActivityScheduled', NULL, 1798320738503, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444cd317095a99caff2ee7e50bc', 8, 'ExecutionCompleted', NULL, 1798320738503, 'json', '{"result":["é\n''\\",51,null]}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d1167010a040bf8d7e2d6c04', 1, 'ExecutionStarted', NULL, 1798320738583, 'json', '{"input":{"call":{"backoff_ms":3600000,"fails":1,"label":"again"}}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d1657027861a12050f07e31a', 1, 'ExecutionStarted', NULL, 1798320738663, 'json', '{"input":{"call":{"holds":true,"label":"held"}}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d1e6760db9433a47855610c3', 1, 'ExecutionStarted', NULL, 1798320738791, 'json', '{"input":{"call":{"does":{"count_to":4},"label":"count"}}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d22670ba8d523e7fb3b3e900', 1, 'ExecutionStarted', NULL, 1798320738853, 'json', '{"input":null}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d28572d49e45f9e71481f64c', 2, 'ActivityScheduled', NULL, 1798320739042, 'json', '{"step":1,"name":"job","input":{"label":"once","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"at_most_once":true}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d30374df8617553a8e2a8483', 2, 'ActivityScheduled', NULL, 1798320739159, 'json', '{"step":1,"name":"limited_job","input":{"label":"key:1","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"limit_key":"key"}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d30374df8617553a8e2a8483', 3, 'ActivityScheduled', NULL, 1798320739159, 'json', '{"step":2,"name":"limited_job","input":{"label":"key:2","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"limit_key":"key"}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d425745082f9feff8dc0a533', 2, 'ActivityScheduled', NULL, 1798320739480, 'json', '{"step":1,"name":"job","input":{"label":"","does":"fatal","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d425745082f9feff8dc0a533', 4, 'TimerScheduled', NULL, 1798320739634, 'json', '{"step":2,"delay_ms":0,"settles_from":1}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d4db717b91cbcec65aeb2344', 2, 'ChildScheduled', NULL, 1798320739782, 'json', '{"step":1,"name":"script","id":"child","key":"01a2b444-d50b-7560-ae76-0347f59ae412","input":{"receive":"a"},"on_parent_close":"cancel"}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d4a771e5b42802e50d6b5fbd', 4, 'ActivityCompleted', 'step:2', 1798320739782, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":34}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d425745082f9feff8dc0a533', 5, 'TimerCompleted', 'step:2', 1798320739782, 'json', '{"step":2}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d50b7560ae760347f59ae412', 1, 'ExecutionStarted', NULL, 1798320739782, 'json', '{"input":{"receive":"a"}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d6b575c9a211183cd4279572', 2, 'ValueRecorded', NULL, 1798320740088, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d6b575c9a211183cd4279572', 3, 'ActivityScheduled', NULL, 1798320740088, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d85076c6a5ca7f6b7148f6e1', 5, 'ExecutionCompleted', NULL, 1798320740710, 'json', '{"result":"hello"}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d92d76768784ac29cf17da6b', 2, 'ValueRecorded', NULL, 1798320740723, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"},"id":"greet"},{"does":{"signal":{"name":"go","expect":null,"timeout_ms":null,"continues":false}},"id":"go"},{"does":{"activity":"greet"},"id":"again"}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d92d76768784ac29cf17da6b', 3, 'ActivityScheduled', NULL, 1798320740723, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d92d76768784ac29cf17da6b', 4, 'ActivityCompleted', 'step:2', 1798320740835, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":65}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d9c4705688b2adc001c215b8', 3, 'SignalAnswered', 'answer:first', 1798320741047, 'json', '{"key":"first","answer":2}');
INSERT INTO public.durable_events VALUES ('\x01a2b444db7b7319bd1489f0f53a6280', 1, 'ExecutionStarted', NULL, 1798320741240, 'json', '{"input":null}');
INSERT INTO public.durable_events VALUES ('\x01a2b444db6571e29a022d8b3b0cf7dd', 5, 'ExecutionContinued', NULL, 1798320741685, 'json', '{"input":[5,[1,2,3]],"first_step":1,"unreceived":[],"changes":[]}');
INSERT INTO public.durable_events VALUES ('\x01a2b444ddea711ea3ef06f19854a333', 2, 'ValueRecorded', NULL, 1798320741989, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444ddea711ea3ef06f19854a333', 3, 'ActivityScheduled', NULL, 1798320741989, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444ce55723d8017d09789badfdd', 7, 'ActivityFailed', 'step:2', 1798320742178, 'json', '{"step":2,"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"attempt":1,"interruptions":0,"took_ms":2}');
INSERT INTO public.durable_events VALUES ('\x01a2b444ddea711ea3ef06f19854a333', 4, 'ActivityCompleted', 'step:2', 1798320742263, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":90}');
INSERT INTO public.durable_events VALUES ('\x01a2b444ce55723d8017d09789badfdd', 8, 'ExecutionFailed', NULL, 1798320742369, 'json', '{"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"retry":{"step":2}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444ddea711ea3ef06f19854a333', 5, 'ExecutionCompleted', NULL, 1798320742408, 'json', '{"result":"hello"}');
INSERT INTO public.durable_events VALUES ('\x01a2b444e106772184ea5fea3ae132c0', 5, 'ExecutionCompleted', NULL, 1798320742918, 'json', '{"result":"hello"}');
INSERT INTO public.durable_events VALUES ('\x01a2b444e26d736f8393c70f2c1b3351', 1, 'ExecutionStarted', NULL, 1798320743021, 'json', '{"input":null}');
INSERT INTO public.durable_events VALUES ('\x01a2b444e26d736f8393c70f2c1b3351', 2, 'ValueRecorded', NULL, 1798320743056, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444e26d736f8393c70f2c1b3351', 3, 'ActivityScheduled', NULL, 1798320743056, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d1e6760db9433a47855610c3', 2, 'ActivityScheduled', NULL, 1798320738883, 'json', '{"step":1,"name":"job","input":{"label":"count","does":{"count_to":4},"holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d22670ba8d523e7fb3b3e900', 2, 'ValueRecorded', NULL, 1798320738945, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d22670ba8d523e7fb3b3e900', 3, 'ActivityScheduled', NULL, 1798320738945, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d28572d49e45f9e71481f64c', 1, 'ExecutionStarted', NULL, 1798320738952, 'json', '{"input":{"try":{"call":{"at_most_once":true,"holds":true,"label":"once"}}}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d30374df8617553a8e2a8483', 1, 'ExecutionStarted', NULL, 1798320739076, 'json', '{"input":{"all":[{"call":{"activity":"limited_job","holds":true,"label":"key:1"}},{"call":{"activity":"limited_job","holds":true,"label":"key:2"}}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d22670ba8d523e7fb3b3e900', 4, 'ActivityCompleted', 'step:2', 1798320739107, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":71}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d37672ef83f87db790cc1324', 1, 'ExecutionStarted', NULL, 1798320739195, 'json', '{"input":{"call":{"activity":"blocking_job","label":"paused"}}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d22670ba8d523e7fb3b3e900', 5, 'ExecutionCompleted', NULL, 1798320739227, 'json', '{"result":"hello"}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d425745082f9feff8dc0a533', 1, 'ExecutionStarted', NULL, 1798320739366, 'json', '{"input":{"try":{"saga":[[{"call":{"does":"fatal"}},{"holds":true,"label":"undo"}]]}}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d37672ef83f87db790cc1324', 2, 'ActivityScheduled', NULL, 1798320739379, 'json', '{"step":1,"name":"blocking_job","input":{"label":"paused","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":"blocking_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d4a771e5b42802e50d6b5fbd', 1, 'ExecutionStarted', NULL, 1798320739495, 'json', '{"input":null}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d4db717b91cbcec65aeb2344', 1, 'ExecutionStarted', NULL, 1798320739548, 'json', '{"input":{"child":{"id":"child","runs":{"receive":"a"}}}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d59177dba602092f362b5357', 1, 'ExecutionStarted', NULL, 1798320739730, 'json', '{"input":{"receive":"a"}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d425745082f9feff8dc0a533', 6, 'ActivityScheduled', NULL, 1798320739917, 'json', '{"step":3,"name":"job","input":{"label":"undo","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d4a771e5b42802e50d6b5fbd', 5, 'ExecutionCompleted', NULL, 1798320739917, 'json', '{"result":"hello"}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d66576ee84b954ca830e8470', 1, 'ExecutionStarted', NULL, 1798320739942, 'json', '{"input":{"receive":"a"}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d6b575c9a211183cd4279572', 1, 'ExecutionStarted', NULL, 1798320740021, 'json', '{"input":null}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d6fe723b9ccd0eace494d089', 1, 'ExecutionStarted', NULL, 1798320740095, 'json', '{"input":{"receive":"a"}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d6b575c9a211183cd4279572', 4, 'ActivityCompleted', 'step:2', 1798320740229, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":75}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d59177dba602092f362b5357', 2, 'CancelRequested', 'cancel:1', 1798320740277, 'json', '{"error":{"kind":"cancelled","message":"the run was cancelled","details":null,"retryable":false}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d6b575c9a211183cd4279572', 5, 'ExecutionCompleted', NULL, 1798320740319, 'json', '{"result":"hello"}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d59177dba602092f362b5357', 3, 'ExecutionCancelled', NULL, 1798320740376, 'json', '{}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d85076c6a5ca7f6b7148f6e1', 1, 'ExecutionStarted', NULL, 1798320740432, 'json', '{"input":null}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d66576ee84b954ca830e8470', 2, 'ExecutionTerminated', NULL, 1798320740421, 'json', '{"reason":"the run was terminated"}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d85076c6a5ca7f6b7148f6e1', 2, 'ValueRecorded', NULL, 1798320740480, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d85076c6a5ca7f6b7148f6e1', 3, 'ActivityScheduled', NULL, 1798320740480, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d06b74a29c79672e76f40fe5', 2, 'SignalReceived', 'signal:01a2b444-d8c9-749a-be45-61ac2efd1a0e', 1798320740554, 'json', '{"name":"b","key":"01a2b444-d8c9-749a-be45-61ac2efd1a0e","payload":2}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d85076c6a5ca7f6b7148f6e1', 4, 'ActivityCompleted', 'step:2', 1798320740601, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":69}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d92d76768784ac29cf17da6b', 1, 'ExecutionStarted', NULL, 1798320740654, 'json', '{"input":null}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d9c4705688b2adc001c215b8', 1, 'ExecutionStarted', NULL, 1798320740806, 'json', '{"input":5}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d9d970c9afa18288300a0407', 2, 'ValueRecorded', NULL, 1798320740906, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d9d970c9afa18288300a0407', 3, 'ActivityScheduled', NULL, 1798320740906, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d9c4705688b2adc001c215b8', 2, 'SignalReceived', 'signal:first', 1798320740960, 'json', '{"name":"add","key":"first","payload":2}');
INSERT INTO public.durable_events VALUES ('\x01a2b444db6571e29a022d8b3b0cf7dd', 1, 'ExecutionStarted', NULL, 1798320741222, 'json', '{"input":[5,[]]}');
INSERT INTO public.durable_events VALUES ('\x01a2b444db6571e29a022d8b3b0cf7dd', 2, 'SignalReceived', 'signal:01a2b444-dbef-7466-8ed0-d76eb14b8262', 1798320741360, 'json', '{"name":"item","key":"01a2b444-dbef-7466-8ed0-d76eb14b8262","payload":1}');
INSERT INTO public.durable_events VALUES ('\x01a2b444db6571e29a022d8b3b0cf7dd', 3, 'SignalReceived', 'signal:01a2b444-dc6d-73c5-b1c5-f11d841d6770', 1798320741486, 'json', '{"name":"item","key":"01a2b444-dc6d-73c5-b1c5-f11d841d6770","payload":2}');
INSERT INTO public.durable_events VALUES ('\x01a2b444db6571e29a022d8b3b0cf7dd', 4, 'SignalReceived', 'signal:01a2b444-dcf0-724d-a130-d94ba4d795dc', 1798320741618, 'json', '{"name":"item","key":"01a2b444-dcf0-724d-a130-d94ba4d795dc","payload":3}');
INSERT INTO public.durable_events VALUES ('\x01a2b444db6571e29a022d8b3b0cf7dd', 6, 'SignalReceived', 'signal:01a2b444-dd7b-72f5-84df-f62e4e656c76', 1798320741756, 'json', '{"name":"item","key":"01a2b444-dd7b-72f5-84df-f62e4e656c76","payload":4}');
INSERT INTO public.durable_events VALUES ('\x01a2b444ddea711ea3ef06f19854a333', 1, 'ExecutionStarted', NULL, 1798320741864, 'json', '{"input":null}');
INSERT INTO public.durable_events VALUES ('\x01a2b444ce55723d8017d09789badfdd', 5, 'ExecutionRetried', NULL, 1798320741957, 'json', '{}');
INSERT INTO public.durable_events VALUES ('\x01a2b444ce55723d8017d09789badfdd', 6, 'ActivityScheduled', NULL, 1798320741957, 'json', '{"step":2,"name":"job","input":{"label":"failed","does":"fail_until_open","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":1,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":1,"backoff_ms":1,"max_backoff_ms":1},"succeeds":1}');
INSERT INTO public.durable_events VALUES ('\x01a2b444e106772184ea5fea3ae132c0', 1, 'ExecutionStarted', NULL, 1798320742653, 'json', '{"input":null}');
INSERT INTO public.durable_events VALUES ('\x01a2b444e106772184ea5fea3ae132c0', 2, 'ValueRecorded', NULL, 1798320742760, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444e106772184ea5fea3ae132c0', 3, 'ActivityScheduled', NULL, 1798320742760, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444e26d736f8393c70f2c1b3351', 4, 'ActivityCompleted', 'step:2', 1798320743176, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":40}');
INSERT INTO public.durable_events VALUES ('\x01a2b444d6fe723b9ccd0eace494d089', 2, 'CancelRequested', 'cancel:1', 1798320743544, 'json', '{"error":{"kind":"cancelled","message":"the run was cancelled","details":null,"retryable":false}}');
INSERT INTO public.durable_events VALUES ('\x01a2b444e4d874dca46e1ebc3b0a0620', 1, 'ExecutionStarted', NULL, 1798320743642, 'json', '{"input":1.10}');
INSERT INTO public.durable_events VALUES ('\x01a2b444e51270499ac3d411fea1b0eb', 1, 'ExecutionStarted', NULL, 1798320743699, 'json', '{"input":7}');
INSERT INTO public.durable_gates VALUES ('key', 'limited_job', 1798320739184);
INSERT INTO public.durable_limits VALUES ('gateway', '{"bounds":{"overall":{"concurrency":null,"rate":{"attempts":100,"period_ms":1000}},"per_key":{"concurrency":1,"rate":null}},"activities":["limited_job","other_limited_job"]}');
INSERT INTO public.durable_notices VALUES ('keyed', 'limited_job', 548554763235, 1798320735886);
INSERT INTO public.durable_notices VALUES ('keyed', 'other_limited_job', 200243897953, 1798320735886);
INSERT INTO public.durable_notices VALUES ('paused activity', 'blocking_job', 70373764103, 1798320736484);
INSERT INTO public.durable_notices VALUES ('paused schedule', 'beat', 52653020829, 1798320743041);
INSERT INTO public.durable_notices VALUES ('priority', '2', 338702908203, 1798320743642);
INSERT INTO public.durable_permits VALUES ('gateway', 'running:key', 3556510727974695565, 2962801102979043041, 8637812216765932788, 0, 0);
INSERT INTO public.durable_permits VALUES ('gateway', 'begun', 6333956093412509127, 0, 8637812216765932788, 1000, 1798320740440);
INSERT INTO public.durable_queue VALUES ('\x01a2b444c758774c991fad1aa720849a', 1, 8236192127687542588, 'activity', 'job', 'job', '', 1798320736173, 2, 2962801102979043041, 7694875285079920347, 1798320736240, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"apart","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"no_overlap":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"no_overlap":true},"origin":1}}');
INSERT INTO public.durable_queue VALUES ('\x01a2b444c566742d91b4171fbbc92860', 0, 7639570722554575775, 'resume', '!refused', 'script', '', 1798320736402, 2, 0, 0, 1798320736372, 0, 0, 0, 0, 0, '6be3444500000003', '', NULL, NULL, '{"resume":{"seq":4}}');
INSERT INTO public.durable_queue VALUES ('\x01a2b444d0017294883ad986f997b99a', 7, 6773773596267947633, 'timer', '', '', '', 1798324338462, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"append":{"TimerCompleted":{"step":7}}}');
INSERT INTO public.durable_queue VALUES ('\x01a2b444d1657027861a12050f07e31a', 1, 6324887399666828080, 'activity', 'job', 'job', '', 1798320738754, 2, 2962801102979043041, 4809000871476831042, 1798320738799, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"held","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO public.durable_queue VALUES ('\x01a2b444d1167010a040bf8d7e2d6c04', 1, 671370406689872365, 'activity', 'job', 'job', '', 1798324338831, 2, 0, 0, 1798320738751, 1, 0, 0, 0, 0, '', '{"kind":"error","message":"the vendor is down","details":null,"retryable":true}', NULL, NULL, '{"attempt":{"input":{"label":"again","does":"nothing","holds":false,"fails":1,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":3600000,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":3600000,"max_backoff_ms":3600000},"origin":1}}');
INSERT INTO public.durable_queue VALUES ('\x01a2b444d1e6760db9433a47855610c3', 1, 7566025789757360998, 'activity', 'job', 'job', '', 1798320738883, 2, 2962801102979043041, 2943212942702620061, 1798320738902, 0, 0, 0, 0, 1, '', NULL, '2', NULL, '{"attempt":{"input":{"label":"count","does":{"count_to":4},"holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO public.durable_queue VALUES ('\x01a2b444d28572d49e45f9e71481f64c', 1, 3541115256470079212, 'activity', 'job', 'job', '', 1798320739042, 2, 2962801102979043041, 7054744086380403510, 1798320739058, 0, 0, 0, 0, 1, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"once","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"at_most_once":true},"origin":1}}');
INSERT INTO public.durable_queue VALUES ('\x01a2b444d30374df8617553a8e2a8483', 1, 4011040595973055227, 'activity', 'limited_job', 'limited_job', 'key', 1798320739159, 2, 2962801102979043041, 8637812216765932788, 1798320739184, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"key:1","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO public.durable_queue VALUES ('\x01a2b444d30374df8617553a8e2a8483', 2, 821284373391112996, 'activity', '!23eb3814f5025038a759f50ed1f602cb/limited_job', 'limited_job', 'key', 1798320739159, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"key:2","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":2}}');
INSERT INTO public.durable_queue VALUES ('\x01a2b444d37672ef83f87db790cc1324', 1, 8468485361318798305, 'activity', 'blocking_job', 'blocking_job', '', 1798320739379, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"paused","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":"blocking_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO public.durable_queue VALUES ('\x01a2b444d425745082f9feff8dc0a533', 3, 9098176277295975354, 'activity', 'job', 'job', '', 1798320739917, 2, 2962801102979043041, 6890935444762266242, 1798320739934, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"undo","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":3}}');
INSERT INTO public.durable_queue VALUES ('\x01a2b444c70571ec8f8eb88d7bb2a99a', 2, 6154545451133552271, 'timer', '', '', '', 1798320743619, 2, 0, 0, 1798320742599, 0, 0, 0, 0, 0, '', '', NULL, NULL, '{"settle":{"from":1}}');
INSERT INTO public.durable_queue VALUES ('\x01a2b444d6fe723b9ccd0eace494d089', 0, 2489627783202243190, 'resume', 'script', 'script', '', 1798320743544, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"resume":{"seq":2}}');
INSERT INTO public.durable_queue VALUES ('\x01a2b444e4d874dca46e1ebc3b0a0620', 0, 4734087721577969283, 'resume', '!2/sample.echo', 'sample.echo', '', 1798320743642, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"resume":{"seq":1}}');
INSERT INTO public.durable_queue VALUES ('\x01a2b444e51270499ac3d411fea1b0eb', 0, 3042008141954825207, 'timer', '', '', '', 4954084343701, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"append":{"CancelRequested":{"error":{"kind":"deadline","message":"the run passed its deadline of 100years","details":null,"retryable":false}}}}');
INSERT INTO public.durable_queue VALUES ('\x01a2b444e51270499ac3d411fea1b0eb', 0, 5143926157689651720, 'resume', 'sample.echo', 'sample.echo', '', 1798324343700, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"resume":{"seq":1}}');
INSERT INTO public.durable_receipts VALUES ('\x01a2b444c8e271f491d20f96f983fe98');
INSERT INTO public.durable_receipts VALUES ('\x01a2b444d7b476c78e12f83db53cfbe5');
INSERT INTO public.durable_receipts VALUES ('\x01a2b444d84272dfacb5ff145c67cab3');
INSERT INTO public.durable_receipts VALUES ('\x01a2b444de447754ba986e95b48683f6');
INSERT INTO public.durable_receipts VALUES ('\x01a2b444e281721ca11da1373080568b');
INSERT INTO public.durable_receipts VALUES ('\x01a2b444e47375d587ec125c9ba6e93b');
INSERT INTO public.durable_runs VALUES ('\x01a2b444cf777306aa02673e488dc024', 'stalled', 'script', 'stalled', 2, 2, 1, 1, 450, 0, 0, '[]', '1', '{"kind":"error","message":"the activity \"job\" has no attempts left, and waits for durable retry: the vendor is down","details":null,"retryable":true}', '', 0, NULL, 0, '', 1798320738168, 1798320738346, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2b444d06b74a29c79672e76f40fe5', 'waiting', 'script', 'running', 2, 2, 2, 1, 120, 0, 0, '["a"]', '', '', '', 0, NULL, 0, '', 1798320738413, 1798320740586, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2b444d30374df8617553a8e2a8483', 'limited', 'script', 'running', 2, 3, 1, 1, 871, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320739076, 1798320739159, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2b444c758774c991fad1aa720849a', 'apart', 'script', 'running', 2, 2, 1, 1, 429, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320736088, 1798320736173, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2b444d22670ba8d523e7fb3b3e900', 'beat@2026-12-26T21:32:18.800Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320738853, 1798320739227, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2b444c566742d91b4171fbbc92860', 'diverged', 'script', 'stalled', 2, 4, 3, 1, 187, 7639570722554575775, 0, '["a"]', '0', '{"kind":"diverged","message":"step 1 is a timer in the journal, but the code asks for the activity \"job\": roll the code back, or guard the change with Context::changed","details":null,"retryable":false}', '', 0, NULL, 0, '', 1798320735591, 1798320736402, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2b444d0017294883ad986f997b99a', 'sleeping', 'script', 'running', 2, 9, 8, 1, 966, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320738306, 1798320738461, 1798324338462, '');
INSERT INTO public.durable_runs VALUES ('\x01a2b444c70e74bdbe6b86b951a122fa', 'beat@2026-12-26T21:32:16Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320736013, 1798320736474, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2b444c784706dad5d879b01481ca0', 'unattempted', 'script', 'running', 2, 5, 4, 1, 457, 0, 0, '["a"]', '', '', '', 0, NULL, 0, '', 1798320736133, 1798320736825, 1798320736173, '');
INSERT INTO public.durable_runs VALUES ('\x01a2b444cd317095a99caff2ee7e50bc', 'completed', 'script', 'completed', 2, 8, 7, 1, 1017, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320737590, 1798320738503, 1798320738423, '');
INSERT INTO public.durable_runs VALUES ('\x01a2b444c70571ec8f8eb88d7bb2a99a', 'settling', 'script', 'running', 2, 5, 3, 1, 666, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320736005, 1798320737502, 4503599627370496, '{"undos":["job"]}');
INSERT INTO public.durable_runs VALUES ('\x01a2b444d92d76768784ac29cf17da6b', 'filed', 'filed', 'running', 2, 4, 4, 1, 417, 0, 0, '["go"]', '', '', '', 0, NULL, 0, '', 1798320740654, 1798320740906, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2b444d37672ef83f87db790cc1324', 'paused', 'script', 'running', 2, 2, 1, 1, 410, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320739195, 1798320739379, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2b444cac076a18e1fab04bd0b474c', 'beat@2026-12-26T21:32:16.800Z', 'greet', 'completed', 2, 5, 4, 1, 286, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320736955, 1798320738242, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2b444d59177dba602092f362b5357', 'cancelled', 'script', 'cancelled', 2, 3, 2, 1, 124, 0, 0, '[]', '', '{"kind":"cancelled","message":"the run was cancelled","details":null,"retryable":false}', '', 0, NULL, 0, '', 1798320739730, 1798320740376, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2b444d1167010a040bf8d7e2d6c04', 'backing-off', 'script', 'running', 2, 2, 1, 1, 409, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320738583, 1798320738693, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2b444d0707286bc8be8010691883c', 'beat@2026-12-26T21:32:18.400Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320738416, 1798320738754, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2b444d1657027861a12050f07e31a', 'held', 'script', 'running', 2, 2, 1, 1, 373, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320738663, 1798320738754, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2b444d1e6760db9433a47855610c3', 'checkpointed', 'script', 'running', 2, 2, 1, 1, 390, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320738791, 1798320738883, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2b444d4db717b91cbcec65aeb2344', 'parent', 'script', 'running', 2, 2, 1, 1, 192, 0, 1, '[]', '', '', '', 0, NULL, 0, '', 1798320739548, 1798320739782, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2b444d28572d49e45f9e71481f64c', 'at-most-once', 'script', 'running', 2, 2, 1, 1, 420, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320738952, 1798320739042, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2b444d4a771e5b42802e50d6b5fbd', 'beat@2026-12-26T21:32:19.400Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320739495, 1798320739917, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2b444d425745082f9feff8dc0a533', 'undoing', 'script', 'running', 2, 6, 5, 1, 919, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320739366, 1798320739917, 4503599627370496, '{"undos":["job"]}');
INSERT INTO public.durable_runs VALUES ('\x01a2b444d50b7560ae760347f59ae412', 'child', 'script', 'running', 2, 1, 1, 1, 25, 0, 0, '["a"]', '', '', '', 0, '\x01a2b444d4db717b91cbcec65aeb2344', 1, '"cancel"', 1798320739782, 1798320739917, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2b444d66576ee84b954ca830e8470', 'terminated', 'script', 'terminated', 2, 2, 1, 1, 60, 0, 0, '["a"]', '', '{"kind":"terminated","message":"the run was terminated","details":null,"retryable":false}', '', 0, NULL, 0, '', 1798320739942, 1798320740421, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2b444d6b575c9a211183cd4279572', 'beat@2026-12-26T21:32:20Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320740021, 1798320740319, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2b444d85076c6a5ca7f6b7148f6e1', 'beat@2026-12-26T21:32:20.400Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320740432, 1798320740710, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2b444d9d970c9afa18288300a0407', 'beat@2026-12-26T21:32:20.800Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320740821, 1798320741066, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2b444d9c4705688b2adc001c215b8', 'counter', 'counter', 'running', 2, 3, 2, 1, 77, 0, 0, '["add"]', '', '', '', 0, NULL, 0, '', 1798320740806, 1798320741047, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2b444ddea711ea3ef06f19854a333', 'beat@2026-12-26T21:32:21.800Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320741864, 1798320742408, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2b444db7b7319bd1489f0f53a6280', 'beat@2026-12-26T21:32:21.200Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320741240, 1798320741618, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2b444db6571e29a022d8b3b0cf7dd', 'continued', 'collect', 'running', 2, 6, 6, 5, 137, 0, 0, '["item"]', '', '', '', 0, NULL, 0, '', 1798320741222, 1798320742092, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2b444e106772184ea5fea3ae132c0', 'beat@2026-12-26T21:32:22.600Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320742653, 1798320742918, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2b444d6fe723b9ccd0eace494d089', 'cancelling', 'script', 'running', 2, 2, 1, 1, 122, 2489627783202243190, 0, '["a"]', '', '', '', 0, NULL, 0, '', 1798320740095, 1798320743544, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2b444ce55723d8017d09789badfdd', 'failed', 'script', 'failed', 2, 8, 6, 1, 1265, 0, 0, '[]', '', '{"kind":"error","message":"the vendor is down","details":null,"retryable":true}', '', 0, NULL, 0, '', 1798320737888, 1798320742369, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2b444e26d736f8393c70f2c1b3351', 'beat@2026-12-26T21:32:23Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320743021, 1798320743234, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2b444e4d874dca46e1ebc3b0a0620', 'queued', 'sample.echo', 'running', 2, 1, 0, 1, 14, 4734087721577969283, 0, '[]', '', '', 'trace', 2, NULL, 0, '', 1798320743642, 1798320743642, 4503599627370496, '');
INSERT INTO public.durable_runs VALUES ('\x01a2b444e51270499ac3d411fea1b0eb', 'delayed', 'sample.echo', 'running', 2, 1, 0, 1, 11, 5143926157689651720, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320743699, 1798320743699, 4954084343701, '');
INSERT INTO public.durable_schedules VALUES ('beat', 1798320743600, 1798320743000, '{"workflow":"greet","input":null,"when":{"every_ms":200},"timezone":null,"overlap":"skip","catch_up":"latest","priority":0}');
INSERT INTO public.durable_schema VALUES (1, 1);
INSERT INTO public.durable_schema VALUES (2, 1);
INSERT INTO public.durable_stragglers VALUES ('\x01a2b444c70571ec8f8eb88d7bb2a99a', 1, 4471717592075871517, 2962801102979043041, 0, 'blocking_job', 1798320737502);
INSERT INTO public.durable_tallies VALUES (4968716907444861457, 7, 2, 4, 1, 0, 0, 2, 4, 1, 1798320720000);
INSERT INTO public.durable_tallies VALUES (2318037075225304233, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320738791);
INSERT INTO public.durable_tallies VALUES (6143312304191585280, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320738853);
INSERT INTO public.durable_tallies VALUES (2423936845122340486, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320738952);
INSERT INTO public.durable_tallies VALUES (3437506332451077797, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320739076);
INSERT INTO public.durable_tallies VALUES (749410472502221934, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320739195);
INSERT INTO public.durable_tallies VALUES (582558696102645729, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798320739227);
INSERT INTO public.durable_tallies VALUES (4633042246255891081, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320739366);
INSERT INTO public.durable_tallies VALUES (8073442867895402180, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320739495);
INSERT INTO public.durable_tallies VALUES (3509163066557881336, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320739548);
INSERT INTO public.durable_tallies VALUES (5895113192812059473, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1798320739634);
INSERT INTO public.durable_tallies VALUES (6965238014505115187, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320739730);
INSERT INTO public.durable_tallies VALUES (2232632983704508946, 1, 0, 0, 0, 0, 0, -1, 0, 0, 1798320739782);
INSERT INTO public.durable_tallies VALUES (8398317823183894073, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798320739917);
INSERT INTO public.durable_tallies VALUES (7336192832620488530, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320739942);
INSERT INTO public.durable_tallies VALUES (4594028454394115136, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320740021);
INSERT INTO public.durable_tallies VALUES (6177260329720840982, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320740095);
INSERT INTO public.durable_tallies VALUES (1182397947709861373, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798320740319);
INSERT INTO public.durable_tallies VALUES (7608258823907194730, -1, 0, 0, 0, 1, 0, 0, 0, 0, 1798320740376);
INSERT INTO public.durable_tallies VALUES (9202222793153780531, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320740432);
INSERT INTO public.durable_tallies VALUES (2989320133505669694, -1, 0, 0, 0, 0, 1, 0, 0, 0, 1798320740421);
INSERT INTO public.durable_tallies VALUES (6117142465004542450, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320740654);
INSERT INTO public.durable_tallies VALUES (5757002200744495652, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798320740710);
INSERT INTO public.durable_tallies VALUES (8649849575640677920, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320740806);
INSERT INTO public.durable_tallies VALUES (9009457116696346917, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320740821);
INSERT INTO public.durable_tallies VALUES (3015673831247236167, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798320741066);
INSERT INTO public.durable_tallies VALUES (9114691670799479515, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320741222);
INSERT INTO public.durable_tallies VALUES (374740296428658737, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320741240);
INSERT INTO public.durable_tallies VALUES (7445041302307523495, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798320741618);
INSERT INTO public.durable_tallies VALUES (8353964537823891884, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320741864);
INSERT INTO public.durable_tallies VALUES (5852753263308350219, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1798320741957);
INSERT INTO public.durable_tallies VALUES (3390870152879185043, -1, 0, 0, 1, 0, 0, 0, 0, 1, 1798320742369);
INSERT INTO public.durable_tallies VALUES (538335192380802198, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798320742408);
INSERT INTO public.durable_tallies VALUES (3499892217101173507, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320742653);
INSERT INTO public.durable_tallies VALUES (2871153098229230799, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798320742918);
INSERT INTO public.durable_tallies VALUES (3074683484120981080, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320743021);
INSERT INTO public.durable_tallies VALUES (4928455314574042993, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798320743234);
INSERT INTO public.durable_tallies VALUES (7746363289141828350, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320743642);
INSERT INTO public.durable_tallies VALUES (1553133459189869408, 1, 0, 0, 0, 0, 0, 1, 0, 0, 1798320743699);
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
INSERT INTO public.durable_workers VALUES (2962801102979043041, 'old-host', 4645, 'all', 'new', '[["workflow","calls_command"],["workflow","collect"],["workflow","counter"],["workflow","filed"],["workflow","greet"],["workflow","new_script"],["workflow","sample.chain"],["workflow","sample.echo"],["workflow","sample.fanout"],["workflow","sample.order"],["workflow","script"],["schedule","beat"],["activity","blocking_job"],["activity","greet"],["activity","job"],["activity","limited_job"],["activity","other_limited_job"],["activity","sample.add_one"],["activity","sample.charge"],["activity","sample.refund"],["activity","sample.release"],["activity","sample.reserve"],["activity","sample.return_input"],["activity","sample.ship"]]', 0, 0, 1798320735930, 3000, NULL);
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
