CREATE TABLE `durable_answers` (
  `id` bigint NOT NULL,
  `expires_at` bigint NOT NULL,
  `body` longtext COLLATE utf8mb4_bin NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
CREATE TABLE `durable_events` (
  `run_key` binary(16) NOT NULL,
  `seq` bigint NOT NULL,
  `type` varbinary(255) NOT NULL,
  `once` varbinary(255) DEFAULT NULL,
  `recorded_at` bigint NOT NULL,
  `encoding` varbinary(255) NOT NULL DEFAULT 'json',
  `body` longtext COLLATE utf8mb4_bin NOT NULL,
  PRIMARY KEY (`run_key`,`seq`),
  UNIQUE KEY `durable_events_once` (`run_key`,`once`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_events VALUES (0x01A2BBAF214172C7BDF387613442CEE2, 1, 'ExecutionStarted', NULL, 1798445146436, 'json', '{"input":{"seq":[{"deploy":[{"sleep":0},{"call":{"label":"new"}}]},{"receive":"a"}]}}');
INSERT INTO durable_events VALUES (0x01A2BBAF214172C7BDF387613442CEE2, 2, 'TimerScheduled', NULL, 1798445146498, 'json', '{"step":1,"delay_ms":0}');
INSERT INTO durable_events VALUES (0x01A2BBAF214172C7BDF387613442CEE2, 3, 'TimerCompleted', 'step:1', 1798445146570, 'json', '{"step":1}');
INSERT INTO durable_events VALUES (0x01A2BBAF214172C7BDF387613442CEE2, 4, 'SignalReceived', 'signal:01a2bbaf-23a6-70ea-a788-ed3ab83e2e04', 1798445147047, 'json', '{"name":"a","key":"01a2bbaf-23a6-70ea-a788-ed3ab83e2e04","payload":1}');
INSERT INTO durable_events VALUES (0x01A2BBAF22B1746A9A568B70D61BFADB, 1, 'ExecutionStarted', NULL, 1798445146805, 'json', '{"input":{"try":{"saga":[[{"any":[{"call":{"activity":"blocking_job","does":"block_thread","holds":true,"label":"stubborn"}},{"receive":"a"}]},{"label":"late"}],["fail",{"label":"never"}]]}}}');
INSERT INTO durable_events VALUES (0x01A2BBAF22B1746A9A568B70D61BFADB, 2, 'ActivityScheduled', NULL, 1798445146869, 'json', '{"step":1,"name":"blocking_job","input":{"label":"stubborn","does":"block_thread","holds":true,"fails":0,"takes_ms":0,"activity":"blocking_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2BBAF22B1746A9A568B70D61BFADB, 3, 'SignalReceived', 'signal:01a2bbaf-2473-7270-9854-52779df54d38', 1798445147252, 'json', '{"name":"a","key":"01a2bbaf-2473-7270-9854-52779df54d38","payload":null}');
INSERT INTO durable_events VALUES (0x01A2BBAF22B1746A9A568B70D61BFADB, 4, 'StepCancelled', 'step:1', 1798445147404, 'json', '{"step":1}');
INSERT INTO durable_events VALUES (0x01A2BBAF22B1746A9A568B70D61BFADB, 5, 'TimerScheduled', NULL, 1798445147404, 'json', '{"step":2,"delay_ms":0,"settles_from":1}');
INSERT INTO durable_events VALUES (0x01A2BBAF22C071D99BB7F581D66A619A, 1, 'ExecutionStarted', NULL, 1798445146811, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2BBAF22C071D99BB7F581D66A619A, 2, 'ValueRecorded', NULL, 1798445146913, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2BBAF22C071D99BB7F581D66A619A, 3, 'ActivityScheduled', NULL, 1798445146913, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2BBAF22C071D99BB7F581D66A619A, 4, 'ActivityCompleted', 'step:2', 1798445146991, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":32}');
INSERT INTO durable_events VALUES (0x01A2BBAF22C071D99BB7F581D66A619A, 5, 'ExecutionCompleted', NULL, 1798445147113, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2BBAF22F07717AD1FEE22EB1D5EFA, 1, 'ExecutionStarted', NULL, 1798445146869, 'json', '{"input":{"call":{"holds":true,"label":"apart","no_overlap":true}}}');
INSERT INTO durable_events VALUES (0x01A2BBAF22F07717AD1FEE22EB1D5EFA, 2, 'ActivityScheduled', NULL, 1798445146946, 'json', '{"step":1,"name":"job","input":{"label":"apart","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"no_overlap":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"no_overlap":true}}');
INSERT INTO durable_events VALUES (0x01A2BBAF233E75D495482E7041167A46, 1, 'ExecutionStarted', NULL, 1798445146950, 'json', '{"input":{"seq":[{"timeout":[0,{"call":{"activity":"new_job"}}]},{"receive":"a"}]}}');
INSERT INTO durable_events VALUES (0x01A2BBAF233E75D495482E7041167A46, 2, 'TimerScheduled', NULL, 1798445147066, 'json', '{"step":1,"delay_ms":0}');
INSERT INTO durable_events VALUES (0x01A2BBAF233E75D495482E7041167A46, 3, 'ActivityScheduled', NULL, 1798445147066, 'json', '{"step":2,"name":"new_job","input":{"label":"","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":"new_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2BBAF233E75D495482E7041167A46, 4, 'TimerCompleted', 'step:1', 1798445147173, 'json', '{"step":1}');
INSERT INTO durable_events VALUES (0x01A2BBAF233E75D495482E7041167A46, 5, 'StepCancelled', 'step:2', 1798445147404, 'json', '{"step":2,"unattempted":true}');
INSERT INTO durable_events VALUES (0x01A2BBAF245073C2B9EB03DE2C582FB6, 1, 'ExecutionStarted', NULL, 1798445147215, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2BBAF245073C2B9EB03DE2C582FB6, 2, 'ValueRecorded', NULL, 1798445147338, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2BBAF245073C2B9EB03DE2C582FB6, 3, 'ActivityScheduled', NULL, 1798445147338, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2BBAF245073C2B9EB03DE2C582FB6, 4, 'ActivityCompleted', 'step:2', 1798445147514, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":38}');
INSERT INTO durable_events VALUES (0x01A2BBAF245073C2B9EB03DE2C582FB6, 5, 'ExecutionCompleted', NULL, 1798445147687, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2BBAF24DE7734974FA95CEA1D4FD0, 1, 'ExecutionStarted', NULL, 1798445147361, 'json', '{"input":{"seq":[{"call":{"label":"é\\n\'\\\\"}},{"catch":{"does":"decline"}},{"sleep":1}]}}');
INSERT INTO durable_events VALUES (0x01A2BBAF24DE7734974FA95CEA1D4FD0, 2, 'ActivityScheduled', NULL, 1798445147514, 'json', '{"step":1,"name":"job","input":{"label":"é\\n\'\\\\","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2BBAF24DE7734974FA95CEA1D4FD0, 3, 'ActivityCompleted', 'step:1', 1798445147687, 'json', '{"step":1,"result":"é\\n\'\\\\","attempt":1,"interruptions":0,"took_ms":7}');
INSERT INTO durable_events VALUES (0x01A2BBAF24DE7734974FA95CEA1D4FD0, 4, 'ActivityScheduled', NULL, 1798445147846, 'json', '{"step":2,"name":"job","input":{"label":"","does":"decline","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2BBAF24DE7734974FA95CEA1D4FD0, 5, 'ActivityFailed', 'step:2', 1798445147905, 'json', '{"step":2,"error":{"kind":"typed","message":"{\\"code\\":51}","details":{"code":51},"retryable":false},"attempt":1,"interruptions":0,"took_ms":1}');
INSERT INTO durable_events VALUES (0x01A2BBAF24DE7734974FA95CEA1D4FD0, 6, 'TimerScheduled', NULL, 1798445148040, 'json', '{"step":3,"delay_ms":1}');
INSERT INTO durable_events VALUES (0x01A2BBAF24DE7734974FA95CEA1D4FD0, 7, 'TimerCompleted', 'step:3', 1798445148151, 'json', '{"step":3}');
INSERT INTO durable_events VALUES (0x01A2BBAF24DE7734974FA95CEA1D4FD0, 8, 'ExecutionCompleted', NULL, 1798445148373, 'json', '{"result":["é\\n\'\\\\",51,null]}');
INSERT INTO durable_events VALUES (0x01A2BBAF254570B18B4117500F7CA6BC, 1, 'ExecutionStarted', NULL, 1798445147476, 'json', '{"input":{"call":{"attempts":1,"does":"fail_until_open","label":"failed","stalls":false}}}');
INSERT INTO durable_events VALUES (0x01A2BBAF254570B18B4117500F7CA6BC, 2, 'ActivityScheduled', NULL, 1798445147573, 'json', '{"step":1,"name":"job","input":{"label":"failed","does":"fail_until_open","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":1,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":1,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2BBAF254570B18B4117500F7CA6BC, 3, 'ActivityFailed', 'step:1', 1798445147687, 'json', '{"step":1,"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"attempt":1,"interruptions":0,"took_ms":4}');
INSERT INTO durable_events VALUES (0x01A2BBAF254570B18B4117500F7CA6BC, 4, 'ExecutionFailed', NULL, 1798445147846, 'json', '{"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"retry":{"step":1}}');
INSERT INTO durable_events VALUES (0x01A2BBAF254570B18B4117500F7CA6BC, 5, 'ExecutionRetried', NULL, 1798445149498, 'json', '{}');
INSERT INTO durable_events VALUES (0x01A2BBAF254570B18B4117500F7CA6BC, 6, 'ActivityScheduled', NULL, 1798445149498, 'json', '{"step":2,"name":"job","input":{"label":"failed","does":"fail_until_open","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":1,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":1,"backoff_ms":1,"max_backoff_ms":1},"succeeds":1}');
INSERT INTO durable_events VALUES (0x01A2BBAF254570B18B4117500F7CA6BC, 7, 'ActivityFailed', 'step:2', 1798445149540, 'json', '{"step":2,"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"attempt":1,"interruptions":0,"took_ms":0}');
INSERT INTO durable_events VALUES (0x01A2BBAF254570B18B4117500F7CA6BC, 8, 'ExecutionFailed', NULL, 1798445149571, 'json', '{"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"retry":{"step":2}}');
INSERT INTO durable_events VALUES (0x01A2BBAF259B73148BA31A65F4DD721F, 1, 'ExecutionStarted', NULL, 1798445147553, 'json', '{"input":{"call":{"attempts":1,"does":"fail_until_open","label":"stalled","stalls":true}}}');
INSERT INTO durable_events VALUES (0x01A2BBAF259B73148BA31A65F4DD721F, 2, 'ActivityScheduled', NULL, 1798445147687, 'json', '{"step":1,"name":"job","input":{"label":"stalled","does":"fail_until_open","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":1,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":true},"policy":{"attempts":1,"backoff_ms":1,"max_backoff_ms":1,"stall_when_exhausted":true}}');
INSERT INTO durable_events VALUES (0x01A2BBAF25CC76EB9C8EF99DAE2B62B2, 1, 'ExecutionStarted', NULL, 1798445147599, 'json', '{"input":{"seq":["record",{"sleep":3600000}]}}');
INSERT INTO durable_events VALUES (0x01A2BBAF25CC76EB9C8EF99DAE2B62B2, 2, 'ValueRecorded', NULL, 1798445147762, 'json', '{"step":1,"name":"now","value":1798445147662}');
INSERT INTO durable_events VALUES (0x01A2BBAF25CC76EB9C8EF99DAE2B62B2, 3, 'ValueRecorded', NULL, 1798445147762, 'json', '{"step":2,"name":"pid","value":23048}');
INSERT INTO durable_events VALUES (0x01A2BBAF25CC76EB9C8EF99DAE2B62B2, 4, 'ValueRecorded', NULL, 1798445147762, 'json', '{"step":3,"name":"nothing","value":1}');
INSERT INTO durable_events VALUES (0x01A2BBAF25CC76EB9C8EF99DAE2B62B2, 5, 'ValueRecorded', NULL, 1798445147762, 'json', '{"step":4,"name":"random","value":10378023545024707342}');
INSERT INTO durable_events VALUES (0x01A2BBAF25CC76EB9C8EF99DAE2B62B2, 6, 'ValueRecorded', NULL, 1798445147762, 'json', '{"step":5,"name":"uuid","value":"0d4e6150-7b4d-49f1-b2b4-a10c6b3ff8ec"}');
INSERT INTO durable_events VALUES (0x01A2BBAF25CC76EB9C8EF99DAE2B62B2, 7, 'ActivityScheduled', NULL, 1798445147762, 'json', '{"step":6,"name":"job","input":{"label":"{\\"nothing\\":1,\\"now\\":1798445147662,\\"pid\\":23048,\\"random\\":10378023545024707342,\\"uuid\\":\\"0d4e6150-7b4d-49f1-b2b4-a10c6b3ff8ec\\"}","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2BBAF25CC76EB9C8EF99DAE2B62B2, 8, 'ActivityCompleted', 'step:6', 1798445147872, 'json', '{"step":6,"result":"{\\"nothing\\":1,\\"now\\":1798445147662,\\"pid\\":23048,\\"random\\":10378023545024707342,\\"uuid\\":\\"0d4e6150-7b4d-49f1-b2b4-a10c6b3ff8ec\\"}","attempt":1,"interruptions":0,"took_ms":1}');
INSERT INTO durable_events VALUES (0x01A2BBAF25CC76EB9C8EF99DAE2B62B2, 9, 'TimerScheduled', NULL, 1798445148040, 'json', '{"step":7,"delay_ms":3600000}');
INSERT INTO durable_events VALUES (0x01A2BBAF262E73A98BD61234DC7D9C93, 1, 'ExecutionStarted', NULL, 1798445147697, 'json', '{"input":{"seq":[{"receive":"a"},{"receive":"b"}]}}');
INSERT INTO durable_events VALUES (0x01A2BBAF262E73A98BD61234DC7D9C93, 2, 'SignalReceived', 'signal:01a2bbaf-2ac9-720c-91e0-11e4c76fbf83', 1798445148873, 'json', '{"name":"b","key":"01a2bbaf-2ac9-720c-91e0-11e4c76fbf83","payload":2}');
INSERT INTO durable_events VALUES (0x01A2BBAF267E7007A26A183439F8138F, 1, 'ExecutionStarted', NULL, 1798445147776, 'json', '{"input":{"call":{"backoff_ms":3600000,"fails":1,"label":"again"}}}');
INSERT INTO durable_events VALUES (0x01A2BBAF267E7007A26A183439F8138F, 2, 'ActivityScheduled', NULL, 1798445147872, 'json', '{"step":1,"name":"job","input":{"label":"again","does":"nothing","holds":false,"fails":1,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":3600000,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":3600000,"max_backoff_ms":3600000}}');
INSERT INTO durable_events VALUES (0x01A2BBAF26A972C99EA68C78CB7B4C34, 1, 'ExecutionStarted', NULL, 1798445147816, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2BBAF26A972C99EA68C78CB7B4C34, 2, 'ValueRecorded', NULL, 1798445147967, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2BBAF26A972C99EA68C78CB7B4C34, 3, 'ActivityScheduled', NULL, 1798445147967, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2BBAF26A972C99EA68C78CB7B4C34, 4, 'ActivityCompleted', 'step:2', 1798445148084, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":46}');
INSERT INTO durable_events VALUES (0x01A2BBAF26A972C99EA68C78CB7B4C34, 5, 'ExecutionCompleted', NULL, 1798445148312, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2BBAF26D4719DBA6C2993036F44A1, 1, 'ExecutionStarted', NULL, 1798445147863, 'json', '{"input":{"call":{"holds":true,"label":"held"}}}');
INSERT INTO durable_events VALUES (0x01A2BBAF26D4719DBA6C2993036F44A1, 2, 'ActivityScheduled', NULL, 1798445148040, 'json', '{"step":1,"name":"job","input":{"label":"held","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2BBAF272370AE82537269B4287408, 1, 'ExecutionStarted', NULL, 1798445147941, 'json', '{"input":{"call":{"does":{"count_to":4},"label":"count"}}}');
INSERT INTO durable_events VALUES (0x01A2BBAF272370AE82537269B4287408, 2, 'ActivityScheduled', NULL, 1798445148040, 'json', '{"step":1,"name":"job","input":{"label":"count","does":{"count_to":4},"holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2BBAF277177B48B58D78CEAE4991A, 1, 'ExecutionStarted', NULL, 1798445148026, 'json', '{"input":{"try":{"call":{"at_most_once":true,"holds":true,"label":"once"}}}}');
INSERT INTO durable_events VALUES (0x01A2BBAF277177B48B58D78CEAE4991A, 2, 'ActivityScheduled', NULL, 1798445148151, 'json', '{"step":1,"name":"job","input":{"label":"once","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"at_most_once":true}}');
INSERT INTO durable_events VALUES (0x01A2BBAF27E675B0885F835D22501F6D, 1, 'ExecutionStarted', NULL, 1798445148146, 'json', '{"input":{"all":[{"call":{"activity":"limited_job","holds":true,"label":"key:1"}},{"call":{"activity":"limited_job","holds":true,"label":"key:2"}}]}}');
INSERT INTO durable_events VALUES (0x01A2BBAF27E675B0885F835D22501F6D, 2, 'ActivityScheduled', NULL, 1798445148373, 'json', '{"step":1,"name":"limited_job","input":{"label":"key:1","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"limit_key":"key"}');
INSERT INTO durable_events VALUES (0x01A2BBAF27E675B0885F835D22501F6D, 3, 'ActivityScheduled', NULL, 1798445148373, 'json', '{"step":2,"name":"limited_job","input":{"label":"key:2","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"limit_key":"key"}');
INSERT INTO durable_events VALUES (0x01A2BBAF281C77F383A2687D055ACE34, 1, 'ExecutionStarted', NULL, 1798445148189, 'json', '{"input":{"call":{"activity":"blocking_job","label":"paused"}}}');
INSERT INTO durable_events VALUES (0x01A2BBAF281C77F383A2687D055ACE34, 2, 'ActivityScheduled', NULL, 1798445148373, 'json', '{"step":1,"name":"blocking_job","input":{"label":"paused","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":"blocking_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2BBAF28A070D0BDDD733B63AD01AD, 1, 'ExecutionStarted', NULL, 1798445148326, 'json', '{"input":{"try":{"saga":[[{"call":{"does":"fatal"}},{"holds":true,"label":"undo"}]]}}}');
INSERT INTO durable_events VALUES (0x01A2BBAF28A070D0BDDD733B63AD01AD, 2, 'ActivityScheduled', NULL, 1798445148456, 'json', '{"step":1,"name":"job","input":{"label":"","does":"fatal","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2BBAF28A070D0BDDD733B63AD01AD, 3, 'ActivityFailed', 'step:1', 1798445148658, 'json', '{"step":1,"error":{"kind":"error","message":"no such account","details":null,"retryable":false},"attempt":1,"interruptions":0,"took_ms":8}');
INSERT INTO durable_events VALUES (0x01A2BBAF28A070D0BDDD733B63AD01AD, 4, 'TimerScheduled', NULL, 1798445148824, 'json', '{"step":2,"delay_ms":0,"settles_from":1}');
INSERT INTO durable_events VALUES (0x01A2BBAF28A070D0BDDD733B63AD01AD, 5, 'TimerCompleted', 'step:2', 1798445148895, 'json', '{"step":2}');
INSERT INTO durable_events VALUES (0x01A2BBAF28A070D0BDDD733B63AD01AD, 6, 'ActivityScheduled', NULL, 1798445148928, 'json', '{"step":3,"name":"job","input":{"label":"undo","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2BBAF28FB71D48531B1E804FA36ED, 1, 'ExecutionStarted', NULL, 1798445148421, 'json', '{"input":{"child":{"id":"child","runs":{"receive":"a"}}}}');
INSERT INTO durable_events VALUES (0x01A2BBAF28FB71D48531B1E804FA36ED, 2, 'ChildScheduled', NULL, 1798445148518, 'json', '{"step":1,"name":"script","id":"child","key":"01a2bbaf-2944-7e86-9d6a-369a9529ccf5","input":{"receive":"a"},"on_parent_close":"cancel"}');
INSERT INTO durable_events VALUES (0x01A2BBAF293E76E28E5FA4A9E266CDCB, 1, 'ExecutionStarted', NULL, 1798445148455, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2BBAF293E76E28E5FA4A9E266CDCB, 2, 'ValueRecorded', NULL, 1798445148561, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2BBAF293E76E28E5FA4A9E266CDCB, 3, 'ActivityScheduled', NULL, 1798445148561, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2BBAF293E76E28E5FA4A9E266CDCB, 4, 'ActivityCompleted', 'step:2', 1798445148743, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":38}');
INSERT INTO durable_events VALUES (0x01A2BBAF293E76E28E5FA4A9E266CDCB, 5, 'ExecutionCompleted', NULL, 1798445148860, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2BBAF29447E869D6A369A9529CCF5, 1, 'ExecutionStarted', NULL, 1798445148518, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2BBAF295071D2802D1101171933E3, 1, 'ExecutionStarted', NULL, 1798445148499, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2BBAF295071D2802D1101171933E3, 2, 'CancelRequested', 'cancel:1', 1798445148701, 'json', '{"error":{"kind":"cancelled","message":"the run was cancelled","details":null,"retryable":false}}');
INSERT INTO durable_events VALUES (0x01A2BBAF295071D2802D1101171933E3, 3, 'ExecutionCancelled', NULL, 1798445148824, 'json', '{}');
INSERT INTO durable_events VALUES (0x01A2BBAF29877543B99612EFCDBF4DD0, 1, 'ExecutionStarted', NULL, 1798445148553, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2BBAF29877543B99612EFCDBF4DD0, 2, 'ExecutionTerminated', NULL, 1798445148792, 'json', '{"reason":"the run was terminated"}');
INSERT INTO durable_events VALUES (0x01A2BBAF29C77492BD3A5B3AB5556B39, 1, 'ExecutionStarted', NULL, 1798445148625, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2BBAF29C77492BD3A5B3AB5556B39, 2, 'CancelRequested', 'cancel:1', 1798445150046, 'json', '{"error":{"kind":"cancelled","message":"the run was cancelled","details":null,"retryable":false}}');
INSERT INTO durable_events VALUES (0x01A2BBAF2B1E702DA0A162FB142D0B85, 1, 'ExecutionStarted', NULL, 1798445148962, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2BBAF2B1E702DA0A162FB142D0B85, 2, 'ValueRecorded', NULL, 1798445149001, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"},"id":"greet"},{"does":{"signal":{"name":"go","expect":null,"timeout_ms":null,"continues":false}},"id":"go"},{"does":{"activity":"greet"},"id":"again"}]}}');
INSERT INTO durable_events VALUES (0x01A2BBAF2B1E702DA0A162FB142D0B85, 3, 'ActivityScheduled', NULL, 1798445149001, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2BBAF2B1E702DA0A162FB142D0B85, 4, 'ActivityCompleted', 'step:2', 1798445149089, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":32}');
INSERT INTO durable_events VALUES (0x01A2BBAF2B5C71A0AC35D86F1A54C66A, 1, 'ExecutionStarted', NULL, 1798445149020, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2BBAF2B5C71A0AC35D86F1A54C66A, 2, 'ValueRecorded', NULL, 1798445149089, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2BBAF2B5C71A0AC35D86F1A54C66A, 3, 'ActivityScheduled', NULL, 1798445149089, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2BBAF2B5C71A0AC35D86F1A54C66A, 4, 'ActivityCompleted', 'step:2', 1798445149198, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":32}');
INSERT INTO durable_events VALUES (0x01A2BBAF2B5C71A0AC35D86F1A54C66A, 5, 'ExecutionCompleted', NULL, 1798445149269, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2BBAF2B5F702DA0B1711BDA786A63, 1, 'ExecutionStarted', NULL, 1798445149031, 'json', '{"input":5}');
INSERT INTO durable_events VALUES (0x01A2BBAF2B5F702DA0B1711BDA786A63, 2, 'SignalReceived', 'signal:first', 1798445149098, 'json', '{"name":"add","key":"first","payload":2}');
INSERT INTO durable_events VALUES (0x01A2BBAF2B5F702DA0B1711BDA786A63, 3, 'SignalAnswered', 'answer:first', 1798445149135, 'json', '{"key":"first","answer":2}');
INSERT INTO durable_events VALUES (0x01A2BBAF2C1E76679F7664C78ADEB10E, 1, 'ExecutionStarted', NULL, 1798445149217, 'json', '{"input":[5,[]]}');
INSERT INTO durable_events VALUES (0x01A2BBAF2C1E76679F7664C78ADEB10E, 2, 'SignalReceived', 'signal:01a2bbaf-2c4e-7609-9a2b-a1579d09b5f6', 1798445149262, 'json', '{"name":"item","key":"01a2bbaf-2c4e-7609-9a2b-a1579d09b5f6","payload":1}');
INSERT INTO durable_events VALUES (0x01A2BBAF2C1E76679F7664C78ADEB10E, 3, 'SignalReceived', 'signal:01a2bbaf-2c93-702e-ae74-e4ca59896675', 1798445149332, 'json', '{"name":"item","key":"01a2bbaf-2c93-702e-ae74-e4ca59896675","payload":2}');
INSERT INTO durable_events VALUES (0x01A2BBAF2C1E76679F7664C78ADEB10E, 4, 'SignalReceived', 'signal:01a2bbaf-2cd0-728d-af88-4b846b72f76e', 1798445149394, 'json', '{"name":"item","key":"01a2bbaf-2cd0-728d-af88-4b846b72f76e","payload":3}');
INSERT INTO durable_events VALUES (0x01A2BBAF2C1E76679F7664C78ADEB10E, 5, 'SignalReceived', 'signal:01a2bbaf-2d04-7041-b381-7eeddf58f7a1', 1798445149444, 'json', '{"name":"item","key":"01a2bbaf-2d04-7041-b381-7eeddf58f7a1","payload":4}');
INSERT INTO durable_events VALUES (0x01A2BBAF2C1E76679F7664C78ADEB10E, 6, 'ExecutionContinued', NULL, 1798445149471, 'json', '{"input":[5,[1,2,3]],"first_step":1,"unreceived":[5],"changes":[]}');
INSERT INTO durable_events VALUES (0x01A2BBAF2CE57579913105C6DD9B6D82, 1, 'ExecutionStarted', NULL, 1798445149410, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2BBAF2CE57579913105C6DD9B6D82, 2, 'ValueRecorded', NULL, 1798445149444, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2BBAF2CE57579913105C6DD9B6D82, 3, 'ActivityScheduled', NULL, 1798445149444, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2BBAF2CE57579913105C6DD9B6D82, 4, 'ActivityCompleted', 'step:2', 1798445149499, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":22}');
INSERT INTO durable_events VALUES (0x01A2BBAF2CE57579913105C6DD9B6D82, 5, 'ExecutionCompleted', NULL, 1798445149551, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2BBAF2DAF776F9B1D270B1E4BBBDC, 1, 'ExecutionStarted', NULL, 1798445149614, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2BBAF2DAF776F9B1D270B1E4BBBDC, 2, 'ValueRecorded', NULL, 1798445149659, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2BBAF2DAF776F9B1D270B1E4BBBDC, 3, 'ActivityScheduled', NULL, 1798445149659, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2BBAF2DAF776F9B1D270B1E4BBBDC, 4, 'ActivityCompleted', 'step:2', 1798445149721, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":21}');
INSERT INTO durable_events VALUES (0x01A2BBAF2DAF776F9B1D270B1E4BBBDC, 5, 'ExecutionCompleted', NULL, 1798445149750, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2BBAF2F7875AA98FB722BAED7D47F, 1, 'ExecutionStarted', NULL, 1798445150073, 'json', '{"input":1.10}');
INSERT INTO durable_events VALUES (0x01A2BBAF2F8F70C8876860C1460AC4DC, 1, 'ExecutionStarted', NULL, 1798445150096, 'json', '{"input":7}');
CREATE TABLE `durable_gates` (
  `limit_key` varbinary(255) NOT NULL,
  `lane` varbinary(255) NOT NULL,
  `due_at` bigint NOT NULL,
  PRIMARY KEY (`limit_key`,`lane`),
  KEY `durable_gates_time` (`lane`,`due_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_gates VALUES ('key', 'limited_job', 1798445148438);
CREATE TABLE `durable_home` (
  `id` bigint NOT NULL,
  `server` varbinary(255) NOT NULL,
  `renewed_at` bigint NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_home VALUES (1, 'vm:16997 4591d62d-0295-11f2-9cbf-02fc00000001', 1798445149532);
CREATE TABLE `durable_limits` (
  `name` varbinary(255) NOT NULL,
  `definition` longtext COLLATE utf8mb4_bin NOT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_limits VALUES ('gateway', '{"bounds":{"overall":{"concurrency":null,"rate":{"attempts":100,"period_ms":1000}},"per_key":{"concurrency":1,"rate":null}},"activities":["limited_job","other_limited_job"]}');
CREATE TABLE `durable_notices` (
  `kind` varbinary(255) NOT NULL,
  `name` varbinary(255) NOT NULL,
  `id` bigint NOT NULL,
  `posted_at` bigint NOT NULL,
  PRIMARY KEY (`kind`,`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_notices VALUES ('keyed', 'limited_job', 112727200578, 1798445146714);
INSERT INTO durable_notices VALUES ('keyed', 'other_limited_job', 90482691068, 1798445146714);
INSERT INTO durable_notices VALUES ('paused activity', 'blocking_job', 281369538484, 1798445147159);
INSERT INTO durable_notices VALUES ('paused schedule', 'beat', 173799701096, 1798445149744);
INSERT INTO durable_notices VALUES ('priority', '2', 74553646925, 1798445150073);
CREATE TABLE `durable_permits` (
  `limit_name` varbinary(255) NOT NULL,
  `bucket` varbinary(255) NOT NULL,
  `id` bigint NOT NULL,
  `session_id` bigint NOT NULL,
  `token` bigint NOT NULL,
  `linger_ms` bigint NOT NULL,
  `expires_at` bigint NOT NULL,
  PRIMARY KEY (`limit_name`,`bucket`,`id`),
  KEY `durable_permits_session` (`session_id`,`expires_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_permits VALUES ('gateway', 'begun', 5658769276126061452, 0, 336968601084794338, 1000, 1798445149679);
INSERT INTO durable_permits VALUES ('gateway', 'running:key', 4774537379657028912, 529226813787784814, 336968601084794338, 0, 0);
CREATE TABLE `durable_queue` (
  `run_key` binary(16) NOT NULL,
  `step` bigint NOT NULL,
  `id` bigint NOT NULL,
  `queue_name` varbinary(255) NOT NULL,
  `lane` varbinary(255) NOT NULL,
  `name` varbinary(255) NOT NULL,
  `limit_key` varbinary(255) NOT NULL DEFAULT '',
  `due_at` bigint NOT NULL,
  `format` bigint NOT NULL,
  `session_id` bigint NOT NULL DEFAULT '0',
  `token` bigint NOT NULL DEFAULT '0',
  `taken_at` bigint NOT NULL DEFAULT '0',
  `failures` bigint NOT NULL DEFAULT '0',
  `interruptions` bigint NOT NULL DEFAULT '0',
  `deaths` bigint NOT NULL DEFAULT '0',
  `give_backs` bigint NOT NULL DEFAULT '0',
  `started` bigint NOT NULL DEFAULT '0',
  `refused_by` varbinary(255) NOT NULL DEFAULT '',
  `last_error` longtext COLLATE utf8mb4_bin,
  `checkpoint` longtext COLLATE utf8mb4_bin,
  `first_outcome` bigint DEFAULT NULL,
  `body` longtext COLLATE utf8mb4_bin NOT NULL,
  PRIMARY KEY (`run_key`,`step`,`id`),
  KEY `durable_queue_lane` (`session_id`,`queue_name`,`lane`,`due_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_queue VALUES (0x01A2BBAF214172C7BDF387613442CEE2, 0, 7361702529900416230, 'resume', '!refused', 'script', '', 1798445147173, 2, 0, 0, 1798445147139, 0, 0, 0, 0, 0, '6be3444500000003', '', NULL, NULL, '{"resume":{"seq":4}}');
INSERT INTO durable_queue VALUES (0x01A2BBAF22B1746A9A568B70D61BFADB, 2, 942613257733580768, 'timer', '', '', '', 1798445150301, 2, 0, 0, 1798445149705, 0, 0, 0, 0, 0, '', '', NULL, NULL, '{"settle":{"from":1}}');
INSERT INTO durable_queue VALUES (0x01A2BBAF22F07717AD1FEE22EB1D5EFA, 1, 5861535476351390552, 'activity', 'job', 'job', '', 1798445146946, 2, 529226813787784814, 8345089254167896088, 1798445146983, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"apart","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"no_overlap":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"no_overlap":true},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2BBAF25CC76EB9C8EF99DAE2B62B2, 7, 9098023877226424267, 'timer', '', '', '', 1798448748041, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"append":{"TimerCompleted":{"step":7}}}');
INSERT INTO durable_queue VALUES (0x01A2BBAF267E7007A26A183439F8138F, 1, 972669505098848541, 'activity', 'job', 'job', '', 1798448747934, 2, 0, 0, 1798445147902, 1, 0, 0, 0, 0, '', '{"kind":"error","message":"the vendor is down","details":null,"retryable":true}', NULL, NULL, '{"attempt":{"input":{"label":"again","does":"nothing","holds":false,"fails":1,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":3600000,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":3600000,"max_backoff_ms":3600000},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2BBAF26D4719DBA6C2993036F44A1, 1, 60531358792551337, 'activity', 'job', 'job', '', 1798445148040, 2, 529226813787784814, 814597095767563344, 1798445148096, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"held","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2BBAF272370AE82537269B4287408, 1, 5420856299495844777, 'activity', 'job', 'job', '', 1798445148040, 2, 529226813787784814, 814597095767563344, 1798445148096, 0, 0, 0, 0, 1, '', NULL, '2', NULL, '{"attempt":{"input":{"label":"count","does":{"count_to":4},"holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2BBAF277177B48B58D78CEAE4991A, 1, 5720679093848014558, 'activity', 'job', 'job', '', 1798445148151, 2, 529226813787784814, 2693067479739284013, 1798445148314, 0, 0, 0, 0, 1, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"once","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"at_most_once":true},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2BBAF27E675B0885F835D22501F6D, 1, 4653088231211163666, 'activity', 'limited_job', 'limited_job', 'key', 1798445148373, 2, 529226813787784814, 336968601084794338, 1798445148438, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"key:1","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2BBAF27E675B0885F835D22501F6D, 2, 670518239484062947, 'activity', '!23eb3814f5025038a759f50ed1f602cb/limited_job', 'limited_job', 'key', 1798445148373, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"key:2","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":2}}');
INSERT INTO durable_queue VALUES (0x01A2BBAF281C77F383A2687D055ACE34, 1, 7454229855965975545, 'activity', 'blocking_job', 'blocking_job', '', 1798445148373, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"paused","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":"blocking_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2BBAF28A070D0BDDD733B63AD01AD, 3, 3545052563967466235, 'activity', 'job', 'job', '', 1798445148928, 2, 529226813787784814, 5937549721346611840, 1798445148950, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"undo","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":3}}');
INSERT INTO durable_queue VALUES (0x01A2BBAF29C77492BD3A5B3AB5556B39, 0, 2906379713889364553, 'resume', 'script', 'script', '', 1798445150046, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"resume":{"seq":2}}');
INSERT INTO durable_queue VALUES (0x01A2BBAF2F7875AA98FB722BAED7D47F, 0, 1436612310101210832, 'resume', '!2/sample.echo', 'sample.echo', '', 1798445150073, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"resume":{"seq":1}}');
INSERT INTO durable_queue VALUES (0x01A2BBAF2F8F70C8876860C1460AC4DC, 0, 688787117245252743, 'timer', '', '', '', 4954208750098, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"append":{"CancelRequested":{"error":{"kind":"deadline","message":"the run passed its deadline of 100years","details":null,"retryable":false}}}}');
INSERT INTO durable_queue VALUES (0x01A2BBAF2F8F70C8876860C1460AC4DC, 0, 5984223951858606873, 'resume', 'sample.echo', 'sample.echo', '', 1798448750097, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"resume":{"seq":1}}');
CREATE TABLE `durable_receipts` (
  `id` binary(16) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_receipts VALUES (0x01A2BBAF2416713F83DAD33FEF9A1D86);
INSERT INTO durable_receipts VALUES (0x01A2BBAF2A1D736DAA90A134B290CAB3);
INSERT INTO durable_receipts VALUES (0x01A2BBAF2A78752682CBBAD56DD02646);
INSERT INTO durable_receipts VALUES (0x01A2BBAF2D3A75998AB0BE2A558273C0);
INSERT INTO durable_receipts VALUES (0x01A2BBAF2E2F75358E0947E18A54420D);
INSERT INTO durable_receipts VALUES (0x01A2BBAF2F5E71FDBBA8952B0C756A24);
CREATE TABLE `durable_remnants` (
  `run_key` binary(16) NOT NULL,
  `last_seq` bigint NOT NULL,
  `event_bytes` bigint NOT NULL,
  PRIMARY KEY (`run_key`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
CREATE TABLE `durable_runs` (
  `run_key` binary(16) NOT NULL,
  `id` varbinary(255) NOT NULL,
  `workflow` varbinary(255) NOT NULL,
  `status` varbinary(255) NOT NULL,
  `format` bigint NOT NULL,
  `last_seq` bigint NOT NULL,
  `consumed_seq` bigint NOT NULL,
  `began_seq` bigint NOT NULL,
  `journal_bytes` bigint NOT NULL,
  `resume_id` bigint NOT NULL,
  `has_children` bigint NOT NULL,
  `awaited_signals` longtext COLLATE utf8mb4_bin NOT NULL,
  `stalled_steps` longtext COLLATE utf8mb4_bin NOT NULL,
  `error` longtext COLLATE utf8mb4_bin NOT NULL,
  `trace` varbinary(255) NOT NULL,
  `priority` bigint NOT NULL,
  `parent_key` binary(16) DEFAULT NULL,
  `parent_step` bigint NOT NULL,
  `on_parent_close` varbinary(255) NOT NULL,
  `created_at` bigint NOT NULL,
  `updated_at` bigint NOT NULL,
  `first_timer_at` bigint NOT NULL DEFAULT '0',
  `compensation` longtext COLLATE utf8mb4_bin,
  PRIMARY KEY (`run_key`),
  UNIQUE KEY `durable_runs_id` (`id`),
  KEY `durable_runs_status` (`status`,`run_key`),
  KEY `durable_runs_parent` (`parent_key`,`parent_step`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_runs VALUES (0x01A2BBAF214172C7BDF387613442CEE2, 'diverged', 'script', 'stalled', 2, 4, 3, 1, 187, 7361702529900416230, 0, '["a"]', '0', '{"kind":"diverged","message":"step 1 is a timer in the journal, but the code asks for the activity \\"job\\": roll the code back, or guard the change with Context::changed","details":null,"retryable":false}', '', 0, NULL, 0, '', 1798445146436, 1798445147173, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF22B1746A9A568B70D61BFADB, 'settling', 'script', 'running', 2, 5, 3, 1, 666, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445146805, 1798445147404, 4503599627370496, '{"undos":["job"]}');
INSERT INTO durable_runs VALUES (0x01A2BBAF22C071D99BB7F581D66A619A, 'beat@2026-12-28T08:05:46.800Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445146811, 1798445147113, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF22F07717AD1FEE22EB1D5EFA, 'apart', 'script', 'running', 2, 2, 1, 1, 429, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445146869, 1798445146946, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF233E75D495482E7041167A46, 'unattempted', 'script', 'running', 2, 5, 4, 1, 457, 0, 0, '["a"]', '', '', '', 0, NULL, 0, '', 1798445146950, 1798445147404, 1798445147066, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF245073C2B9EB03DE2C582FB6, 'beat@2026-12-28T08:05:47.200Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445147215, 1798445147687, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF24DE7734974FA95CEA1D4FD0, 'completed', 'script', 'completed', 2, 8, 7, 1, 1017, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445147361, 1798445148373, 1798445148042, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF254570B18B4117500F7CA6BC, 'failed', 'script', 'failed', 2, 8, 6, 1, 1265, 0, 0, '[]', '', '{"kind":"error","message":"the vendor is down","details":null,"retryable":true}', '', 0, NULL, 0, '', 1798445147476, 1798445149571, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF259B73148BA31A65F4DD721F, 'stalled', 'script', 'stalled', 2, 2, 1, 1, 450, 0, 0, '[]', '1', '{"kind":"error","message":"the activity \\"job\\" has no attempts left, and waits for durable retry: the vendor is down","details":null,"retryable":true}', '', 0, NULL, 0, '', 1798445147553, 1798445147813, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF25CC76EB9C8EF99DAE2B62B2, 'sleeping', 'script', 'running', 2, 9, 8, 1, 972, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445147599, 1798445148040, 1798448748041, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF262E73A98BD61234DC7D9C93, 'waiting', 'script', 'running', 2, 2, 2, 1, 120, 0, 0, '["a"]', '', '', '', 0, NULL, 0, '', 1798445147697, 1798445148928, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF267E7007A26A183439F8138F, 'backing-off', 'script', 'running', 2, 2, 1, 1, 409, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445147776, 1798445147872, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF26A972C99EA68C78CB7B4C34, 'beat@2026-12-28T08:05:47.800Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445147816, 1798445148312, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF26D4719DBA6C2993036F44A1, 'held', 'script', 'running', 2, 2, 1, 1, 373, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445147863, 1798445148040, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF272370AE82537269B4287408, 'checkpointed', 'script', 'running', 2, 2, 1, 1, 390, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445147941, 1798445148040, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF277177B48B58D78CEAE4991A, 'at-most-once', 'script', 'running', 2, 2, 1, 1, 420, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445148026, 1798445148151, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF27E675B0885F835D22501F6D, 'limited', 'script', 'running', 2, 3, 1, 1, 871, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445148146, 1798445148373, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF281C77F383A2687D055ACE34, 'paused', 'script', 'running', 2, 2, 1, 1, 410, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445148189, 1798445148373, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF28A070D0BDDD733B63AD01AD, 'undoing', 'script', 'running', 2, 6, 5, 1, 919, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445148326, 1798445148928, 4503599627370496, '{"undos":["job"]}');
INSERT INTO durable_runs VALUES (0x01A2BBAF28FB71D48531B1E804FA36ED, 'parent', 'script', 'running', 2, 2, 1, 1, 192, 0, 1, '[]', '', '', '', 0, NULL, 0, '', 1798445148421, 1798445148518, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF293E76E28E5FA4A9E266CDCB, 'beat@2026-12-28T08:05:48.400Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445148455, 1798445148860, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF29447E869D6A369A9529CCF5, 'child', 'script', 'running', 2, 1, 1, 1, 25, 0, 0, '["a"]', '', '', '', 0, 0x01A2BBAF28FB71D48531B1E804FA36ED, 1, '"cancel"', 1798445148518, 1798445148561, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF295071D2802D1101171933E3, 'cancelled', 'script', 'cancelled', 2, 3, 2, 1, 124, 0, 0, '[]', '', '{"kind":"cancelled","message":"the run was cancelled","details":null,"retryable":false}', '', 0, NULL, 0, '', 1798445148499, 1798445148824, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF29877543B99612EFCDBF4DD0, 'terminated', 'script', 'terminated', 2, 2, 1, 1, 60, 0, 0, '["a"]', '', '{"kind":"terminated","message":"the run was terminated","details":null,"retryable":false}', '', 0, NULL, 0, '', 1798445148553, 1798445148792, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF29C77492BD3A5B3AB5556B39, 'cancelling', 'script', 'running', 2, 2, 1, 1, 122, 2906379713889364553, 0, '["a"]', '', '', '', 0, NULL, 0, '', 1798445148625, 1798445150046, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF2B1E702DA0A162FB142D0B85, 'filed', 'filed', 'running', 2, 4, 4, 1, 417, 0, 0, '["go"]', '', '', '', 0, NULL, 0, '', 1798445148962, 1798445149172, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF2B5C71A0AC35D86F1A54C66A, 'beat@2026-12-28T08:05:49Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445149020, 1798445149269, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF2B5F702DA0B1711BDA786A63, 'counter', 'counter', 'running', 2, 3, 2, 1, 77, 0, 0, '["add"]', '', '', '', 0, NULL, 0, '', 1798445149031, 1798445149135, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF2C1E76679F7664C78ADEB10E, 'continued', 'collect', 'running', 2, 6, 6, 6, 66, 0, 0, '["item"]', '', '', '', 0, NULL, 0, '', 1798445149217, 1798445149527, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF2CE57579913105C6DD9B6D82, 'beat@2026-12-28T08:05:49.400Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445149410, 1798445149551, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF2DAF776F9B1D270B1E4BBBDC, 'beat@2026-12-28T08:05:49.600Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445149614, 1798445149750, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF2F7875AA98FB722BAED7D47F, 'queued', 'sample.echo', 'running', 2, 1, 0, 1, 14, 1436612310101210832, 0, '[]', '', '', 'trace', 2, NULL, 0, '', 1798445150073, 1798445150073, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF2F8F70C8876860C1460AC4DC, 'delayed', 'sample.echo', 'running', 2, 1, 0, 1, 11, 5984223951858606873, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445150096, 1798445150096, 4954208750098, '');
CREATE TABLE `durable_schedules` (
  `name` varbinary(255) NOT NULL,
  `next_at` bigint NOT NULL,
  `last_at` bigint NOT NULL,
  `definition` longtext COLLATE utf8mb4_bin NOT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_schedules VALUES ('beat', 1798445150200, 1798445149600, '{"workflow":"greet","input":null,"when":{"every_ms":200},"timezone":null,"overlap":"skip","catch_up":"latest","priority":0}');
CREATE TABLE `durable_schema` (
  `version` bigint NOT NULL,
  `oldest_usable_by` bigint NOT NULL,
  PRIMARY KEY (`version`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_schema VALUES (1, 1);
INSERT INTO durable_schema VALUES (2, 1);
CREATE TABLE `durable_stragglers` (
  `run_key` binary(16) NOT NULL,
  `step` bigint NOT NULL,
  `token` bigint NOT NULL,
  `session_id` bigint NOT NULL,
  `over_at` bigint NOT NULL,
  `name` varbinary(255) NOT NULL,
  `since_at` bigint NOT NULL,
  PRIMARY KEY (`run_key`,`step`,`token`,`session_id`),
  KEY `durable_stragglers_session` (`session_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_stragglers VALUES (0x01A2BBAF22B1746A9A568B70D61BFADB, 1, 1333310434433965881, 529226813787784814, 0, 'blocking_job', 1798445147404);
CREATE TABLE `durable_tallies` (
  `id` bigint NOT NULL,
  `runs_running` bigint NOT NULL,
  `runs_stalled` bigint NOT NULL,
  `runs_completed` bigint NOT NULL,
  `runs_failed` bigint NOT NULL,
  `runs_cancelled` bigint NOT NULL,
  `runs_terminated` bigint NOT NULL,
  `timers` bigint NOT NULL,
  `completions` bigint NOT NULL DEFAULT '0',
  `failures` bigint NOT NULL DEFAULT '0',
  `counted_at` bigint NOT NULL DEFAULT '0',
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_tallies VALUES (92488513831896044, -1, 0, 0, 0, 1, 0, 1, 0, 0, 1798445148824);
INSERT INTO durable_tallies VALUES (343268658116192981, -1, 0, 0, 1, 0, 0, 0, 0, 1, 1798445147846);
INSERT INTO durable_tallies VALUES (423483942867630961, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1798445149498);
INSERT INTO durable_tallies VALUES (538673499255908614, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445148962);
INSERT INTO durable_tallies VALUES (547277726063739396, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445148553);
INSERT INTO durable_tallies VALUES (563904901429885139, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1798445146498);
INSERT INTO durable_tallies VALUES (1340458778997059147, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445150073);
INSERT INTO durable_tallies VALUES (1386766169231507263, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445148189);
INSERT INTO durable_tallies VALUES (1574765064450785234, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445147697);
INSERT INTO durable_tallies VALUES (1577606003285820244, 0, 0, 0, 0, 0, 0, -1, 0, 0, 1798445148151);
INSERT INTO durable_tallies VALUES (1641849578426352568, 0, 0, 0, 0, 0, 0, 2, 0, 0, 1798445148040);
INSERT INTO durable_tallies VALUES (1654160739313021211, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445149614);
INSERT INTO durable_tallies VALUES (1820691390636386788, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445147215);
INSERT INTO durable_tallies VALUES (1841816763736294840, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798445149750);
INSERT INTO durable_tallies VALUES (1862223053715036344, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445147816);
INSERT INTO durable_tallies VALUES (2145774283395160693, 0, 0, 0, 0, 0, 0, -1, 0, 0, 1798445148895);
INSERT INTO durable_tallies VALUES (2146233394526301133, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445147863);
INSERT INTO durable_tallies VALUES (2190576070219920297, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798445149551);
INSERT INTO durable_tallies VALUES (2194855218447244076, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445147553);
INSERT INTO durable_tallies VALUES (2463275708434299445, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445148518);
INSERT INTO durable_tallies VALUES (2501880058874347378, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445148421);
INSERT INTO durable_tallies VALUES (3001237234534268947, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798445148312);
INSERT INTO durable_tallies VALUES (3068532479788666497, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445148625);
INSERT INTO durable_tallies VALUES (3133285709449845310, -1, 0, 0, 1, 0, 0, 0, 0, 1, 1798445149571);
INSERT INTO durable_tallies VALUES (3272049558653475737, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445146950);
INSERT INTO durable_tallies VALUES (3318053842422691501, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445148146);
INSERT INTO durable_tallies VALUES (3564874658048687352, 0, 0, 0, 0, 0, 0, -1, 0, 0, 1798445146570);
INSERT INTO durable_tallies VALUES (3927499964994689735, -1, 0, 0, 0, 0, 1, 0, 0, 0, 1798445148792);
INSERT INTO durable_tallies VALUES (4246922218714977561, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445147361);
INSERT INTO durable_tallies VALUES (4360796026098345226, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445146811);
INSERT INTO durable_tallies VALUES (4495882525722856095, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445146869);
INSERT INTO durable_tallies VALUES (4585366353159775928, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445147776);
INSERT INTO durable_tallies VALUES (4869661564804574247, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1798445147066);
INSERT INTO durable_tallies VALUES (5223247225889137484, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445147599);
INSERT INTO durable_tallies VALUES (5382504040910151971, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1798445147404);
INSERT INTO durable_tallies VALUES (5448887549632732380, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798445148373);
INSERT INTO durable_tallies VALUES (5496308458007786147, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445148326);
INSERT INTO durable_tallies VALUES (5697655931737078694, 1, 0, 0, 0, 0, 0, 1, 0, 0, 1798445150096);
INSERT INTO durable_tallies VALUES (5933701061733759298, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445149410);
INSERT INTO durable_tallies VALUES (5946578049261648335, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445149031);
INSERT INTO durable_tallies VALUES (6038510106614988842, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798445147113);
INSERT INTO durable_tallies VALUES (6561322000577571058, -1, 1, 0, 0, 0, 0, 0, 0, 0, 1798445147813);
INSERT INTO durable_tallies VALUES (6591196097508458159, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445148026);
INSERT INTO durable_tallies VALUES (6613920688903648083, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445148499);
INSERT INTO durable_tallies VALUES (6909150564611623645, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798445149269);
INSERT INTO durable_tallies VALUES (7008642828293474294, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445146436);
INSERT INTO durable_tallies VALUES (7195591895499992772, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445149020);
INSERT INTO durable_tallies VALUES (7246360721576081959, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445146805);
INSERT INTO durable_tallies VALUES (7264707180487646629, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798445148860);
INSERT INTO durable_tallies VALUES (7970012908904651867, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445149217);
INSERT INTO durable_tallies VALUES (7972497595842589611, -1, 1, 0, 0, 0, 0, -1, 0, 0, 1798445147173);
INSERT INTO durable_tallies VALUES (8132736239978525908, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445147476);
INSERT INTO durable_tallies VALUES (8469799335657286103, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445147941);
INSERT INTO durable_tallies VALUES (8795070425389017407, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798445147687);
INSERT INTO durable_tallies VALUES (9083013038413756601, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445148455);
CREATE TABLE `durable_types` (
  `name` varbinary(255) NOT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_types VALUES ('calls_command');
INSERT INTO durable_types VALUES ('collect');
INSERT INTO durable_types VALUES ('counter');
INSERT INTO durable_types VALUES ('filed');
INSERT INTO durable_types VALUES ('greet');
INSERT INTO durable_types VALUES ('new_script');
INSERT INTO durable_types VALUES ('sample.chain');
INSERT INTO durable_types VALUES ('sample.echo');
INSERT INTO durable_types VALUES ('sample.fanout');
INSERT INTO durable_types VALUES ('sample.order');
INSERT INTO durable_types VALUES ('script');
CREATE TABLE `durable_workers` (
  `id` bigint NOT NULL,
  `host` varbinary(255) NOT NULL,
  `pid` bigint NOT NULL,
  `role` varbinary(255) NOT NULL,
  `build` varbinary(255) NOT NULL,
  `serves` longtext COLLATE utf8mb4_bin NOT NULL,
  `draining` bigint NOT NULL DEFAULT '0',
  `on_trial` bigint NOT NULL DEFAULT '0',
  `started_at` bigint NOT NULL,
  `lease_ms` bigint NOT NULL DEFAULT '0',
  `trouble` longtext COLLATE utf8mb4_bin,
  `declares` longtext COLLATE utf8mb4_bin,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_workers VALUES (529226813787784814, 'old-host', 23048, 'all', 'new', '[["workflow","calls_command"],["workflow","collect"],["workflow","counter"],["workflow","filed"],["workflow","greet"],["workflow","new_script"],["workflow","sample.chain"],["workflow","sample.echo"],["workflow","sample.fanout"],["workflow","sample.order"],["workflow","script"],["schedule","beat"],["activity","blocking_job"],["activity","greet"],["activity","job"],["activity","limited_job"],["activity","other_limited_job"],["activity","sample.add_one"],["activity","sample.charge"],["activity","sample.refund"],["activity","sample.release"],["activity","sample.reserve"],["activity","sample.return_input"],["activity","sample.ship"]]', 0, 0, 1798445146749, 3000, NULL, '{"schedules":{"beat":{"workflow":"greet","input":null,"when":{"every_ms":200},"timezone":null,"overlap":"skip","catch_up":"latest","priority":0}},"limits":{"gateway":{"overall":{"concurrency":null,"rate":{"attempts":100,"period_ms":1000}},"per_key":{"concurrency":1,"rate":null}}},"signals":{"filed":["go"],"greet":[]}}');
