CREATE TABLE `durable_answers` (
  `id` bigint(20) NOT NULL,
  `expires_at` bigint(20) NOT NULL,
  `body` longtext NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
CREATE TABLE `durable_events` (
  `run_key` binary(16) NOT NULL,
  `seq` bigint(20) NOT NULL,
  `type` varbinary(255) NOT NULL,
  `once` varbinary(255) DEFAULT NULL,
  `recorded_at` bigint(20) NOT NULL,
  `encoding` varbinary(255) NOT NULL DEFAULT 'json',
  `body` longtext NOT NULL,
  PRIMARY KEY (`run_key`,`seq`),
  UNIQUE KEY `durable_events_once` (`run_key`,`once`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_events VALUES (0x01A2BBAF2076722CBB841589FE237645, 1, 'ExecutionStarted', NULL, 1798445146231, 'json', '{"input":{"seq":[{"deploy":[{"sleep":0},{"call":{"label":"new"}}]},{"receive":"a"}]}}');
INSERT INTO durable_events VALUES (0x01A2BBAF2076722CBB841589FE237645, 2, 'TimerScheduled', NULL, 1798445146258, 'json', '{"step":1,"delay_ms":0}');
INSERT INTO durable_events VALUES (0x01A2BBAF2076722CBB841589FE237645, 3, 'TimerCompleted', 'step:1', 1798445146285, 'json', '{"step":1}');
INSERT INTO durable_events VALUES (0x01A2BBAF2076722CBB841589FE237645, 4, 'SignalReceived', 'signal:01a2bbaf-21e8-70f5-ae56-df18ebbdd027', 1798445146602, 'json', '{"name":"a","key":"01a2bbaf-21e8-70f5-ae56-df18ebbdd027","payload":1}');
INSERT INTO durable_events VALUES (0x01A2BBAF213073BC962718172672C34C, 1, 'ExecutionStarted', NULL, 1798445146416, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2BBAF213073BC962718172672C34C, 2, 'ValueRecorded', NULL, 1798445146434, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2BBAF213073BC962718172672C34C, 3, 'ActivityScheduled', NULL, 1798445146434, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2BBAF213073BC962718172672C34C, 4, 'ActivityCompleted', 'step:2', 1798445146489, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":28}');
INSERT INTO durable_events VALUES (0x01A2BBAF213073BC962718172672C34C, 5, 'ExecutionCompleted', NULL, 1798445146523, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2BBAF213077DB95F2814ACA60C41F, 1, 'ExecutionStarted', NULL, 1798445146421, 'json', '{"input":{"try":{"saga":[[{"any":[{"call":{"activity":"blocking_job","does":"block_thread","holds":true,"label":"stubborn"}},{"receive":"a"}]},{"label":"late"}],["fail",{"label":"never"}]]}}}');
INSERT INTO durable_events VALUES (0x01A2BBAF213077DB95F2814ACA60C41F, 2, 'ActivityScheduled', NULL, 1798445146449, 'json', '{"step":1,"name":"blocking_job","input":{"label":"stubborn","does":"block_thread","holds":true,"fails":0,"takes_ms":0,"activity":"blocking_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2BBAF213077DB95F2814ACA60C41F, 3, 'SignalReceived', 'signal:01a2bbaf-2242-764a-a9ca-9aa8651046c2', 1798445146690, 'json', '{"name":"a","key":"01a2bbaf-2242-764a-a9ca-9aa8651046c2","payload":null}');
INSERT INTO durable_events VALUES (0x01A2BBAF213077DB95F2814ACA60C41F, 4, 'StepCancelled', 'step:1', 1798445146742, 'json', '{"step":1}');
INSERT INTO durable_events VALUES (0x01A2BBAF213077DB95F2814ACA60C41F, 5, 'TimerScheduled', NULL, 1798445146742, 'json', '{"step":2,"delay_ms":0,"settles_from":1}');
INSERT INTO durable_events VALUES (0x01A2BBAF2162755EB5A68A354B0251E5, 1, 'ExecutionStarted', NULL, 1798445146471, 'json', '{"input":{"call":{"holds":true,"label":"apart","no_overlap":true}}}');
INSERT INTO durable_events VALUES (0x01A2BBAF2162755EB5A68A354B0251E5, 2, 'ActivityScheduled', NULL, 1798445146507, 'json', '{"step":1,"name":"job","input":{"label":"apart","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"no_overlap":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"no_overlap":true}}');
INSERT INTO durable_events VALUES (0x01A2BBAF21B176D380EE8093A88B798B, 1, 'ExecutionStarted', NULL, 1798445146550, 'json', '{"input":{"seq":[{"timeout":[0,{"call":{"activity":"new_job"}}]},{"receive":"a"}]}}');
INSERT INTO durable_events VALUES (0x01A2BBAF21B176D380EE8093A88B798B, 2, 'TimerScheduled', NULL, 1798445146580, 'json', '{"step":1,"delay_ms":0}');
INSERT INTO durable_events VALUES (0x01A2BBAF21B176D380EE8093A88B798B, 3, 'ActivityScheduled', NULL, 1798445146580, 'json', '{"step":2,"name":"new_job","input":{"label":"","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":"new_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2BBAF21B176D380EE8093A88B798B, 4, 'TimerCompleted', 'step:1', 1798445146601, 'json', '{"step":1}');
INSERT INTO durable_events VALUES (0x01A2BBAF21B176D380EE8093A88B798B, 5, 'StepCancelled', 'step:2', 1798445146619, 'json', '{"step":2,"unattempted":true}');
INSERT INTO durable_events VALUES (0x01A2BBAF21EE756DA28FDBDEFD8EDDAB, 1, 'ExecutionStarted', NULL, 1798445146606, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2BBAF21EE756DA28FDBDEFD8EDDAB, 2, 'ValueRecorded', NULL, 1798445146633, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2BBAF21EE756DA28FDBDEFD8EDDAB, 3, 'ActivityScheduled', NULL, 1798445146633, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2BBAF21EE756DA28FDBDEFD8EDDAB, 4, 'ActivityCompleted', 'step:2', 1798445146704, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":24}');
INSERT INTO durable_events VALUES (0x01A2BBAF21EE756DA28FDBDEFD8EDDAB, 5, 'ExecutionCompleted', NULL, 1798445146859, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2BBAF226C746FA0527FD44074645D, 1, 'ExecutionStarted', NULL, 1798445146733, 'json', '{"input":{"seq":[{"call":{"label":"é\\n\'\\\\"}},{"catch":{"does":"decline"}},{"sleep":1}]}}');
INSERT INTO durable_events VALUES (0x01A2BBAF226C746FA0527FD44074645D, 2, 'ActivityScheduled', NULL, 1798445146798, 'json', '{"step":1,"name":"job","input":{"label":"é\\n\'\\\\","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2BBAF226C746FA0527FD44074645D, 3, 'ActivityCompleted', 'step:1', 1798445146945, 'json', '{"step":1,"result":"é\\n\'\\\\","attempt":1,"interruptions":0,"took_ms":13}');
INSERT INTO durable_events VALUES (0x01A2BBAF226C746FA0527FD44074645D, 4, 'ActivityScheduled', NULL, 1798445147089, 'json', '{"step":2,"name":"job","input":{"label":"","does":"decline","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2BBAF226C746FA0527FD44074645D, 5, 'ActivityFailed', 'step:2', 1798445147237, 'json', '{"step":2,"error":{"kind":"typed","message":"{\\"code\\":51}","details":{"code":51},"retryable":false},"attempt":1,"interruptions":0,"took_ms":8}');
INSERT INTO durable_events VALUES (0x01A2BBAF226C746FA0527FD44074645D, 6, 'TimerScheduled', NULL, 1798445147259, 'json', '{"step":3,"delay_ms":1}');
INSERT INTO durable_events VALUES (0x01A2BBAF226C746FA0527FD44074645D, 7, 'TimerCompleted', 'step:3', 1798445147401, 'json', '{"step":3}');
INSERT INTO durable_events VALUES (0x01A2BBAF226C746FA0527FD44074645D, 8, 'ExecutionCompleted', NULL, 1798445147540, 'json', '{"result":["é\\n\'\\\\",51,null]}');
INSERT INTO durable_events VALUES (0x01A2BBAF229872A8B90F109BF9277426, 1, 'ExecutionStarted', NULL, 1798445146777, 'json', '{"input":{"call":{"attempts":1,"does":"fail_until_open","label":"failed","stalls":false}}}');
INSERT INTO durable_events VALUES (0x01A2BBAF229872A8B90F109BF9277426, 2, 'ActivityScheduled', NULL, 1798445146859, 'json', '{"step":1,"name":"job","input":{"label":"failed","does":"fail_until_open","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":1,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":1,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2BBAF229872A8B90F109BF9277426, 3, 'ActivityFailed', 'step:1', 1798445147036, 'json', '{"step":1,"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"attempt":1,"interruptions":0,"took_ms":6}');
INSERT INTO durable_events VALUES (0x01A2BBAF229872A8B90F109BF9277426, 4, 'ExecutionFailed', NULL, 1798445147178, 'json', '{"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"retry":{"step":1}}');
INSERT INTO durable_events VALUES (0x01A2BBAF229872A8B90F109BF9277426, 5, 'ExecutionRetried', NULL, 1798445148862, 'json', '{}');
INSERT INTO durable_events VALUES (0x01A2BBAF229872A8B90F109BF9277426, 6, 'ActivityScheduled', NULL, 1798445148862, 'json', '{"step":2,"name":"job","input":{"label":"failed","does":"fail_until_open","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":1,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":1,"backoff_ms":1,"max_backoff_ms":1},"succeeds":1}');
INSERT INTO durable_events VALUES (0x01A2BBAF229872A8B90F109BF9277426, 7, 'ActivityFailed', 'step:2', 1798445148949, 'json', '{"step":2,"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"attempt":1,"interruptions":0,"took_ms":0}');
INSERT INTO durable_events VALUES (0x01A2BBAF229872A8B90F109BF9277426, 8, 'ExecutionFailed', NULL, 1798445148979, 'json', '{"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"retry":{"step":2}}');
INSERT INTO durable_events VALUES (0x01A2BBAF22C0706FB4785E64F8A71F78, 1, 'ExecutionStarted', NULL, 1798445146820, 'json', '{"input":{"call":{"attempts":1,"does":"fail_until_open","label":"stalled","stalls":true}}}');
INSERT INTO durable_events VALUES (0x01A2BBAF22C0706FB4785E64F8A71F78, 2, 'ActivityScheduled', NULL, 1798445146945, 'json', '{"step":1,"name":"job","input":{"label":"stalled","does":"fail_until_open","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":1,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":true},"policy":{"attempts":1,"backoff_ms":1,"max_backoff_ms":1,"stall_when_exhausted":true}}');
INSERT INTO durable_events VALUES (0x01A2BBAF22FE765C8FF21AB7BA823C61, 1, 'ExecutionStarted', NULL, 1798445146884, 'json', '{"input":{"seq":["record",{"sleep":3600000}]}}');
INSERT INTO durable_events VALUES (0x01A2BBAF22FE765C8FF21AB7BA823C61, 2, 'ValueRecorded', NULL, 1798445146989, 'json', '{"step":1,"name":"now","value":1798445146916}');
INSERT INTO durable_events VALUES (0x01A2BBAF22FE765C8FF21AB7BA823C61, 3, 'ValueRecorded', NULL, 1798445146989, 'json', '{"step":2,"name":"pid","value":23017}');
INSERT INTO durable_events VALUES (0x01A2BBAF22FE765C8FF21AB7BA823C61, 4, 'ValueRecorded', NULL, 1798445146989, 'json', '{"step":3,"name":"nothing","value":1}');
INSERT INTO durable_events VALUES (0x01A2BBAF22FE765C8FF21AB7BA823C61, 5, 'ValueRecorded', NULL, 1798445146989, 'json', '{"step":4,"name":"random","value":3613625185060347950}');
INSERT INTO durable_events VALUES (0x01A2BBAF22FE765C8FF21AB7BA823C61, 6, 'ValueRecorded', NULL, 1798445146989, 'json', '{"step":5,"name":"uuid","value":"2d3ac875-97d6-4311-b5d4-b571b7a27ddd"}');
INSERT INTO durable_events VALUES (0x01A2BBAF22FE765C8FF21AB7BA823C61, 7, 'ActivityScheduled', NULL, 1798445146989, 'json', '{"step":6,"name":"job","input":{"label":"{\\"nothing\\":1,\\"now\\":1798445146916,\\"pid\\":23017,\\"random\\":3613625185060347950,\\"uuid\\":\\"2d3ac875-97d6-4311-b5d4-b571b7a27ddd\\"}","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2BBAF22FE765C8FF21AB7BA823C61, 8, 'ActivityCompleted', 'step:6', 1798445147089, 'json', '{"step":6,"result":"{\\"nothing\\":1,\\"now\\":1798445146916,\\"pid\\":23017,\\"random\\":3613625185060347950,\\"uuid\\":\\"2d3ac875-97d6-4311-b5d4-b571b7a27ddd\\"}","attempt":1,"interruptions":0,"took_ms":1}');
INSERT INTO durable_events VALUES (0x01A2BBAF22FE765C8FF21AB7BA823C61, 9, 'TimerScheduled', NULL, 1798445147209, 'json', '{"step":7,"delay_ms":3600000}');
INSERT INTO durable_events VALUES (0x01A2BBAF235A7596A2CDBC8407991DAA, 1, 'ExecutionStarted', NULL, 1798445146977, 'json', '{"input":{"seq":[{"receive":"a"},{"receive":"b"}]}}');
INSERT INTO durable_events VALUES (0x01A2BBAF235A7596A2CDBC8407991DAA, 2, 'SignalReceived', 'signal:01a2bbaf-2744-77f1-ae5b-9cd2a7cb3752', 1798445147972, 'json', '{"name":"b","key":"01a2bbaf-2744-77f1-ae5b-9cd2a7cb3752","payload":2}');
INSERT INTO durable_events VALUES (0x01A2BBAF2398748F9C271E6696D90E6D, 1, 'ExecutionStarted', NULL, 1798445147034, 'json', '{"input":{"call":{"backoff_ms":3600000,"fails":1,"label":"again"}}}');
INSERT INTO durable_events VALUES (0x01A2BBAF2398748F9C271E6696D90E6D, 2, 'ActivityScheduled', NULL, 1798445147178, 'json', '{"step":1,"name":"job","input":{"label":"again","does":"nothing","holds":false,"fails":1,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":3600000,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":3600000,"max_backoff_ms":3600000}}');
INSERT INTO durable_events VALUES (0x01A2BBAF23B07242945D1B86206107A7, 1, 'ExecutionStarted', NULL, 1798445147046, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2BBAF23B07242945D1B86206107A7, 2, 'ValueRecorded', NULL, 1798445147178, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2BBAF23B07242945D1B86206107A7, 3, 'ActivityScheduled', NULL, 1798445147178, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2BBAF23B07242945D1B86206107A7, 4, 'ActivityCompleted', 'step:2', 1798445147401, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":53}');
INSERT INTO durable_events VALUES (0x01A2BBAF23B07242945D1B86206107A7, 5, 'ExecutionCompleted', NULL, 1798445147540, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2BBAF23C974DC92C24F741F56B553, 1, 'ExecutionStarted', NULL, 1798445147083, 'json', '{"input":{"call":{"holds":true,"label":"held"}}}');
INSERT INTO durable_events VALUES (0x01A2BBAF23C974DC92C24F741F56B553, 2, 'ActivityScheduled', NULL, 1798445147178, 'json', '{"step":1,"name":"job","input":{"label":"held","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2BBAF240B77BFA5BFDA27B62C64C3, 1, 'ExecutionStarted', NULL, 1798445147153, 'json', '{"input":{"call":{"does":{"count_to":4},"label":"count"}}}');
INSERT INTO durable_events VALUES (0x01A2BBAF240B77BFA5BFDA27B62C64C3, 2, 'ActivityScheduled', NULL, 1798445147209, 'json', '{"step":1,"name":"job","input":{"label":"count","does":{"count_to":4},"holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2BBAF244C72019810E05B1D2BDBC8, 1, 'ExecutionStarted', NULL, 1798445147216, 'json', '{"input":{"try":{"call":{"at_most_once":true,"holds":true,"label":"once"}}}}');
INSERT INTO durable_events VALUES (0x01A2BBAF244C72019810E05B1D2BDBC8, 2, 'ActivityScheduled', NULL, 1798445147259, 'json', '{"step":1,"name":"job","input":{"label":"once","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"at_most_once":true}}');
INSERT INTO durable_events VALUES (0x01A2BBAF24B573E0BBD42B917F7D5D51, 1, 'ExecutionStarted', NULL, 1798445147319, 'json', '{"input":{"all":[{"call":{"activity":"limited_job","holds":true,"label":"key:1"}},{"call":{"activity":"limited_job","holds":true,"label":"key:2"}}]}}');
INSERT INTO durable_events VALUES (0x01A2BBAF24B573E0BBD42B917F7D5D51, 2, 'ActivityScheduled', NULL, 1798445147401, 'json', '{"step":1,"name":"limited_job","input":{"label":"key:1","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"limit_key":"key"}');
INSERT INTO durable_events VALUES (0x01A2BBAF24B573E0BBD42B917F7D5D51, 3, 'ActivityScheduled', NULL, 1798445147401, 'json', '{"step":2,"name":"limited_job","input":{"label":"key:2","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"limit_key":"key"}');
INSERT INTO durable_events VALUES (0x01A2BBAF24FF70E8884518AF667F0469, 1, 'ExecutionStarted', NULL, 1798445147392, 'json', '{"input":{"call":{"activity":"blocking_job","label":"paused"}}}');
INSERT INTO durable_events VALUES (0x01A2BBAF24FF70E8884518AF667F0469, 2, 'ActivityScheduled', NULL, 1798445147461, 'json', '{"step":1,"name":"blocking_job","input":{"label":"paused","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":"blocking_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2BBAF254D70ADB75BE9ACF2ACF293, 1, 'ExecutionStarted', NULL, 1798445147474, 'json', '{"input":{"try":{"saga":[[{"call":{"does":"fatal"}},{"holds":true,"label":"undo"}]]}}}');
INSERT INTO durable_events VALUES (0x01A2BBAF254D70ADB75BE9ACF2ACF293, 2, 'ActivityScheduled', NULL, 1798445147540, 'json', '{"step":1,"name":"job","input":{"label":"","does":"fatal","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2BBAF254D70ADB75BE9ACF2ACF293, 3, 'ActivityFailed', 'step:1', 1798445147981, 'json', '{"step":1,"error":{"kind":"error","message":"no such account","details":null,"retryable":false},"attempt":1,"interruptions":0,"took_ms":4}');
INSERT INTO durable_events VALUES (0x01A2BBAF254D70ADB75BE9ACF2ACF293, 4, 'TimerScheduled', NULL, 1798445148064, 'json', '{"step":2,"delay_ms":0,"settles_from":1}');
INSERT INTO durable_events VALUES (0x01A2BBAF254D70ADB75BE9ACF2ACF293, 5, 'TimerCompleted', 'step:2', 1798445148194, 'json', '{"step":2}');
INSERT INTO durable_events VALUES (0x01A2BBAF254D70ADB75BE9ACF2ACF293, 6, 'ActivityScheduled', NULL, 1798445148281, 'json', '{"step":3,"name":"job","input":{"label":"undo","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2BBAF25A97459876F075BF2F6040F, 1, 'ExecutionStarted', NULL, 1798445147567, 'json', '{"input":{"child":{"id":"child","runs":{"receive":"a"}}}}');
INSERT INTO durable_events VALUES (0x01A2BBAF25A97459876F075BF2F6040F, 2, 'ChildScheduled', NULL, 1798445147679, 'json', '{"step":1,"name":"script","id":"child","key":"01a2bbaf-25cd-774d-99df-6bd2e294e493","input":{"receive":"a"},"on_parent_close":"cancel"}');
INSERT INTO durable_events VALUES (0x01A2BBAF25CD774D99DF6BD2E294E493, 1, 'ExecutionStarted', NULL, 1798445147679, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2BBAF25F6773D8CF95A6B15B6CB88, 1, 'ExecutionStarted', NULL, 1798445147641, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2BBAF25F6773D8CF95A6B15B6CB88, 2, 'CancelRequested', 'cancel:1', 1798445147824, 'json', '{"error":{"kind":"cancelled","message":"the run was cancelled","details":null,"retryable":false}}');
INSERT INTO durable_events VALUES (0x01A2BBAF25F6773D8CF95A6B15B6CB88, 3, 'ExecutionCancelled', NULL, 1798445147862, 'json', '{}');
INSERT INTO durable_events VALUES (0x01A2BBAF263D75AE93E204B84A0D2364, 1, 'ExecutionStarted', NULL, 1798445147716, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2BBAF263D75AE93E204B84A0D2364, 2, 'ExecutionTerminated', NULL, 1798445147893, 'json', '{"reason":"the run was terminated"}');
INSERT INTO durable_events VALUES (0x01A2BBAF26767054B22EA7928AB5926E, 1, 'ExecutionStarted', NULL, 1798445147769, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2BBAF26767054B22EA7928AB5926E, 2, 'CancelRequested', 'cancel:1', 1798445149672, 'json', '{"error":{"kind":"cancelled","message":"the run was cancelled","details":null,"retryable":false}}');
INSERT INTO durable_events VALUES (0x01A2BBAF26B273A392E1BEB3D97A8B11, 1, 'ExecutionStarted', NULL, 1798445147823, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2BBAF26B273A392E1BEB3D97A8B11, 2, 'ValueRecorded', NULL, 1798445147862, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2BBAF26B273A392E1BEB3D97A8B11, 3, 'ActivityScheduled', NULL, 1798445147862, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2BBAF26B273A392E1BEB3D97A8B11, 4, 'ActivityCompleted', 'step:2', 1798445147957, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":40}');
INSERT INTO durable_events VALUES (0x01A2BBAF26B273A392E1BEB3D97A8B11, 5, 'ExecutionCompleted', NULL, 1798445148064, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2BBAF277E772DB4D36D207ACAAB1A, 1, 'ExecutionStarted', NULL, 1798445148034, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2BBAF277E772DB4D36D207ACAAB1A, 2, 'ValueRecorded', NULL, 1798445148117, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"},"id":"greet"},{"does":{"signal":{"name":"go","expect":null,"timeout_ms":null,"continues":false}},"id":"go"},{"does":{"activity":"greet"},"id":"again"}]}}');
INSERT INTO durable_events VALUES (0x01A2BBAF277E772DB4D36D207ACAAB1A, 3, 'ActivityScheduled', NULL, 1798445148117, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2BBAF277E772DB4D36D207ACAAB1A, 4, 'ActivityCompleted', 'step:2', 1798445148271, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":42}');
INSERT INTO durable_events VALUES (0x01A2BBAF27C6712B8CC17898B7FFC018, 1, 'ExecutionStarted', NULL, 1798445148109, 'json', '{"input":5}');
INSERT INTO durable_events VALUES (0x01A2BBAF27C6712B8CC17898B7FFC018, 2, 'SignalReceived', 'signal:first', 1798445148168, 'json', '{"name":"add","key":"first","payload":2}');
INSERT INTO durable_events VALUES (0x01A2BBAF27C6712B8CC17898B7FFC018, 3, 'SignalAnswered', 'answer:first', 1798445148281, 'json', '{"key":"first","answer":2}');
INSERT INTO durable_events VALUES (0x01A2BBAF284B75D69B64AB1D04CC8228, 1, 'ExecutionStarted', NULL, 1798445148235, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2BBAF284B75D69B64AB1D04CC8228, 2, 'ValueRecorded', NULL, 1798445148338, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2BBAF284B75D69B64AB1D04CC8228, 3, 'ActivityScheduled', NULL, 1798445148338, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2BBAF284B75D69B64AB1D04CC8228, 4, 'ActivityCompleted', 'step:2', 1798445148517, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":46}');
INSERT INTO durable_events VALUES (0x01A2BBAF284B75D69B64AB1D04CC8228, 5, 'ExecutionCompleted', NULL, 1798445148604, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2BBAF28E9761FB4FD97EB12CE0CF5, 1, 'ExecutionStarted', NULL, 1798445148394, 'json', '{"input":[5,[]]}');
INSERT INTO durable_events VALUES (0x01A2BBAF28E9761FB4FD97EB12CE0CF5, 2, 'SignalReceived', 'signal:01a2bbaf-2910-754e-838e-86fdee526af4', 1798445148432, 'json', '{"name":"item","key":"01a2bbaf-2910-754e-838e-86fdee526af4","payload":1}');
INSERT INTO durable_events VALUES (0x01A2BBAF28E9761FB4FD97EB12CE0CF5, 3, 'SignalReceived', 'signal:01a2bbaf-2932-73da-beb1-b1f5ce55e37b', 1798445148471, 'json', '{"name":"item","key":"01a2bbaf-2932-73da-beb1-b1f5ce55e37b","payload":2}');
INSERT INTO durable_events VALUES (0x01A2BBAF28E9761FB4FD97EB12CE0CF5, 4, 'SignalReceived', 'signal:01a2bbaf-29ac-7192-80e4-0b88f9019230', 1798445148588, 'json', '{"name":"item","key":"01a2bbaf-29ac-7192-80e4-0b88f9019230","payload":3}');
INSERT INTO durable_events VALUES (0x01A2BBAF28E9761FB4FD97EB12CE0CF5, 5, 'ExecutionContinued', NULL, 1798445148662, 'json', '{"input":[5,[1,2,3]],"first_step":1,"unreceived":[],"changes":[]}');
INSERT INTO durable_events VALUES (0x01A2BBAF28E9761FB4FD97EB12CE0CF5, 6, 'SignalReceived', 'signal:01a2bbaf-2a04-7248-8515-f38a18fa5f0f', 1798445148678, 'json', '{"name":"item","key":"01a2bbaf-2a04-7248-8515-f38a18fa5f0f","payload":4}');
INSERT INTO durable_events VALUES (0x01A2BBAF29E374F087FC7E0CA372B67A, 1, 'ExecutionStarted', NULL, 1798445148641, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2BBAF29E374F087FC7E0CA372B67A, 2, 'ValueRecorded', NULL, 1798445148695, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2BBAF29E374F087FC7E0CA372B67A, 3, 'ActivityScheduled', NULL, 1798445148695, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2BBAF29E374F087FC7E0CA372B67A, 4, 'ActivityCompleted', 'step:2', 1798445148789, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":42}');
INSERT INTO durable_events VALUES (0x01A2BBAF29E374F087FC7E0CA372B67A, 5, 'ExecutionCompleted', NULL, 1798445148864, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2BBAF2B5D74F6A1322B33D15644D0, 1, 'ExecutionStarted', NULL, 1798445149020, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2BBAF2B5D74F6A1322B33D15644D0, 2, 'ValueRecorded', NULL, 1798445149067, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2BBAF2B5D74F6A1322B33D15644D0, 3, 'ActivityScheduled', NULL, 1798445149067, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2BBAF2B5D74F6A1322B33D15644D0, 4, 'ActivityCompleted', 'step:2', 1798445149145, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":31}');
INSERT INTO durable_events VALUES (0x01A2BBAF2B5D74F6A1322B33D15644D0, 5, 'ExecutionCompleted', NULL, 1798445149194, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2BBAF2C26746AA1BF82CA2DE5600A, 1, 'ExecutionStarted', NULL, 1798445149220, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2BBAF2C26746AA1BF82CA2DE5600A, 2, 'ValueRecorded', NULL, 1798445149262, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2BBAF2C26746AA1BF82CA2DE5600A, 3, 'ActivityScheduled', NULL, 1798445149262, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2BBAF2C26746AA1BF82CA2DE5600A, 4, 'ActivityCompleted', 'step:2', 1798445149309, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":22}');
INSERT INTO durable_events VALUES (0x01A2BBAF2C26746AA1BF82CA2DE5600A, 5, 'ExecutionCompleted', NULL, 1798445149342, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2BBAF2E357525A46B570203C9817A, 1, 'ExecutionStarted', NULL, 1798445149751, 'json', '{"input":1.10}');
INSERT INTO durable_events VALUES (0x01A2BBAF2E5A723DADD1B3A257EF1715, 1, 'ExecutionStarted', NULL, 1798445149789, 'json', '{"input":7}');
CREATE TABLE `durable_gates` (
  `limit_key` varbinary(255) NOT NULL,
  `lane` varbinary(255) NOT NULL,
  `due_at` bigint(20) NOT NULL,
  PRIMARY KEY (`limit_key`,`lane`),
  KEY `durable_gates_time` (`lane`,`due_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_gates VALUES ('key', 'limited_job', 1798445147502);
CREATE TABLE `durable_home` (
  `id` bigint(20) NOT NULL,
  `server` varbinary(255) NOT NULL,
  `renewed_at` bigint(20) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_home VALUES (1, 'vm:14461 02fc00000001', 1798445148983);
CREATE TABLE `durable_limits` (
  `name` varbinary(255) NOT NULL,
  `definition` longtext NOT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_limits VALUES ('gateway', '{"bounds":{"overall":{"concurrency":null,"rate":{"attempts":100,"period_ms":1000}},"per_key":{"concurrency":1,"rate":null}},"activities":["limited_job","other_limited_job"]}');
CREATE TABLE `durable_notices` (
  `kind` varbinary(255) NOT NULL,
  `name` varbinary(255) NOT NULL,
  `id` bigint(20) NOT NULL,
  `posted_at` bigint(20) NOT NULL,
  PRIMARY KEY (`kind`,`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_notices VALUES ('keyed', 'limited_job', 382653938608, 1798445146350);
INSERT INTO durable_notices VALUES ('keyed', 'other_limited_job', 199935948687, 1798445146350);
INSERT INTO durable_notices VALUES ('paused activity', 'blocking_job', 256601181751, 1798445146652);
INSERT INTO durable_notices VALUES ('paused schedule', 'beat', 135719781652, 1798445149264);
INSERT INTO durable_notices VALUES ('priority', '2', 208714052113, 1798445149751);
CREATE TABLE `durable_permits` (
  `limit_name` varbinary(255) NOT NULL,
  `bucket` varbinary(255) NOT NULL,
  `id` bigint(20) NOT NULL,
  `session_id` bigint(20) NOT NULL,
  `token` bigint(20) NOT NULL,
  `linger_ms` bigint(20) NOT NULL,
  `expires_at` bigint(20) NOT NULL,
  PRIMARY KEY (`limit_name`,`bucket`,`id`),
  KEY `durable_permits_session` (`session_id`,`expires_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_permits VALUES ('gateway', 'begun', 3189449125482086913, 0, 4592241597048876752, 1000, 1798445148690);
INSERT INTO durable_permits VALUES ('gateway', 'running:key', 7758253089603248517, 1757714369829029726, 4592241597048876752, 0, 0);
CREATE TABLE `durable_queue` (
  `run_key` binary(16) NOT NULL,
  `step` bigint(20) NOT NULL,
  `id` bigint(20) NOT NULL,
  `queue_name` varbinary(255) NOT NULL,
  `lane` varbinary(255) NOT NULL,
  `name` varbinary(255) NOT NULL,
  `limit_key` varbinary(255) NOT NULL DEFAULT '',
  `due_at` bigint(20) NOT NULL,
  `format` bigint(20) NOT NULL,
  `session_id` bigint(20) NOT NULL DEFAULT 0,
  `token` bigint(20) NOT NULL DEFAULT 0,
  `taken_at` bigint(20) NOT NULL DEFAULT 0,
  `failures` bigint(20) NOT NULL DEFAULT 0,
  `interruptions` bigint(20) NOT NULL DEFAULT 0,
  `deaths` bigint(20) NOT NULL DEFAULT 0,
  `give_backs` bigint(20) NOT NULL DEFAULT 0,
  `started` bigint(20) NOT NULL DEFAULT 0,
  `refused_by` varbinary(255) NOT NULL DEFAULT '',
  `last_error` longtext DEFAULT NULL,
  `checkpoint` longtext DEFAULT NULL,
  `first_outcome` bigint(20) DEFAULT NULL,
  `body` longtext NOT NULL,
  PRIMARY KEY (`run_key`,`step`,`id`),
  KEY `durable_queue_lane` (`session_id`,`queue_name`,`lane`,`due_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_queue VALUES (0x01A2BBAF2076722CBB841589FE237645, 0, 2037626289481076722, 'resume', '!refused', 'script', '', 1798445146676, 2, 0, 0, 1798445146650, 0, 0, 0, 0, 0, '6be3444500000003', '', NULL, NULL, '{"resume":{"seq":4}}');
INSERT INTO durable_queue VALUES (0x01A2BBAF213077DB95F2814ACA60C41F, 2, 3226403009702699092, 'timer', '', '', '', 1798445150031, 2, 0, 0, 1798445149359, 0, 0, 0, 0, 0, '', '', NULL, NULL, '{"settle":{"from":1}}');
INSERT INTO durable_queue VALUES (0x01A2BBAF2162755EB5A68A354B0251E5, 1, 6388313349672612632, 'activity', 'job', 'job', '', 1798445146507, 2, 1757714369829029726, 7436481159525395829, 1798445146538, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"apart","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"no_overlap":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"no_overlap":true},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2BBAF22FE765C8FF21AB7BA823C61, 7, 1028308682802984799, 'timer', '', '', '', 1798448747210, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"append":{"TimerCompleted":{"step":7}}}');
INSERT INTO durable_queue VALUES (0x01A2BBAF2398748F9C271E6696D90E6D, 1, 2561876615221846765, 'activity', 'job', 'job', '', 1798448747306, 2, 0, 0, 1798445147246, 1, 0, 0, 0, 0, '', '{"kind":"error","message":"the vendor is down","details":null,"retryable":true}', NULL, NULL, '{"attempt":{"input":{"label":"again","does":"nothing","holds":false,"fails":1,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":3600000,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":3600000,"max_backoff_ms":3600000},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2BBAF23C974DC92C24F741F56B553, 1, 3162802041574702345, 'activity', 'job', 'job', '', 1798445147178, 2, 1757714369829029726, 6827905436971338914, 1798445147246, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"held","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2BBAF240B77BFA5BFDA27B62C64C3, 1, 1327698493628180657, 'activity', 'job', 'job', '', 1798445147209, 2, 1757714369829029726, 6827905436971338914, 1798445147246, 0, 0, 0, 0, 1, '', NULL, '2', NULL, '{"attempt":{"input":{"label":"count","does":{"count_to":4},"holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2BBAF244C72019810E05B1D2BDBC8, 1, 7234822649851755380, 'activity', 'job', 'job', '', 1798445147259, 2, 1757714369829029726, 7807078673582745149, 1798445147305, 0, 0, 0, 0, 1, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"once","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"at_most_once":true},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2BBAF24B573E0BBD42B917F7D5D51, 1, 189284812002220637, 'activity', 'limited_job', 'limited_job', 'key', 1798445147401, 2, 1757714369829029726, 4592241597048876752, 1798445147502, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"key:1","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2BBAF24B573E0BBD42B917F7D5D51, 2, 3230038441470888187, 'activity', '!23eb3814f5025038a759f50ed1f602cb/limited_job', 'limited_job', 'key', 1798445147401, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"key:2","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":2}}');
INSERT INTO durable_queue VALUES (0x01A2BBAF24FF70E8884518AF667F0469, 1, 4679873666585649869, 'activity', 'blocking_job', 'blocking_job', '', 1798445147461, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"paused","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":"blocking_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2BBAF254D70ADB75BE9ACF2ACF293, 3, 8032757305062497263, 'activity', 'job', 'job', '', 1798445148281, 2, 1757714369829029726, 607453165076369386, 1798445148348, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"undo","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":3}}');
INSERT INTO durable_queue VALUES (0x01A2BBAF26767054B22EA7928AB5926E, 0, 1855883636247158590, 'resume', 'script', 'script', '', 1798445149672, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"resume":{"seq":2}}');
INSERT INTO durable_queue VALUES (0x01A2BBAF2E357525A46B570203C9817A, 0, 6821257677882638179, 'resume', '!2/sample.echo', 'sample.echo', '', 1798445149751, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"resume":{"seq":1}}');
INSERT INTO durable_queue VALUES (0x01A2BBAF2E5A723DADD1B3A257EF1715, 0, 3472300571259042000, 'timer', '', '', '', 4954208749791, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"append":{"CancelRequested":{"error":{"kind":"deadline","message":"the run passed its deadline of 100years","details":null,"retryable":false}}}}');
INSERT INTO durable_queue VALUES (0x01A2BBAF2E5A723DADD1B3A257EF1715, 0, 6360828084909276432, 'resume', 'sample.echo', 'sample.echo', '', 1798448749790, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"resume":{"seq":1}}');
CREATE TABLE `durable_receipts` (
  `id` binary(16) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_receipts VALUES (0x01A2BBAF221C73F695BE0102CF0C6B31);
INSERT INTO durable_receipts VALUES (0x01A2BBAF26B0700DBBE88C2F0973DB1D);
INSERT INTO durable_receipts VALUES (0x01A2BBAF26F47303917472340ADC3DE3);
INSERT INTO durable_receipts VALUES (0x01A2BBAF2ABD7195B131602754E9012A);
INSERT INTO durable_receipts VALUES (0x01A2BBAF2C5075CBBCE2553DC4F74F8E);
INSERT INTO durable_receipts VALUES (0x01A2BBAF2DE8709E890F0B2AEFEA0939);
CREATE TABLE `durable_remnants` (
  `run_key` binary(16) NOT NULL,
  `last_seq` bigint(20) NOT NULL,
  `event_bytes` bigint(20) NOT NULL,
  PRIMARY KEY (`run_key`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
CREATE TABLE `durable_runs` (
  `run_key` binary(16) NOT NULL,
  `id` varbinary(255) NOT NULL,
  `workflow` varbinary(255) NOT NULL,
  `status` varbinary(255) NOT NULL,
  `format` bigint(20) NOT NULL,
  `last_seq` bigint(20) NOT NULL,
  `consumed_seq` bigint(20) NOT NULL,
  `began_seq` bigint(20) NOT NULL,
  `journal_bytes` bigint(20) NOT NULL,
  `resume_id` bigint(20) NOT NULL,
  `has_children` bigint(20) NOT NULL,
  `awaited_signals` longtext NOT NULL,
  `stalled_steps` longtext NOT NULL,
  `error` longtext NOT NULL,
  `trace` varbinary(255) NOT NULL,
  `priority` bigint(20) NOT NULL,
  `parent_key` binary(16) DEFAULT NULL,
  `parent_step` bigint(20) NOT NULL,
  `on_parent_close` varbinary(255) NOT NULL,
  `created_at` bigint(20) NOT NULL,
  `updated_at` bigint(20) NOT NULL,
  `first_timer_at` bigint(20) NOT NULL DEFAULT 0,
  `compensation` longtext DEFAULT NULL,
  PRIMARY KEY (`run_key`),
  UNIQUE KEY `durable_runs_id` (`id`),
  KEY `durable_runs_status` (`status`,`run_key`),
  KEY `durable_runs_parent` (`parent_key`,`parent_step`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_runs VALUES (0x01A2BBAF2076722CBB841589FE237645, 'diverged', 'script', 'stalled', 2, 4, 3, 1, 187, 2037626289481076722, 0, '["a"]', '0', '{"kind":"diverged","message":"step 1 is a timer in the journal, but the code asks for the activity \\"job\\": roll the code back, or guard the change with Context::changed","details":null,"retryable":false}', '', 0, NULL, 0, '', 1798445146231, 1798445146676, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF213073BC962718172672C34C, 'beat@2026-12-28T08:05:46.400Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445146416, 1798445146523, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF213077DB95F2814ACA60C41F, 'settling', 'script', 'running', 2, 5, 3, 1, 666, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445146421, 1798445146742, 4503599627370496, '{"undos":["job"]}');
INSERT INTO durable_runs VALUES (0x01A2BBAF2162755EB5A68A354B0251E5, 'apart', 'script', 'running', 2, 2, 1, 1, 429, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445146471, 1798445146507, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF21B176D380EE8093A88B798B, 'unattempted', 'script', 'running', 2, 5, 4, 1, 457, 0, 0, '["a"]', '', '', '', 0, NULL, 0, '', 1798445146550, 1798445146619, 1798445146580, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF21EE756DA28FDBDEFD8EDDAB, 'beat@2026-12-28T08:05:46.600Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445146606, 1798445146859, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF226C746FA0527FD44074645D, 'completed', 'script', 'completed', 2, 8, 7, 1, 1018, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445146733, 1798445147540, 1798445147261, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF229872A8B90F109BF9277426, 'failed', 'script', 'failed', 2, 8, 6, 1, 1265, 0, 0, '[]', '', '{"kind":"error","message":"the vendor is down","details":null,"retryable":true}', '', 0, NULL, 0, '', 1798445146777, 1798445148979, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF22C0706FB4785E64F8A71F78, 'stalled', 'script', 'stalled', 2, 2, 1, 1, 450, 0, 0, '[]', '1', '{"kind":"error","message":"the activity \\"job\\" has no attempts left, and waits for durable retry: the vendor is down","details":null,"retryable":true}', '', 0, NULL, 0, '', 1798445146820, 1798445147089, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF22FE765C8FF21AB7BA823C61, 'sleeping', 'script', 'running', 2, 9, 8, 1, 969, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445146884, 1798445147209, 1798448747210, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF235A7596A2CDBC8407991DAA, 'waiting', 'script', 'running', 2, 2, 2, 1, 120, 0, 0, '["a"]', '', '', '', 0, NULL, 0, '', 1798445146977, 1798445148064, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF2398748F9C271E6696D90E6D, 'backing-off', 'script', 'running', 2, 2, 1, 1, 409, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445147034, 1798445147178, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF23B07242945D1B86206107A7, 'beat@2026-12-28T08:05:47Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445147046, 1798445147540, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF23C974DC92C24F741F56B553, 'held', 'script', 'running', 2, 2, 1, 1, 373, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445147083, 1798445147178, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF240B77BFA5BFDA27B62C64C3, 'checkpointed', 'script', 'running', 2, 2, 1, 1, 390, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445147153, 1798445147209, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF244C72019810E05B1D2BDBC8, 'at-most-once', 'script', 'running', 2, 2, 1, 1, 420, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445147216, 1798445147259, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF24B573E0BBD42B917F7D5D51, 'limited', 'script', 'running', 2, 3, 1, 1, 871, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445147319, 1798445147401, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF24FF70E8884518AF667F0469, 'paused', 'script', 'running', 2, 2, 1, 1, 410, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445147392, 1798445147461, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF254D70ADB75BE9ACF2ACF293, 'undoing', 'script', 'running', 2, 6, 5, 1, 919, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445147474, 1798445148281, 4503599627370496, '{"undos":["job"]}');
INSERT INTO durable_runs VALUES (0x01A2BBAF25A97459876F075BF2F6040F, 'parent', 'script', 'running', 2, 2, 1, 1, 192, 0, 1, '[]', '', '', '', 0, NULL, 0, '', 1798445147567, 1798445147679, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF25CD774D99DF6BD2E294E493, 'child', 'script', 'running', 2, 1, 1, 1, 25, 0, 0, '["a"]', '', '', '', 0, 0x01A2BBAF25A97459876F075BF2F6040F, 1, '"cancel"', 1798445147679, 1798445147828, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF25F6773D8CF95A6B15B6CB88, 'cancelled', 'script', 'cancelled', 2, 3, 2, 1, 124, 0, 0, '[]', '', '{"kind":"cancelled","message":"the run was cancelled","details":null,"retryable":false}', '', 0, NULL, 0, '', 1798445147641, 1798445147862, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF263D75AE93E204B84A0D2364, 'terminated', 'script', 'terminated', 2, 2, 1, 1, 60, 0, 0, '["a"]', '', '{"kind":"terminated","message":"the run was terminated","details":null,"retryable":false}', '', 0, NULL, 0, '', 1798445147716, 1798445147893, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF26767054B22EA7928AB5926E, 'cancelling', 'script', 'running', 2, 2, 1, 1, 122, 1855883636247158590, 0, '["a"]', '', '', '', 0, NULL, 0, '', 1798445147769, 1798445149672, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF26B273A392E1BEB3D97A8B11, 'beat@2026-12-28T08:05:47.800Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445147823, 1798445148064, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF277E772DB4D36D207ACAAB1A, 'filed', 'filed', 'running', 2, 4, 4, 1, 417, 0, 0, '["go"]', '', '', '', 0, NULL, 0, '', 1798445148034, 1798445148338, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF27C6712B8CC17898B7FFC018, 'counter', 'counter', 'running', 2, 3, 2, 1, 77, 0, 0, '["add"]', '', '', '', 0, NULL, 0, '', 1798445148109, 1798445148281, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF284B75D69B64AB1D04CC8228, 'beat@2026-12-28T08:05:48.200Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445148235, 1798445148604, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF28E9761FB4FD97EB12CE0CF5, 'continued', 'collect', 'running', 2, 6, 6, 5, 137, 0, 0, '["item"]', '', '', '', 0, NULL, 0, '', 1798445148394, 1798445148745, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF29E374F087FC7E0CA372B67A, 'beat@2026-12-28T08:05:48.600Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445148641, 1798445148864, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF2B5D74F6A1322B33D15644D0, 'beat@2026-12-28T08:05:49Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445149020, 1798445149194, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF2C26746AA1BF82CA2DE5600A, 'beat@2026-12-28T08:05:49.200Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445149220, 1798445149342, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF2E357525A46B570203C9817A, 'queued', 'sample.echo', 'running', 2, 1, 0, 1, 14, 6821257677882638179, 0, '[]', '', '', 'trace', 2, NULL, 0, '', 1798445149751, 1798445149751, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2BBAF2E5A723DADD1B3A257EF1715, 'delayed', 'sample.echo', 'running', 2, 1, 0, 1, 11, 6360828084909276432, 0, '[]', '', '', '', 0, NULL, 0, '', 1798445149789, 1798445149789, 4954208749791, '');
CREATE TABLE `durable_schedules` (
  `name` varbinary(255) NOT NULL,
  `next_at` bigint(20) NOT NULL,
  `last_at` bigint(20) NOT NULL,
  `definition` longtext NOT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_schedules VALUES ('beat', 1798445149800, 1798445149200, '{"workflow":"greet","input":null,"when":{"every_ms":200},"timezone":null,"overlap":"skip","catch_up":"latest","priority":0}');
CREATE TABLE `durable_schema` (
  `version` bigint(20) NOT NULL,
  `oldest_usable_by` bigint(20) NOT NULL,
  PRIMARY KEY (`version`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_schema VALUES (1, 1);
INSERT INTO durable_schema VALUES (2, 1);
CREATE TABLE `durable_stragglers` (
  `run_key` binary(16) NOT NULL,
  `step` bigint(20) NOT NULL,
  `token` bigint(20) NOT NULL,
  `session_id` bigint(20) NOT NULL,
  `over_at` bigint(20) NOT NULL,
  `name` varbinary(255) NOT NULL,
  `since_at` bigint(20) NOT NULL,
  PRIMARY KEY (`run_key`,`step`,`token`,`session_id`),
  KEY `durable_stragglers_session` (`session_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_stragglers VALUES (0x01A2BBAF213077DB95F2814ACA60C41F, 1, 1119413222893604262, 1757714369829029726, 0, 'blocking_job', 1798445146742);
CREATE TABLE `durable_tallies` (
  `id` bigint(20) NOT NULL,
  `runs_running` bigint(20) NOT NULL,
  `runs_stalled` bigint(20) NOT NULL,
  `runs_completed` bigint(20) NOT NULL,
  `runs_failed` bigint(20) NOT NULL,
  `runs_cancelled` bigint(20) NOT NULL,
  `runs_terminated` bigint(20) NOT NULL,
  `timers` bigint(20) NOT NULL,
  `completions` bigint(20) NOT NULL DEFAULT 0,
  `failures` bigint(20) NOT NULL DEFAULT 0,
  `counted_at` bigint(20) NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_tallies VALUES (569476008581676079, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445147392);
INSERT INTO durable_tallies VALUES (773367612338691009, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445147034);
INSERT INTO durable_tallies VALUES (1283436192477535250, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445146977);
INSERT INTO durable_tallies VALUES (1465901853417302187, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445146231);
INSERT INTO durable_tallies VALUES (2035186200978509265, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1798445147259);
INSERT INTO durable_tallies VALUES (2207024574994093249, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1798445146742);
INSERT INTO durable_tallies VALUES (2482815694327317587, 0, 0, 0, 0, 0, 0, -1, 0, 0, 1798445146601);
INSERT INTO durable_tallies VALUES (2530081960980434393, 0, 0, 0, 0, 0, 0, -1, 0, 0, 1798445146285);
INSERT INTO durable_tallies VALUES (2653478883836380672, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445147083);
INSERT INTO durable_tallies VALUES (2965890757279615703, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445146471);
INSERT INTO durable_tallies VALUES (3060062933759748295, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445147319);
INSERT INTO durable_tallies VALUES (3197233953663820685, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445147474);
INSERT INTO durable_tallies VALUES (3220750596563743639, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445146550);
INSERT INTO durable_tallies VALUES (3411391024243269251, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445146777);
INSERT INTO durable_tallies VALUES (3412103051516403436, -1, 0, 1, 0, 0, 0, 1, 1, 0, 1798445148064);
INSERT INTO durable_tallies VALUES (3448564971541757700, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1798445147209);
INSERT INTO durable_tallies VALUES (3547555655404109773, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445147216);
INSERT INTO durable_tallies VALUES (3650777495203353934, -1, 1, 0, 0, 0, 0, 0, 0, 0, 1798445146676);
INSERT INTO durable_tallies VALUES (3669427540112810638, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798445148864);
INSERT INTO durable_tallies VALUES (3718732235919184181, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798445146523);
INSERT INTO durable_tallies VALUES (3825106431508485168, -1, 0, 0, 0, 0, 1, 0, 0, 0, 1798445147893);
INSERT INTO durable_tallies VALUES (4011084146662279088, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445146606);
INSERT INTO durable_tallies VALUES (4728280948420582972, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445147716);
INSERT INTO durable_tallies VALUES (4762360364830800003, -2, 0, 2, 0, 0, 0, 0, 2, 0, 1798445147540);
INSERT INTO durable_tallies VALUES (4822353056753659827, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445147769);
INSERT INTO durable_tallies VALUES (4850725814837525620, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445146421);
INSERT INTO durable_tallies VALUES (4863467115872574910, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798445149342);
INSERT INTO durable_tallies VALUES (4963623311410562129, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445147046);
INSERT INTO durable_tallies VALUES (5210583197414538704, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1798445146580);
INSERT INTO durable_tallies VALUES (5505534760859893298, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445147641);
INSERT INTO durable_tallies VALUES (5671829427746025607, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445149751);
INSERT INTO durable_tallies VALUES (5692401428702964958, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445147153);
INSERT INTO durable_tallies VALUES (5752351608098478467, 0, 0, 0, 0, 0, 0, -1, 0, 0, 1798445147401);
INSERT INTO durable_tallies VALUES (6059438056296492018, 0, 0, 0, 0, 0, 0, -1, 0, 0, 1798445148194);
INSERT INTO durable_tallies VALUES (6090658260801987823, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445147679);
INSERT INTO durable_tallies VALUES (6157684934092699661, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445147823);
INSERT INTO durable_tallies VALUES (6542845127926499677, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445146820);
INSERT INTO durable_tallies VALUES (6596565850047880126, -1, 1, 0, 0, 0, 0, 0, 0, 0, 1798445147089);
INSERT INTO durable_tallies VALUES (6603947877163632239, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445149020);
INSERT INTO durable_tallies VALUES (7099684368296642681, -1, 0, 0, 1, 0, 0, 0, 0, 1, 1798445147178);
INSERT INTO durable_tallies VALUES (7374482465268663238, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1798445146258);
INSERT INTO durable_tallies VALUES (7484531813366467830, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445148394);
INSERT INTO durable_tallies VALUES (7662422964706984319, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798445148604);
INSERT INTO durable_tallies VALUES (7726273200057872789, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798445149194);
INSERT INTO durable_tallies VALUES (7729998528783276267, -1, 0, 0, 0, 1, 0, 0, 0, 0, 1798445147862);
INSERT INTO durable_tallies VALUES (8157121744445677778, -1, 0, 0, 1, 0, 0, 0, 0, 1, 1798445148979);
INSERT INTO durable_tallies VALUES (8248828195869473371, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445146416);
INSERT INTO durable_tallies VALUES (8313984889126856680, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445148641);
INSERT INTO durable_tallies VALUES (8329390109542880624, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445147567);
INSERT INTO durable_tallies VALUES (8357882969483035970, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445148034);
INSERT INTO durable_tallies VALUES (8411201482739826520, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1798445148862);
INSERT INTO durable_tallies VALUES (8465158951160570773, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445146884);
INSERT INTO durable_tallies VALUES (8485889554828279960, 1, 0, 0, 0, 0, 0, 1, 0, 0, 1798445149789);
INSERT INTO durable_tallies VALUES (8517098612324852212, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798445146859);
INSERT INTO durable_tallies VALUES (8748545078323383988, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445149220);
INSERT INTO durable_tallies VALUES (8843346929245818378, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445148109);
INSERT INTO durable_tallies VALUES (8885144228471164028, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445148235);
INSERT INTO durable_tallies VALUES (8970281037747500749, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798445146733);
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
  `id` bigint(20) NOT NULL,
  `host` varbinary(255) NOT NULL,
  `pid` bigint(20) NOT NULL,
  `role` varbinary(255) NOT NULL,
  `build` varbinary(255) NOT NULL,
  `serves` longtext NOT NULL,
  `draining` bigint(20) NOT NULL DEFAULT 0,
  `on_trial` bigint(20) NOT NULL DEFAULT 0,
  `started_at` bigint(20) NOT NULL,
  `lease_ms` bigint(20) NOT NULL DEFAULT 0,
  `trouble` longtext DEFAULT NULL,
  `declares` longtext DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_workers VALUES (1757714369829029726, 'old-host', 23017, 'all', 'new', '[["workflow","calls_command"],["workflow","collect"],["workflow","counter"],["workflow","filed"],["workflow","greet"],["workflow","new_script"],["workflow","sample.chain"],["workflow","sample.echo"],["workflow","sample.fanout"],["workflow","sample.order"],["workflow","script"],["schedule","beat"],["activity","blocking_job"],["activity","greet"],["activity","job"],["activity","limited_job"],["activity","other_limited_job"],["activity","sample.add_one"],["activity","sample.charge"],["activity","sample.refund"],["activity","sample.release"],["activity","sample.reserve"],["activity","sample.return_input"],["activity","sample.ship"]]', 0, 0, 1798445146367, 3000, NULL, '{"schedules":{"beat":{"workflow":"greet","input":null,"when":{"every_ms":200},"timezone":null,"overlap":"skip","catch_up":"latest","priority":0}},"limits":{"gateway":{"overall":{"concurrency":null,"rate":{"attempts":100,"period_ms":1000}},"per_key":{"concurrency":1,"rate":null}}},"signals":{"filed":["go"],"greet":[]}}');
