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
INSERT INTO durable_blobs VALUES (0x01A2CC3FA46270CDB068C3608A8C80C3, 0x00000000000000000000000000000000, 'narrated', 1798723052643, 6);
CREATE TABLE `durable_chunks` (
  `blob_id` binary(16) NOT NULL,
  `number` bigint NOT NULL,
  `data` mediumblob NOT NULL,
  PRIMARY KEY (`blob_id`,`number`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_chunks VALUES (0x01A2CC3FA46270CDB068C3608A8C80C3, 0, 'a scan');
CREATE TABLE `durable_drains` (
  `name` varbinary(255) NOT NULL,
  `batches` bigint NOT NULL DEFAULT '0',
  `backlog` longtext COLLATE utf8mb4_bin,
  `seen_at` bigint NOT NULL DEFAULT '0',
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_drains VALUES ('', 1, NULL, 0);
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
INSERT INTO durable_events VALUES (0x01A2CC3F84AD712887BCA4DEB238A2AC, 1, 'ExecutionStarted', NULL, 1798723044530, 'json', '{"input":{"seq":[{"deploy":[{"sleep":0},{"call":{"label":"new"}}]},{"receive":"a"}]}}');
INSERT INTO durable_events VALUES (0x01A2CC3F84AD712887BCA4DEB238A2AC, 2, 'TimerScheduled', NULL, 1798723044625, 'json', '{"step":1,"delay_ms":0}');
INSERT INTO durable_events VALUES (0x01A2CC3F84AD712887BCA4DEB238A2AC, 3, 'TimerCompleted', 'step:1', 1798723044679, 'json', '{"step":1}');
INSERT INTO durable_events VALUES (0x01A2CC3F84AD712887BCA4DEB238A2AC, 4, 'SignalReceived', 'signal:01a2cc3f-8935-7077-971c-2c232b468289', 1798723045703, 'json', '{"name":"a","key":"01a2cc3f-8935-7077-971c-2c232b468289","payload":1}');
INSERT INTO durable_events VALUES (0x01A2CC3F8717706EAE217F0A26463BBC, 1, 'ExecutionStarted', NULL, 1798723045145, 'json', '{"input":{"try":{"saga":[[{"any":[{"call":{"activity":"blocking_job","does":"block_thread","holds":true,"label":"stubborn"}},{"receive":"a"}]},{"label":"late"}],["fail",{"label":"never"}]]}}}');
INSERT INTO durable_events VALUES (0x01A2CC3F8717706EAE217F0A26463BBC, 2, 'ActivityScheduled', NULL, 1798723045238, 'json', '{"step":1,"name":"blocking_job","input":{"label":"stubborn","does":"block_thread","holds":true,"fails":0,"takes_ms":0,"activity":"blocking_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2CC3F8717706EAE217F0A26463BBC, 3, 'SignalReceived', 'signal:01a2cc3f-8b03-71d7-8fb7-d4a5a2c63317', 1798723046151, 'json', '{"name":"a","key":"01a2cc3f-8b03-71d7-8fb7-d4a5a2c63317","payload":null}');
INSERT INTO durable_events VALUES (0x01A2CC3F8717706EAE217F0A26463BBC, 4, 'StepCancelled', 'step:1', 1798723046502, 'json', '{"step":1}');
INSERT INTO durable_events VALUES (0x01A2CC3F8717706EAE217F0A26463BBC, 5, 'TimerScheduled', NULL, 1798723046502, 'json', '{"step":2,"delay_ms":0,"settles_from":1}');
INSERT INTO durable_events VALUES (0x01A2CC3F877E754AA36738497CCF5DCC, 1, 'ExecutionStarted', NULL, 1798723045260, 'json', '{"input":{"call":{"holds":true,"label":"apart","no_overlap":true}}}');
INSERT INTO durable_events VALUES (0x01A2CC3F877E754AA36738497CCF5DCC, 2, 'ActivityScheduled', NULL, 1798723045404, 'json', '{"step":1,"name":"job","input":{"label":"apart","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"no_overlap":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"no_overlap":true}}');
INSERT INTO durable_events VALUES (0x01A2CC3F87C9774F8B3A3C5FF7E0A406, 1, 'ExecutionStarted', NULL, 1798723045287, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2CC3F87C9774F8B3A3C5FF7E0A406, 2, 'ValueRecorded', NULL, 1798723045593, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC3F87C9774F8B3A3C5FF7E0A406, 3, 'ActivityScheduled', NULL, 1798723045593, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC3F87C9774F8B3A3C5FF7E0A406, 4, 'ActivityCompleted', 'step:2', 1798723046169, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":86}');
INSERT INTO durable_events VALUES (0x01A2CC3F87C9774F8B3A3C5FF7E0A406, 5, 'ExecutionCompleted', NULL, 1798723046502, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2CC3F87F8716AA70FCD95D7C73A68, 1, 'ExecutionStarted', NULL, 1798723045379, 'json', '{"input":{"seq":[{"timeout":[0,{"call":{"activity":"new_job"}}]},{"receive":"a"}]}}');
INSERT INTO durable_events VALUES (0x01A2CC3F87F8716AA70FCD95D7C73A68, 2, 'TimerScheduled', NULL, 1798723045593, 'json', '{"step":1,"delay_ms":0}');
INSERT INTO durable_events VALUES (0x01A2CC3F87F8716AA70FCD95D7C73A68, 3, 'ActivityScheduled', NULL, 1798723045593, 'json', '{"step":2,"name":"new_job","input":{"label":"","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":"new_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2CC3F87F8716AA70FCD95D7C73A68, 4, 'TimerCompleted', 'step:1', 1798723045772, 'json', '{"step":1}');
INSERT INTO durable_events VALUES (0x01A2CC3F87F8716AA70FCD95D7C73A68, 5, 'StepCancelled', 'step:2', 1798723046097, 'json', '{"step":2,"unattempted":true}');
INSERT INTO durable_events VALUES (0x01A2CC3F8BD9759F87375FE2BD636AA1, 1, 'ExecutionStarted', NULL, 1798723046379, 'json', '{"input":{"seq":[{"call":{"label":"é\\n\'\\\\"}},{"catch":{"does":"decline"}},{"sleep":1}]}}');
INSERT INTO durable_events VALUES (0x01A2CC3F8BD9759F87375FE2BD636AA1, 2, 'ActivityScheduled', NULL, 1798723046583, 'json', '{"step":1,"name":"job","input":{"label":"é\\n\'\\\\","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2CC3F8BD9759F87375FE2BD636AA1, 3, 'ActivityCompleted', 'step:1', 1798723046913, 'json', '{"step":1,"result":"é\\n\'\\\\","attempt":1,"interruptions":0,"took_ms":17}');
INSERT INTO durable_events VALUES (0x01A2CC3F8BD9759F87375FE2BD636AA1, 4, 'ActivityScheduled', NULL, 1798723046913, 'json', '{"step":2,"name":"job","input":{"label":"","does":"decline","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2CC3F8BD9759F87375FE2BD636AA1, 5, 'ActivityFailed', 'step:2', 1798723046999, 'json', '{"step":2,"error":{"kind":"typed","message":"{\\"code\\":51}","details":{"code":51},"retryable":false},"attempt":1,"interruptions":0,"took_ms":9}');
INSERT INTO durable_events VALUES (0x01A2CC3F8BD9759F87375FE2BD636AA1, 6, 'TimerScheduled', NULL, 1798723046999, 'json', '{"step":3,"delay_ms":1}');
INSERT INTO durable_events VALUES (0x01A2CC3F8BD9759F87375FE2BD636AA1, 7, 'TimerCompleted', 'step:3', 1798723047515, 'json', '{"step":3}');
INSERT INTO durable_events VALUES (0x01A2CC3F8BD9759F87375FE2BD636AA1, 8, 'ExecutionCompleted', NULL, 1798723047739, 'json', '{"result":["é\\n\'\\\\",51,null]}');
INSERT INTO durable_events VALUES (0x01A2CC3F8CC97323AE80FAC4E413DA6B, 1, 'ExecutionStarted', NULL, 1798723046613, 'json', '{"input":{"call":{"attempts":1,"does":"fail_until_open","label":"failed","stalls":false}}}');
INSERT INTO durable_events VALUES (0x01A2CC3F8CC97323AE80FAC4E413DA6B, 2, 'ActivityScheduled', NULL, 1798723046913, 'json', '{"step":1,"name":"job","input":{"label":"failed","does":"fail_until_open","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":1,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":1,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2CC3F8CC97323AE80FAC4E413DA6B, 3, 'ActivityFailed', 'step:1', 1798723047224, 'json', '{"step":1,"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"attempt":1,"interruptions":0,"took_ms":2}');
INSERT INTO durable_events VALUES (0x01A2CC3F8CC97323AE80FAC4E413DA6B, 4, 'ExecutionFailed', NULL, 1798723047224, 'json', '{"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"retry":{"step":1}}');
INSERT INTO durable_events VALUES (0x01A2CC3F8CC97323AE80FAC4E413DA6B, 5, 'ExecutionRetried', NULL, 1798723052825, 'json', '{}');
INSERT INTO durable_events VALUES (0x01A2CC3F8CC97323AE80FAC4E413DA6B, 6, 'ActivityScheduled', NULL, 1798723052825, 'json', '{"step":2,"name":"job","input":{"label":"failed","does":"fail_until_open","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":1,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":1,"backoff_ms":1,"max_backoff_ms":1},"succeeds":1}');
INSERT INTO durable_events VALUES (0x01A2CC3F8CC97323AE80FAC4E413DA6B, 7, 'ActivityFailed', 'step:2', 1798723052978, 'json', '{"step":2,"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"attempt":1,"interruptions":0,"took_ms":8}');
INSERT INTO durable_events VALUES (0x01A2CC3F8CC97323AE80FAC4E413DA6B, 8, 'ExecutionFailed', NULL, 1798723053357, 'json', '{"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"retry":{"step":2}}');
INSERT INTO durable_events VALUES (0x01A2CC3F8D357717A64F30A2199D7837, 1, 'ExecutionStarted', NULL, 1798723046708, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2CC3F8D357717A64F30A2199D7837, 2, 'ValueRecorded', NULL, 1798723047739, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC3F8D357717A64F30A2199D7837, 3, 'ActivityScheduled', NULL, 1798723047739, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC3F8D357717A64F30A2199D7837, 4, 'ActivityCompleted', 'step:2', 1798723048046, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":91}');
INSERT INTO durable_events VALUES (0x01A2CC3F8D357717A64F30A2199D7837, 5, 'ExecutionCompleted', NULL, 1798723048046, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2CC3F8DB173E0ADFC9537B2997764, 1, 'ExecutionStarted', NULL, 1798723046854, 'json', '{"input":{"call":{"attempts":1,"does":"fail_until_open","label":"stalled","stalls":true}}}');
INSERT INTO durable_events VALUES (0x01A2CC3F8DB173E0ADFC9537B2997764, 2, 'ActivityScheduled', NULL, 1798723047224, 'json', '{"step":1,"name":"job","input":{"label":"stalled","does":"fail_until_open","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":1,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":true},"policy":{"attempts":1,"backoff_ms":1,"max_backoff_ms":1,"stall_when_exhausted":true}}');
INSERT INTO durable_events VALUES (0x01A2CC3F8E6374CD89731E997B0422B2, 1, 'ExecutionStarted', NULL, 1798723047017, 'json', '{"input":{"seq":["record",{"sleep":3600000}]}}');
INSERT INTO durable_events VALUES (0x01A2CC3F8E6374CD89731E997B0422B2, 2, 'ValueRecorded', NULL, 1798723047515, 'json', '{"step":1,"name":"now","value":1798723047253}');
INSERT INTO durable_events VALUES (0x01A2CC3F8E6374CD89731E997B0422B2, 3, 'ValueRecorded', NULL, 1798723047515, 'json', '{"step":2,"name":"pid","value":10897}');
INSERT INTO durable_events VALUES (0x01A2CC3F8E6374CD89731E997B0422B2, 4, 'ValueRecorded', NULL, 1798723047515, 'json', '{"step":3,"name":"nothing","value":1}');
INSERT INTO durable_events VALUES (0x01A2CC3F8E6374CD89731E997B0422B2, 5, 'ValueRecorded', NULL, 1798723047515, 'json', '{"step":4,"name":"random","value":7423753505785964842}');
INSERT INTO durable_events VALUES (0x01A2CC3F8E6374CD89731E997B0422B2, 6, 'ValueRecorded', NULL, 1798723047515, 'json', '{"step":5,"name":"uuid","value":"b8dcecd8-7471-4ae9-8afc-e1045be9c9ae"}');
INSERT INTO durable_events VALUES (0x01A2CC3F8E6374CD89731E997B0422B2, 7, 'ActivityScheduled', NULL, 1798723047515, 'json', '{"step":6,"name":"job","input":{"label":"{\\"nothing\\":1,\\"now\\":1798723047253,\\"pid\\":10897,\\"random\\":7423753505785964842,\\"uuid\\":\\"b8dcecd8-7471-4ae9-8afc-e1045be9c9ae\\"}","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2CC3F8E6374CD89731E997B0422B2, 8, 'ActivityCompleted', 'step:6', 1798723047805, 'json', '{"step":6,"result":"{\\"nothing\\":1,\\"now\\":1798723047253,\\"pid\\":10897,\\"random\\":7423753505785964842,\\"uuid\\":\\"b8dcecd8-7471-4ae9-8afc-e1045be9c9ae\\"}","attempt":1,"interruptions":0,"took_ms":10}');
INSERT INTO durable_events VALUES (0x01A2CC3F8E6374CD89731E997B0422B2, 9, 'TimerScheduled', NULL, 1798723047805, 'json', '{"step":7,"delay_ms":3600000}');
INSERT INTO durable_events VALUES (0x01A2CC3F8F2E71D39A7E1007CB27CACA, 1, 'ExecutionStarted', NULL, 1798723047229, 'json', '{"input":{"seq":[{"receive":"a"},{"receive":"b"}]}}');
INSERT INTO durable_events VALUES (0x01A2CC3F8F2E71D39A7E1007CB27CACA, 2, 'SignalReceived', 'signal:01a2cc3f-9a25-7262-b253-a9fe29ee84ba', 1798723050021, 'json', '{"name":"b","key":"01a2cc3f-9a25-7262-b253-a9fe29ee84ba","payload":2}');
INSERT INTO durable_events VALUES (0x01A2CC3F8FF476708A28286C7CAA9290, 1, 'ExecutionStarted', NULL, 1798723047458, 'json', '{"input":{"call":{"backoff_ms":3600000,"fails":1,"label":"again"}}}');
INSERT INTO durable_events VALUES (0x01A2CC3F8FF476708A28286C7CAA9290, 2, 'ActivityScheduled', NULL, 1798723047739, 'json', '{"step":1,"name":"job","input":{"label":"again","does":"nothing","holds":false,"fails":1,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":3600000,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":3600000,"max_backoff_ms":3600000}}');
INSERT INTO durable_events VALUES (0x01A2CC3F9118741EAD5A82E6920AE017, 1, 'ExecutionStarted', NULL, 1798723047728, 'json', '{"input":{"call":{"holds":true,"label":"held"}}}');
INSERT INTO durable_events VALUES (0x01A2CC3F9118741EAD5A82E6920AE017, 2, 'ActivityScheduled', NULL, 1798723047955, 'json', '{"step":1,"name":"job","input":{"label":"held","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2CC3F91E076A2B9519AC28303E706, 1, 'ExecutionStarted', NULL, 1798723047915, 'json', '{"input":{"call":{"does":{"count_to":4},"label":"count"}}}');
INSERT INTO durable_events VALUES (0x01A2CC3F91E076A2B9519AC28303E706, 2, 'ActivityScheduled', NULL, 1798723048200, 'json', '{"step":1,"name":"job","input":{"label":"count","does":{"count_to":4},"holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2CC3F9290764DB62B428323290C04, 1, 'ExecutionStarted', NULL, 1798723048085, 'json', '{"input":{"try":{"call":{"at_most_once":true,"holds":true,"label":"once"}}}}');
INSERT INTO durable_events VALUES (0x01A2CC3F9290764DB62B428323290C04, 2, 'ActivityScheduled', NULL, 1798723048200, 'json', '{"step":1,"name":"job","input":{"label":"once","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"at_most_once":true}}');
INSERT INTO durable_events VALUES (0x01A2CC3F932B72078EB50719CF3D9D51, 1, 'ExecutionStarted', NULL, 1798723048239, 'json', '{"input":{"all":[{"call":{"activity":"limited_job","holds":true,"label":"key:1"}},{"call":{"activity":"limited_job","holds":true,"label":"key:2"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC3F932B72078EB50719CF3D9D51, 2, 'ActivityScheduled', NULL, 1798723048551, 'json', '{"step":1,"name":"limited_job","input":{"label":"key:1","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"limit_key":"key"}');
INSERT INTO durable_events VALUES (0x01A2CC3F932B72078EB50719CF3D9D51, 3, 'ActivityScheduled', NULL, 1798723048551, 'json', '{"step":2,"name":"limited_job","input":{"label":"key:2","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"limit_key":"key"}');
INSERT INTO durable_events VALUES (0x01A2CC3F940C7626859F561C59A5B128, 1, 'ExecutionStarted', NULL, 1798723048458, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2CC3F940C7626859F561C59A5B128, 2, 'ValueRecorded', NULL, 1798723048714, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC3F940C7626859F561C59A5B128, 3, 'ActivityScheduled', NULL, 1798723048714, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC3F940C7626859F561C59A5B128, 4, 'ActivityCompleted', 'step:2', 1798723049409, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":114}');
INSERT INTO durable_events VALUES (0x01A2CC3F940C7626859F561C59A5B128, 5, 'ExecutionCompleted', NULL, 1798723049594, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2CC3F9411760C96BFE1F4CE75787D, 1, 'ExecutionStarted', NULL, 1798723048468, 'json', '{"input":{"call":{"activity":"blocking_job","label":"paused"}}}');
INSERT INTO durable_events VALUES (0x01A2CC3F9411760C96BFE1F4CE75787D, 2, 'ActivityScheduled', NULL, 1798723048714, 'json', '{"step":1,"name":"blocking_job","input":{"label":"paused","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":"blocking_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2CC3F94D2757CA9E378CC54AD591E, 1, 'ExecutionStarted', NULL, 1798723048668, 'json', '{"input":{"try":{"saga":[[{"call":{"does":"fatal"}},{"holds":true,"label":"undo"}]]}}}');
INSERT INTO durable_events VALUES (0x01A2CC3F94D2757CA9E378CC54AD591E, 2, 'ActivityScheduled', NULL, 1798723048981, 'json', '{"step":1,"name":"job","input":{"label":"","does":"fatal","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2CC3F94D2757CA9E378CC54AD591E, 3, 'ActivityFailed', 'step:1', 1798723049825, 'json', '{"step":1,"error":{"kind":"error","message":"no such account","details":null,"retryable":false},"attempt":1,"interruptions":0,"took_ms":30}');
INSERT INTO durable_events VALUES (0x01A2CC3F94D2757CA9E378CC54AD591E, 4, 'TimerScheduled', NULL, 1798723050163, 'json', '{"step":2,"delay_ms":0,"settles_from":1}');
INSERT INTO durable_events VALUES (0x01A2CC3F94D2757CA9E378CC54AD591E, 5, 'TimerCompleted', 'step:2', 1798723050542, 'json', '{"step":2}');
INSERT INTO durable_events VALUES (0x01A2CC3F94D2757CA9E378CC54AD591E, 6, 'ActivityScheduled', NULL, 1798723050803, 'json', '{"step":3,"name":"job","input":{"label":"undo","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2CC3F9589722EB1CAD9FF849439B7, 1, 'ExecutionStarted', NULL, 1798723048849, 'json', '{"input":{"child":{"id":"child","runs":{"receive":"a"}}}}');
INSERT INTO durable_events VALUES (0x01A2CC3F9589722EB1CAD9FF849439B7, 2, 'ChildScheduled', NULL, 1798723049409, 'json', '{"step":1,"name":"script","id":"child","key":"01a2cc3f-9616-7b7a-bb0f-a1a44f2b84fe","input":{"receive":"a"},"on_parent_close":"cancel"}');
INSERT INTO durable_events VALUES (0x01A2CC3F96167B7ABB0FA1A44F2B84FE, 1, 'ExecutionStarted', NULL, 1798723049409, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2CC3F964671CC8B1B8893B32144EC, 1, 'ExecutionStarted', NULL, 1798723049045, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2CC3F964671CC8B1B8893B32144EC, 2, 'CancelRequested', 'cancel:1', 1798723049635, 'json', '{"error":{"kind":"cancelled","message":"the run was cancelled","details":null,"retryable":false}}');
INSERT INTO durable_events VALUES (0x01A2CC3F964671CC8B1B8893B32144EC, 3, 'ExecutionCancelled', NULL, 1798723049825, 'json', '{}');
INSERT INTO durable_events VALUES (0x01A2CC3F971F7393A2712EE19635257B, 1, 'ExecutionStarted', NULL, 1798723049257, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2CC3F971F7393A2712EE19635257B, 2, 'ExecutionTerminated', NULL, 1798723049814, 'json', '{"reason":"the run was terminated"}');
INSERT INTO durable_events VALUES (0x01A2CC3F97E774C7A8AFC68770EF27FF, 1, 'ExecutionStarted', NULL, 1798723049459, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2CC3F97E774C7A8AFC68770EF27FF, 2, 'CancelRequested', 'cancel:1', 1798723055146, 'json', '{"error":{"kind":"cancelled","message":"the run was cancelled","details":null,"retryable":false}}');
INSERT INTO durable_events VALUES (0x01A2CC3F98C870E885276E09D5F6D48F, 1, 'ExecutionStarted', NULL, 1798723049661, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2CC3F98C870E885276E09D5F6D48F, 2, 'ValueRecorded', NULL, 1798723049825, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC3F98C870E885276E09D5F6D48F, 3, 'ActivityScheduled', NULL, 1798723049825, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC3F98C870E885276E09D5F6D48F, 4, 'ActivityCompleted', 'step:2', 1798723050618, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":100}');
INSERT INTO durable_events VALUES (0x01A2CC3F98C870E885276E09D5F6D48F, 5, 'ExecutionCompleted', NULL, 1798723051029, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2CC3F9AE871D380D6D46BAE8BBC65, 1, 'ExecutionStarted', NULL, 1798723050221, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2CC3F9AE871D380D6D46BAE8BBC65, 2, 'ValueRecorded', NULL, 1798723050618, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"},"id":"greet"},{"does":{"signal":{"name":"go","expect":null,"timeout_ms":null,"continues":false}},"id":"go"},{"does":{"activity":"greet"},"id":"again"}]}}');
INSERT INTO durable_events VALUES (0x01A2CC3F9AE871D380D6D46BAE8BBC65, 3, 'ActivityScheduled', NULL, 1798723050618, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC3F9AE871D380D6D46BAE8BBC65, 4, 'ActivityCompleted', 'step:2', 1798723051029, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":79}');
INSERT INTO durable_events VALUES (0x01A2CC3F9BE4774BAC32FB0B5C6B3FF9, 1, 'ExecutionStarted', NULL, 1798723050487, 'json', '{"input":5}');
INSERT INTO durable_events VALUES (0x01A2CC3F9BE4774BAC32FB0B5C6B3FF9, 2, 'SignalReceived', 'signal:first', 1798723050652, 'json', '{"name":"add","key":"first","payload":2}');
INSERT INTO durable_events VALUES (0x01A2CC3F9BE4774BAC32FB0B5C6B3FF9, 3, 'SignalAnswered', 'answer:first', 1798723051106, 'json', '{"key":"first","answer":2}');
INSERT INTO durable_events VALUES (0x01A2CC3F9EC074E183A8DDB66E0E740A, 1, 'ExecutionStarted', NULL, 1798723051177, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2CC3F9EC074E183A8DDB66E0E740A, 2, 'ValueRecorded', NULL, 1798723051315, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC3F9EC074E183A8DDB66E0E740A, 3, 'ActivityScheduled', NULL, 1798723051315, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC3F9EC074E183A8DDB66E0E740A, 4, 'ActivityCompleted', 'step:2', 1798723051521, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":89}');
INSERT INTO durable_events VALUES (0x01A2CC3F9EC074E183A8DDB66E0E740A, 5, 'ExecutionCompleted', NULL, 1798723051603, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2CC3F9F6277638E98323347F9446B, 1, 'ExecutionStarted', NULL, 1798723051387, 'json', '{"input":[5,[]]}');
INSERT INTO durable_events VALUES (0x01A2CC3F9F6277638E98323347F9446B, 2, 'SignalReceived', 'signal:01a2cc3f-a036-71f2-b3cc-00e20f2c4213', 1798723051575, 'json', '{"name":"item","key":"01a2cc3f-a036-71f2-b3cc-00e20f2c4213","payload":null}');
INSERT INTO durable_events VALUES (0x01A2CC3F9F6277638E98323347F9446B, 3, 'SignalReceived', 'signal:01a2cc3f-a119-72bc-8c54-7637c6f468a1', 1798723051802, 'json', '{"name":"item","key":"01a2cc3f-a119-72bc-8c54-7637c6f468a1","payload":null}');
INSERT INTO durable_events VALUES (0x01A2CC3F9F6277638E98323347F9446B, 4, 'SignalReceived', 'signal:01a2cc3f-a1db-76e8-b525-cbc0159fd43b', 1798723051996, 'json', '{"name":"item","key":"01a2cc3f-a1db-76e8-b525-cbc0159fd43b","payload":null}');
INSERT INTO durable_events VALUES (0x01A2CC3F9F6277638E98323347F9446B, 5, 'ExecutionContinued', NULL, 1798723052144, 'json', '{"input":[5,[1,2,3]],"first_step":1,"unreceived":[],"changes":[]}');
INSERT INTO durable_events VALUES (0x01A2CC3F9F6277638E98323347F9446B, 6, 'SignalReceived', 'signal:01a2cc3f-a296-71a8-b244-e40eab9b1847', 1798723052183, 'json', '{"name":"item","key":"01a2cc3f-a296-71a8-b244-e40eab9b1847","payload":4}');
INSERT INTO durable_events VALUES (0x01A2CC3FA0697622883EDE54B9C083CD, 1, 'ExecutionStarted', NULL, 1798723051625, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2CC3FA0697622883EDE54B9C083CD, 2, 'ValueRecorded', NULL, 1798723051708, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC3FA0697622883EDE54B9C083CD, 3, 'ActivityScheduled', NULL, 1798723051708, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC3FA0697622883EDE54B9C083CD, 4, 'ActivityCompleted', 'step:2', 1798723051794, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":49}');
INSERT INTO durable_events VALUES (0x01A2CC3FA0697622883EDE54B9C083CD, 5, 'ExecutionCompleted', NULL, 1798723051865, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2CC3FA238700591690BFF581DBBA5, 1, 'ExecutionStarted', NULL, 1798723052087, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2CC3FA238700591690BFF581DBBA5, 2, 'ValueRecorded', NULL, 1798723052212, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC3FA238700591690BFF581DBBA5, 3, 'ActivityScheduled', NULL, 1798723052212, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC3FA238700591690BFF581DBBA5, 4, 'ActivityCompleted', 'step:2', 1798723052643, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":143}');
INSERT INTO durable_events VALUES (0x01A2CC3FA238700591690BFF581DBBA5, 5, 'ExecutionCompleted', NULL, 1798723052739, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2CC3FA523775E943744512BFBBB53, 1, 'ExecutionStarted', NULL, 1798723052827, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2CC3FA523775E943744512BFBBB53, 2, 'ValueRecorded', NULL, 1798723052888, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC3FA523775E943744512BFBBB53, 3, 'ActivityScheduled', NULL, 1798723052888, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC3FA523775E943744512BFBBB53, 4, 'ActivityCompleted', 'step:2', 1798723053117, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":121}');
INSERT INTO durable_events VALUES (0x01A2CC3FA523775E943744512BFBBB53, 5, 'ExecutionCompleted', NULL, 1798723053357, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2CC3FA5B57669B2FC4318B4CD2BF3, 1, 'ExecutionStarted', NULL, 1798723052995, 'json', '{"input":{"blob":"01a2cc3f-a462-70cd-b068-c3608a8c80c3","bytes":6}}');
INSERT INTO durable_events VALUES (0x01A2CC3FA5B57669B2FC4318B4CD2BF3, 2, 'ValueRecorded', NULL, 1798723053289, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"narrate"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC3FA5B57669B2FC4318B4CD2BF3, 3, 'ActivityScheduled', NULL, 1798723053289, 'json', '{"step":2,"name":"narrate","input":{"input":{"blob":"01a2cc3f-a462-70cd-b068-c3608a8c80c3","bytes":6},"results":{}},"policy":{"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC3FA5B57669B2FC4318B4CD2BF3, 4, 'ActivityCompleted', 'step:2', 1798723053572, 'json', '{"step":2,"result":"","attempt":1,"interruptions":0,"took_ms":60}');
INSERT INTO durable_events VALUES (0x01A2CC3FA5B57669B2FC4318B4CD2BF3, 5, 'ExecutionCompleted', NULL, 1798723053633, 'json', '{"result":""}');
INSERT INTO durable_events VALUES (0x01A2CC3FA74772779DB83A18C8E653B3, 1, 'ExecutionStarted', NULL, 1798723053383, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2CC3FA74772779DB83A18C8E653B3, 2, 'ValueRecorded', NULL, 1798723053572, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC3FA74772779DB83A18C8E653B3, 3, 'ActivityScheduled', NULL, 1798723053572, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC3FA74772779DB83A18C8E653B3, 4, 'ActivityCompleted', 'step:2', 1798723053760, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":79}');
INSERT INTO durable_events VALUES (0x01A2CC3FA74772779DB83A18C8E653B3, 5, 'ExecutionCompleted', NULL, 1798723053807, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2CC3FA90C77D6BD8EC0AB3E864219, 1, 'ExecutionStarted', NULL, 1798723053836, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2CC3FA90C77D6BD8EC0AB3E864219, 2, 'ValueRecorded', NULL, 1798723053886, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC3FA90C77D6BD8EC0AB3E864219, 3, 'ActivityScheduled', NULL, 1798723053886, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC3FA90C77D6BD8EC0AB3E864219, 4, 'ActivityCompleted', 'step:2', 1798723053987, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":59}');
INSERT INTO durable_events VALUES (0x01A2CC3FA90C77D6BD8EC0AB3E864219, 5, 'ExecutionCompleted', NULL, 1798723054031, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2CC3FAAA470558E90E78548F526B0, 1, 'ExecutionStarted', NULL, 1798723054244, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2CC3FAAA470558E90E78548F526B0, 2, 'ValueRecorded', NULL, 1798723054332, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2CC3FAAA470558E90E78548F526B0, 3, 'ActivityScheduled', NULL, 1798723054332, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2CC3FAAA470558E90E78548F526B0, 4, 'ActivityCompleted', 'step:2', 1798723054504, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":103}');
INSERT INTO durable_events VALUES (0x01A2CC3FAAA470558E90E78548F526B0, 5, 'ExecutionCompleted', NULL, 1798723054643, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2CC3FAE67714EA67B3BBCA28517E7, 1, 'ExecutionStarted', NULL, 1798723055212, 'json', '{"input":1.10}');
INSERT INTO durable_events VALUES (0x01A2CC3FAEAD760CA71356D5E0703048, 1, 'ExecutionStarted', NULL, 1798723055278, 'json', '{"input":7}');
CREATE TABLE `durable_feeds` (
  `run_key` binary(16) NOT NULL,
  `last_seq` bigint NOT NULL,
  `bytes` bigint NOT NULL,
  `revision` bigint NOT NULL,
  `progress` longtext COLLATE utf8mb4_bin,
  PRIMARY KEY (`run_key`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_feeds VALUES (0x01A2CC3FA5B57669B2FC4318B4CD2BF3, 2, 139, 0, '');
CREATE TABLE `durable_gates` (
  `limit_key` varbinary(255) NOT NULL,
  `lane` varbinary(255) NOT NULL,
  `due_at` bigint NOT NULL,
  PRIMARY KEY (`limit_key`,`lane`),
  KEY `durable_gates_time` (`lane`,`due_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_gates VALUES ('key', 'limited_job', 1798723048652);
CREATE TABLE `durable_home` (
  `id` bigint NOT NULL,
  `server` varbinary(255) NOT NULL,
  `renewed_at` bigint NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_home VALUES (1, 'vm:14970 ed816f5d-0519-11f2-a588-02fc00000001', 1798723054309);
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
INSERT INTO durable_labels VALUES (0x01A2CC3FA5B57669B2FC4318B4CD2BF3, 'customer', '42');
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
INSERT INTO durable_notices VALUES ('keyed', 'limited_job', 443257944075, 1798723045010);
INSERT INTO durable_notices VALUES ('keyed', 'other_limited_job', 82422244910, 1798723045010);
INSERT INTO durable_notices VALUES ('paused activity', 'blocking_job', 340164240713, 1798723046020);
INSERT INTO durable_notices VALUES ('paused schedule', 'beat', 98415602474, 1798723054807);
INSERT INTO durable_notices VALUES ('priority', '2', 87102415973, 1798723055212);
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
INSERT INTO durable_permits VALUES ('gateway', 'begun', 8111165734220236961, 0, 5847320955357303237, 1000, 1798723050095);
INSERT INTO durable_permits VALUES ('gateway', 'running:key', 8511902198325495665, 1214016396783380053, 5847320955357303237, 0, 0);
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
INSERT INTO durable_queue VALUES (0x01A2CC3F84AD712887BCA4DEB238A2AC, 0, 6497279195731588547, 'resume', '!refused', 'script', '', 1798723046097, 2, 0, 0, 1798723045906, 0, 0, 0, 0, 0, '6be3444500000003', '', NULL, NULL, '{"resume":{"seq":4}}');
INSERT INTO durable_queue VALUES (0x01A2CC3F8717706EAE217F0A26463BBC, 2, 1359964879432382905, 'timer', '', '', '', 1798723055603, 2, 0, 0, 1798723054505, 0, 0, 0, 0, 0, '', '', NULL, NULL, '{"settle":{"from":1}}');
INSERT INTO durable_queue VALUES (0x01A2CC3F877E754AA36738497CCF5DCC, 1, 5700286644444937788, 'activity', 'job', 'job', '', 1798723045404, 2, 1214016396783380053, 1612035463149987468, 1798723045752, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"apart","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"no_overlap":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"no_overlap":true},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2CC3F8E6374CD89731E997B0422B2, 7, 8451039928660388591, 'timer', '', '', '', 1798726647806, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"append":{"TimerCompleted":{"step":7}}}');
INSERT INTO durable_queue VALUES (0x01A2CC3F8FF476708A28286C7CAA9290, 1, 1093942216676806357, 'activity', 'job', 'job', '', 1798726647956, 2, 0, 0, 1798723047816, 1, 0, 0, 0, 0, '', '{"kind":"error","message":"the vendor is down","details":null,"retryable":true}', NULL, NULL, '{"attempt":{"input":{"label":"again","does":"nothing","holds":false,"fails":1,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":3600000,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":3600000,"max_backoff_ms":3600000},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2CC3F9118741EAD5A82E6920AE017, 1, 8952760330189555025, 'activity', 'job', 'job', '', 1798723047955, 2, 1214016396783380053, 1448843547887977644, 1798723048030, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"held","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2CC3F91E076A2B9519AC28303E706, 1, 1030361045430064238, 'activity', 'job', 'job', '', 1798723048200, 2, 1214016396783380053, 3111227267919515141, 1798723048256, 0, 0, 0, 0, 1, '', NULL, '2', NULL, '{"attempt":{"input":{"label":"count","does":{"count_to":4},"holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2CC3F9290764DB62B428323290C04, 1, 1696436815218248446, 'activity', 'job', 'job', '', 1798723048200, 2, 1214016396783380053, 3111227267919515141, 1798723048256, 0, 0, 0, 0, 1, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"once","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"at_most_once":true},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2CC3F932B72078EB50719CF3D9D51, 1, 7428914632821227315, 'activity', 'limited_job', 'limited_job', 'key', 1798723048551, 2, 1214016396783380053, 5847320955357303237, 1798723048652, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"key:1","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2CC3F932B72078EB50719CF3D9D51, 2, 3280163500492438315, 'activity', '!23eb3814f5025038a759f50ed1f602cb/limited_job', 'limited_job', 'key', 1798723048551, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"key:2","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":2}}');
INSERT INTO durable_queue VALUES (0x01A2CC3F9411760C96BFE1F4CE75787D, 1, 2467000831718366091, 'activity', 'blocking_job', 'blocking_job', '', 1798723048714, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"paused","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":"blocking_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2CC3F94D2757CA9E378CC54AD591E, 3, 3400544556287749482, 'activity', 'job', 'job', '', 1798723050803, 2, 1214016396783380053, 6015010641936648523, 1798723050992, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"undo","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":3}}');
INSERT INTO durable_queue VALUES (0x01A2CC3F97E774C7A8AFC68770EF27FF, 0, 4164116529122428537, 'resume', 'script', 'script', '', 1798723055146, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"resume":{"seq":2}}');
INSERT INTO durable_queue VALUES (0x01A2CC3FAE67714EA67B3BBCA28517E7, 0, 6842928306669516094, 'resume', '!2/sample.echo', 'sample.echo', '', 1798723055212, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"resume":{"seq":1}}');
INSERT INTO durable_queue VALUES (0x01A2CC3FAEAD760CA71356D5E0703048, 0, 3719921312197711611, 'timer', '', '', '', 4954486655280, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"append":{"CancelRequested":{"error":{"kind":"deadline","message":"the run passed its deadline of 100years","details":null,"retryable":false}}}}');
INSERT INTO durable_queue VALUES (0x01A2CC3FAEAD760CA71356D5E0703048, 0, 7683715562480443872, 'resume', 'sample.echo', 'sample.echo', '', 1798726655279, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"resume":{"seq":1}}');
CREATE TABLE `durable_receipts` (
  `id` binary(16) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_receipts VALUES (0x01A2CC3F8A7B7301A7A3CD4F50F92299);
INSERT INTO durable_receipts VALUES (0x01A2CC3F98A270D690A9E0A1591796D6);
INSERT INTO durable_receipts VALUES (0x01A2CC3F995171CEB0761FE7BF09AEAB);
INSERT INTO durable_receipts VALUES (0x01A2CC3FA5147031B43F7390CCEBF337);
INSERT INTO durable_receipts VALUES (0x01A2CC3FACD77478817C50D873930F14);
INSERT INTO durable_receipts VALUES (0x01A2CC3FAE267711B7D9660CD2B9A3C7);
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
INSERT INTO durable_runs VALUES (0x01A2CC3F84AD712887BCA4DEB238A2AC, 'diverged', 'script', 'stalled', 2, 4, 3, 1, 187, 6497279195731588547, 0, '["a"]', '0', '{"kind":"diverged","message":"step 1 is a timer in the journal, but the code asks for the activity \\"job\\": roll the code back, or guard the change with the context\'s changed(name)","details":null,"retryable":false}', '', 0, NULL, 0, '', 1798723044530, 1798723046097, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F8717706EAE217F0A26463BBC, 'settling', 'script', 'running', 2, 5, 3, 1, 666, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723045145, 1798723046502, 4503599627370496, '{"undos":["job"]}', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F877E754AA36738497CCF5DCC, 'apart', 'script', 'running', 2, 2, 1, 1, 429, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723045260, 1798723045404, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F87C9774F8B3A3C5FF7E0A406, 'beat@2026-12-31T13:17:25.200Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723045287, 1798723046502, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F87F8716AA70FCD95D7C73A68, 'unattempted', 'script', 'running', 2, 5, 4, 1, 457, 0, 0, '["a"]', '', '', '', 0, NULL, 0, '', 1798723045379, 1798723046097, 1798723045593, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F8BD9759F87375FE2BD636AA1, 'completed', 'script', 'completed', 2, 8, 7, 1, 1018, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723046379, 1798723047739, 1798723047001, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F8CC97323AE80FAC4E413DA6B, 'failed', 'script', 'failed', 2, 8, 6, 1, 1265, 0, 0, '[]', '', '{"kind":"error","message":"the vendor is down","details":null,"retryable":true}', '', 0, NULL, 0, '', 1798723046613, 1798723053357, 4503599627370496, '', '{"culprit":{"step":2,"name":"job","attempts":1},"revived":true}');
INSERT INTO durable_runs VALUES (0x01A2CC3F8D357717A64F30A2199D7837, 'beat@2026-12-31T13:17:26.600Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723046708, 1798723048046, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F8DB173E0ADFC9537B2997764, 'stalled', 'script', 'stalled', 2, 2, 1, 1, 450, 0, 0, '[]', '1', '{"kind":"error","message":"the activity \\"job\\" has no attempts left, and waits for durable retry: the vendor is down","details":null,"retryable":true}', '', 0, NULL, 0, '', 1798723046854, 1798723047515, 4503599627370496, '', '{"culprit":{"step":1,"name":"job","attempts":1}}');
INSERT INTO durable_runs VALUES (0x01A2CC3F8E6374CD89731E997B0422B2, 'sleeping', 'script', 'running', 2, 9, 8, 1, 970, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723047017, 1798723047805, 1798726647806, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F8F2E71D39A7E1007CB27CACA, 'waiting', 'script', 'running', 2, 2, 2, 1, 120, 0, 0, '["a"]', '', '', '', 0, NULL, 0, '', 1798723047229, 1798723050334, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F8FF476708A28286C7CAA9290, 'backing-off', 'script', 'running', 2, 2, 1, 1, 409, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723047458, 1798723047739, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F9118741EAD5A82E6920AE017, 'held', 'script', 'running', 2, 2, 1, 1, 373, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723047728, 1798723047955, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F91E076A2B9519AC28303E706, 'checkpointed', 'script', 'running', 2, 2, 1, 1, 390, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723047915, 1798723048200, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F9290764DB62B428323290C04, 'at-most-once', 'script', 'running', 2, 2, 1, 1, 420, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723048085, 1798723048200, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F932B72078EB50719CF3D9D51, 'limited', 'script', 'running', 2, 3, 1, 1, 871, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723048239, 1798723048551, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F940C7626859F561C59A5B128, 'beat@2026-12-31T13:17:28.400Z', 'greet', 'completed', 2, 5, 4, 1, 286, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723048458, 1798723049594, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F9411760C96BFE1F4CE75787D, 'paused', 'script', 'running', 2, 2, 1, 1, 410, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723048468, 1798723048714, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F94D2757CA9E378CC54AD591E, 'undoing', 'script', 'running', 2, 6, 5, 1, 920, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723048668, 1798723050803, 4503599627370496, '{"undos":["job"]}', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F9589722EB1CAD9FF849439B7, 'parent', 'script', 'running', 2, 2, 1, 1, 192, 0, 1, '[]', '', '', '', 0, NULL, 0, '', 1798723048849, 1798723049409, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F96167B7ABB0FA1A44F2B84FE, 'child', 'script', 'running', 2, 1, 1, 1, 25, 0, 0, '["a"]', '', '', '', 0, 0x01A2CC3F9589722EB1CAD9FF849439B7, 1, '"cancel"', 1798723049409, 1798723049594, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F964671CC8B1B8893B32144EC, 'cancelled', 'script', 'cancelled', 2, 3, 2, 1, 124, 0, 0, '[]', '', '{"kind":"cancelled","message":"the run was cancelled","details":null,"retryable":false}', '', 0, NULL, 0, '', 1798723049045, 1798723049825, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F971F7393A2712EE19635257B, 'terminated', 'script', 'terminated', 2, 2, 1, 1, 60, 0, 0, '["a"]', '', '{"kind":"terminated","message":"the run was terminated","details":null,"retryable":false}', '', 0, NULL, 0, '', 1798723049257, 1798723049814, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F97E774C7A8AFC68770EF27FF, 'cancelling', 'script', 'running', 2, 2, 1, 1, 122, 4164116529122428537, 0, '["a"]', '', '', '', 0, NULL, 0, '', 1798723049459, 1798723055146, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F98C870E885276E09D5F6D48F, 'beat@2026-12-31T13:17:29.600Z', 'greet', 'completed', 2, 5, 4, 1, 286, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723049661, 1798723051029, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F9AE871D380D6D46BAE8BBC65, 'filed', 'filed', 'running', 2, 4, 4, 1, 417, 0, 0, '["go"]', '', '', '', 0, NULL, 0, '', 1798723050221, 1798723051177, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F9BE4774BAC32FB0B5C6B3FF9, 'counter', 'counter', 'running', 2, 3, 2, 1, 77, 0, 0, '["add"]', '', '', '', 0, NULL, 0, '', 1798723050487, 1798723051106, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F9EC074E183A8DDB66E0E740A, 'beat@2026-12-31T13:17:31Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723051177, 1798723051603, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3F9F6277638E98323347F9446B, 'continued', 'collect', 'running', 2, 6, 6, 5, 137, 0, 0, '["item"]', '', '', '', 0, NULL, 0, '', 1798723051387, 1798723052584, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3FA0697622883EDE54B9C083CD, 'beat@2026-12-31T13:17:31.600Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723051625, 1798723051865, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3FA238700591690BFF581DBBA5, 'beat@2026-12-31T13:17:32Z', 'greet', 'completed', 2, 5, 4, 1, 286, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723052087, 1798723052739, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3FA523775E943744512BFBBB53, 'beat@2026-12-31T13:17:32.800Z', 'greet', 'completed', 2, 5, 4, 1, 286, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723052827, 1798723053357, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3FA5B57669B2FC4318B4CD2BF3, 'narrated', 'narrate', 'completed', 2, 5, 4, 1, 372, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723052995, 1798723053633, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3FA74772779DB83A18C8E653B3, 'beat@2026-12-31T13:17:33.200Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723053383, 1798723053807, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3FA90C77D6BD8EC0AB3E864219, 'beat@2026-12-31T13:17:33.800Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723053836, 1798723054031, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3FAAA470558E90E78548F526B0, 'beat@2026-12-31T13:17:34.200Z', 'greet', 'completed', 2, 5, 4, 1, 286, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723054244, 1798723054643, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3FAE67714EA67B3BBCA28517E7, 'queued', 'sample.echo', 'running', 2, 1, 0, 1, 14, 6842928306669516094, 0, '[]', '', '', 'trace', 2, NULL, 0, '', 1798723055212, 1798723055212, 4503599627370496, '', '');
INSERT INTO durable_runs VALUES (0x01A2CC3FAEAD760CA71356D5E0703048, 'delayed', 'sample.echo', 'running', 2, 1, 0, 1, 11, 7683715562480443872, 0, '[]', '', '', '', 0, NULL, 0, '', 1798723055278, 1798723055278, 4954486655280, '', '');
CREATE TABLE `durable_schedules` (
  `name` varbinary(255) NOT NULL,
  `next_at` bigint NOT NULL,
  `last_at` bigint NOT NULL,
  `definition` longtext COLLATE utf8mb4_bin NOT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_schedules VALUES ('beat', 1798723055200, 1798723054200, '{"workflow":"greet","input":null,"when":{"every_ms":200},"timezone":null,"overlap":"skip","catch_up":"latest","priority":0}');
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
INSERT INTO durable_stragglers VALUES (0x01A2CC3F8717706EAE217F0A26463BBC, 1, 6705683680895027694, 1214016396783380053, 0, 'blocking_job', 1798723046502);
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
INSERT INTO durable_streams VALUES (0x01A2CC3FA5B57669B2FC4318B4CD2BF3, 2, 0, 2, 0, 6603866039306651345, 0, '"one"
"two"');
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
INSERT INTO durable_tallies VALUES (1211109910725887, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723050487);
INSERT INTO durable_tallies VALUES (63841861725954187, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798723054031);
INSERT INTO durable_tallies VALUES (328370413034185298, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723047229);
INSERT INTO durable_tallies VALUES (495256752486182801, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723049257);
INSERT INTO durable_tallies VALUES (526770757909074658, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723047017);
INSERT INTO durable_tallies VALUES (529899926923438722, -1, 1, 0, 0, 0, 0, 0, 0, 0, 1798723046097);
INSERT INTO durable_tallies VALUES (585564151187841826, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723048668);
INSERT INTO durable_tallies VALUES (723211864188054667, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723055212);
INSERT INTO durable_tallies VALUES (840207065969901540, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723050221);
INSERT INTO durable_tallies VALUES (1013622177404170308, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723048468);
INSERT INTO durable_tallies VALUES (1044392572539039269, 0, 0, 0, 0, 0, 0, -1, 0, 0, 1798723050542);
INSERT INTO durable_tallies VALUES (1207763932817322700, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798723051603);
INSERT INTO durable_tallies VALUES (1592327546968031048, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723047728);
INSERT INTO durable_tallies VALUES (1966027903472396717, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798723051865);
INSERT INTO durable_tallies VALUES (2250408429962855553, -1, 0, 0, 1, 0, 0, 0, 0, 1, 1798723047224);
INSERT INTO durable_tallies VALUES (2250840787114131779, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1798723050163);
INSERT INTO durable_tallies VALUES (2380407404184896417, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798723053807);
INSERT INTO durable_tallies VALUES (2479878428518885805, -1, 1, 0, 0, 0, 0, -1, 0, 0, 1798723047515);
INSERT INTO durable_tallies VALUES (2651093867578294689, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723051387);
INSERT INTO durable_tallies VALUES (2703406833956107048, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723045145);
INSERT INTO durable_tallies VALUES (2898157881738527760, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723052995);
INSERT INTO durable_tallies VALUES (3035907358274580942, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723046854);
INSERT INTO durable_tallies VALUES (3055628588955352853, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1798723044625);
INSERT INTO durable_tallies VALUES (3064529780697990756, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723044530);
INSERT INTO durable_tallies VALUES (3120827925410751429, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1798723046999);
INSERT INTO durable_tallies VALUES (3158419466651237532, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723045287);
INSERT INTO durable_tallies VALUES (3255468881312196906, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723048239);
INSERT INTO durable_tallies VALUES (3338392039007112043, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798723047739);
INSERT INTO durable_tallies VALUES (3434806401827113258, 0, 0, 0, 0, 0, 0, -1, 0, 0, 1798723045772);
INSERT INTO durable_tallies VALUES (3588998529095742008, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723049459);
INSERT INTO durable_tallies VALUES (3706842638551181421, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798723053633);
INSERT INTO durable_tallies VALUES (4298491225689679487, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723048085);
INSERT INTO durable_tallies VALUES (4340447898719044308, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723051625);
INSERT INTO durable_tallies VALUES (4361550297423422573, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798723048046);
INSERT INTO durable_tallies VALUES (4504863711775767120, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723049045);
INSERT INTO durable_tallies VALUES (4730014490264988511, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723051177);
INSERT INTO durable_tallies VALUES (4817947232034659478, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723048458);
INSERT INTO durable_tallies VALUES (4835871591129015574, -1, 0, 0, 0, 0, 1, 0, 0, 0, 1798723049814);
INSERT INTO durable_tallies VALUES (4893992131670516122, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723049409);
INSERT INTO durable_tallies VALUES (4932854488344437394, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1798723047805);
INSERT INTO durable_tallies VALUES (5189657295199698872, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723047458);
INSERT INTO durable_tallies VALUES (5227523142017187442, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798723052739);
INSERT INTO durable_tallies VALUES (5349750584462477538, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798723054643);
INSERT INTO durable_tallies VALUES (5413131677969218907, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723047915);
INSERT INTO durable_tallies VALUES (5543246812220298249, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1798723045593);
INSERT INTO durable_tallies VALUES (5599727733501723467, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723045379);
INSERT INTO durable_tallies VALUES (6214788901791382552, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723054244);
INSERT INTO durable_tallies VALUES (6469695449232741929, -1, 0, 0, 0, 1, 0, 0, 0, 0, 1798723049825);
INSERT INTO durable_tallies VALUES (6696944786332965970, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723046379);
INSERT INTO durable_tallies VALUES (6907389203806445314, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723046613);
INSERT INTO durable_tallies VALUES (6955087228762239115, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723052827);
INSERT INTO durable_tallies VALUES (7017604607263702090, 1, 0, 0, 0, 0, 0, 1, 0, 0, 1798723055278);
INSERT INTO durable_tallies VALUES (7073441313288581832, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723053383);
INSERT INTO durable_tallies VALUES (7231289935743262851, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798723049594);
INSERT INTO durable_tallies VALUES (7362811502110068919, 0, 0, 0, 0, 0, 0, -1, 0, 0, 1798723044679);
INSERT INTO durable_tallies VALUES (7842658064199188203, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798723051029);
INSERT INTO durable_tallies VALUES (8254927840696895175, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1798723052825);
INSERT INTO durable_tallies VALUES (8461489655478871474, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723049661);
INSERT INTO durable_tallies VALUES (8706584546711176952, -1, 0, 1, 0, 0, 0, 1, 1, 0, 1798723046502);
INSERT INTO durable_tallies VALUES (8892652800007611130, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723053836);
INSERT INTO durable_tallies VALUES (8994807516878336085, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723052087);
INSERT INTO durable_tallies VALUES (9082788726384046607, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723045260);
INSERT INTO durable_tallies VALUES (9086083570276470879, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723046708);
INSERT INTO durable_tallies VALUES (9116521122596192384, -2, 0, 1, 1, 0, 0, 0, 1, 1, 1798723053357);
INSERT INTO durable_tallies VALUES (9140596326154793561, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798723048849);
CREATE TABLE `durable_trims` (
  `run_key` binary(16) NOT NULL,
  `whole_from` bigint NOT NULL,
  `first_step` bigint NOT NULL,
  `done_seq` bigint NOT NULL,
  PRIMARY KEY (`run_key`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_trims VALUES (0x01A2CC3F9F6277638E98323347F9446B, 5, 1, 4);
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
INSERT INTO durable_workers VALUES (1214016396783380053, 'old-host', 10897, 'all', 'new', '[["workflow","calls_command"],["workflow","cart"],["workflow","collect"],["workflow","counter"],["workflow","filed"],["workflow","filler"],["workflow","greet"],["workflow","narrate"],["workflow","new_script"],["workflow","payer"],["workflow","sample.chain"],["workflow","sample.echo"],["workflow","sample.fanout"],["workflow","sample.order"],["workflow","script"],["workflow","summer"],["workflow","talker"],["schedule","beat"],["activity","blocking_job"],["activity","fill"],["activity","greet"],["activity","job"],["activity","limited_job"],["activity","narrate"],["activity","other_limited_job"],["activity","pay"],["activity","price"],["activity","sample.add_one"],["activity","sample.charge"],["activity","sample.refund"],["activity","sample.release"],["activity","sample.reserve"],["activity","sample.return_input"],["activity","sample.ship"],["activity","sum"],["activity","talk"]]', 0, 0, 1798723045031, 3000, NULL, '{"schedules":{"beat":{"workflow":"greet","input":null,"when":{"every_ms":200},"timezone":null,"overlap":"skip","catch_up":"latest","priority":0}},"limits":{"gateway":{"overall":{"concurrency":null,"rate":{"attempts":100,"period_ms":1000}},"per_key":{"concurrency":1,"rate":null}}},"signals":{"filed":["go"],"greet":[],"narrate":[]},"file":2120168447,"jobs":["greet","narrate"],"bad_deploy":null}');
