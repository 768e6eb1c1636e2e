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
CREATE TABLE `durable_chunks` (
  `blob_id` binary(16) NOT NULL,
  `number` bigint(20) NOT NULL,
  `data` mediumblob NOT NULL,
  PRIMARY KEY (`blob_id`,`number`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
CREATE TABLE `durable_drains` (
  `name` varbinary(255) NOT NULL,
  `batches` bigint(20) NOT NULL DEFAULT 0,
  `backlog` longtext DEFAULT NULL,
  `seen_at` bigint(20) NOT NULL DEFAULT 0,
  PRIMARY KEY (`name`)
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
INSERT INTO durable_events VALUES (0x01A2CC2FDFFC71C3A85786582BD3CD43, 1, 'ExecutionStarted', NULL, 1798722019326, 'json', '{"input":{"seq":[{"deploy":[{"sleep":0},{"call":{"label":"new"}}]},{"receive":"a"}]}}');
INSERT INTO durable_events VALUES (0x01A2CC2FDFFC71C3A85786582BD3CD43, 2, 'TimerScheduled', NULL, 1798722019418, 'json', '{"step":1,"delay_ms":0}');
INSERT INTO durable_events VALUES (0x01A2CC2FDFFC71C3A85786582BD3CD43, 3, 'TimerCompleted', 'step:1', 1798722019458, 'json', '{"step":1}');
INSERT INTO durable_events VALUES (0x01A2CC2FDFFC71C3A85786582BD3CD43, 4, 'SignalReceived', 'signal:01a2cc2f-e423-76b5-bde1-a56ea167e420', 1798722020388, 'json', '{"name":"a","key":"01a2cc2f-e423-76b5-bde1-a56ea167e420","payload":1}');
INSERT INTO durable_events VALUES (0x01A2CC2FE20170AD8D602D4EE52994D5, 1, 'ExecutionStarted', NULL, 1798722019841, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2CC2FE20170AD8D602D4EE52994D5, 2, 'ValueRecorded', NULL, 1798722020066, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE20170AD8D602D4EE52994D5, 3, 'ActivityScheduled', NULL, 1798722020066, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE20170AD8D602D4EE52994D5, 4, 'ActivityCompleted', 'step:2', 1798722020222, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":61}');
INSERT INTO durable_events VALUES (0x01A2CC2FE20170AD8D602D4EE52994D5, 5, 'ExecutionCompleted', NULL, 1798722020222, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2CC2FE230777AAE460E47D033B217, 1, 'ExecutionStarted', NULL, 1798722019904, 'json', '{"input":{"try":{"saga":[[{"any":[{"call":{"activity":"blocking_job","does":"block_thread","holds":true,"label":"stubborn"}},{"receive":"a"}]},{"label":"late"}],["fail",{"label":"never"}]]}}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE230777AAE460E47D033B217, 2, 'ActivityScheduled', NULL, 1798722020222, 'json', '{"step":1,"name":"blocking_job","input":{"label":"stubborn","does":"block_thread","holds":true,"fails":0,"takes_ms":0,"activity":"blocking_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE230777AAE460E47D033B217, 3, 'SignalReceived', 'signal:01a2cc2f-e4c9-70cf-86e5-dc65e7411b6c', 1798722020555, 'json', '{"name":"a","key":"01a2cc2f-e4c9-70cf-86e5-dc65e7411b6c","payload":null}');
INSERT INTO durable_events VALUES (0x01A2CC2FE230777AAE460E47D033B217, 4, 'StepCancelled', 'step:1', 1798722020731, 'json', '{"step":1}');
INSERT INTO durable_events VALUES (0x01A2CC2FE230777AAE460E47D033B217, 5, 'TimerScheduled', NULL, 1798722020731, 'json', '{"step":2,"delay_ms":0,"settles_from":1}');
INSERT INTO durable_events VALUES (0x01A2CC2FE2F970DB9B8188834C795E9A, 1, 'ExecutionStarted', NULL, 1798722020092, 'json', '{"input":{"call":{"holds":true,"label":"apart","no_overlap":true}}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE2F970DB9B8188834C795E9A, 2, 'ActivityScheduled', NULL, 1798722020182, 'json', '{"step":1,"name":"job","input":{"label":"apart","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"no_overlap":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"no_overlap":true}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE36570EB8CF173A7926937F3, 1, 'ExecutionStarted', NULL, 1798722020202, 'json', '{"input":{"seq":[{"timeout":[0,{"call":{"activity":"new_job"}}]},{"receive":"a"}]}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE36570EB8CF173A7926937F3, 2, 'TimerScheduled', NULL, 1798722020262, 'json', '{"step":1,"delay_ms":0}');
INSERT INTO durable_events VALUES (0x01A2CC2FE36570EB8CF173A7926937F3, 3, 'ActivityScheduled', NULL, 1798722020262, 'json', '{"step":2,"name":"new_job","input":{"label":"","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":"new_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE36570EB8CF173A7926937F3, 4, 'TimerCompleted', 'step:1', 1798722020330, 'json', '{"step":1}');
INSERT INTO durable_events VALUES (0x01A2CC2FE36570EB8CF173A7926937F3, 5, 'StepCancelled', 'step:2', 1798722020395, 'json', '{"step":2,"unattempted":true}');
INSERT INTO durable_events VALUES (0x01A2CC2FE3AD71A9BB3F0114F92D5F31, 1, 'ExecutionStarted', NULL, 1798722020262, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2CC2FE3AD71A9BB3F0114F92D5F31, 2, 'ValueRecorded', NULL, 1798722020356, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE3AD71A9BB3F0114F92D5F31, 3, 'ActivityScheduled', NULL, 1798722020356, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE3AD71A9BB3F0114F92D5F31, 4, 'ActivityCompleted', 'step:2', 1798722020439, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":51}');
INSERT INTO durable_events VALUES (0x01A2CC2FE3AD71A9BB3F0114F92D5F31, 5, 'ExecutionCompleted', NULL, 1798722020439, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2CC2FE49474EBB6BF63C658DAD17B, 1, 'ExecutionStarted', NULL, 1798722020486, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2CC2FE49474EBB6BF63C658DAD17B, 2, 'ValueRecorded', NULL, 1798722020671, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE49474EBB6BF63C658DAD17B, 3, 'ActivityScheduled', NULL, 1798722020671, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE49474EBB6BF63C658DAD17B, 4, 'ActivityCompleted', 'step:2', 1798722020856, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":62}');
INSERT INTO durable_events VALUES (0x01A2CC2FE49474EBB6BF63C658DAD17B, 5, 'ExecutionCompleted', NULL, 1798722020856, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2CC2FE50A74749410B3899FFA50E7, 1, 'ExecutionStarted', NULL, 1798722020622, 'json', '{"input":{"seq":[{"call":{"label":"é\\n\'\\\\"}},{"catch":{"does":"decline"}},{"sleep":1}]}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE50A74749410B3899FFA50E7, 2, 'ActivityScheduled', NULL, 1798722020731, 'json', '{"step":1,"name":"job","input":{"label":"é\\n\'\\\\","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE50A74749410B3899FFA50E7, 3, 'ActivityCompleted', 'step:1', 1798722020856, 'json', '{"step":1,"result":"é\\n\'\\\\","attempt":1,"interruptions":0,"took_ms":8}');
INSERT INTO durable_events VALUES (0x01A2CC2FE50A74749410B3899FFA50E7, 4, 'ActivityScheduled', NULL, 1798722020856, 'json', '{"step":2,"name":"job","input":{"label":"","does":"decline","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE50A74749410B3899FFA50E7, 5, 'ActivityFailed', 'step:2', 1798722020932, 'json', '{"step":2,"error":{"kind":"typed","message":"{\\"code\\":51}","details":{"code":51},"retryable":false},"attempt":1,"interruptions":0,"took_ms":1}');
INSERT INTO durable_events VALUES (0x01A2CC2FE50A74749410B3899FFA50E7, 6, 'TimerScheduled', NULL, 1798722020932, 'json', '{"step":3,"delay_ms":1}');
INSERT INTO durable_events VALUES (0x01A2CC2FE50A74749410B3899FFA50E7, 7, 'TimerCompleted', 'step:3', 1798722021218, 'json', '{"step":3}');
INSERT INTO durable_events VALUES (0x01A2CC2FE50A74749410B3899FFA50E7, 8, 'ExecutionCompleted', NULL, 1798722021423, 'json', '{"result":["é\\n\'\\\\",51,null]}');
INSERT INTO durable_events VALUES (0x01A2CC2FE56D728DB83842941B4C3E23, 1, 'ExecutionStarted', NULL, 1798722020729, 'json', '{"input":{"call":{"attempts":1,"does":"fail_until_open","label":"failed","stalls":false}}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE56D728DB83842941B4C3E23, 2, 'ActivityScheduled', NULL, 1798722020932, 'json', '{"step":1,"name":"job","input":{"label":"failed","does":"fail_until_open","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":1,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":1,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE56D728DB83842941B4C3E23, 3, 'ActivityFailed', 'step:1', 1798722021330, 'json', '{"step":1,"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"attempt":1,"interruptions":0,"took_ms":38}');
INSERT INTO durable_events VALUES (0x01A2CC2FE56D728DB83842941B4C3E23, 4, 'ExecutionFailed', NULL, 1798722021330, 'json', '{"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"retry":{"step":1}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE56D728DB83842941B4C3E23, 5, 'ExecutionRetried', NULL, 1798722024581, 'json', '{}');
INSERT INTO durable_events VALUES (0x01A2CC2FE56D728DB83842941B4C3E23, 6, 'ActivityScheduled', NULL, 1798722024581, 'json', '{"step":2,"name":"job","input":{"label":"failed","does":"fail_until_open","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":1,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":1,"backoff_ms":1,"max_backoff_ms":1},"succeeds":1}');
INSERT INTO durable_events VALUES (0x01A2CC2FE56D728DB83842941B4C3E23, 7, 'ActivityFailed', 'step:2', 1798722024726, 'json', '{"step":2,"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"attempt":1,"interruptions":0,"took_ms":3}');
INSERT INTO durable_events VALUES (0x01A2CC2FE56D728DB83842941B4C3E23, 8, 'ExecutionFailed', NULL, 1798722024815, 'json', '{"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"retry":{"step":2}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE5C776F9BC38933006BED94F, 1, 'ExecutionStarted', NULL, 1798722020808, 'json', '{"input":{"call":{"attempts":1,"does":"fail_until_open","label":"stalled","stalls":true}}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE5C776F9BC38933006BED94F, 2, 'ActivityScheduled', NULL, 1798722021115, 'json', '{"step":1,"name":"job","input":{"label":"stalled","does":"fail_until_open","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":1,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":true},"policy":{"attempts":1,"backoff_ms":1,"max_backoff_ms":1,"stall_when_exhausted":true}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE62D76DCB6B2B144FC3D56CE, 1, 'ExecutionStarted', NULL, 1798722020911, 'json', '{"input":{"seq":["record",{"sleep":3600000}]}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE62D76DCB6B2B144FC3D56CE, 2, 'ValueRecorded', NULL, 1798722021330, 'json', '{"step":1,"name":"now","value":1798722021102}');
INSERT INTO durable_events VALUES (0x01A2CC2FE62D76DCB6B2B144FC3D56CE, 3, 'ValueRecorded', NULL, 1798722021330, 'json', '{"step":2,"name":"pid","value":18044}');
INSERT INTO durable_events VALUES (0x01A2CC2FE62D76DCB6B2B144FC3D56CE, 4, 'ValueRecorded', NULL, 1798722021330, 'json', '{"step":3,"name":"nothing","value":1}');
INSERT INTO durable_events VALUES (0x01A2CC2FE62D76DCB6B2B144FC3D56CE, 5, 'ValueRecorded', NULL, 1798722021330, 'json', '{"step":4,"name":"random","value":11311392154307207743}');
INSERT INTO durable_events VALUES (0x01A2CC2FE62D76DCB6B2B144FC3D56CE, 6, 'ValueRecorded', NULL, 1798722021330, 'json', '{"step":5,"name":"uuid","value":"26eb5087-c7aa-4f85-860b-4a0b54c3db3a"}');
INSERT INTO durable_events VALUES (0x01A2CC2FE62D76DCB6B2B144FC3D56CE, 7, 'ActivityScheduled', NULL, 1798722021330, 'json', '{"step":6,"name":"job","input":{"label":"{\\"nothing\\":1,\\"now\\":1798722021102,\\"pid\\":18044,\\"random\\":11311392154307207743,\\"uuid\\":\\"26eb5087-c7aa-4f85-860b-4a0b54c3db3a\\"}","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE62D76DCB6B2B144FC3D56CE, 8, 'ActivityCompleted', 'step:6', 1798722021535, 'json', '{"step":6,"result":"{\\"nothing\\":1,\\"now\\":1798722021102,\\"pid\\":18044,\\"random\\":11311392154307207743,\\"uuid\\":\\"26eb5087-c7aa-4f85-860b-4a0b54c3db3a\\"}","attempt":1,"interruptions":0,"took_ms":7}');
INSERT INTO durable_events VALUES (0x01A2CC2FE62D76DCB6B2B144FC3D56CE, 9, 'TimerScheduled', NULL, 1798722021535, 'json', '{"step":7,"delay_ms":3600000}');
INSERT INTO durable_events VALUES (0x01A2CC2FE66174759DD9B600593081A4, 1, 'ExecutionStarted', NULL, 1798722020922, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2CC2FE66174759DD9B600593081A4, 2, 'ValueRecorded', NULL, 1798722021330, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE66174759DD9B600593081A4, 3, 'ActivityScheduled', NULL, 1798722021330, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE66174759DD9B600593081A4, 4, 'ActivityCompleted', 'step:2', 1798722021535, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":71}');
INSERT INTO durable_events VALUES (0x01A2CC2FE66174759DD9B600593081A4, 5, 'ExecutionCompleted', NULL, 1798722021535, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2CC2FE6C77223B31774AAA8FEA86B, 1, 'ExecutionStarted', NULL, 1798722021071, 'json', '{"input":{"seq":[{"receive":"a"},{"receive":"b"}]}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE6C77223B31774AAA8FEA86B, 2, 'SignalReceived', 'signal:01a2cc2f-ee43-7078-853d-a90f2dd03fa8', 1798722022981, 'json', '{"name":"b","key":"01a2cc2f-ee43-7078-853d-a90f2dd03fa8","payload":2}');
INSERT INTO durable_events VALUES (0x01A2CC2FE75273AB81F2A87ABCE7DAAB, 1, 'ExecutionStarted', NULL, 1798722021210, 'json', '{"input":{"call":{"backoff_ms":3600000,"fails":1,"label":"again"}}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE75273AB81F2A87ABCE7DAAB, 2, 'ActivityScheduled', NULL, 1798722021423, 'json', '{"step":1,"name":"job","input":{"label":"again","does":"nothing","holds":false,"fails":1,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":3600000,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":3600000,"max_backoff_ms":3600000}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE7C074128BC97D3526D4BB21, 1, 'ExecutionStarted', NULL, 1798722021323, 'json', '{"input":{"call":{"holds":true,"label":"held"}}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE7C074128BC97D3526D4BB21, 2, 'ActivityScheduled', NULL, 1798722021423, 'json', '{"step":1,"name":"job","input":{"label":"held","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE84270FC815D799DA35B1DA9, 1, 'ExecutionStarted', NULL, 1798722021455, 'json', '{"input":{"call":{"does":{"count_to":4},"label":"count"}}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE84270FC815D799DA35B1DA9, 2, 'ActivityScheduled', NULL, 1798722021710, 'json', '{"step":1,"name":"job","input":{"label":"count","does":{"count_to":4},"holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE8C3740F9BA6C8DC2B93A70B, 1, 'ExecutionStarted', NULL, 1798722021579, 'json', '{"input":{"try":{"call":{"at_most_once":true,"holds":true,"label":"once"}}}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE8C3740F9BA6C8DC2B93A70B, 2, 'ActivityScheduled', NULL, 1798722021760, 'json', '{"step":1,"name":"job","input":{"label":"once","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"at_most_once":true}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE91575C39AB2D23EE70AC4AC, 1, 'ExecutionStarted', NULL, 1798722021653, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2CC2FE91575C39AB2D23EE70AC4AC, 2, 'ValueRecorded', NULL, 1798722021760, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE91575C39AB2D23EE70AC4AC, 3, 'ActivityScheduled', NULL, 1798722021760, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE91575C39AB2D23EE70AC4AC, 4, 'ActivityCompleted', 'step:2', 1798722021975, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":61}');
INSERT INTO durable_events VALUES (0x01A2CC2FE91575C39AB2D23EE70AC4AC, 5, 'ExecutionCompleted', NULL, 1798722022386, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2CC2FE947763EBE2720FA021DCDED, 1, 'ExecutionStarted', NULL, 1798722021708, 'json', '{"input":{"all":[{"call":{"activity":"limited_job","holds":true,"label":"key:1"}},{"call":{"activity":"limited_job","holds":true,"label":"key:2"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE947763EBE2720FA021DCDED, 2, 'ActivityScheduled', NULL, 1798722021975, 'json', '{"step":1,"name":"limited_job","input":{"label":"key:1","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"limit_key":"key"}');
INSERT INTO durable_events VALUES (0x01A2CC2FE947763EBE2720FA021DCDED, 3, 'ActivityScheduled', NULL, 1798722021975, 'json', '{"step":2,"name":"limited_job","input":{"label":"key:2","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"limit_key":"key"}');
INSERT INTO durable_events VALUES (0x01A2CC2FE9B1702E98740A7EEC9D2349, 1, 'ExecutionStarted', NULL, 1798722021816, 'json', '{"input":{"call":{"activity":"blocking_job","label":"paused"}}}');
INSERT INTO durable_events VALUES (0x01A2CC2FE9B1702E98740A7EEC9D2349, 2, 'ActivityScheduled', NULL, 1798722021975, 'json', '{"step":1,"name":"blocking_job","input":{"label":"paused","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":"blocking_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2CC2FEA0677BBB8DB893C006DAFCD, 1, 'ExecutionStarted', NULL, 1798722021900, 'json', '{"input":{"try":{"saga":[[{"call":{"does":"fatal"}},{"holds":true,"label":"undo"}]]}}}');
INSERT INTO durable_events VALUES (0x01A2CC2FEA0677BBB8DB893C006DAFCD, 2, 'ActivityScheduled', NULL, 1798722022182, 'json', '{"step":1,"name":"job","input":{"label":"","does":"fatal","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2CC2FEA0677BBB8DB893C006DAFCD, 3, 'ActivityFailed', 'step:1', 1798722022671, 'json', '{"step":1,"error":{"kind":"error","message":"no such account","details":null,"retryable":false},"attempt":1,"interruptions":0,"took_ms":12}');
INSERT INTO durable_events VALUES (0x01A2CC2FEA0677BBB8DB893C006DAFCD, 4, 'TimerScheduled', NULL, 1798722022765, 'json', '{"step":2,"delay_ms":0,"settles_from":1}');
INSERT INTO durable_events VALUES (0x01A2CC2FEA0677BBB8DB893C006DAFCD, 5, 'TimerCompleted', 'step:2', 1798722022941, 'json', '{"step":2}');
INSERT INTO durable_events VALUES (0x01A2CC2FEA0677BBB8DB893C006DAFCD, 6, 'ActivityScheduled', NULL, 1798722023109, 'json', '{"step":3,"name":"job","input":{"label":"undo","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2CC2FEA987669AC18AC4D29ADA12D, 1, 'ExecutionStarted', NULL, 1798722022054, 'json', '{"input":{"child":{"id":"child","runs":{"receive":"a"}}}}');
INSERT INTO durable_events VALUES (0x01A2CC2FEA987669AC18AC4D29ADA12D, 2, 'ChildScheduled', NULL, 1798722022386, 'json', '{"step":1,"name":"script","id":"child","key":"01a2cc2f-eaed-766b-bc60-8da19708b7c1","input":{"receive":"a"},"on_parent_close":"cancel"}');
INSERT INTO durable_events VALUES (0x01A2CC2FEAED766BBC608DA19708B7C1, 1, 'ExecutionStarted', NULL, 1798722022386, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2CC2FEB4777A8BAACAB78EA8971AB, 1, 'ExecutionStarted', NULL, 1798722022273, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2CC2FEB4777A8BAACAB78EA8971AB, 2, 'CancelRequested', 'cancel:1', 1798722022681, 'json', '{"error":{"kind":"cancelled","message":"the run was cancelled","details":null,"retryable":false}}');
INSERT INTO durable_events VALUES (0x01A2CC2FEB4777A8BAACAB78EA8971AB, 3, 'ExecutionCancelled', NULL, 1798722022765, 'json', '{}');
INSERT INTO durable_events VALUES (0x01A2CC2FEBF476D49D11FC3E6225D58E, 1, 'ExecutionStarted', NULL, 1798722022398, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2CC2FEBF476D49D11FC3E6225D58E, 2, 'ExecutionTerminated', NULL, 1798722022841, 'json', '{"reason":"the run was terminated"}');
INSERT INTO durable_events VALUES (0x01A2CC2FECA2727A95CC9338B6B61709, 1, 'ExecutionStarted', NULL, 1798722022574, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2CC2FECA2727A95CC9338B6B61709, 2, 'CancelRequested', 'cancel:1', 1798722025517, 'json', '{"error":{"kind":"cancelled","message":"the run was cancelled","details":null,"retryable":false}}');
INSERT INTO durable_events VALUES (0x01A2CC2FED0473919F9F4DD063060854, 1, 'ExecutionStarted', NULL, 1798722022658, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2CC2FED0473919F9F4DD063060854, 2, 'ValueRecorded', NULL, 1798722022824, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC2FED0473919F9F4DD063060854, 3, 'ActivityScheduled', NULL, 1798722022824, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC2FED0473919F9F4DD063060854, 4, 'ActivityCompleted', 'step:2', 1798722023160, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":47}');
INSERT INTO durable_events VALUES (0x01A2CC2FED0473919F9F4DD063060854, 5, 'ExecutionCompleted', NULL, 1798722023264, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2CC2FEEF77134BF5503AD11D6E9A8, 1, 'ExecutionStarted', NULL, 1798722023184, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2CC2FEEF77134BF5503AD11D6E9A8, 2, 'ValueRecorded', NULL, 1798722023295, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"},"id":"greet"},{"does":{"signal":{"name":"go","expect":null,"timeout_ms":null,"continues":false}},"id":"go"},{"does":{"activity":"greet"},"id":"again"}]}}');
INSERT INTO durable_events VALUES (0x01A2CC2FEEF77134BF5503AD11D6E9A8, 3, 'ActivityScheduled', NULL, 1798722023295, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC2FEEF77134BF5503AD11D6E9A8, 4, 'ActivityCompleted', 'step:2', 1798722023488, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":77}');
INSERT INTO durable_events VALUES (0x01A2CC2FEF51740A96FD7AE9C562425A, 1, 'ExecutionStarted', NULL, 1798722023258, 'json', '{"input":5}');
INSERT INTO durable_events VALUES (0x01A2CC2FEF51740A96FD7AE9C562425A, 2, 'SignalReceived', 'signal:first', 1798722023399, 'json', '{"name":"add","key":"first","payload":2}');
INSERT INTO durable_events VALUES (0x01A2CC2FEF51740A96FD7AE9C562425A, 3, 'SignalAnswered', 'answer:first', 1798722023560, 'json', '{"key":"first","answer":2}');
INSERT INTO durable_events VALUES (0x01A2CC2FF05C775AA8300B2B2EED1A16, 1, 'ExecutionStarted', NULL, 1798722023476, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2CC2FF05C775AA8300B2B2EED1A16, 2, 'ValueRecorded', NULL, 1798722023744, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC2FF05C775AA8300B2B2EED1A16, 3, 'ActivityScheduled', NULL, 1798722023744, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC2FF05C775AA8300B2B2EED1A16, 4, 'ActivityCompleted', 'step:2', 1798722024083, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":74}');
INSERT INTO durable_events VALUES (0x01A2CC2FF05C775AA8300B2B2EED1A16, 5, 'ExecutionCompleted', NULL, 1798722024183, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2CC2FF1317052873359977AE004DA, 1, 'ExecutionStarted', NULL, 1798722023733, 'json', '{"input":[5,[]]}');
INSERT INTO durable_events VALUES (0x01A2CC2FF1317052873359977AE004DA, 2, 'SignalReceived', 'signal:01a2cc2f-f19c-7537-9a45-f3ba1b7023e0', 1798722023836, 'json', '{"name":"item","key":"01a2cc2f-f19c-7537-9a45-f3ba1b7023e0","payload":1}');
INSERT INTO durable_events VALUES (0x01A2CC2FF1317052873359977AE004DA, 3, 'SignalReceived', 'signal:01a2cc2f-f235-7582-ac40-449b1b5612b9', 1798722024000, 'json', '{"name":"item","key":"01a2cc2f-f235-7582-ac40-449b1b5612b9","payload":2}');
INSERT INTO durable_events VALUES (0x01A2CC2FF1317052873359977AE004DA, 4, 'SignalReceived', 'signal:01a2cc2f-f2d9-7047-83b2-eb6993dca1df', 1798722024153, 'json', '{"name":"item","key":"01a2cc2f-f2d9-7047-83b2-eb6993dca1df","payload":3}');
INSERT INTO durable_events VALUES (0x01A2CC2FF1317052873359977AE004DA, 5, 'ExecutionContinued', NULL, 1798722024245, 'json', '{"input":[5,[1,2,3]],"first_step":1,"unreceived":[],"changes":[]}');
INSERT INTO durable_events VALUES (0x01A2CC2FF1317052873359977AE004DA, 6, 'SignalReceived', 'signal:01a2cc2f-f335-733e-ab35-2fa58998541d', 1798722024246, 'json', '{"name":"item","key":"01a2cc2f-f335-733e-ab35-2fa58998541d","payload":4}');
INSERT INTO durable_events VALUES (0x01A2CC2FF3807426B55FE2DE751A0918, 1, 'ExecutionStarted', NULL, 1798722024316, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2CC2FF3807426B55FE2DE751A0918, 2, 'ValueRecorded', NULL, 1798722024422, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC2FF3807426B55FE2DE751A0918, 3, 'ActivityScheduled', NULL, 1798722024422, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC2FF3807426B55FE2DE751A0918, 4, 'ActivityCompleted', 'step:2', 1798722024586, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":39}');
INSERT INTO durable_events VALUES (0x01A2CC2FF3807426B55FE2DE751A0918, 5, 'ExecutionCompleted', NULL, 1798722024726, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2CC2FF59D755382CE07BDAD358139, 1, 'ExecutionStarted', NULL, 1798722024860, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2CC2FF59D755382CE07BDAD358139, 2, 'ValueRecorded', NULL, 1798722024950, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC2FF59D755382CE07BDAD358139, 3, 'ActivityScheduled', NULL, 1798722024950, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC2FF59D755382CE07BDAD358139, 4, 'ActivityCompleted', 'step:2', 1798722025080, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":59}');
INSERT INTO durable_events VALUES (0x01A2CC2FF59D755382CE07BDAD358139, 5, 'ExecutionCompleted', NULL, 1798722025142, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2CC2FF87C72179969049AE114F372, 1, 'ExecutionStarted', NULL, 1798722025600, 'json', '{"input":1.10}');
INSERT INTO durable_events VALUES (0x01A2CC2FF8C57689B042BA746B5ECCF0, 1, 'ExecutionStarted', NULL, 1798722025670, 'json', '{"input":7}');
CREATE TABLE `durable_feeds` (
  `run_key` binary(16) NOT NULL,
  `last_seq` bigint(20) NOT NULL,
  `bytes` bigint(20) NOT NULL,
  `revision` bigint(20) NOT NULL,
  `progress` longtext DEFAULT NULL,
  PRIMARY KEY (`run_key`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
CREATE TABLE `durable_gates` (
  `limit_key` varbinary(255) NOT NULL,
  `lane` varbinary(255) NOT NULL,
  `due_at` bigint(20) NOT NULL,
  PRIMARY KEY (`limit_key`,`lane`),
  KEY `durable_gates_time` (`lane`,`due_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_gates VALUES ('key', 'limited_job', 1798722022091);
CREATE TABLE `durable_home` (
  `id` bigint(20) NOT NULL,
  `server` varbinary(255) NOT NULL,
  `renewed_at` bigint(20) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_home VALUES (1, 'vm:14245 02fc00000001', 1798722024791);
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
INSERT INTO durable_notices VALUES ('keyed', 'limited_job', 190238270230, 1798722019740);
INSERT INTO durable_notices VALUES ('keyed', 'other_limited_job', 312144224758, 1798722019740);
INSERT INTO durable_notices VALUES ('paused activity', 'blocking_job', 182340432939, 1798722020459);
INSERT INTO durable_notices VALUES ('paused schedule', 'beat', 313229018161, 1798722025104);
INSERT INTO durable_notices VALUES ('priority', '2', 121405328473, 1798722025600);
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
INSERT INTO durable_permits VALUES ('gateway', 'begun', 6439392783082041680, 0, 1893897431220620289, 1000, 1798722023533);
INSERT INTO durable_permits VALUES ('gateway', 'running:key', 5844358243956974676, 6671585569148979601, 1893897431220620289, 0, 0);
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
INSERT INTO durable_queue VALUES (0x01A2CC2FDFFC71C3A85786582BD3CD43, 0, 8157306888964705090, 'resume', '!refused', 'script', '', 1798722020439, 2, 0, 0, 1798722020406, 0, 0, 0, 0, 0, '6be3444500000003', '', NULL, NULL, '{"resume":{"seq":4}}');
INSERT INTO durable_queue VALUES (0x01A2CC2FE230777AAE460E47D033B217, 2, 3620597215650979556, 'timer', '', '', '', 1798722026081, 2, 0, 0, 1798722024985, 0, 0, 0, 0, 0, '', '', NULL, NULL, '{"settle":{"from":1}}');
INSERT INTO durable_queue VALUES (0x01A2CC2FE2F970DB9B8188834C795E9A, 1, 914160469913444696, 'activity', 'job', 'job', '', 1798722020182, 2, 6671585569148979601, 6074169499961416128, 1798722020262, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"apart","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"no_overlap":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"no_overlap":true},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2CC2FE62D76DCB6B2B144FC3D56CE, 7, 4151420133139585988, 'timer', '', '', '', 1798725621536, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"append":{"TimerCompleted":{"step":7}}}');
INSERT INTO durable_queue VALUES (0x01A2CC2FE75273AB81F2A87ABCE7DAAB, 1, 3083050593081702988, 'activity', 'job', 'job', '', 1798725621619, 2, 0, 0, 1798722021500, 1, 0, 0, 0, 0, '', '{"kind":"error","message":"the vendor is down","details":null,"retryable":true}', NULL, NULL, '{"attempt":{"input":{"label":"again","does":"nothing","holds":false,"fails":1,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":3600000,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":3600000,"max_backoff_ms":3600000},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2CC2FE7C074128BC97D3526D4BB21, 1, 1720879921002545199, 'activity', 'job', 'job', '', 1798722021423, 2, 6671585569148979601, 5753025328262037771, 1798722021500, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"held","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2CC2FE84270FC815D799DA35B1DA9, 1, 4767707472771965357, 'activity', 'job', 'job', '', 1798722021710, 2, 6671585569148979601, 643519337484302915, 1798722021751, 0, 0, 0, 0, 1, '', NULL, '2', NULL, '{"attempt":{"input":{"label":"count","does":{"count_to":4},"holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2CC2FE8C3740F9BA6C8DC2B93A70B, 1, 8001045241188547940, 'activity', 'job', 'job', '', 1798722021760, 2, 6671585569148979601, 5205137447178459960, 1798722021839, 0, 0, 0, 0, 1, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"once","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"at_most_once":true},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2CC2FE947763EBE2720FA021DCDED, 1, 8016670590337212845, 'activity', 'limited_job', 'limited_job', 'key', 1798722021975, 2, 6671585569148979601, 1893897431220620289, 1798722022091, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"key:1","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2CC2FE947763EBE2720FA021DCDED, 2, 3723942397047241746, 'activity', '!23eb3814f5025038a759f50ed1f602cb/limited_job', 'limited_job', 'key', 1798722021975, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"key:2","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":2}}');
INSERT INTO durable_queue VALUES (0x01A2CC2FE9B1702E98740A7EEC9D2349, 1, 4074002302431267252, 'activity', 'blocking_job', 'blocking_job', '', 1798722021975, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"paused","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":"blocking_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2CC2FEA0677BBB8DB893C006DAFCD, 3, 973725296458776149, 'activity', 'job', 'job', '', 1798722023109, 2, 6671585569148979601, 3307003282843394471, 1798722023134, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"undo","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":3}}');
INSERT INTO durable_queue VALUES (0x01A2CC2FECA2727A95CC9338B6B61709, 0, 2157882122347443644, 'resume', 'script', 'script', '', 1798722025517, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"resume":{"seq":2}}');
INSERT INTO durable_queue VALUES (0x01A2CC2FF87C72179969049AE114F372, 0, 8486084337489797147, 'resume', '!2/sample.echo', 'sample.echo', '', 1798722025600, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"resume":{"seq":1}}');
INSERT INTO durable_queue VALUES (0x01A2CC2FF8C57689B042BA746B5ECCF0, 0, 1116478989213538448, 'timer', '', '', '', 4954485625672, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"append":{"CancelRequested":{"error":{"kind":"deadline","message":"the run passed its deadline of 100years","details":null,"retryable":false}}}}');
INSERT INTO durable_queue VALUES (0x01A2CC2FF8C57689B042BA746B5ECCF0, 0, 5919265042499958381, 'resume', 'sample.echo', 'sample.echo', '', 1798725625671, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"resume":{"seq":1}}');
CREATE TABLE `durable_receipts` (
  `id` binary(16) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_receipts VALUES (0x01A2CC2FE46B712AA5B8CEF3D587865F);
INSERT INTO durable_receipts VALUES (0x01A2CC2FED19756080696A6D08C7DD38);
INSERT INTO durable_receipts VALUES (0x01A2CC2FEDB974E2AF4F5A775C0FA3EF);
INSERT INTO durable_receipts VALUES (0x01A2CC2FF48474B0BD9695400B992F25);
INSERT INTO durable_receipts VALUES (0x01A2CC2FF6907316B5732A77EC9459E0);
INSERT INTO durable_receipts VALUES (0x01A2CC2FF82D705AB3286383E8107F2F);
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
INSERT INTO durable_runs VALUES (0x01A2CC2FDFFC71C3A85786582BD3CD43, 'diverged', 'script', 'stalled', 2, 4, 3, 1, 187, 8157306888964705090, 0, '["a"]', '0', '{"kind":"diverged","message":"step 1 is a timer in the journal, but the code asks for the activity \\"job\\": roll the code back, or guard the change with the context\'s changed(name)","details":null,"retryable":false}', '', 0, NULL, 0, '', 1798722019326, 1798722020439, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FE20170AD8D602D4EE52994D5, 'beat@2026-12-31T13:00:19.800Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798722019841, 1798722020222, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FE230777AAE460E47D033B217, 'settling', 'script', 'running', 2, 5, 3, 1, 666, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798722019904, 1798722020731, 4503599627370496, '{"undos":["job"]}', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FE2F970DB9B8188834C795E9A, 'apart', 'script', 'running', 2, 2, 1, 1, 429, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798722020092, 1798722020182, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FE36570EB8CF173A7926937F3, 'unattempted', 'script', 'running', 2, 5, 4, 1, 457, 0, 0, '["a"]', '', '', '', 0, NULL, 0, '', 1798722020202, 1798722020395, 1798722020262, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FE3AD71A9BB3F0114F92D5F31, 'beat@2026-12-31T13:00:20.200Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798722020262, 1798722020439, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FE49474EBB6BF63C658DAD17B, 'beat@2026-12-31T13:00:20.400Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798722020486, 1798722020856, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FE50A74749410B3899FFA50E7, 'completed', 'script', 'completed', 2, 8, 7, 1, 1017, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798722020622, 1798722021423, 1798722020934, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FE56D728DB83842941B4C3E23, 'failed', 'script', 'failed', 2, 8, 6, 1, 1266, 0, 0, '[]', '', '{"kind":"error","message":"the vendor is down","details":null,"retryable":true}', '', 0, NULL, 0, '', 1798722020729, 1798722024815, 4503599627370496, '', '{"culprit":{"step":2,"name":"job","attempts":1},"revived":true}');
INSERT INTO durable_runs VALUES (0x01A2CC2FE5C776F9BC38933006BED94F, 'stalled', 'script', 'stalled', 2, 2, 1, 1, 450, 0, 0, '[]', '1', '{"kind":"error","message":"the activity \\"job\\" has no attempts left, and waits for durable retry: the vendor is down","details":null,"retryable":true}', '', 0, NULL, 0, '', 1798722020808, 1798722021330, 4503599627370496, '', '{"culprit":{"step":1,"name":"job","attempts":1}}');
INSERT INTO durable_runs VALUES (0x01A2CC2FE62D76DCB6B2B144FC3D56CE, 'sleeping', 'script', 'running', 2, 9, 8, 1, 972, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798722020911, 1798722021535, 1798725621536, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FE66174759DD9B600593081A4, 'beat@2026-12-31T13:00:20.800Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798722020922, 1798722021535, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FE6C77223B31774AAA8FEA86B, 'waiting', 'script', 'running', 2, 2, 2, 1, 120, 0, 0, '["a"]', '', '', '', 0, NULL, 0, '', 1798722021071, 1798722023109, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FE75273AB81F2A87ABCE7DAAB, 'backing-off', 'script', 'running', 2, 2, 1, 1, 409, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798722021210, 1798722021423, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FE7C074128BC97D3526D4BB21, 'held', 'script', 'running', 2, 2, 1, 1, 373, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798722021323, 1798722021423, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FE84270FC815D799DA35B1DA9, 'checkpointed', 'script', 'running', 2, 2, 1, 1, 390, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798722021455, 1798722021710, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FE8C3740F9BA6C8DC2B93A70B, 'at-most-once', 'script', 'running', 2, 2, 1, 1, 420, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798722021579, 1798722021760, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FE91575C39AB2D23EE70AC4AC, 'beat@2026-12-31T13:00:21.600Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798722021653, 1798722022386, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FE947763EBE2720FA021DCDED, 'limited', 'script', 'running', 2, 3, 1, 1, 871, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798722021708, 1798722021975, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FE9B1702E98740A7EEC9D2349, 'paused', 'script', 'running', 2, 2, 1, 1, 410, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798722021816, 1798722021975, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FEA0677BBB8DB893C006DAFCD, 'undoing', 'script', 'running', 2, 6, 5, 1, 920, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798722021900, 1798722023109, 4503599627370496, '{"undos":["job"]}', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FEA987669AC18AC4D29ADA12D, 'parent', 'script', 'running', 2, 2, 1, 1, 192, 0, 1, '[]', '', '', '', 0, NULL, 0, '', 1798722022054, 1798722022386, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FEAED766BBC608DA19708B7C1, 'child', 'script', 'running', 2, 1, 1, 1, 25, 0, 0, '["a"]', '', '', '', 0, 0x01A2CC2FEA987669AC18AC4D29ADA12D, 1, '"cancel"', 1798722022386, 1798722022593, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FEB4777A8BAACAB78EA8971AB, 'cancelled', 'script', 'cancelled', 2, 3, 2, 1, 124, 0, 0, '[]', '', '{"kind":"cancelled","message":"the run was cancelled","details":null,"retryable":false}', '', 0, NULL, 0, '', 1798722022273, 1798722022765, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FEBF476D49D11FC3E6225D58E, 'terminated', 'script', 'terminated', 2, 2, 1, 1, 60, 0, 0, '["a"]', '', '{"kind":"terminated","message":"the run was terminated","details":null,"retryable":false}', '', 0, NULL, 0, '', 1798722022398, 1798722022841, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FECA2727A95CC9338B6B61709, 'cancelling', 'script', 'running', 2, 2, 1, 1, 122, 2157882122347443644, 0, '["a"]', '', '', '', 0, NULL, 0, '', 1798722022574, 1798722025517, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FED0473919F9F4DD063060854, 'beat@2026-12-31T13:00:22.600Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798722022658, 1798722023264, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FEEF77134BF5503AD11D6E9A8, 'filed', 'filed', 'running', 2, 4, 4, 1, 417, 0, 0, '["go"]', '', '', '', 0, NULL, 0, '', 1798722023184, 1798722023679, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FEF51740A96FD7AE9C562425A, 'counter', 'counter', 'running', 2, 3, 2, 1, 77, 0, 0, '["add"]', '', '', '', 0, NULL, 0, '', 1798722023258, 1798722023560, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FF05C775AA8300B2B2EED1A16, 'beat@2026-12-31T13:00:23.400Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798722023476, 1798722024183, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FF1317052873359977AE004DA, 'continued', 'collect', 'running', 2, 6, 6, 5, 137, 0, 0, '["item"]', '', '', '', 0, NULL, 0, '', 1798722023733, 1798722024330, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FF3807426B55FE2DE751A0918, 'beat@2026-12-31T13:00:24.200Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798722024316, 1798722024726, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FF59D755382CE07BDAD358139, 'beat@2026-12-31T13:00:24.800Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798722024860, 1798722025142, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FF87C72179969049AE114F372, 'queued', 'sample.echo', 'running', 2, 1, 0, 1, 14, 8486084337489797147, 0, '[]', '', '', 'trace', 2, NULL, 0, '', 1798722025600, 1798722025600, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC2FF8C57689B042BA746B5ECCF0, 'delayed', 'sample.echo', 'running', 2, 1, 0, 1, 11, 5919265042499958381, 0, '[]', '', '', '', 0, NULL, 0, '', 1798722025670, 1798722025670, 4954485625672, '', '');
CREATE TABLE `durable_schedules` (
  `name` varbinary(255) NOT NULL,
  `next_at` bigint(20) NOT NULL,
  `last_at` bigint(20) NOT NULL,
  `definition` longtext NOT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_schedules VALUES ('beat', 1798722025600, 1798722024800, '{"workflow":"greet","input":null,"when":{"every_ms":200},"timezone":null,"overlap":"skip","catch_up":"latest","priority":0}');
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
INSERT INTO durable_stragglers VALUES (0x01A2CC2FE230777AAE460E47D033B217, 1, 6074169499961416128, 6671585569148979601, 0, 'blocking_job', 1798722020731);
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
INSERT INTO durable_tallies VALUES (241835133351005600, -1, 0, 0, 0, 1, 0, 1, 0, 0, 1798722022765);
INSERT INTO durable_tallies VALUES (367836590077080929, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798722024726);
INSERT INTO durable_tallies VALUES (511855719682357368, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722020262);
INSERT INTO durable_tallies VALUES (1117497958329914635, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1798722020262);
INSERT INTO durable_tallies VALUES (1281309573828616769, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798722020222);
INSERT INTO durable_tallies VALUES (1425964893997848374, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722019326);
INSERT INTO durable_tallies VALUES (1439857004535144911, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722021323);
INSERT INTO durable_tallies VALUES (1572575028876063200, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722020911);
INSERT INTO durable_tallies VALUES (1708946429167085674, 0, 0, 0, 0, 0, 0, -1, 0, 0, 1798722019458);
INSERT INTO durable_tallies VALUES (2377141824014543683, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722021816);
INSERT INTO durable_tallies VALUES (2494287389195662427, -2, 1, 0, 1, 0, 0, 0, 0, 1, 1798722021330);
INSERT INTO durable_tallies VALUES (2645681102492060067, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722021455);
INSERT INTO durable_tallies VALUES (2817717301020433427, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1798722022386);
INSERT INTO durable_tallies VALUES (2957035803951578553, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722022398);
INSERT INTO durable_tallies VALUES (2994382174234730172, 0, 0, 0, 0, 0, 0, -1, 0, 0, 1798722021218);
INSERT INTO durable_tallies VALUES (3237818558180772314, 0, 0, 0, 0, 0, 0, -1, 0, 0, 1798722022941);
INSERT INTO durable_tallies VALUES (3250011261138088017, 0, 0, 0, 0, 0, 0, -1, 0, 0, 1798722020330);
INSERT INTO durable_tallies VALUES (3270889662790987648, -1, 0, 1, 0, 0, 0, 1, 1, 0, 1798722021535);
INSERT INTO durable_tallies VALUES (3290319516356566774, 1, 0, 0, 0, 0, 0, 1, 0, 0, 1798722025670);
INSERT INTO durable_tallies VALUES (3405487548171167654, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722023258);
INSERT INTO durable_tallies VALUES (3538617885847960307, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798722024183);
INSERT INTO durable_tallies VALUES (3629899186168951683, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722020622);
INSERT INTO durable_tallies VALUES (3723747979732315640, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798722020856);
INSERT INTO durable_tallies VALUES (3970475662057920093, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722020092);
INSERT INTO durable_tallies VALUES (4036089077273162627, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722022574);
INSERT INTO durable_tallies VALUES (4279113868778876904, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722020808);
INSERT INTO durable_tallies VALUES (4521245674260008457, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1798722020932);
INSERT INTO durable_tallies VALUES (4559588085679947837, -1, 0, 0, 0, 0, 1, 0, 0, 0, 1798722022841);
INSERT INTO durable_tallies VALUES (4585808324667651961, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722019841);
INSERT INTO durable_tallies VALUES (4914545975947960458, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722022658);
INSERT INTO durable_tallies VALUES (4939920524725212944, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722025600);
INSERT INTO durable_tallies VALUES (4958205976752921101, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722023184);
INSERT INTO durable_tallies VALUES (4976558774794737726, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722021708);
INSERT INTO durable_tallies VALUES (4995673196149834849, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722020922);
INSERT INTO durable_tallies VALUES (5005016035261359501, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722021210);
INSERT INTO durable_tallies VALUES (5100354127379227995, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798722025142);
INSERT INTO durable_tallies VALUES (5140652430168343607, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722020729);
INSERT INTO durable_tallies VALUES (5151479339113873097, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722020486);
INSERT INTO durable_tallies VALUES (5319052030980747711, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722021071);
INSERT INTO durable_tallies VALUES (5487259259241058364, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722021900);
INSERT INTO durable_tallies VALUES (5763947480290581153, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722021653);
INSERT INTO durable_tallies VALUES (6014298775910180174, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1798722024581);
INSERT INTO durable_tallies VALUES (6454784806295744139, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798722023264);
INSERT INTO durable_tallies VALUES (6475098244350600420, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722022273);
INSERT INTO durable_tallies VALUES (6593381192583100038, -2, 1, 1, 0, 0, 0, 0, 1, 0, 1798722020439);
INSERT INTO durable_tallies VALUES (6687870856621497090, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722022054);
INSERT INTO durable_tallies VALUES (6868922185683859646, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722024316);
INSERT INTO durable_tallies VALUES (6913672670745249490, -1, 0, 0, 1, 0, 0, 0, 0, 1, 1798722024815);
INSERT INTO durable_tallies VALUES (7016597750214224225, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722021579);
INSERT INTO durable_tallies VALUES (7150587567421442927, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722024860);
INSERT INTO durable_tallies VALUES (7370738656037467956, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722023733);
INSERT INTO durable_tallies VALUES (7422083498211044891, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1798722020731);
INSERT INTO durable_tallies VALUES (7697359966648567791, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1798722019418);
INSERT INTO durable_tallies VALUES (7951717342472720842, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722020202);
INSERT INTO durable_tallies VALUES (8440616795587601587, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722019904);
INSERT INTO durable_tallies VALUES (8668192634977915451, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798722023476);
INSERT INTO durable_tallies VALUES (8678855819013871985, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798722021423);
CREATE TABLE `durable_trims` (
  `run_key` binary(16) NOT NULL,
  `whole_from` bigint(20) NOT NULL,
  `first_step` bigint(20) NOT NULL,
  `done_seq` bigint(20) NOT NULL,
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
INSERT INTO durable_workers VALUES (6671585569148979601, 'old-host', 18044, 'all', 'new', '[["workflow","calls_command"],["workflow","cart"],["workflow","collect"],["workflow","counter"],["workflow","filed"],["workflow","filler"],["workflow","greet"],["workflow","new_script"],["workflow","payer"],["workflow","sample.chain"],["workflow","sample.echo"],["workflow","sample.fanout"],["workflow","sample.order"],["workflow","script"],["workflow","summer"],["workflow","talker"],["schedule","beat"],["activity","blocking_job"],["activity","fill"],["activity","greet"],["activity","job"],["activity","limited_job"],["activity","other_limited_job"],["activity","pay"],["activity","price"],["activity","sample.add_one"],["activity","sample.charge"],["activity","sample.refund"],["activity","sample.release"],["activity","sample.reserve"],["activity","sample.return_input"],["activity","sample.ship"],["activity","sum"],["activity","talk"]]', 0, 0, 1798722019776, 3000, NULL, '{"schedules":{"beat":{"workflow":"greet","input":null,"when":{"every_ms":200},"timezone":null,"overlap":"skip","catch_up":"latest","priority":0}},"limits":{"gateway":{"overall":{"concurrency":null,"rate":{"attempts":100,"period_ms":1000}},"per_key":{"concurrency":1,"rate":null}}},"signals":{"filed":["go"],"greet":[]},"file":3796475683,"jobs":["greet"],"bad_deploy":null}');
