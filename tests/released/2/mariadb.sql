CREATE TABLE `durable_answers` (
  `id` bigint(20) NOT NULL,
  `expires_at` bigint(20) NOT NULL,
  `body` longtext NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
CREATE TABLE `durable_blobs` (
  `id` binary(16) NOT NULL,
  `run_key` binary(16) NOT NULL,
  `run_id` varbinary(255) NOT NULL,
  `created_at` bigint(20) NOT NULL,
  `bytes` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`id`),
  KEY `durable_blobs_run` (`run_key`,`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_blobs VALUES (0x01A2CC3F9CB87563BE395ABDF9789447, 0x00000000000000000000000000000000, 'narrated', 1798723050688, 6);
CREATE TABLE `durable_chunks` (
  `blob_id` binary(16) NOT NULL,
  `number` bigint(20) NOT NULL,
  `data` mediumblob NOT NULL,
  PRIMARY KEY (`blob_id`,`number`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_chunks VALUES (0x01A2CC3F9CB87563BE395ABDF9789447, 0, 'a scan');
CREATE TABLE `durable_drains` (
  `name` varbinary(255) NOT NULL,
  `batches` bigint(20) NOT NULL DEFAULT 0,
  `backlog` longtext DEFAULT NULL,
  `seen_at` bigint(20) NOT NULL DEFAULT 0,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_drains VALUES ('', 1, NULL, 0);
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
INSERT INTO durable_events VALUES (0x01A2CC3F81C576A0B12765CEECECEAF8, 1, 'ExecutionStarted', NULL, 1798723043783, 'json', '{"input":{"seq":[{"deploy":[{"sleep":0},{"call":{"label":"new"}}]},{"receive":"a"}]}}');
INSERT INTO durable_events VALUES (0x01A2CC3F81C576A0B12765CEECECEAF8, 2, 'TimerScheduled', NULL, 1798723043889, 'json', '{"step":1,"delay_ms":0}');
INSERT INTO durable_events VALUES (0x01A2CC3F81C576A0B12765CEECECEAF8, 3, 'TimerCompleted', 'step:1', 1798723043937, 'json', '{"step":1}');
INSERT INTO durable_events VALUES (0x01A2CC3F81C576A0B12765CEECECEAF8, 4, 'SignalReceived', 'signal:01a2cc3f-8496-7661-aaf4-34770a4ab3a8', 1798723044502, 'json', '{"name":"a","key":"01a2cc3f-8496-7661-aaf4-34770a4ab3a8","payload":1}');
INSERT INTO durable_events VALUES (0x01A2CC3F8342751EBFBF5629098D5686, 1, 'ExecutionStarted', NULL, 1798723044162, 'json', '{"input":{"try":{"saga":[[{"any":[{"call":{"activity":"blocking_job","does":"block_thread","holds":true,"label":"stubborn"}},{"receive":"a"}]},{"label":"late"}],["fail",{"label":"never"}]]}}}');
INSERT INTO durable_events VALUES (0x01A2CC3F8342751EBFBF5629098D5686, 2, 'ActivityScheduled', NULL, 1798723044208, 'json', '{"step":1,"name":"blocking_job","input":{"label":"stubborn","does":"block_thread","holds":true,"fails":0,"takes_ms":0,"activity":"blocking_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2CC3F8342751EBFBF5629098D5686, 3, 'SignalReceived', 'signal:01a2cc3f-852a-769e-ab0c-acfab91dd6d9', 1798723044659, 'json', '{"name":"a","key":"01a2cc3f-852a-769e-ab0c-acfab91dd6d9","payload":null}');
INSERT INTO durable_events VALUES (0x01A2CC3F8342751EBFBF5629098D5686, 4, 'StepCancelled', 'step:1', 1798723044789, 'json', '{"step":1}');
INSERT INTO durable_events VALUES (0x01A2CC3F8342751EBFBF5629098D5686, 5, 'TimerScheduled', NULL, 1798723044789, 'json', '{"step":2,"delay_ms":0,"settles_from":1}');
INSERT INTO durable_events VALUES (0x01A2CC3F83B9746DB30504C8E3037C4B, 1, 'ExecutionStarted', NULL, 1798723044280, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2CC3F83B9746DB30504C8E3037C4B, 2, 'ValueRecorded', NULL, 1798723044344, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC3F83B9746DB30504C8E3037C4B, 3, 'ActivityScheduled', NULL, 1798723044344, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC3F83B9746DB30504C8E3037C4B, 4, 'ActivityCompleted', 'step:2', 1798723044469, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":55}');
INSERT INTO durable_events VALUES (0x01A2CC3F83B9746DB30504C8E3037C4B, 5, 'ExecutionCompleted', NULL, 1798723044469, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2CC3F83C576FBA812437CA9B27FB6, 1, 'ExecutionStarted', NULL, 1798723044304, 'json', '{"input":{"call":{"holds":true,"label":"apart","no_overlap":true}}}');
INSERT INTO durable_events VALUES (0x01A2CC3F83C576FBA812437CA9B27FB6, 2, 'ActivityScheduled', NULL, 1798723044385, 'json', '{"step":1,"name":"job","input":{"label":"apart","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"no_overlap":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"no_overlap":true}}');
INSERT INTO durable_events VALUES (0x01A2CC3F842C72B68C5DAA09AC45B615, 1, 'ExecutionStarted', NULL, 1798723044412, 'json', '{"input":{"seq":[{"timeout":[0,{"call":{"activity":"new_job"}}]},{"receive":"a"}]}}');
INSERT INTO durable_events VALUES (0x01A2CC3F842C72B68C5DAA09AC45B615, 2, 'TimerScheduled', NULL, 1798723044510, 'json', '{"step":1,"delay_ms":0}');
INSERT INTO durable_events VALUES (0x01A2CC3F842C72B68C5DAA09AC45B615, 3, 'ActivityScheduled', NULL, 1798723044510, 'json', '{"step":2,"name":"new_job","input":{"label":"","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":"new_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2CC3F842C72B68C5DAA09AC45B615, 4, 'TimerCompleted', 'step:1', 1798723044571, 'json', '{"step":1}');
INSERT INTO durable_events VALUES (0x01A2CC3F842C72B68C5DAA09AC45B615, 5, 'StepCancelled', 'step:2', 1798723044624, 'json', '{"step":2,"unattempted":true}');
INSERT INTO durable_events VALUES (0x01A2CC3F850B705ABAB8F0FE8EEE2546, 1, 'ExecutionStarted', NULL, 1798723044619, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2CC3F850B705ABAB8F0FE8EEE2546, 2, 'ValueRecorded', NULL, 1798723044701, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC3F850B705ABAB8F0FE8EEE2546, 3, 'ActivityScheduled', NULL, 1798723044701, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC3F850B705ABAB8F0FE8EEE2546, 4, 'ActivityCompleted', 'step:2', 1798723044915, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":106}');
INSERT INTO durable_events VALUES (0x01A2CC3F850B705ABAB8F0FE8EEE2546, 5, 'ExecutionCompleted', NULL, 1798723044915, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2CC3F85BA72D4B5B143B2E48BA151, 1, 'ExecutionStarted', NULL, 1798723044804, 'json', '{"input":{"seq":[{"call":{"label":"é\\n\'\\\\"}},{"catch":{"does":"decline"}},{"sleep":1}]}}');
INSERT INTO durable_events VALUES (0x01A2CC3F85BA72D4B5B143B2E48BA151, 2, 'ActivityScheduled', NULL, 1798723045028, 'json', '{"step":1,"name":"job","input":{"label":"é\\n\'\\\\","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2CC3F85BA72D4B5B143B2E48BA151, 3, 'ActivityCompleted', 'step:1', 1798723045346, 'json', '{"step":1,"result":"é\\n\'\\\\","attempt":1,"interruptions":0,"took_ms":0}');
INSERT INTO durable_events VALUES (0x01A2CC3F85BA72D4B5B143B2E48BA151, 4, 'ActivityScheduled', NULL, 1798723045346, 'json', '{"step":2,"name":"job","input":{"label":"","does":"decline","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2CC3F85BA72D4B5B143B2E48BA151, 5, 'ActivityFailed', 'step:2', 1798723045489, 'json', '{"step":2,"error":{"kind":"typed","message":"{\\"code\\":51}","details":{"code":51},"retryable":false},"attempt":1,"interruptions":0,"took_ms":25}');
INSERT INTO durable_events VALUES (0x01A2CC3F85BA72D4B5B143B2E48BA151, 6, 'TimerScheduled', NULL, 1798723045489, 'json', '{"step":3,"delay_ms":1}');
INSERT INTO durable_events VALUES (0x01A2CC3F85BA72D4B5B143B2E48BA151, 7, 'TimerCompleted', 'step:3', 1798723045506, 'json', '{"step":3}');
INSERT INTO durable_events VALUES (0x01A2CC3F85BA72D4B5B143B2E48BA151, 8, 'ExecutionCompleted', NULL, 1798723045564, 'json', '{"result":["é\\n\'\\\\",51,null]}');
INSERT INTO durable_events VALUES (0x01A2CC3F865572A6866FCC6008CD38F2, 1, 'ExecutionStarted', NULL, 1798723044953, 'json', '{"input":{"call":{"attempts":1,"does":"fail_until_open","label":"failed","stalls":false}}}');
INSERT INTO durable_events VALUES (0x01A2CC3F865572A6866FCC6008CD38F2, 2, 'ActivityScheduled', NULL, 1798723045159, 'json', '{"step":1,"name":"job","input":{"label":"failed","does":"fail_until_open","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":1,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":1,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2CC3F865572A6866FCC6008CD38F2, 3, 'ActivityFailed', 'step:1', 1798723045346, 'json', '{"step":1,"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"attempt":1,"interruptions":0,"took_ms":35}');
INSERT INTO durable_events VALUES (0x01A2CC3F865572A6866FCC6008CD38F2, 4, 'ExecutionFailed', NULL, 1798723045346, 'json', '{"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"retry":{"step":1}}');
INSERT INTO durable_events VALUES (0x01A2CC3F865572A6866FCC6008CD38F2, 5, 'ExecutionRetried', NULL, 1798723050866, 'json', '{}');
INSERT INTO durable_events VALUES (0x01A2CC3F865572A6866FCC6008CD38F2, 6, 'ActivityScheduled', NULL, 1798723050866, 'json', '{"step":2,"name":"job","input":{"label":"failed","does":"fail_until_open","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":1,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":1,"backoff_ms":1,"max_backoff_ms":1},"succeeds":1}');
INSERT INTO durable_events VALUES (0x01A2CC3F865572A6866FCC6008CD38F2, 7, 'ActivityFailed', 'step:2', 1798723051129, 'json', '{"step":2,"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"attempt":1,"interruptions":0,"took_ms":11}');
INSERT INTO durable_events VALUES (0x01A2CC3F865572A6866FCC6008CD38F2, 8, 'ExecutionFailed', NULL, 1798723051243, 'json', '{"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"retry":{"step":2}}');
INSERT INTO durable_events VALUES (0x01A2CC3F871F7239BCB552FA90F4BD4B, 1, 'ExecutionStarted', NULL, 1798723045132, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2CC3F871F7239BCB552FA90F4BD4B, 2, 'ValueRecorded', NULL, 1798723045564, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC3F871F7239BCB552FA90F4BD4B, 3, 'ActivityScheduled', NULL, 1798723045564, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC3F871F7239BCB552FA90F4BD4B, 4, 'ActivityCompleted', 'step:2', 1798723045772, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":84}');
INSERT INTO durable_events VALUES (0x01A2CC3F871F7239BCB552FA90F4BD4B, 5, 'ExecutionCompleted', NULL, 1798723045772, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2CC3F874672CD927D14C4CE677CD6, 1, 'ExecutionStarted', NULL, 1798723045198, 'json', '{"input":{"call":{"attempts":1,"does":"fail_until_open","label":"stalled","stalls":true}}}');
INSERT INTO durable_events VALUES (0x01A2CC3F874672CD927D14C4CE677CD6, 2, 'ActivityScheduled', NULL, 1798723045454, 'json', '{"step":1,"name":"job","input":{"label":"stalled","does":"fail_until_open","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":1,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":true},"policy":{"attempts":1,"backoff_ms":1,"max_backoff_ms":1,"stall_when_exhausted":true}}');
INSERT INTO durable_events VALUES (0x01A2CC3F87F9748CA2EB4A20946209DD, 1, 'ExecutionStarted', NULL, 1798723045371, 'json', '{"input":{"seq":["record",{"sleep":3600000}]}}');
INSERT INTO durable_events VALUES (0x01A2CC3F87F9748CA2EB4A20946209DD, 2, 'ValueRecorded', NULL, 1798723045489, 'json', '{"step":1,"name":"now","value":1798723045424}');
INSERT INTO durable_events VALUES (0x01A2CC3F87F9748CA2EB4A20946209DD, 3, 'ValueRecorded', NULL, 1798723045489, 'json', '{"step":2,"name":"pid","value":10750}');
INSERT INTO durable_events VALUES (0x01A2CC3F87F9748CA2EB4A20946209DD, 4, 'ValueRecorded', NULL, 1798723045489, 'json', '{"step":3,"name":"nothing","value":1}');
INSERT INTO durable_events VALUES (0x01A2CC3F87F9748CA2EB4A20946209DD, 5, 'ValueRecorded', NULL, 1798723045489, 'json', '{"step":4,"name":"random","value":2577353616435481060}');
INSERT INTO durable_events VALUES (0x01A2CC3F87F9748CA2EB4A20946209DD, 6, 'ValueRecorded', NULL, 1798723045489, 'json', '{"step":5,"name":"uuid","value":"80e79c8f-94b2-4a4a-b1f4-bf9198ca9fd8"}');
INSERT INTO durable_events VALUES (0x01A2CC3F87F9748CA2EB4A20946209DD, 7, 'ActivityScheduled', NULL, 1798723045489, 'json', '{"step":6,"name":"job","input":{"label":"{\\"nothing\\":1,\\"now\\":1798723045424,\\"pid\\":10750,\\"random\\":2577353616435481060,\\"uuid\\":\\"80e79c8f-94b2-4a4a-b1f4-bf9198ca9fd8\\"}","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2CC3F87F9748CA2EB4A20946209DD, 8, 'ActivityCompleted', 'step:6', 1798723045564, 'json', '{"step":6,"result":"{\\"nothing\\":1,\\"now\\":1798723045424,\\"pid\\":10750,\\"random\\":2577353616435481060,\\"uuid\\":\\"80e79c8f-94b2-4a4a-b1f4-bf9198ca9fd8\\"}","attempt":1,"interruptions":0,"took_ms":28}');
INSERT INTO durable_events VALUES (0x01A2CC3F87F9748CA2EB4A20946209DD, 9, 'TimerScheduled', NULL, 1798723045564, 'json', '{"step":7,"delay_ms":3600000}');
INSERT INTO durable_events VALUES (0x01A2CC3F88EB7492AB527358DCAF083D, 1, 'ExecutionStarted', NULL, 1798723045625, 'json', '{"input":{"seq":[{"receive":"a"},{"receive":"b"}]}}');
INSERT INTO durable_events VALUES (0x01A2CC3F88EB7492AB527358DCAF083D, 2, 'SignalReceived', 'signal:01a2cc3f-9402-7155-a1b1-32e16600babd', 1798723048451, 'json', '{"name":"b","key":"01a2cc3f-9402-7155-a1b1-32e16600babd","payload":2}');
INSERT INTO durable_events VALUES (0x01A2CC3F8A2276EC8ED8AC92B32B1CDB, 1, 'ExecutionStarted', NULL, 1798723045941, 'json', '{"input":{"call":{"backoff_ms":3600000,"fails":1,"label":"again"}}}');
INSERT INTO durable_events VALUES (0x01A2CC3F8A2276EC8ED8AC92B32B1CDB, 2, 'ActivityScheduled', NULL, 1798723046197, 'json', '{"step":1,"name":"job","input":{"label":"again","does":"nothing","holds":false,"fails":1,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":3600000,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":3600000,"max_backoff_ms":3600000}}');
INSERT INTO durable_events VALUES (0x01A2CC3F8ADB7458A7B07936452EAC2D, 1, 'ExecutionStarted', NULL, 1798723046070, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2CC3F8ADB7458A7B07936452EAC2D, 2, 'ValueRecorded', NULL, 1798723046278, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC3F8ADB7458A7B07936452EAC2D, 3, 'ActivityScheduled', NULL, 1798723046278, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC3F8ADB7458A7B07936452EAC2D, 4, 'ActivityCompleted', 'step:2', 1798723046836, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":106}');
INSERT INTO durable_events VALUES (0x01A2CC3F8ADB7458A7B07936452EAC2D, 5, 'ExecutionCompleted', NULL, 1798723046836, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2CC3F8B077601ACC6C6039FB85DB3, 1, 'ExecutionStarted', NULL, 1798723046159, 'json', '{"input":{"call":{"holds":true,"label":"held"}}}');
INSERT INTO durable_events VALUES (0x01A2CC3F8B077601ACC6C6039FB85DB3, 2, 'ActivityScheduled', NULL, 1798723046588, 'json', '{"step":1,"name":"job","input":{"label":"held","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2CC3F8BB57336B0F50BEA948637FF, 1, 'ExecutionStarted', NULL, 1798723046344, 'json', '{"input":{"call":{"does":{"count_to":4},"label":"count"}}}');
INSERT INTO durable_events VALUES (0x01A2CC3F8BB57336B0F50BEA948637FF, 2, 'ActivityScheduled', NULL, 1798723046952, 'json', '{"step":1,"name":"job","input":{"label":"count","does":{"count_to":4},"holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2CC3F8CD3767A8536E82B078826ED, 1, 'ExecutionStarted', NULL, 1798723046629, 'json', '{"input":{"try":{"call":{"at_most_once":true,"holds":true,"label":"once"}}}}');
INSERT INTO durable_events VALUES (0x01A2CC3F8CD3767A8536E82B078826ED, 2, 'ActivityScheduled', NULL, 1798723046952, 'json', '{"step":1,"name":"job","input":{"label":"once","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"at_most_once":true}}');
INSERT INTO durable_events VALUES (0x01A2CC3F8DBC70D0B13FEE36E37FE4DE, 1, 'ExecutionStarted', NULL, 1798723046860, 'json', '{"input":{"all":[{"call":{"activity":"limited_job","holds":true,"label":"key:1"}},{"call":{"activity":"limited_job","holds":true,"label":"key:2"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC3F8DBC70D0B13FEE36E37FE4DE, 2, 'ActivityScheduled', NULL, 1798723047151, 'json', '{"step":1,"name":"limited_job","input":{"label":"key:1","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"limit_key":"key"}');
INSERT INTO durable_events VALUES (0x01A2CC3F8DBC70D0B13FEE36E37FE4DE, 3, 'ActivityScheduled', NULL, 1798723047151, 'json', '{"step":2,"name":"limited_job","input":{"label":"key:2","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"limit_key":"key"}');
INSERT INTO durable_events VALUES (0x01A2CC3F8E617268A06D98E9F4AD51DF, 1, 'ExecutionStarted', NULL, 1798723047020, 'json', '{"input":{"call":{"activity":"blocking_job","label":"paused"}}}');
INSERT INTO durable_events VALUES (0x01A2CC3F8E617268A06D98E9F4AD51DF, 2, 'ActivityScheduled', NULL, 1798723047330, 'json', '{"step":1,"name":"blocking_job","input":{"label":"paused","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":"blocking_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2CC3F8EAB732386763F84D27076D9, 1, 'ExecutionStarted', NULL, 1798723047065, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2CC3F8EAB732386763F84D27076D9, 2, 'ValueRecorded', NULL, 1798723047434, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC3F8EAB732386763F84D27076D9, 3, 'ActivityScheduled', NULL, 1798723047434, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC3F8EAB732386763F84D27076D9, 4, 'ActivityCompleted', 'step:2', 1798723047663, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":74}');
INSERT INTO durable_events VALUES (0x01A2CC3F8EAB732386763F84D27076D9, 5, 'ExecutionCompleted', NULL, 1798723047812, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2CC3F8F5570A1AF63D1786DC6A9A8, 1, 'ExecutionStarted', NULL, 1798723047289, 'json', '{"input":{"try":{"saga":[[{"call":{"does":"fatal"}},{"holds":true,"label":"undo"}]]}}}');
INSERT INTO durable_events VALUES (0x01A2CC3F8F5570A1AF63D1786DC6A9A8, 2, 'ActivityScheduled', NULL, 1798723047561, 'json', '{"step":1,"name":"job","input":{"label":"","does":"fatal","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2CC3F8F5570A1AF63D1786DC6A9A8, 3, 'ActivityFailed', 'step:1', 1798723047663, 'json', '{"step":1,"error":{"kind":"error","message":"no such account","details":null,"retryable":false},"attempt":1,"interruptions":0,"took_ms":6}');
INSERT INTO durable_events VALUES (0x01A2CC3F8F5570A1AF63D1786DC6A9A8, 4, 'TimerScheduled', NULL, 1798723047812, 'json', '{"step":2,"delay_ms":0,"settles_from":1}');
INSERT INTO durable_events VALUES (0x01A2CC3F8F5570A1AF63D1786DC6A9A8, 5, 'TimerCompleted', 'step:2', 1798723047982, 'json', '{"step":2}');
INSERT INTO durable_events VALUES (0x01A2CC3F8F5570A1AF63D1786DC6A9A8, 6, 'ActivityScheduled', NULL, 1798723048245, 'json', '{"step":3,"name":"job","input":{"label":"undo","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2CC3F8FF4758EB9B3EF3EC64F8FEC, 1, 'ExecutionStarted', NULL, 1798723047422, 'json', '{"input":{"child":{"id":"child","runs":{"receive":"a"}}}}');
INSERT INTO durable_events VALUES (0x01A2CC3F8FF4758EB9B3EF3EC64F8FEC, 2, 'ChildScheduled', NULL, 1798723047663, 'json', '{"step":1,"name":"script","id":"child","key":"01a2cc3f-9024-78ac-8afa-ed8e549f87e9","input":{"receive":"a"},"on_parent_close":"cancel"}');
INSERT INTO durable_events VALUES (0x01A2CC3F902478AC8AFAED8E549F87E9, 1, 'ExecutionStarted', NULL, 1798723047663, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2CC3F909F73DAAF001F9AB7F8A27A, 1, 'ExecutionStarted', NULL, 1798723047584, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2CC3F909F73DAAF001F9AB7F8A27A, 2, 'CancelRequested', 'cancel:1', 1798723048028, 'json', '{"error":{"kind":"cancelled","message":"the run was cancelled","details":null,"retryable":false}}');
INSERT INTO durable_events VALUES (0x01A2CC3F909F73DAAF001F9AB7F8A27A, 3, 'ExecutionCancelled', NULL, 1798723048360, 'json', '{}');
INSERT INTO durable_events VALUES (0x01A2CC3F910C73228F09FB1BDC758A78, 1, 'ExecutionStarted', NULL, 1798723047702, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2CC3F910C73228F09FB1BDC758A78, 2, 'ExecutionTerminated', NULL, 1798723048211, 'json', '{"reason":"the run was terminated"}');
INSERT INTO durable_events VALUES (0x01A2CC3F91B475319685AD2F990AC189, 1, 'ExecutionStarted', NULL, 1798723047862, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2CC3F91B475319685AD2F990AC189, 2, 'CancelRequested', 'cancel:1', 1798723054063, 'json', '{"error":{"kind":"cancelled","message":"the run was cancelled","details":null,"retryable":false}}');
INSERT INTO durable_events VALUES (0x01A2CC3F92E170FBACA0418101FC3ED9, 1, 'ExecutionStarted', NULL, 1798723048138, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2CC3F92E170FBACA0418101FC3ED9, 2, 'ValueRecorded', NULL, 1798723048596, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC3F92E170FBACA0418101FC3ED9, 3, 'ActivityScheduled', NULL, 1798723048596, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC3F92E170FBACA0418101FC3ED9, 4, 'ActivityCompleted', 'step:2', 1798723048931, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":89}');
INSERT INTO durable_events VALUES (0x01A2CC3F92E170FBACA0418101FC3ED9, 5, 'ExecutionCompleted', NULL, 1798723049151, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2CC3F94CE7233B119E72A5B797711, 1, 'ExecutionStarted', NULL, 1798723048670, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2CC3F94CE7233B119E72A5B797711, 2, 'ValueRecorded', NULL, 1798723048819, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"},"id":"greet"},{"does":{"signal":{"name":"go","expect":null,"timeout_ms":null,"continues":false}},"id":"go"},{"does":{"activity":"greet"},"id":"again"}]}}');
INSERT INTO durable_events VALUES (0x01A2CC3F94CE7233B119E72A5B797711, 3, 'ActivityScheduled', NULL, 1798723048819, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC3F94CE7233B119E72A5B797711, 4, 'ActivityCompleted', 'step:2', 1798723049105, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":89}');
INSERT INTO durable_events VALUES (0x01A2CC3F95AD7662A686791D0285FFE0, 1, 'ExecutionStarted', NULL, 1798723048910, 'json', '{"input":5}');
INSERT INTO durable_events VALUES (0x01A2CC3F95AD7662A686791D0285FFE0, 2, 'SignalReceived', 'signal:first', 1798723049048, 'json', '{"name":"add","key":"first","payload":2}');
INSERT INTO durable_events VALUES (0x01A2CC3F95AD7662A686791D0285FFE0, 3, 'SignalAnswered', 'answer:first', 1798723049241, 'json', '{"key":"first","answer":2}');
INSERT INTO durable_events VALUES (0x01A2CC3F978B74E8AF3844846B07291B, 1, 'ExecutionStarted', NULL, 1798723049343, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2CC3F978B74E8AF3844846B07291B, 2, 'ValueRecorded', NULL, 1798723049510, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC3F978B74E8AF3844846B07291B, 3, 'ActivityScheduled', NULL, 1798723049510, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC3F978B74E8AF3844846B07291B, 4, 'ActivityCompleted', 'step:2', 1798723049739, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":91}');
INSERT INTO durable_events VALUES (0x01A2CC3F978B74E8AF3844846B07291B, 5, 'ExecutionCompleted', NULL, 1798723049897, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2CC3F97C975F28F24C28936377E8C, 1, 'ExecutionStarted', NULL, 1798723049421, 'json', '{"input":[5,[]]}');
INSERT INTO durable_events VALUES (0x01A2CC3F97C975F28F24C28936377E8C, 2, 'SignalReceived', 'signal:01a2cc3f-9854-709b-99e2-4fcacc00eb57', 1798723049564, 'json', '{"name":"item","key":"01a2cc3f-9854-709b-99e2-4fcacc00eb57","payload":null}');
INSERT INTO durable_events VALUES (0x01A2CC3F97C975F28F24C28936377E8C, 3, 'SignalReceived', 'signal:01a2cc3f-9900-7451-86b0-b35a64e0425d', 1798723049739, 'json', '{"name":"item","key":"01a2cc3f-9900-7451-86b0-b35a64e0425d","payload":null}');
INSERT INTO durable_events VALUES (0x01A2CC3F97C975F28F24C28936377E8C, 4, 'SignalReceived', 'signal:01a2cc3f-9a04-73b2-be40-9e283a35bfd7', 1798723049989, 'json', '{"name":"item","key":"01a2cc3f-9a04-73b2-be40-9e283a35bfd7","payload":null}');
INSERT INTO durable_events VALUES (0x01A2CC3F97C975F28F24C28936377E8C, 5, 'SignalReceived', 'signal:01a2cc3f-9aad-74e3-b88c-be26673e185c', 1798723050165, 'json', '{"name":"item","key":"01a2cc3f-9aad-74e3-b88c-be26673e185c","payload":4}');
INSERT INTO durable_events VALUES (0x01A2CC3F97C975F28F24C28936377E8C, 6, 'ExecutionContinued', NULL, 1798723050217, 'json', '{"input":[5,[1,2,3]],"first_step":1,"unreceived":[5],"changes":[]}');
INSERT INTO durable_events VALUES (0x01A2CC3F9AC572188BB6FC048C3803FB, 1, 'ExecutionStarted', NULL, 1798723050179, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2CC3F9AC572188BB6FC048C3803FB, 2, 'ValueRecorded', NULL, 1798723050383, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC3F9AC572188BB6FC048C3803FB, 3, 'ActivityScheduled', NULL, 1798723050383, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC3F9AC572188BB6FC048C3803FB, 4, 'ActivityCompleted', 'step:2', 1798723050754, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":94}');
INSERT INTO durable_events VALUES (0x01A2CC3F9AC572188BB6FC048C3803FB, 5, 'ExecutionCompleted', NULL, 1798723050982, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2CC3F9E3A732D8B4757EC9F1A1276, 1, 'ExecutionStarted', NULL, 1798723051079, 'json', '{"input":{"blob":"01a2cc3f-9cb8-7563-be39-5abdf9789447","bytes":6}}');
INSERT INTO durable_events VALUES (0x01A2CC3F9E3A732D8B4757EC9F1A1276, 2, 'ValueRecorded', NULL, 1798723051417, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"narrate"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC3F9E3A732D8B4757EC9F1A1276, 3, 'ActivityScheduled', NULL, 1798723051417, 'json', '{"step":2,"name":"narrate","input":{"input":{"blob":"01a2cc3f-9cb8-7563-be39-5abdf9789447","bytes":6},"results":{}},"policy":{"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC3F9E3A732D8B4757EC9F1A1276, 4, 'ActivityCompleted', 'step:2', 1798723051748, 'json', '{"step":2,"result":"","attempt":1,"interruptions":0,"took_ms":69}');
INSERT INTO durable_events VALUES (0x01A2CC3F9E3A732D8B4757EC9F1A1276, 5, 'ExecutionCompleted', NULL, 1798723051913, 'json', '{"result":""}');
INSERT INTO durable_events VALUES (0x01A2CC3F9EAE75B3A8B67CB4BB6A675F, 1, 'ExecutionStarted', NULL, 1798723051181, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2CC3F9EAE75B3A8B67CB4BB6A675F, 2, 'ValueRecorded', NULL, 1798723051417, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC3F9EAE75B3A8B67CB4BB6A675F, 3, 'ActivityScheduled', NULL, 1798723051417, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC3F9EAE75B3A8B67CB4BB6A675F, 4, 'ActivityCompleted', 'step:2', 1798723051748, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":86}');
INSERT INTO durable_events VALUES (0x01A2CC3F9EAE75B3A8B67CB4BB6A675F, 5, 'ExecutionCompleted', NULL, 1798723051913, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2CC3FA21473629600FB22764D39A5, 1, 'ExecutionStarted', NULL, 1798723052046, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2CC3FA21473629600FB22764D39A5, 2, 'ValueRecorded', NULL, 1798723052416, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC3FA21473629600FB22764D39A5, 3, 'ActivityScheduled', NULL, 1798723052416, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC3FA21473629600FB22764D39A5, 4, 'ActivityCompleted', 'step:2', 1798723052733, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":116}');
INSERT INTO durable_events VALUES (0x01A2CC3FA21473629600FB22764D39A5, 5, 'ExecutionCompleted', NULL, 1798723052846, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2CC3FA5BC74ECB0EE7A9CCF16AAFE, 1, 'ExecutionStarted', NULL, 1798723052968, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2CC3FA5BC74ECB0EE7A9CCF16AAFE, 2, 'ValueRecorded', NULL, 1798723053323, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC3FA5BC74ECB0EE7A9CCF16AAFE, 3, 'ActivityScheduled', NULL, 1798723053323, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC3FA5BC74ECB0EE7A9CCF16AAFE, 4, 'ActivityCompleted', 'step:2', 1798723053620, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":81}');
INSERT INTO durable_events VALUES (0x01A2CC3FA5BC74ECB0EE7A9CCF16AAFE, 5, 'ExecutionCompleted', NULL, 1798723053894, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2CC3FAA4E76C89BE885CE926DEE04, 1, 'ExecutionStarted', NULL, 1798723054166, 'json', '{"input":1.10}');
INSERT INTO durable_events VALUES (0x01A2CC3FAABF738DAD1858B99F467200, 1, 'ExecutionStarted', NULL, 1798723054303, 'json', '{"input":7}');
CREATE TABLE `durable_feeds` (
  `run_key` binary(16) NOT NULL,
  `last_seq` bigint(20) NOT NULL,
  `bytes` bigint(20) NOT NULL,
  `revision` bigint(20) NOT NULL,
  `progress` longtext DEFAULT NULL,
  PRIMARY KEY (`run_key`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_feeds VALUES (0x01A2CC3F9E3A732D8B4757EC9F1A1276, 2, 139, 0, '');
CREATE TABLE `durable_gates` (
  `limit_key` varbinary(255) NOT NULL,
  `lane` varbinary(255) NOT NULL,
  `due_at` bigint(20) NOT NULL,
  PRIMARY KEY (`limit_key`,`lane`),
  KEY `durable_gates_time` (`lane`,`due_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_gates VALUES ('key', 'limited_job', 1798723047251);
CREATE TABLE `durable_home` (
  `id` bigint(20) NOT NULL,
  `server` varbinary(255) NOT NULL,
  `renewed_at` bigint(20) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_home VALUES (1, 'vm:14245 02fc00000001', 1798723053557);
CREATE TABLE `durable_inbox` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `action` longtext DEFAULT NULL,
  `run_id` longtext DEFAULT NULL,
  `name` longtext DEFAULT NULL,
  `payload` longtext DEFAULT NULL,
  `labels` longtext DEFAULT NULL,
  `delay` longtext DEFAULT NULL,
  `deadline` longtext DEFAULT NULL,
  `priority` bigint(20) DEFAULT NULL,
  `trace` longtext DEFAULT NULL,
  `reuse_id` bigint(20) DEFAULT NULL,
  `signal_key` longtext DEFAULT NULL,
  `wait_for` longtext DEFAULT NULL,
  `state` bigint(20) NOT NULL DEFAULT 0,
  `error` longtext DEFAULT NULL,
  `awaits` varbinary(255) NOT NULL DEFAULT '',
  `waits_until` bigint(20) NOT NULL DEFAULT 0,
  `token` bigint(20) NOT NULL DEFAULT 0,
  `stamped_at` bigint(20) NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`),
  KEY `durable_inbox_state` (`state`,`awaits`,`id`)
) ENGINE=InnoDB AUTO_INCREMENT=6 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_inbox VALUES (1, 'nonsense', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 2, 'there is no action "nonsense": write start, signal or cancel', '', 0, 0, 0);
INSERT INTO durable_inbox VALUES (2, 'start', 'inserted', 'script', '{"receive": "a"}', '{"shop": 7}', '1ms', '100y', 1, 'trace', 1, NULL, NULL, 0, NULL, '', 0, 0, 0);
INSERT INTO durable_inbox VALUES (3, 'signal', 'inserted', 'a', '8', NULL, NULL, NULL, NULL, NULL, NULL, 'key', '24h', 0, NULL, '', 0, 0, 0);
INSERT INTO durable_inbox VALUES (4, 'start', 'withdrawn', 'script', '{"receive": "a"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, '', 0, 0, 0);
INSERT INTO durable_inbox VALUES (5, 'cancel', 'withdrawn', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, '', 0, 0, 0);
CREATE TABLE `durable_labels` (
  `run_key` binary(16) NOT NULL,
  `name` varbinary(255) NOT NULL,
  `value` varbinary(255) NOT NULL,
  PRIMARY KEY (`run_key`,`name`),
  KEY `durable_labels_value` (`value`,`name`,`run_key`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_labels VALUES (0x01A2CC3F9E3A732D8B4757EC9F1A1276, 'customer', '42');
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
INSERT INTO durable_notices VALUES ('keyed', 'limited_job', 537035083088, 1798723044097);
INSERT INTO durable_notices VALUES ('keyed', 'other_limited_job', 217270017525, 1798723044097);
INSERT INTO durable_notices VALUES ('paused activity', 'blocking_job', 427160662203, 1798723044590);
INSERT INTO durable_notices VALUES ('paused schedule', 'beat', 203078942503, 1798723053154);
INSERT INTO durable_notices VALUES ('priority', '2', 463798811375, 1798723054166);
CREATE TABLE `durable_once` (
  `run_key` binary(16) NOT NULL,
  `step` bigint(20) NOT NULL,
  `name` varbinary(255) NOT NULL,
  `result` longtext DEFAULT NULL,
  PRIMARY KEY (`run_key`,`step`,`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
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
INSERT INTO durable_permits VALUES ('gateway', 'begun', 5866037553215755960, 0, 7092917189251391808, 1000, 1798723048639);
INSERT INTO durable_permits VALUES ('gateway', 'running:key', 7330572651920351630, 4884341543107743119, 7092917189251391808, 0, 0);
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
INSERT INTO durable_queue VALUES (0x01A2CC3F81C576A0B12765CEECECEAF8, 0, 3540664691866621929, 'resume', '!refused', 'script', '', 1798723044548, 2, 0, 0, 1798723044526, 0, 0, 0, 0, 0, '6be3444500000003', '', NULL, NULL, '{"resume":{"seq":4}}');
INSERT INTO durable_queue VALUES (0x01A2CC3F8342751EBFBF5629098D5686, 2, 5285896378164449045, 'timer', '', '', '', 1798723054621, 2, 0, 0, 1798723053412, 0, 0, 0, 0, 0, '', '', NULL, NULL, '{"settle":{"from":1}}');
INSERT INTO durable_queue VALUES (0x01A2CC3F83C576FBA812437CA9B27FB6, 1, 386723644802159753, 'activity', 'job', 'job', '', 1798723044385, 2, 4884341543107743119, 4188361956435197181, 1798723044407, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"apart","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"no_overlap":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"no_overlap":true},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2CC3F87F9748CA2EB4A20946209DD, 7, 3579636123783666749, 'timer', '', '', '', 1798726645565, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"append":{"TimerCompleted":{"step":7}}}');
INSERT INTO durable_queue VALUES (0x01A2CC3F8A2276EC8ED8AC92B32B1CDB, 1, 2987882946003633741, 'activity', 'job', 'job', '', 1798726646529, 2, 0, 0, 1798723046277, 1, 0, 0, 0, 0, '', '{"kind":"error","message":"the vendor is down","details":null,"retryable":true}', NULL, NULL, '{"attempt":{"input":{"label":"again","does":"nothing","holds":false,"fails":1,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":3600000,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":3600000,"max_backoff_ms":3600000},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2CC3F8B077601ACC6C6039FB85DB3, 1, 8738678976495418655, 'activity', 'job', 'job', '', 1798723046588, 2, 4884341543107743119, 3638169040047735933, 1798723046837, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"held","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2CC3F8BB57336B0F50BEA948637FF, 1, 4879677842654543252, 'activity', 'job', 'job', '', 1798723046952, 2, 4884341543107743119, 8131153527152741833, 1798723047117, 0, 0, 0, 0, 1, '', NULL, '2', NULL, '{"attempt":{"input":{"label":"count","does":{"count_to":4},"holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2CC3F8CD3767A8536E82B078826ED, 1, 2675585895192281863, 'activity', 'job', 'job', '', 1798723046952, 2, 4884341543107743119, 8131153527152741833, 1798723047117, 0, 0, 0, 0, 1, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"once","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"at_most_once":true},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2CC3F8DBC70D0B13FEE36E37FE4DE, 1, 3717580664092866992, 'activity', 'limited_job', 'limited_job', 'key', 1798723047151, 2, 4884341543107743119, 7092917189251391808, 1798723047251, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"key:1","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2CC3F8DBC70D0B13FEE36E37FE4DE, 2, 392751027898111322, 'activity', '!23eb3814f5025038a759f50ed1f602cb/limited_job', 'limited_job', 'key', 1798723047151, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"key:2","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":2}}');
INSERT INTO durable_queue VALUES (0x01A2CC3F8E617268A06D98E9F4AD51DF, 1, 8270149226673877454, 'activity', 'blocking_job', 'blocking_job', '', 1798723047330, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"paused","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":"blocking_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2CC3F8F5570A1AF63D1786DC6A9A8, 3, 4731328442334679800, 'activity', 'job', 'job', '', 1798723048245, 2, 4884341543107743119, 5077273658260500089, 1798723048411, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"undo","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":3}}');
INSERT INTO durable_queue VALUES (0x01A2CC3F91B475319685AD2F990AC189, 0, 5304770099316515306, 'resume', 'script', 'script', '', 1798723054063, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"resume":{"seq":2}}');
INSERT INTO durable_queue VALUES (0x01A2CC3FAA4E76C89BE885CE926DEE04, 0, 3008397966095415435, 'resume', '!2/sample.echo', 'sample.echo', '', 1798723054166, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"resume":{"seq":1}}');
INSERT INTO durable_queue VALUES (0x01A2CC3FAABF738DAD1858B99F467200, 0, 5597200035808008520, 'timer', '', '', '', 4954486654305, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"append":{"CancelRequested":{"error":{"kind":"deadline","message":"the run passed its deadline of 100years","details":null,"retryable":false}}}}');
INSERT INTO durable_queue VALUES (0x01A2CC3FAABF738DAD1858B99F467200, 0, 8621953757478356975, 'resume', 'sample.echo', 'sample.echo', '', 1798726654304, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"resume":{"seq":1}}');
CREATE TABLE `durable_receipts` (
  `id` binary(16) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_receipts VALUES (0x01A2CC3F84EC769C9495F65568CAD183);
INSERT INTO durable_receipts VALUES (0x01A2CC3F925C742F9B3F36E47798384A);
INSERT INTO durable_receipts VALUES (0x01A2CC3F931374E4A400CE1513BC5293);
INSERT INTO durable_receipts VALUES (0x01A2CC3F9D7170C78AF83AE62C4E2065);
INSERT INTO durable_receipts VALUES (0x01A2CC3FA6627352AAF4C5EA3A08F0D0);
INSERT INTO durable_receipts VALUES (0x01A2CC3FA9EF77789776E6CD23FE253E);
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
  `setback` longtext DEFAULT NULL,
  PRIMARY KEY (`run_key`),
  UNIQUE KEY `durable_runs_id` (`id`),
  KEY `durable_runs_status` (`status`,`run_key`),
  KEY `durable_runs_parent` (`parent_key`,`parent_step`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_runs VALUES (0x01A2CC3F81C576A0B12765CEECECEAF8, 'diverged', 'script', 'stalled', 2, 4, 3, 1, 187, 3540664691866621929, 0, '["a"]', '0', '{"kind":"diverged","message":"step 1 is a timer in the journal, but the code asks for the activity \\"job\\": roll the code back, or guard the change with the context\'s changed(name)","details":null,"retryable":false}', '', 0, NULL, 0, '', 1798723043783, 1798723044548, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F8342751EBFBF5629098D5686, 'settling', 'script', 'running', 2, 5, 3, 1, 666, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723044162, 1798723044789, 4503599627370496, '{"undos":["job"]}', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F83B9746DB30504C8E3037C4B, 'beat@2026-12-31T13:17:24.200Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723044280, 1798723044469, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F83C576FBA812437CA9B27FB6, 'apart', 'script', 'running', 2, 2, 1, 1, 429, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723044304, 1798723044385, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F842C72B68C5DAA09AC45B615, 'unattempted', 'script', 'running', 2, 5, 4, 1, 457, 0, 0, '["a"]', '', '', '', 0, NULL, 0, '', 1798723044412, 1798723044624, 1798723044510, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F850B705ABAB8F0FE8EEE2546, 'beat@2026-12-31T13:17:24.600Z', 'greet', 'completed', 2, 5, 4, 1, 286, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723044619, 1798723044915, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F85BA72D4B5B143B2E48BA151, 'completed', 'script', 'completed', 2, 8, 7, 1, 1018, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723044804, 1798723045564, 1798723045491, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F865572A6866FCC6008CD38F2, 'failed', 'script', 'failed', 2, 8, 6, 1, 1267, 0, 0, '[]', '', '{"kind":"error","message":"the vendor is down","details":null,"retryable":true}', '', 0, NULL, 0, '', 1798723044953, 1798723051243, 4503599627370496, '', '{"culprit":{"step":2,"name":"job","attempts":1},"revived":true}');
INSERT INTO durable_runs VALUES (0x01A2CC3F871F7239BCB552FA90F4BD4B, 'beat@2026-12-31T13:17:25Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723045132, 1798723045772, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F874672CD927D14C4CE677CD6, 'stalled', 'script', 'stalled', 2, 2, 1, 1, 450, 0, 0, '[]', '1', '{"kind":"error","message":"the activity \\"job\\" has no attempts left, and waits for durable retry: the vendor is down","details":null,"retryable":true}', '', 0, NULL, 0, '', 1798723045198, 1798723045564, 4503599627370496, '', '{"culprit":{"step":1,"name":"job","attempts":1}}');
INSERT INTO durable_runs VALUES (0x01A2CC3F87F9748CA2EB4A20946209DD, 'sleeping', 'script', 'running', 2, 9, 8, 1, 970, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723045371, 1798723045564, 1798726645565, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F88EB7492AB527358DCAF083D, 'waiting', 'script', 'running', 2, 2, 2, 1, 120, 0, 0, '["a"]', '', '', '', 0, NULL, 0, '', 1798723045625, 1798723048696, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F8A2276EC8ED8AC92B32B1CDB, 'backing-off', 'script', 'running', 2, 2, 1, 1, 409, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723045941, 1798723046197, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F8ADB7458A7B07936452EAC2D, 'beat@2026-12-31T13:17:26Z', 'greet', 'completed', 2, 5, 4, 1, 286, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723046070, 1798723046836, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F8B077601ACC6C6039FB85DB3, 'held', 'script', 'running', 2, 2, 1, 1, 373, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723046159, 1798723046588, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F8BB57336B0F50BEA948637FF, 'checkpointed', 'script', 'running', 2, 2, 1, 1, 390, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723046344, 1798723046952, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F8CD3767A8536E82B078826ED, 'at-most-once', 'script', 'running', 2, 2, 1, 1, 420, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723046629, 1798723046952, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F8DBC70D0B13FEE36E37FE4DE, 'limited', 'script', 'running', 2, 3, 1, 1, 871, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723046860, 1798723047151, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F8E617268A06D98E9F4AD51DF, 'paused', 'script', 'running', 2, 2, 1, 1, 410, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723047020, 1798723047330, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F8EAB732386763F84D27076D9, 'beat@2026-12-31T13:17:27Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723047065, 1798723047812, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F8F5570A1AF63D1786DC6A9A8, 'undoing', 'script', 'running', 2, 6, 5, 1, 919, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723047289, 1798723048245, 4503599627370496, '{"undos":["job"]}', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F8FF4758EB9B3EF3EC64F8FEC, 'parent', 'script', 'running', 2, 2, 1, 1, 192, 0, 1, '[]', '', '', '', 0, NULL, 0, '', 1798723047422, 1798723047663, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F902478AC8AFAED8E549F87E9, 'child', 'script', 'running', 2, 1, 1, 1, 25, 0, 0, '["a"]', '', '', '', 0, 0x01A2CC3F8FF4758EB9B3EF3EC64F8FEC, 1, '"cancel"', 1798723047663, 1798723047812, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F909F73DAAF001F9AB7F8A27A, 'cancelled', 'script', 'cancelled', 2, 3, 2, 1, 124, 0, 0, '[]', '', '{"kind":"cancelled","message":"the run was cancelled","details":null,"retryable":false}', '', 0, NULL, 0, '', 1798723047584, 1798723048360, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F910C73228F09FB1BDC758A78, 'terminated', 'script', 'terminated', 2, 2, 1, 1, 60, 0, 0, '["a"]', '', '{"kind":"terminated","message":"the run was terminated","details":null,"retryable":false}', '', 0, NULL, 0, '', 1798723047702, 1798723048211, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F91B475319685AD2F990AC189, 'cancelling', 'script', 'running', 2, 2, 1, 1, 122, 5304770099316515306, 0, '["a"]', '', '', '', 0, NULL, 0, '', 1798723047862, 1798723054063, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F92E170FBACA0418101FC3ED9, 'beat@2026-12-31T13:17:28Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723048138, 1798723049151, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F94CE7233B119E72A5B797711, 'filed', 'filed', 'running', 2, 4, 4, 1, 417, 0, 0, '["go"]', '', '', '', 0, NULL, 0, '', 1798723048670, 1798723049241, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F95AD7662A686791D0285FFE0, 'counter', 'counter', 'running', 2, 3, 2, 1, 77, 0, 0, '["add"]', '', '', '', 0, NULL, 0, '', 1798723048910, 1798723049241, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F978B74E8AF3844846B07291B, 'beat@2026-12-31T13:17:29.200Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723049343, 1798723049897, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F97C975F28F24C28936377E8C, 'continued', 'collect', 'running', 2, 6, 6, 6, 66, 0, 0, '["item"]', '', '', '', 0, NULL, 0, '', 1798723049421, 1798723050558, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F9AC572188BB6FC048C3803FB, 'beat@2026-12-31T13:17:30Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723050179, 1798723050982, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F9E3A732D8B4757EC9F1A1276, 'narrated', 'narrate', 'completed', 2, 5, 4, 1, 372, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723051079, 1798723051913, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F9EAE75B3A8B67CB4BB6A675F, 'beat@2026-12-31T13:17:31Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723051181, 1798723051913, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3FA21473629600FB22764D39A5, 'beat@2026-12-31T13:17:32Z', 'greet', 'completed', 2, 5, 4, 1, 286, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723052046, 1798723052846, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3FA5BC74ECB0EE7A9CCF16AAFE, 'beat@2026-12-31T13:17:32.800Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723052968, 1798723053894, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3FAA4E76C89BE885CE926DEE04, 'queued', 'sample.echo', 'running', 2, 1, 0, 1, 14, 3008397966095415435, 0, '[]', '', '', 'trace', 2, NULL, 0, '', 1798723054166, 1798723054166, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3FAABF738DAD1858B99F467200, 'delayed', 'sample.echo', 'running', 2, 1, 0, 1, 11, 8621953757478356975, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723054303, 1798723054303, 4954486654305, '', '');
CREATE TABLE `durable_schedules` (
  `name` varbinary(255) NOT NULL,
  `next_at` bigint(20) NOT NULL,
  `last_at` bigint(20) NOT NULL,
  `definition` longtext NOT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_schedules VALUES ('beat', 1798723054000, 1798723052800, '{"workflow":"greet","input":null,"when":{"every_ms":200},"timezone":null,"overlap":"skip","catch_up":"latest","priority":0}');
CREATE TABLE `durable_schema` (
  `version` bigint(20) NOT NULL,
  `oldest_usable_by` bigint(20) NOT NULL,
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
  `step` bigint(20) NOT NULL,
  `token` bigint(20) NOT NULL,
  `session_id` bigint(20) NOT NULL,
  `over_at` bigint(20) NOT NULL,
  `name` varbinary(255) NOT NULL,
  `since_at` bigint(20) NOT NULL,
  PRIMARY KEY (`run_key`,`step`,`token`,`session_id`),
  KEY `durable_stragglers_session` (`session_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_stragglers VALUES (0x01A2CC3F8342751EBFBF5629098D5686, 1, 4311603105801838157, 4884341543107743119, 0, 'blocking_job', 1798723044789);
CREATE TABLE `durable_streams` (
  `run_key` binary(16) NOT NULL,
  `seq` bigint(20) NOT NULL,
  `first_byte` bigint(20) NOT NULL,
  `step` bigint(20) NOT NULL,
  `number` bigint(20) NOT NULL,
  `writer` bigint(20) NOT NULL,
  `restarts_as` bigint(20) NOT NULL,
  `body` longtext NOT NULL,
  PRIMARY KEY (`run_key`,`seq`),
  KEY `durable_streams_step` (`step`,`run_key`,`number`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_streams VALUES (0x01A2CC3F9E3A732D8B4757EC9F1A1276, 2, 0, 2, 0, 5678968855942008424, 0, '"one"
"two"');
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
INSERT INTO durable_tallies VALUES (274609663504712131, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723044953);
INSERT INTO durable_tallies VALUES (275729465496908405, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723048670);
INSERT INTO durable_tallies VALUES (369945599705125952, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723044619);
INSERT INTO durable_tallies VALUES (486765353843996590, -1, 0, 0, 0, 1, 0, 0, 0, 0, 1798723048360);
INSERT INTO durable_tallies VALUES (573613767319084116, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723046629);
INSERT INTO durable_tallies VALUES (607809842455051145, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798723052846);
INSERT INTO durable_tallies VALUES (615117106287795806, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1798723043889);
INSERT INTO durable_tallies VALUES (709294517743914078, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723047702);
INSERT INTO durable_tallies VALUES (801585431429508704, -1, 0, 0, 1, 0, 0, 0, 0, 1, 1798723051243);
INSERT INTO durable_tallies VALUES (904361675156032623, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723048910);
INSERT INTO durable_tallies VALUES (1033715421554293492, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1798723044510);
INSERT INTO durable_tallies VALUES (1274516060408692793, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723047663);
INSERT INTO durable_tallies VALUES (1350775817813380209, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723045198);
INSERT INTO durable_tallies VALUES (1716548945048802415, 0, 0, 0, 0, 0, 0, -1, 0, 0, 1798723045506);
INSERT INTO durable_tallies VALUES (2028142322932376057, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723047862);
INSERT INTO durable_tallies VALUES (2145426965919304889, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723044412);
INSERT INTO durable_tallies VALUES (2359341374321218926, -1, 0, 1, 0, 0, 0, 1, 1, 0, 1798723047812);
INSERT INTO durable_tallies VALUES (2658769703679701887, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723051181);
INSERT INTO durable_tallies VALUES (2793548706593632638, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798723045772);
INSERT INTO durable_tallies VALUES (2913685258240231591, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723045625);
INSERT INTO durable_tallies VALUES (3035020498458123692, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798723053894);
INSERT INTO durable_tallies VALUES (3202461311636818769, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723044304);
INSERT INTO durable_tallies VALUES (3282810608835048588, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798723049151);
INSERT INTO durable_tallies VALUES (3461441663341119110, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723045941);
INSERT INTO durable_tallies VALUES (3568692638444556698, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723044280);
INSERT INTO durable_tallies VALUES (3698494532251302321, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723046070);
INSERT INTO durable_tallies VALUES (3713845740696064471, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1798723050866);
INSERT INTO durable_tallies VALUES (3836380610106473985, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723054166);
INSERT INTO durable_tallies VALUES (3915783319297148772, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723044804);
INSERT INTO durable_tallies VALUES (3945043396149262329, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723047289);
INSERT INTO durable_tallies VALUES (4323928828962308796, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723052968);
INSERT INTO durable_tallies VALUES (4357465276416311717, 0, 0, 0, 0, 0, 0, -1, 0, 0, 1798723043937);
INSERT INTO durable_tallies VALUES (4581262144128252942, -1, 0, 0, 1, 0, 0, 0, 0, 1, 1798723045346);
INSERT INTO durable_tallies VALUES (4690421576094620918, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1798723045489);
INSERT INTO durable_tallies VALUES (4735662545558804134, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723046860);
INSERT INTO durable_tallies VALUES (5293072183456497691, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723046344);
INSERT INTO durable_tallies VALUES (5521944890863865661, -2, 0, 2, 0, 0, 0, 0, 2, 0, 1798723051913);
INSERT INTO durable_tallies VALUES (5584431176563774566, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723052046);
INSERT INTO durable_tallies VALUES (5666181323862486225, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798723044915);
INSERT INTO durable_tallies VALUES (5717531256264134542, 0, 0, 0, 0, 0, 0, -1, 0, 0, 1798723044571);
INSERT INTO durable_tallies VALUES (5816170894278025961, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723046159);
INSERT INTO durable_tallies VALUES (5930513986335408240, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723043783);
INSERT INTO durable_tallies VALUES (6159951405670801470, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723049421);
INSERT INTO durable_tallies VALUES (6165396988809163252, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723049343);
INSERT INTO durable_tallies VALUES (6479318940306795874, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723048138);
INSERT INTO durable_tallies VALUES (6583754835519764384, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723047065);
INSERT INTO durable_tallies VALUES (6925222912639141598, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798723044469);
INSERT INTO durable_tallies VALUES (6986851363363658722, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723047422);
INSERT INTO durable_tallies VALUES (7241547349163936772, -1, 0, 0, 0, 0, 1, 0, 0, 0, 1798723048211);
INSERT INTO durable_tallies VALUES (7443024659129403291, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1798723044789);
INSERT INTO durable_tallies VALUES (7462220586709686146, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723047020);
INSERT INTO durable_tallies VALUES (7720282423348178916, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798723049897);
INSERT INTO durable_tallies VALUES (7866515594626700587, 1, 0, 0, 0, 0, 0, 1, 0, 0, 1798723054303);
INSERT INTO durable_tallies VALUES (7955988443436770859, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723050179);
INSERT INTO durable_tallies VALUES (7962079593196350022, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798723050982);
INSERT INTO durable_tallies VALUES (8146463703491104114, 0, 0, 0, 0, 0, 0, -1, 0, 0, 1798723047982);
INSERT INTO durable_tallies VALUES (8239108713365950114, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723044162);
INSERT INTO durable_tallies VALUES (8455844597960624183, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723045132);
INSERT INTO durable_tallies VALUES (8472009932332635982, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798723046836);
INSERT INTO durable_tallies VALUES (8529468155596633580, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723045371);
INSERT INTO durable_tallies VALUES (8697314634219619627, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723051079);
INSERT INTO durable_tallies VALUES (8846172082818823019, -1, 1, 0, 0, 0, 0, 0, 0, 0, 1798723044548);
INSERT INTO durable_tallies VALUES (9133979691648470658, -2, 1, 1, 0, 0, 0, 1, 1, 0, 1798723045564);
INSERT INTO durable_tallies VALUES (9185691577457203588, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723047584);
CREATE TABLE `durable_trims` (
  `run_key` binary(16) NOT NULL,
  `whole_from` bigint(20) NOT NULL,
  `first_step` bigint(20) NOT NULL,
  `done_seq` bigint(20) NOT NULL,
  PRIMARY KEY (`run_key`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_trims VALUES (0x01A2CC3F97C975F28F24C28936377E8C, 6, 1, 5);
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
INSERT INTO durable_types VALUES ('narrate');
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
INSERT INTO durable_workers VALUES (4884341543107743119, 'old-host', 10750, 'all', 'new', '[["workflow","calls_command"],["workflow","cart"],["workflow","collect"],["workflow","counter"],["workflow","filed"],["workflow","filler"],["workflow","greet"],["workflow","narrate"],["workflow","new_script"],["workflow","payer"],["workflow","sample.chain"],["workflow","sample.echo"],["workflow","sample.fanout"],["workflow","sample.order"],["workflow","script"],["workflow","summer"],["workflow","talker"],["schedule","beat"],["activity","blocking_job"],["activity","fill"],["activity","greet"],["activity","job"],["activity","limited_job"],["activity","narrate"],["activity","other_limited_job"],["activity","pay"],["activity","price"],["activity","sample.add_one"],["activity","sample.charge"],["activity","sample.refund"],["activity","sample.release"],["activity","sample.reserve"],["activity","sample.return_input"],["activity","sample.ship"],["activity","sum"],["activity","talk"]]', 0, 0, 1798723044120, 3000, NULL, '{"schedules":{"beat":{"workflow":"greet","input":null,"when":{"every_ms":200},"timezone":null,"overlap":"skip","catch_up":"latest","priority":0}},"limits":{"gateway":{"overall":{"concurrency":null,"rate":{"attempts":100,"period_ms":1000}},"per_key":{"concurrency":1,"rate":null}}},"signals":{"filed":["go"],"greet":[],"narrate":[]},"file":2120168447,"jobs":["greet","narrate"],"bad_deploy":null}');
