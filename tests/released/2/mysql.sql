CREATE TABLE `durable_answers` (
  `id` bigint NOT NULL,
  `expires_at` bigint NOT NULL,
  `body` longtext COLLATE utf8mb4_bin NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
CREATE TABLE `durable_blobs` (
  `id` binary(16) NOT NULL,
  `run_key` binary(16) NOT NULL,
  `run_id` varbinary(255) NOT NULL,
  `created_at` bigint NOT NULL,
  `bytes` bigint DEFAULT NULL,
  PRIMARY KEY (`id`),
  KEY `durable_blobs_run` (`run_key`,`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
CREATE TABLE `durable_chunks` (
  `blob_id` binary(16) NOT NULL,
  `number` bigint NOT NULL,
  `data` mediumblob NOT NULL,
  PRIMARY KEY (`blob_id`,`number`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
CREATE TABLE `durable_drains` (
  `name` varbinary(255) NOT NULL,
  `batches` bigint NOT NULL DEFAULT '0',
  `backlog` longtext COLLATE utf8mb4_bin,
  `seen_at` bigint NOT NULL DEFAULT '0',
  PRIMARY KEY (`name`)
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
INSERT INTO durable_events VALUES (0x01A2CC2FE21D7383AEA5852709117B70, 1, 'ExecutionStarted', NULL, 1798722019874, 'json', '{"input":{"seq":[{"deploy":[{"sleep":0},{"call":{"label":"new"}}]},{"receive":"a"}]}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE21D7383AEA5852709117B70, 2, 'TimerScheduled', NULL, 1798722019973, 'json', '{"step":1,"delay_ms":0}');
INSERT INTO durable_events VALUES (0x01A2CC2FE21D7383AEA5852709117B70, 3, 'TimerCompleted', 'step:1', 1798722019999, 'json', '{"step":1}');
INSERT INTO durable_events VALUES (0x01A2CC2FE21D7383AEA5852709117B70, 4, 'SignalReceived', 'signal:01a2cc2f-e611-73c7-b2e7-536208b6d1d2', 1798722020881, 'json', '{"name":"a","key":"01a2cc2f-e611-73c7-b2e7-536208b6d1d2","payload":1}');
INSERT INTO durable_events VALUES (0x01A2CC2FE481722D8BAA2C10B7C73E16, 1, 'ExecutionStarted', NULL, 1798722020483, 'json', '{"input":{"try":{"saga":[[{"any":[{"call":{"activity":"blocking_job","does":"block_thread","holds":true,"label":"stubborn"}},{"receive":"a"}]},{"label":"late"}],["fail",{"label":"never"}]]}}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE481722D8BAA2C10B7C73E16, 2, 'ActivityScheduled', NULL, 1798722020591, 'json', '{"step":1,"name":"blocking_job","input":{"label":"stubborn","does":"block_thread","holds":true,"fails":0,"takes_ms":0,"activity":"blocking_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE481722D8BAA2C10B7C73E16, 3, 'SignalReceived', 'signal:01a2cc2f-e728-76ff-860a-d30fa3406083', 1798722021161, 'json', '{"name":"a","key":"01a2cc2f-e728-76ff-860a-d30fa3406083","payload":null}');
INSERT INTO durable_events VALUES (0x01A2CC2FE481722D8BAA2C10B7C73E16, 4, 'StepCancelled', 'step:1', 1798722021289, 'json', '{"step":1}');
INSERT INTO durable_events VALUES (0x01A2CC2FE481722D8BAA2C10B7C73E16, 5, 'TimerScheduled', NULL, 1798722021289, 'json', '{"step":2,"delay_ms":0,"settles_from":1}');
INSERT INTO durable_events VALUES (0x01A2CC2FE4AC71FEBE08BF84A2EA9795, 1, 'ExecutionStarted', NULL, 1798722020524, 'json', '{"input":{"call":{"holds":true,"label":"apart","no_overlap":true}}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE4AC71FEBE08BF84A2EA9795, 2, 'ActivityScheduled', NULL, 1798722020723, 'json', '{"step":1,"name":"job","input":{"label":"apart","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"no_overlap":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"no_overlap":true}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE5367624B0E3751DE92E72E7, 1, 'ExecutionStarted', NULL, 1798722020675, 'json', '{"input":{"seq":[{"timeout":[0,{"call":{"activity":"new_job"}}]},{"receive":"a"}]}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE5367624B0E3751DE92E72E7, 2, 'TimerScheduled', NULL, 1798722020828, 'json', '{"step":1,"delay_ms":0}');
INSERT INTO durable_events VALUES (0x01A2CC2FE5367624B0E3751DE92E72E7, 3, 'ActivityScheduled', NULL, 1798722020828, 'json', '{"step":2,"name":"new_job","input":{"label":"","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":"new_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE5367624B0E3751DE92E72E7, 4, 'TimerCompleted', 'step:1', 1798722020949, 'json', '{"step":1}');
INSERT INTO durable_events VALUES (0x01A2CC2FE5367624B0E3751DE92E72E7, 5, 'StepCancelled', 'step:2', 1798722021200, 'json', '{"step":2,"unattempted":true}');
INSERT INTO durable_events VALUES (0x01A2CC2FE54A754CBFF6389153BD19E1, 1, 'ExecutionStarted', NULL, 1798722020682, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2CC2FE54A754CBFF6389153BD19E1, 2, 'ValueRecorded', NULL, 1798722020828, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE54A754CBFF6389153BD19E1, 3, 'ActivityScheduled', NULL, 1798722020828, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE54A754CBFF6389153BD19E1, 4, 'ActivityCompleted', 'step:2', 1798722021121, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":55}');
INSERT INTO durable_events VALUES (0x01A2CC2FE54A754CBFF6389153BD19E1, 5, 'ExecutionCompleted', NULL, 1798722021289, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2CC2FE7AB70558F04D232FC076A23, 1, 'ExecutionStarted', NULL, 1798722021295, 'json', '{"input":{"seq":[{"call":{"label":"é\\n\'\\\\"}},{"catch":{"does":"decline"}},{"sleep":1}]}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE7AB70558F04D232FC076A23, 2, 'ActivityScheduled', NULL, 1798722021410, 'json', '{"step":1,"name":"job","input":{"label":"é\\n\'\\\\","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE7AB70558F04D232FC076A23, 3, 'ActivityCompleted', 'step:1', 1798722021549, 'json', '{"step":1,"result":"é\\n\'\\\\","attempt":1,"interruptions":0,"took_ms":9}');
INSERT INTO durable_events VALUES (0x01A2CC2FE7AB70558F04D232FC076A23, 4, 'ActivityScheduled', NULL, 1798722021549, 'json', '{"step":2,"name":"job","input":{"label":"","does":"decline","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE7AB70558F04D232FC076A23, 5, 'ActivityFailed', 'step:2', 1798722021641, 'json', '{"step":2,"error":{"kind":"typed","message":"{\\"code\\":51}","details":{"code":51},"retryable":false},"attempt":1,"interruptions":0,"took_ms":29}');
INSERT INTO durable_events VALUES (0x01A2CC2FE7AB70558F04D232FC076A23, 6, 'TimerScheduled', NULL, 1798722021641, 'json', '{"step":3,"delay_ms":1}');
INSERT INTO durable_events VALUES (0x01A2CC2FE7AB70558F04D232FC076A23, 7, 'TimerCompleted', 'step:3', 1798722021780, 'json', '{"step":3}');
INSERT INTO durable_events VALUES (0x01A2CC2FE7AB70558F04D232FC076A23, 8, 'ExecutionCompleted', NULL, 1798722021933, 'json', '{"result":["é\\n\'\\\\",51,null]}');
INSERT INTO durable_events VALUES (0x01A2CC2FE82C7195B7EE6B518A0CE908, 1, 'ExecutionStarted', NULL, 1798722021421, 'json', '{"input":{"call":{"attempts":1,"does":"fail_until_open","label":"failed","stalls":false}}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE82C7195B7EE6B518A0CE908, 2, 'ActivityScheduled', NULL, 1798722021700, 'json', '{"step":1,"name":"job","input":{"label":"failed","does":"fail_until_open","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":1,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":1,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE82C7195B7EE6B518A0CE908, 3, 'ActivityFailed', 'step:1', 1798722021933, 'json', '{"step":1,"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"attempt":1,"interruptions":0,"took_ms":8}');
INSERT INTO durable_events VALUES (0x01A2CC2FE82C7195B7EE6B518A0CE908, 4, 'ExecutionFailed', NULL, 1798722021933, 'json', '{"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"retry":{"step":1}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE82C7195B7EE6B518A0CE908, 5, 'ExecutionRetried', NULL, 1798722025068, 'json', '{}');
INSERT INTO durable_events VALUES (0x01A2CC2FE82C7195B7EE6B518A0CE908, 6, 'ActivityScheduled', NULL, 1798722025068, 'json', '{"step":2,"name":"job","input":{"label":"failed","does":"fail_until_open","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":1,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":1,"backoff_ms":1,"max_backoff_ms":1},"succeeds":1}');
INSERT INTO durable_events VALUES (0x01A2CC2FE82C7195B7EE6B518A0CE908, 7, 'ActivityFailed', 'step:2', 1798722025200, 'json', '{"step":2,"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"attempt":1,"interruptions":0,"took_ms":5}');
INSERT INTO durable_events VALUES (0x01A2CC2FE82C7195B7EE6B518A0CE908, 8, 'ExecutionFailed', NULL, 1798722025294, 'json', '{"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"retry":{"step":2}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE846719CA00837D5F8C2C7CD, 1, 'ExecutionStarted', NULL, 1798722021404, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2CC2FE846719CA00837D5F8C2C7CD, 2, 'ValueRecorded', NULL, 1798722021780, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE846719CA00837D5F8C2C7CD, 3, 'ActivityScheduled', NULL, 1798722021780, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE846719CA00837D5F8C2C7CD, 4, 'ActivityCompleted', 'step:2', 1798722022003, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":48}');
INSERT INTO durable_events VALUES (0x01A2CC2FE846719CA00837D5F8C2C7CD, 5, 'ExecutionCompleted', NULL, 1798722022003, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2CC2FE8AA720E92CF8AD599208754, 1, 'ExecutionStarted', NULL, 1798722021552, 'json', '{"input":{"call":{"attempts":1,"does":"fail_until_open","label":"stalled","stalls":true}}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE8AA720E92CF8AD599208754, 2, 'ActivityScheduled', NULL, 1798722021700, 'json', '{"step":1,"name":"job","input":{"label":"stalled","does":"fail_until_open","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":1,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":true},"policy":{"attempts":1,"backoff_ms":1,"max_backoff_ms":1,"stall_when_exhausted":true}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE9167639A9652AF8A71407E6, 1, 'ExecutionStarted', NULL, 1798722021657, 'json', '{"input":{"seq":["record",{"sleep":3600000}]}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE9167639A9652AF8A71407E6, 2, 'ValueRecorded', NULL, 1798722021780, 'json', '{"step":1,"name":"now","value":1798722021686}');
INSERT INTO durable_events VALUES (0x01A2CC2FE9167639A9652AF8A71407E6, 3, 'ValueRecorded', NULL, 1798722021780, 'json', '{"step":2,"name":"pid","value":18095}');
INSERT INTO durable_events VALUES (0x01A2CC2FE9167639A9652AF8A71407E6, 4, 'ValueRecorded', NULL, 1798722021780, 'json', '{"step":3,"name":"nothing","value":1}');
INSERT INTO durable_events VALUES (0x01A2CC2FE9167639A9652AF8A71407E6, 5, 'ValueRecorded', NULL, 1798722021780, 'json', '{"step":4,"name":"random","value":11416749498907182400}');
INSERT INTO durable_events VALUES (0x01A2CC2FE9167639A9652AF8A71407E6, 6, 'ValueRecorded', NULL, 1798722021780, 'json', '{"step":5,"name":"uuid","value":"8955a6af-a8dd-40a6-94a7-4b68632fb9c7"}');
INSERT INTO durable_events VALUES (0x01A2CC2FE9167639A9652AF8A71407E6, 7, 'ActivityScheduled', NULL, 1798722021780, 'json', '{"step":6,"name":"job","input":{"label":"{\\"nothing\\":1,\\"now\\":1798722021686,\\"pid\\":18095,\\"random\\":11416749498907182400,\\"uuid\\":\\"8955a6af-a8dd-40a6-94a7-4b68632fb9c7\\"}","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE9167639A9652AF8A71407E6, 8, 'ActivityCompleted', 'step:6', 1798722021933, 'json', '{"step":6,"result":"{\\"nothing\\":1,\\"now\\":1798722021686,\\"pid\\":18095,\\"random\\":11416749498907182400,\\"uuid\\":\\"8955a6af-a8dd-40a6-94a7-4b68632fb9c7\\"}","attempt":1,"interruptions":0,"took_ms":6}');
INSERT INTO durable_events VALUES (0x01A2CC2FE9167639A9652AF8A71407E6, 9, 'TimerScheduled', NULL, 1798722021933, 'json', '{"step":7,"delay_ms":3600000}');
INSERT INTO durable_events VALUES (0x01A2CC2FE970739E99A5C86FBF05D35E, 1, 'ExecutionStarted', NULL, 1798722021750, 'json', '{"input":{"seq":[{"receive":"a"},{"receive":"b"}]}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE970739E99A5C86FBF05D35E, 2, 'SignalReceived', 'signal:01a2cc2f-f084-76dd-bea2-94f18d1563c5', 1798722023556, 'json', '{"name":"b","key":"01a2cc2f-f084-76dd-bea2-94f18d1563c5","payload":2}');
INSERT INTO durable_events VALUES (0x01A2CC2FE9C974B08CE64824605A095F, 1, 'ExecutionStarted', NULL, 1798722021840, 'json', '{"input":{"call":{"backoff_ms":3600000,"fails":1,"label":"again"}}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE9C974B08CE64824605A095F, 2, 'ActivityScheduled', NULL, 1798722021949, 'json', '{"step":1,"name":"job","input":{"label":"again","does":"nothing","holds":false,"fails":1,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":3600000,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":3600000,"max_backoff_ms":3600000}}');
INSERT INTO durable_events VALUES (0x01A2CC2FEA6074178F870C53E4C19CD4, 1, 'ExecutionStarted', NULL, 1798722022002, 'json', '{"input":{"call":{"holds":true,"label":"held"}}}');
INSERT INTO durable_events VALUES (0x01A2CC2FEA6074178F870C53E4C19CD4, 2, 'ActivityScheduled', NULL, 1798722022100, 'json', '{"step":1,"name":"job","input":{"label":"held","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2CC2FEB2871B99E91814B3E8BDBCF, 1, 'ExecutionStarted', NULL, 1798722022181, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2CC2FEB2871B99E91814B3E8BDBCF, 2, 'ValueRecorded', NULL, 1798722022493, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC2FEB2871B99E91814B3E8BDBCF, 3, 'ActivityScheduled', NULL, 1798722022493, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC2FEB2871B99E91814B3E8BDBCF, 4, 'ActivityCompleted', 'step:2', 1798722022754, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":89}');
INSERT INTO durable_events VALUES (0x01A2CC2FEB2871B99E91814B3E8BDBCF, 5, 'ExecutionCompleted', NULL, 1798722022754, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2CC2FEB3074BE84EB6D9DCCDE1C59, 1, 'ExecutionStarted', NULL, 1798722022197, 'json', '{"input":{"call":{"does":{"count_to":4},"label":"count"}}}');
INSERT INTO durable_events VALUES (0x01A2CC2FEB3074BE84EB6D9DCCDE1C59, 2, 'ActivityScheduled', NULL, 1798722022330, 'json', '{"step":1,"name":"job","input":{"label":"count","does":{"count_to":4},"holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2CC2FEBD375449342496BC8D4E462, 1, 'ExecutionStarted', NULL, 1798722022359, 'json', '{"input":{"try":{"call":{"at_most_once":true,"holds":true,"label":"once"}}}}');
INSERT INTO durable_events VALUES (0x01A2CC2FEBD375449342496BC8D4E462, 2, 'ActivityScheduled', NULL, 1798722022539, 'json', '{"step":1,"name":"job","input":{"label":"once","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"at_most_once":true}}');
INSERT INTO durable_events VALUES (0x01A2CC2FEC5274CFA64CB2639C671039, 1, 'ExecutionStarted', NULL, 1798722022491, 'json', '{"input":{"all":[{"call":{"activity":"limited_job","holds":true,"label":"key:1"}},{"call":{"activity":"limited_job","holds":true,"label":"key:2"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC2FEC5274CFA64CB2639C671039, 2, 'ActivityScheduled', NULL, 1798722022553, 'json', '{"step":1,"name":"limited_job","input":{"label":"key:1","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"limit_key":"key"}');
INSERT INTO durable_events VALUES (0x01A2CC2FEC5274CFA64CB2639C671039, 3, 'ActivityScheduled', NULL, 1798722022553, 'json', '{"step":2,"name":"limited_job","input":{"label":"key:2","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"limit_key":"key"}');
INSERT INTO durable_events VALUES (0x01A2CC2FECE874F6A13637D70E5EDA42, 1, 'ExecutionStarted', NULL, 1798722022637, 'json', '{"input":{"call":{"activity":"blocking_job","label":"paused"}}}');
INSERT INTO durable_events VALUES (0x01A2CC2FECE874F6A13637D70E5EDA42, 2, 'ActivityScheduled', NULL, 1798722022880, 'json', '{"step":1,"name":"blocking_job","input":{"label":"paused","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":"blocking_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2CC2FED9D75B4B7B83455FAD0A5F5, 1, 'ExecutionStarted', NULL, 1798722022822, 'json', '{"input":{"try":{"saga":[[{"call":{"does":"fatal"}},{"holds":true,"label":"undo"}]]}}}');
INSERT INTO durable_events VALUES (0x01A2CC2FED9D75B4B7B83455FAD0A5F5, 2, 'ActivityScheduled', NULL, 1798722023156, 'json', '{"step":1,"name":"job","input":{"label":"","does":"fatal","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2CC2FED9D75B4B7B83455FAD0A5F5, 3, 'ActivityFailed', 'step:1', 1798722023314, 'json', '{"step":1,"error":{"kind":"error","message":"no such account","details":null,"retryable":false},"attempt":1,"interruptions":0,"took_ms":4}');
INSERT INTO durable_events VALUES (0x01A2CC2FED9D75B4B7B83455FAD0A5F5, 4, 'TimerScheduled', NULL, 1798722023483, 'json', '{"step":2,"delay_ms":0,"settles_from":1}');
INSERT INTO durable_events VALUES (0x01A2CC2FED9D75B4B7B83455FAD0A5F5, 5, 'TimerCompleted', 'step:2', 1798722023687, 'json', '{"step":2}');
INSERT INTO durable_events VALUES (0x01A2CC2FED9D75B4B7B83455FAD0A5F5, 6, 'ActivityScheduled', NULL, 1798722023805, 'json', '{"step":3,"name":"job","input":{"label":"undo","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2CC2FEDE676748219C064C0C23F16, 1, 'ExecutionStarted', NULL, 1798722022888, 'json', '{"input":{"child":{"id":"child","runs":{"receive":"a"}}}}');
INSERT INTO durable_events VALUES (0x01A2CC2FEDE676748219C064C0C23F16, 2, 'ChildScheduled', NULL, 1798722023203, 'json', '{"step":1,"name":"script","id":"child","key":"01a2cc2f-ee47-7680-86fd-d88e7abbc714","input":{"receive":"a"},"on_parent_close":"cancel"}');
INSERT INTO durable_events VALUES (0x01A2CC2FEE257646A11B8E2EE32E6569, 1, 'ExecutionStarted', NULL, 1798722022950, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2CC2FEE257646A11B8E2EE32E6569, 2, 'CancelRequested', 'cancel:1', 1798722023304, 'json', '{"error":{"kind":"cancelled","message":"the run was cancelled","details":null,"retryable":false}}');
INSERT INTO durable_events VALUES (0x01A2CC2FEE257646A11B8E2EE32E6569, 3, 'ExecutionCancelled', NULL, 1798722023483, 'json', '{}');
INSERT INTO durable_events VALUES (0x01A2CC2FEE47768086FDD88E7ABBC714, 1, 'ExecutionStarted', NULL, 1798722023203, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2CC2FEE6F728F915CC27288EDA824, 1, 'ExecutionStarted', NULL, 1798722023029, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2CC2FEE6F728F915CC27288EDA824, 2, 'ExecutionTerminated', NULL, 1798722023434, 'json', '{"reason":"the run was terminated"}');
INSERT INTO durable_events VALUES (0x01A2CC2FEE9974B38CE05FAE929F47F1, 1, 'ExecutionStarted', NULL, 1798722023033, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2CC2FEE9974B38CE05FAE929F47F1, 2, 'ValueRecorded', NULL, 1798722023397, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC2FEE9974B38CE05FAE929F47F1, 3, 'ActivityScheduled', NULL, 1798722023397, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC2FEE9974B38CE05FAE929F47F1, 4, 'ActivityCompleted', 'step:2', 1798722023736, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":49}');
INSERT INTO durable_events VALUES (0x01A2CC2FEE9974B38CE05FAE929F47F1, 5, 'ExecutionCompleted', NULL, 1798722023822, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2CC2FEF04748F9D5EAC7924862DBE, 1, 'ExecutionStarted', NULL, 1798722023193, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2CC2FEF04748F9D5EAC7924862DBE, 2, 'CancelRequested', 'cancel:1', 1798722026314, 'json', '{"error":{"kind":"cancelled","message":"the run was cancelled","details":null,"retryable":false}}');
INSERT INTO durable_events VALUES (0x01A2CC2FF12473E897E6265C16CBC60F, 1, 'ExecutionStarted', NULL, 1798722023722, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2CC2FF12473E897E6265C16CBC60F, 2, 'ValueRecorded', NULL, 1798722023869, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"},"id":"greet"},{"does":{"signal":{"name":"go","expect":null,"timeout_ms":null,"continues":false}},"id":"go"},{"does":{"activity":"greet"},"id":"again"}]}}');
INSERT INTO durable_events VALUES (0x01A2CC2FF12473E897E6265C16CBC60F, 3, 'ActivityScheduled', NULL, 1798722023869, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC2FF12473E897E6265C16CBC60F, 4, 'ActivityCompleted', 'step:2', 1798722024072, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":65}');
INSERT INTO durable_events VALUES (0x01A2CC2FF19D741B9A9092C6C8DDB615, 1, 'ExecutionStarted', NULL, 1798722023844, 'json', '{"input":5}');
INSERT INTO durable_events VALUES (0x01A2CC2FF19D741B9A9092C6C8DDB615, 2, 'SignalReceived', 'signal:first', 1798722024022, 'json', '{"name":"add","key":"first","payload":2}');
INSERT INTO durable_events VALUES (0x01A2CC2FF19D741B9A9092C6C8DDB615, 3, 'SignalAnswered', 'answer:first', 1798722024168, 'json', '{"key":"first","answer":2}');
INSERT INTO durable_events VALUES (0x01A2CC2FF1BB7742B4325D195821B836, 1, 'ExecutionStarted', NULL, 1798722023866, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2CC2FF1BB7742B4325D195821B836, 2, 'ValueRecorded', NULL, 1798722024018, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC2FF1BB7742B4325D195821B836, 3, 'ActivityScheduled', NULL, 1798722024018, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC2FF1BB7742B4325D195821B836, 4, 'ActivityCompleted', 'step:2', 1798722024168, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":74}');
INSERT INTO durable_events VALUES (0x01A2CC2FF1BB7742B4325D195821B836, 5, 'ExecutionCompleted', NULL, 1798722024253, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2CC2FF35777208F3609282F6DB98E, 1, 'ExecutionStarted', NULL, 1798722024286, 'json', '{"input":[5,[]]}');
INSERT INTO durable_events VALUES (0x01A2CC2FF35777208F3609282F6DB98E, 2, 'SignalReceived', 'signal:01a2cc2f-f3dd-7207-8c83-95aa99646e59', 1798722024416, 'json', '{"name":"item","key":"01a2cc2f-f3dd-7207-8c83-95aa99646e59","payload":1}');
INSERT INTO durable_events VALUES (0x01A2CC2FF35777208F3609282F6DB98E, 3, 'SignalReceived', 'signal:01a2cc2f-f469-76ba-9b9d-6e19ffc31478', 1798722024553, 'json', '{"name":"item","key":"01a2cc2f-f469-76ba-9b9d-6e19ffc31478","payload":2}');
INSERT INTO durable_events VALUES (0x01A2CC2FF35777208F3609282F6DB98E, 4, 'SignalReceived', 'signal:01a2cc2f-f4f9-7180-86bb-7ed117401e89', 1798722024697, 'json', '{"name":"item","key":"01a2cc2f-f4f9-7180-86bb-7ed117401e89","payload":3}');
INSERT INTO durable_events VALUES (0x01A2CC2FF35777208F3609282F6DB98E, 5, 'ExecutionContinued', NULL, 1798722024808, 'json', '{"input":[5,[1,2,3]],"first_step":1,"unreceived":[],"changes":[]}');
INSERT INTO durable_events VALUES (0x01A2CC2FF35777208F3609282F6DB98E, 6, 'SignalReceived', 'signal:01a2cc2f-f58b-75e4-b2b4-02eeac783dfe', 1798722024844, 'json', '{"name":"item","key":"01a2cc2f-f58b-75e4-b2b4-02eeac783dfe","payload":4}');
INSERT INTO durable_events VALUES (0x01A2CC2FF367720EA5514353A17D5373, 1, 'ExecutionStarted', NULL, 1798722024288, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2CC2FF367720EA5514353A17D5373, 2, 'ValueRecorded', NULL, 1798722024380, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC2FF367720EA5514353A17D5373, 3, 'ActivityScheduled', NULL, 1798722024380, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC2FF367720EA5514353A17D5373, 4, 'ActivityCompleted', 'step:2', 1798722024567, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":68}');
INSERT INTO durable_events VALUES (0x01A2CC2FF367720EA5514353A17D5373, 5, 'ExecutionCompleted', NULL, 1798722024668, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2CC2FF5847766A0B587DD7BC4E624, 1, 'ExecutionStarted', NULL, 1798722024835, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2CC2FF5847766A0B587DD7BC4E624, 2, 'ValueRecorded', NULL, 1798722024861, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC2FF5847766A0B587DD7BC4E624, 3, 'ActivityScheduled', NULL, 1798722024861, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC2FF5847766A0B587DD7BC4E624, 4, 'ActivityCompleted', 'step:2', 1798722024960, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":45}');
INSERT INTO durable_events VALUES (0x01A2CC2FF5847766A0B587DD7BC4E624, 5, 'ExecutionCompleted', NULL, 1798722025088, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2CC2FF73F72588201A997D8859173, 1, 'ExecutionStarted', NULL, 1798722025279, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2CC2FF73F72588201A997D8859173, 2, 'ValueRecorded', NULL, 1798722025336, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC2FF73F72588201A997D8859173, 3, 'ActivityScheduled', NULL, 1798722025336, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC2FF73F72588201A997D8859173, 4, 'ActivityCompleted', 'step:2', 1798722025541, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":57}');
INSERT INTO durable_events VALUES (0x01A2CC2FF73F72588201A997D8859173, 5, 'ExecutionCompleted', NULL, 1798722025609, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2CC2FF8BA7671AC9AF4EC39D29D8A, 1, 'ExecutionStarted', NULL, 1798722025658, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2CC2FF8BA7671AC9AF4EC39D29D8A, 2, 'ValueRecorded', NULL, 1798722025763, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC2FF8BA7671AC9AF4EC39D29D8A, 3, 'ActivityScheduled', NULL, 1798722025763, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC2FF8BA7671AC9AF4EC39D29D8A, 4, 'ActivityCompleted', 'step:2', 1798722025933, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":74}');
INSERT INTO durable_events VALUES (0x01A2CC2FF8BA7671AC9AF4EC39D29D8A, 5, 'ExecutionCompleted', NULL, 1798722026015, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2CC2FFB7476FC8EF7D2415EDD5863, 1, 'ExecutionStarted', NULL, 1798722026357, 'json', '{"input":1.10}');
INSERT INTO durable_events VALUES (0x01A2CC2FFB947134A65B6A68288EF626, 1, 'ExecutionStarted', NULL, 1798722026388, 'json', '{"input":7}');
CREATE TABLE `durable_feeds` (
  `run_key` binary(16) NOT NULL,
  `last_seq` bigint NOT NULL,
  `bytes` bigint NOT NULL,
  `revision` bigint NOT NULL,
  `progress` longtext COLLATE utf8mb4_bin,
  PRIMARY KEY (`run_key`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
CREATE TABLE `durable_gates` (
  `limit_key` varbinary(255) NOT NULL,
  `lane` varbinary(255) NOT NULL,
  `due_at` bigint NOT NULL,
  PRIMARY KEY (`limit_key`,`lane`),
  KEY `durable_gates_time` (`lane`,`due_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_gates VALUES ('key', 'limited_job', 1798722022740);
CREATE TABLE `durable_home` (
  `id` bigint NOT NULL,
  `server` varbinary(255) NOT NULL,
  `renewed_at` bigint NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_home VALUES (1, 'vm:14970 ed816f5d-0519-11f2-a588-02fc00000001', 1798722026168);
CREATE TABLE `durable_inbox` (
  `id` bigint NOT NULL AUTO_INCREMENT,
  `action` longtext COLLATE utf8mb4_bin,
  `run_id` longtext COLLATE utf8mb4_bin,
  `name` longtext COLLATE utf8mb4_bin,
  `payload` longtext COLLATE utf8mb4_bin,
  `labels` longtext COLLATE utf8mb4_bin,
  `delay` longtext COLLATE utf8mb4_bin,
  `deadline` longtext COLLATE utf8mb4_bin,
  `priority` bigint DEFAULT NULL,
  `trace` longtext COLLATE utf8mb4_bin,
  `reuse_id` bigint DEFAULT NULL,
  `signal_key` longtext COLLATE utf8mb4_bin,
  `wait_for` longtext COLLATE utf8mb4_bin,
  `state` bigint NOT NULL DEFAULT '0',
  `error` longtext COLLATE utf8mb4_bin,
  `awaits` varbinary(255) NOT NULL DEFAULT '',
  `waits_until` bigint NOT NULL DEFAULT '0',
  `token` bigint NOT NULL DEFAULT '0',
  `stamped_at` bigint NOT NULL DEFAULT '0',
  PRIMARY KEY (`id`),
  KEY `durable_inbox_state` (`state`,`awaits`,`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
CREATE TABLE `durable_labels` (
  `run_key` binary(16) NOT NULL,
  `name` varbinary(255) NOT NULL,
  `value` varbinary(255) NOT NULL,
  PRIMARY KEY (`run_key`,`name`),
  KEY `durable_labels_value` (`value`,`name`,`run_key`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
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
INSERT INTO durable_notices VALUES ('keyed', 'limited_job', 389611934914, 1798722020302);
INSERT INTO durable_notices VALUES ('keyed', 'other_limited_job', 58478496117, 1798722020302);
INSERT INTO durable_notices VALUES ('paused activity', 'blocking_job', 320598152490, 1798722021015);
INSERT INTO durable_notices VALUES ('paused schedule', 'beat', 349218089269, 1798722025871);
INSERT INTO durable_notices VALUES ('priority', '2', 479875142519, 1798722026357);
CREATE TABLE `durable_once` (
  `run_key` binary(16) NOT NULL,
  `step` bigint NOT NULL,
  `name` varbinary(255) NOT NULL,
  `result` longtext COLLATE utf8mb4_bin,
  PRIMARY KEY (`run_key`,`step`,`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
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
INSERT INTO durable_permits VALUES ('gateway', 'begun', 3979978581388933688, 0, 4120355594429121657, 1000, 1798722024203);
INSERT INTO durable_permits VALUES ('gateway', 'running:key', 8874571067639322819, 7324226687034161341, 4120355594429121657, 0, 0);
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
INSERT INTO durable_queue VALUES (0x01A2CC2FE21D7383AEA5852709117B70, 0, 4498267852937120603, 'resume', '!refused', 'script', '', 1798722021200, 2, 0, 0, 1798722020985, 0, 0, 0, 0, 0, '6be3444500000003', '', NULL, NULL, '{"resume":{"seq":4}}');
INSERT INTO durable_queue VALUES (0x01A2CC2FE481722D8BAA2C10B7C73E16, 2, 6643720157882932993, 'timer', '', '', '', 1798722026797, 2, 0, 0, 1798722025769, 0, 0, 0, 0, 0, '', '', NULL, NULL, '{"settle":{"from":1}}');
INSERT INTO durable_queue VALUES (0x01A2CC2FE4AC71FEBE08BF84A2EA9795, 1, 1665006843887460803, 'activity', 'job', 'job', '', 1798722020723, 2, 7324226687034161341, 8663790871733760502, 1798722020826, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"apart","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"no_overlap":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"no_overlap":true},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2CC2FE9167639A9652AF8A71407E6, 7, 6264857638482304644, 'timer', '', '', '', 1798725621934, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"append":{"TimerCompleted":{"step":7}}}');
INSERT INTO durable_queue VALUES (0x01A2CC2FE9C974B08CE64824605A095F, 1, 5077574752640891067, 'activity', 'job', 'job', '', 1798725622004, 2, 0, 0, 1798722021967, 1, 0, 0, 0, 0, '', '{"kind":"error","message":"the vendor is down","details":null,"retryable":true}', NULL, NULL, '{"attempt":{"input":{"label":"again","does":"nothing","holds":false,"fails":1,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":3600000,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":3600000,"max_backoff_ms":3600000},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2CC2FEA6074178F870C53E4C19CD4, 1, 9223104808910358314, 'activity', 'job', 'job', '', 1798722022100, 2, 7324226687034161341, 1538001510689225901, 1798722022117, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"held","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2CC2FEB3074BE84EB6D9DCCDE1C59, 1, 3285646516644762060, 'activity', 'job', 'job', '', 1798722022330, 2, 7324226687034161341, 2135171486641988339, 1798722022348, 0, 0, 0, 0, 1, '', NULL, '2', NULL, '{"attempt":{"input":{"label":"count","does":{"count_to":4},"holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2CC2FEBD375449342496BC8D4E462, 1, 9174991615618938305, 'activity', 'job', 'job', '', 1798722022539, 2, 7324226687034161341, 6102124950862211174, 1798722022595, 0, 0, 0, 0, 1, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"once","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"at_most_once":true},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2CC2FEC5274CFA64CB2639C671039, 1, 4409483295864334080, 'activity', 'limited_job', 'limited_job', 'key', 1798722022553, 2, 7324226687034161341, 4120355594429121657, 1798722022740, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"key:1","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2CC2FEC5274CFA64CB2639C671039, 2, 8715229767265274428, 'activity', '!23eb3814f5025038a759f50ed1f602cb/limited_job', 'limited_job', 'key', 1798722022553, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"key:2","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":2}}');
INSERT INTO durable_queue VALUES (0x01A2CC2FECE874F6A13637D70E5EDA42, 1, 349463771685429603, 'activity', 'blocking_job', 'blocking_job', '', 1798722022880, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"paused","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":"blocking_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2CC2FED9D75B4B7B83455FAD0A5F5, 3, 1695083601979349363, 'activity', 'job', 'job', '', 1798722023805, 2, 7324226687034161341, 4195222188811970804, 1798722023819, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"undo","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":3}}');
INSERT INTO durable_queue VALUES (0x01A2CC2FEF04748F9D5EAC7924862DBE, 0, 3143230973893035605, 'resume', 'script', 'script', '', 1798722026314, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"resume":{"seq":2}}');
INSERT INTO durable_queue VALUES (0x01A2CC2FFB7476FC8EF7D2415EDD5863, 0, 79301517430030802, 'resume', '!2/sample.echo', 'sample.echo', '', 1798722026357, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"resume":{"seq":1}}');
INSERT INTO durable_queue VALUES (0x01A2CC2FFB947134A65B6A68288EF626, 0, 1808736991461947493, 'resume', 'sample.echo', 'sample.echo', '', 1798725626389, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"resume":{"seq":1}}');
INSERT INTO durable_queue VALUES (0x01A2CC2FFB947134A65B6A68288EF626, 0, 8324821190575620742, 'timer', '', '', '', 4954485626390, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"append":{"CancelRequested":{"error":{"kind":"deadline","message":"the run passed its deadline of 100years","details":null,"retryable":false}}}}');
CREATE TABLE `durable_receipts` (
  `id` binary(16) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_receipts VALUES (0x01A2CC2FE69770BC8BEDD1B417B7F9EC);
INSERT INTO durable_receipts VALUES (0x01A2CC2FEF88702A9696255FC74FCD0D);
INSERT INTO durable_receipts VALUES (0x01A2CC2FF00974B9AE1EDD9D8FC98D0F);
INSERT INTO durable_receipts VALUES (0x01A2CC2FF66B7204B9BACDD6EAEA464A);
INSERT INTO durable_receipts VALUES (0x01A2CC2FF98E725CAFBC079155842D00);
INSERT INTO durable_receipts VALUES (0x01A2CC2FFB4974D8BAC9F100E0FAE864);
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
  `setback` longtext COLLATE utf8mb4_bin,
  PRIMARY KEY (`run_key`),
  UNIQUE KEY `durable_runs_id` (`id`),
  KEY `durable_runs_status` (`status`,`run_key`),
  KEY `durable_runs_parent` (`parent_key`,`parent_step`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_runs VALUES (0x01A2CC2FE21D7383AEA5852709117B70, 'diverged', 'script', 'stalled', 2, 4, 3, 1, 187, 4498267852937120603, 0, '["a"]', '0', '{"kind":"diverged","message":"step 1 is a timer in the journal, but the code asks for the activity \\"job\\": roll the code back, or guard the change with the context\'s changed(name)","details":null,"retryable":false}', '', 0, NULL, 0, '', 1798722019874, 1798722021200, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FE481722D8BAA2C10B7C73E16, 'settling', 'script', 'running', 2, 5, 3, 1, 666, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798722020483, 1798722021289, 4503599627370496, '{"undos":["job"]}', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FE4AC71FEBE08BF84A2EA9795, 'apart', 'script', 'running', 2, 2, 1, 1, 429, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798722020524, 1798722020723, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FE5367624B0E3751DE92E72E7, 'unattempted', 'script', 'running', 2, 5, 4, 1, 457, 0, 0, '["a"]', '', '', '', 0, NULL, 0, '', 1798722020675, 1798722021200, 1798722020828, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FE54A754CBFF6389153BD19E1, 'beat@2026-12-31T13:00:20.600Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798722020682, 1798722021289, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FE7AB70558F04D232FC076A23, 'completed', 'script', 'completed', 2, 8, 7, 1, 1018, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798722021295, 1798722021933, 1798722021643, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FE82C7195B7EE6B518A0CE908, 'failed', 'script', 'failed', 2, 8, 6, 1, 1265, 0, 0, '[]', '', '{"kind":"error","message":"the vendor is down","details":null,"retryable":true}', '', 0, NULL, 0, '', 1798722021421, 1798722025294, 4503599627370496, '', '{"culprit":{"step":2,"name":"job","attempts":1},"revived":true}');
INSERT INTO durable_runs VALUES (0x01A2CC2FE846719CA00837D5F8C2C7CD, 'beat@2026-12-31T13:00:21.400Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798722021404, 1798722022003, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FE8AA720E92CF8AD599208754, 'stalled', 'script', 'stalled', 2, 2, 1, 1, 450, 0, 0, '[]', '1', '{"kind":"error","message":"the activity \\"job\\" has no attempts left, and waits for durable retry: the vendor is down","details":null,"retryable":true}', '', 0, NULL, 0, '', 1798722021552, 1798722021933, 4503599627370496, '', '{"culprit":{"step":1,"name":"job","attempts":1}}');
INSERT INTO durable_runs VALUES (0x01A2CC2FE9167639A9652AF8A71407E6, 'sleeping', 'script', 'running', 2, 9, 8, 1, 972, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798722021657, 1798722021933, 1798725621934, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FE970739E99A5C86FBF05D35E, 'waiting', 'script', 'running', 2, 2, 2, 1, 120, 0, 0, '["a"]', '', '', '', 0, NULL, 0, '', 1798722021750, 1798722023736, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FE9C974B08CE64824605A095F, 'backing-off', 'script', 'running', 2, 2, 1, 1, 409, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798722021840, 1798722021949, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FEA6074178F870C53E4C19CD4, 'held', 'script', 'running', 2, 2, 1, 1, 373, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798722022002, 1798722022100, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FEB2871B99E91814B3E8BDBCF, 'beat@2026-12-31T13:00:22Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798722022181, 1798722022754, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FEB3074BE84EB6D9DCCDE1C59, 'checkpointed', 'script', 'running', 2, 2, 1, 1, 390, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798722022197, 1798722022330, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FEBD375449342496BC8D4E462, 'at-most-once', 'script', 'running', 2, 2, 1, 1, 420, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798722022359, 1798722022539, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FEC5274CFA64CB2639C671039, 'limited', 'script', 'running', 2, 3, 1, 1, 871, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798722022491, 1798722022553, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FECE874F6A13637D70E5EDA42, 'paused', 'script', 'running', 2, 2, 1, 1, 410, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798722022637, 1798722022880, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FED9D75B4B7B83455FAD0A5F5, 'undoing', 'script', 'running', 2, 6, 5, 1, 919, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798722022822, 1798722023805, 4503599627370496, '{"undos":["job"]}', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FEDE676748219C064C0C23F16, 'parent', 'script', 'running', 2, 2, 1, 1, 192, 0, 1, '[]', '', '', '', 0, NULL, 0, '', 1798722022888, 1798722023203, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FEE257646A11B8E2EE32E6569, 'cancelled', 'script', 'cancelled', 2, 3, 2, 1, 124, 0, 0, '[]', '', '{"kind":"cancelled","message":"the run was cancelled","details":null,"retryable":false}', '', 0, NULL, 0, '', 1798722022950, 1798722023483, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FEE47768086FDD88E7ABBC714, 'child', 'script', 'running', 2, 1, 1, 1, 25, 0, 0, '["a"]', '', '', '', 0, 0x01A2CC2FEDE676748219C064C0C23F16, 1, '"cancel"', 1798722023203, 1798722023483, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FEE6F728F915CC27288EDA824, 'terminated', 'script', 'terminated', 2, 2, 1, 1, 60, 0, 0, '["a"]', '', '{"kind":"terminated","message":"the run was terminated","details":null,"retryable":false}', '', 0, NULL, 0, '', 1798722023029, 1798722023434, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FEE9974B38CE05FAE929F47F1, 'beat@2026-12-31T13:00:23Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798722023033, 1798722023822, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FEF04748F9D5EAC7924862DBE, 'cancelling', 'script', 'running', 2, 2, 1, 1, 122, 3143230973893035605, 0, '["a"]', '', '', '', 0, NULL, 0, '', 1798722023193, 1798722026314, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FF12473E897E6265C16CBC60F, 'filed', 'filed', 'running', 2, 4, 4, 1, 417, 0, 0, '["go"]', '', '', '', 0, NULL, 0, '', 1798722023722, 1798722024168, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FF19D741B9A9092C6C8DDB615, 'counter', 'counter', 'running', 2, 3, 2, 1, 77, 0, 0, '["add"]', '', '', '', 0, NULL, 0, '', 1798722023844, 1798722024168, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FF1BB7742B4325D195821B836, 'beat@2026-12-31T13:00:23.800Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798722023866, 1798722024253, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FF35777208F3609282F6DB98E, 'continued', 'collect', 'running', 2, 6, 6, 5, 137, 0, 0, '["item"]', '', '', '', 0, NULL, 0, '', 1798722024286, 1798722025017, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FF367720EA5514353A17D5373, 'beat@2026-12-31T13:00:24.200Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798722024288, 1798722024668, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FF5847766A0B587DD7BC4E624, 'beat@2026-12-31T13:00:24.800Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798722024835, 1798722025088, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FF73F72588201A997D8859173, 'beat@2026-12-31T13:00:25.200Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798722025279, 1798722025609, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FF8BA7671AC9AF4EC39D29D8A, 'beat@2026-12-31T13:00:25.600Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798722025658, 1798722026015, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FFB7476FC8EF7D2415EDD5863, 'queued', 'sample.echo', 'running', 2, 1, 0, 1, 14, 79301517430030802, 0, '[]', '', '', 'trace', 2, NULL, 0, '', 1798722026357, 1798722026357, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FFB947134A65B6A68288EF626, 'delayed', 'sample.echo', 'running', 2, 1, 0, 1, 11, 1808736991461947493, 0, '[]', '', '', '', 0, NULL, 0, '', 1798722026388, 1798722026388, 4954485626390, '', '');
CREATE TABLE `durable_schedules` (
  `name` varbinary(255) NOT NULL,
  `next_at` bigint NOT NULL,
  `last_at` bigint NOT NULL,
  `definition` longtext COLLATE utf8mb4_bin NOT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_schedules VALUES ('beat', 1798722026400, 1798722025600, '{"workflow":"greet","input":null,"when":{"every_ms":200},"timezone":null,"overlap":"skip","catch_up":"latest","priority":0}');
CREATE TABLE `durable_schema` (
  `version` bigint NOT NULL,
  `oldest_usable_by` bigint NOT NULL,
  PRIMARY KEY (`version`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_schema VALUES (1, 1);
INSERT INTO durable_schema VALUES (2, 1);
CREATE TABLE `durable_secrets` (
  `name` varbinary(255) NOT NULL,
  `secret` varbinary(255) NOT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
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
INSERT INTO durable_stragglers VALUES (0x01A2CC2FE481722D8BAA2C10B7C73E16, 1, 2369866608092071221, 7324226687034161341, 0, 'blocking_job', 1798722021289);
CREATE TABLE `durable_streams` (
  `run_key` binary(16) NOT NULL,
  `seq` bigint NOT NULL,
  `first_byte` bigint NOT NULL,
  `step` bigint NOT NULL,
  `number` bigint NOT NULL,
  `writer` bigint NOT NULL,
  `restarts_as` bigint NOT NULL,
  `body` longtext COLLATE utf8mb4_bin NOT NULL,
  PRIMARY KEY (`run_key`,`seq`),
  KEY `durable_streams_step` (`step`,`run_key`,`number`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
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
INSERT INTO durable_tallies VALUES (254557910511611173, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722023193);
INSERT INTO durable_tallies VALUES (276059375786544643, -1, 0, 0, 1, 0, 0, 0, 0, 1, 1798722025294);
INSERT INTO durable_tallies VALUES (313740753538887335, 0, 0, 0, 0, 0, 0, -1, 0, 0, 1798722020949);
INSERT INTO durable_tallies VALUES (1312585433819291701, -1, 0, 0, 0, 0, 1, 0, 0, 0, 1798722023434);
INSERT INTO durable_tallies VALUES (1527055492063607843, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798722022754);
INSERT INTO durable_tallies VALUES (1634415271999928485, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722021421);
INSERT INTO durable_tallies VALUES (1819352343860316593, -1, 1, 0, 0, 0, 0, 0, 0, 0, 1798722021200);
INSERT INTO durable_tallies VALUES (1892451989053643313, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722021404);
INSERT INTO durable_tallies VALUES (1989419754553266330, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722022197);
INSERT INTO durable_tallies VALUES (2092192717367340610, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722020675);
INSERT INTO durable_tallies VALUES (2358663237515899458, -1, 0, 1, 0, 0, 0, 1, 1, 0, 1798722021289);
INSERT INTO durable_tallies VALUES (2412155043755462297, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722022637);
INSERT INTO durable_tallies VALUES (2586013665805125367, 0, 0, 0, 0, 0, 0, -1, 0, 0, 1798722023687);
INSERT INTO durable_tallies VALUES (2698110959656495532, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722021750);
INSERT INTO durable_tallies VALUES (2708696746114381668, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722020483);
INSERT INTO durable_tallies VALUES (2766051531589097910, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722022950);
INSERT INTO durable_tallies VALUES (2817844096099871948, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1798722025068);
INSERT INTO durable_tallies VALUES (2898381736824028862, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722022002);
INSERT INTO durable_tallies VALUES (2914942233400364419, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722021840);
INSERT INTO durable_tallies VALUES (3256788278358894984, -1, 0, 0, 0, 1, 0, 1, 0, 0, 1798722023483);
INSERT INTO durable_tallies VALUES (3317876974886904907, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798722026015);
INSERT INTO durable_tallies VALUES (4131109750614497655, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722024288);
INSERT INTO durable_tallies VALUES (4184045719872949449, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798722022003);
INSERT INTO durable_tallies VALUES (4187962138956587932, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722020524);
INSERT INTO durable_tallies VALUES (4188226309800755841, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722023866);
INSERT INTO durable_tallies VALUES (4349497236381842455, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722021552);
INSERT INTO durable_tallies VALUES (4465980716923470221, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798722025088);
INSERT INTO durable_tallies VALUES (4641662732518496141, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1798722020828);
INSERT INTO durable_tallies VALUES (4707093183177138886, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722023203);
INSERT INTO durable_tallies VALUES (4755034016129837046, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722020682);
INSERT INTO durable_tallies VALUES (4944892363101015114, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722024835);
INSERT INTO durable_tallies VALUES (5031194605818425417, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722022491);
INSERT INTO durable_tallies VALUES (5059553235446857017, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722019874);
INSERT INTO durable_tallies VALUES (5100158233520742055, 0, 0, 0, 0, 0, 0, -1, 0, 0, 1798722021780);
INSERT INTO durable_tallies VALUES (5202777720831706379, 0, 0, 0, 0, 0, 0, -1, 0, 0, 1798722019999);
INSERT INTO durable_tallies VALUES (5541417157517042814, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798722023822);
INSERT INTO durable_tallies VALUES (5781276186221007755, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722022822);
INSERT INTO durable_tallies VALUES (5803460339476257945, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722023033);
INSERT INTO durable_tallies VALUES (6064367228591144028, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722022181);
INSERT INTO durable_tallies VALUES (6094980645679313830, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722025279);
INSERT INTO durable_tallies VALUES (6253975276698658771, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722021657);
INSERT INTO durable_tallies VALUES (6483377398140338157, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798722024668);
INSERT INTO durable_tallies VALUES (6491548915882466654, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722024286);
INSERT INTO durable_tallies VALUES (6583270864969355663, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722023722);
INSERT INTO durable_tallies VALUES (6912216078083202063, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722023029);
INSERT INTO durable_tallies VALUES (7055068283971684502, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1798722021641);
INSERT INTO durable_tallies VALUES (7551489741921819368, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722021295);
INSERT INTO durable_tallies VALUES (7582374319570857625, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1798722019973);
INSERT INTO durable_tallies VALUES (7636358547109282226, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798722024253);
INSERT INTO durable_tallies VALUES (7696931566473198786, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798722025609);
INSERT INTO durable_tallies VALUES (7711172053346195015, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722022359);
INSERT INTO durable_tallies VALUES (7849161245848001280, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722026357);
INSERT INTO durable_tallies VALUES (8350494898270793255, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722022888);
INSERT INTO durable_tallies VALUES (8528028422076135744, -3, 1, 1, 1, 0, 0, 1, 1, 1, 1798722021933);
INSERT INTO durable_tallies VALUES (8854277839852988579, 1, 0, 0, 0, 0, 0, 1, 0, 0, 1798722026388);
INSERT INTO durable_tallies VALUES (8864672522595368401, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722025658);
INSERT INTO durable_tallies VALUES (8974391297383327571, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722023844);
CREATE TABLE `durable_trims` (
  `run_key` binary(16) NOT NULL,
  `whole_from` bigint NOT NULL,
  `first_step` bigint NOT NULL,
  `done_seq` bigint NOT NULL,
  PRIMARY KEY (`run_key`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
CREATE TABLE `durable_types` (
  `name` varbinary(255) NOT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_types VALUES ('calls_command');
INSERT INTO durable_types VALUES ('cart');
INSERT INTO durable_types VALUES ('collect');
INSERT INTO durable_types VALUES ('counter');
INSERT INTO durable_types VALUES ('filed');
INSERT INTO durable_types VALUES ('filler');
INSERT INTO durable_types VALUES ('greet');
INSERT INTO durable_types VALUES ('new_script');
INSERT INTO durable_types VALUES ('payer');
INSERT INTO durable_types VALUES ('sample.chain');
INSERT INTO durable_types VALUES ('sample.echo');
INSERT INTO durable_types VALUES ('sample.fanout');
INSERT INTO durable_types VALUES ('sample.order');
INSERT INTO durable_types VALUES ('script');
INSERT INTO durable_types VALUES ('summer');
INSERT INTO durable_types VALUES ('talker');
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
INSERT INTO durable_workers VALUES (7324226687034161341, 'old-host', 18095, 'all', 'new', '[["workflow","calls_command"],["workflow","cart"],["workflow","collect"],["workflow","counter"],["workflow","filed"],["workflow","filler"],["workflow","greet"],["workflow","new_script"],["workflow","payer"],["workflow","sample.chain"],["workflow","sample.echo"],["workflow","sample.fanout"],["workflow","sample.order"],["workflow","script"],["workflow","summer"],["workflow","talker"],["schedule","beat"],["activity","blocking_job"],["activity","fill"],["activity","greet"],["activity","job"],["activity","limited_job"],["activity","other_limited_job"],["activity","pay"],["activity","price"],["activity","sample.add_one"],["activity","sample.charge"],["activity","sample.refund"],["activity","sample.release"],["activity","sample.reserve"],["activity","sample.return_input"],["activity","sample.ship"],["activity","sum"],["activity","talk"]]', 0, 0, 1798722020381, 3000, NULL, '{"schedules":{"beat":{"workflow":"greet","input":null,"when":{"every_ms":200},"timezone":null,"overlap":"skip","catch_up":"latest","priority":0}},"limits":{"gateway":{"overall":{"concurrency":null,"rate":{"attempts":100,"period_ms":1000}},"per_key":{"concurrency":1,"rate":null}}},"signals":{"filed":["go"],"greet":[]},"file":3796475683,"jobs":["greet"],"bad_deploy":null}');
