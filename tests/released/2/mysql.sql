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
INSERT INTO durable_events VALUES (0x01A2C561117075BA9622C26DE801CC65, 1, 'ExecutionStarted', NULL, 1798607802741, 'json', '{"input":{"seq":[{"deploy":[{"sleep":0},{"call":{"label":"new"}}]},{"receive":"a"}]}}');
INSERT INTO durable_events VALUES (0x01A2C561117075BA9622C26DE801CC65, 2, 'TimerScheduled', NULL, 1798607802972, 'json', '{"step":1,"delay_ms":0}');
INSERT INTO durable_events VALUES (0x01A2C561117075BA9622C26DE801CC65, 3, 'TimerCompleted', 'step:1', 1798607803243, 'json', '{"step":1}');
INSERT INTO durable_events VALUES (0x01A2C561117075BA9622C26DE801CC65, 4, 'SignalReceived', 'signal:01a2c561-1d8d-70db-8034-794e181d4b00', 1798607805848, 'json', '{"name":"a","key":"01a2c561-1d8d-70db-8034-794e181d4b00","payload":1}');
INSERT INTO durable_events VALUES (0x01A2C561194773C6966CCC7531E09CEE, 1, 'ExecutionStarted', NULL, 1798607804761, 'json', '{"input":{"try":{"saga":[[{"any":[{"call":{"activity":"blocking_job","does":"block_thread","holds":true,"label":"stubborn"}},{"receive":"a"}]},{"label":"late"}],["fail",{"label":"never"}]]}}}');
INSERT INTO durable_events VALUES (0x01A2C561194773C6966CCC7531E09CEE, 2, 'ActivityScheduled', NULL, 1798607804968, 'json', '{"step":1,"name":"blocking_job","input":{"label":"stubborn","does":"block_thread","holds":true,"fails":0,"takes_ms":0,"activity":"blocking_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2C561194773C6966CCC7531E09CEE, 3, 'SignalReceived', 'signal:01a2c561-210a-7000-82d0-3822cdf8418d', 1798607806735, 'json', '{"name":"a","key":"01a2c561-210a-7000-82d0-3822cdf8418d","payload":null}');
INSERT INTO durable_events VALUES (0x01A2C561194773C6966CCC7531E09CEE, 4, 'StepCancelled', 'step:1', 1798607807400, 'json', '{"step":1}');
INSERT INTO durable_events VALUES (0x01A2C561194773C6966CCC7531E09CEE, 5, 'TimerScheduled', NULL, 1798607807400, 'json', '{"step":2,"delay_ms":0,"settles_from":1}');
INSERT INTO durable_events VALUES (0x01A2C561198F722E8B24365459F357E9, 1, 'ExecutionStarted', NULL, 1798607804802, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2C561198F722E8B24365459F357E9, 2, 'ValueRecorded', NULL, 1798607805136, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2C561198F722E8B24365459F357E9, 3, 'ActivityScheduled', NULL, 1798607805136, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2C561198F722E8B24365459F357E9, 4, 'ActivityCompleted', 'step:2', 1798607805682, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":157}');
INSERT INTO durable_events VALUES (0x01A2C561198F722E8B24365459F357E9, 5, 'ExecutionCompleted', NULL, 1798607805682, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2C5611A74721AA8D015652DDBD5F4, 1, 'ExecutionStarted', NULL, 1798607805078, 'json', '{"input":{"call":{"holds":true,"label":"apart","no_overlap":true}}}');
INSERT INTO durable_events VALUES (0x01A2C5611A74721AA8D015652DDBD5F4, 2, 'ActivityScheduled', NULL, 1798607805613, 'json', '{"step":1,"name":"job","input":{"label":"apart","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"no_overlap":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"no_overlap":true}}');
INSERT INTO durable_events VALUES (0x01A2C5611C0B722E948946BC6E78F49E, 1, 'ExecutionStarted', NULL, 1798607805481, 'json', '{"input":{"seq":[{"timeout":[0,{"call":{"activity":"new_job"}}]},{"receive":"a"}]}}');
INSERT INTO durable_events VALUES (0x01A2C5611C0B722E948946BC6E78F49E, 2, 'TimerScheduled', NULL, 1798607805841, 'json', '{"step":1,"delay_ms":0}');
INSERT INTO durable_events VALUES (0x01A2C5611C0B722E948946BC6E78F49E, 3, 'ActivityScheduled', NULL, 1798607805841, 'json', '{"step":2,"name":"new_job","input":{"label":"","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":"new_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2C5611C0B722E948946BC6E78F49E, 4, 'TimerCompleted', 'step:1', 1798607806330, 'json', '{"step":1}');
INSERT INTO durable_events VALUES (0x01A2C5611C0B722E948946BC6E78F49E, 5, 'StepCancelled', 'step:2', 1798607807137, 'json', '{"step":2,"unattempted":true}');
INSERT INTO durable_events VALUES (0x01A2C5611D807666BBF5DD50F79DFFAD, 1, 'ExecutionStarted', NULL, 1798607805824, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2C5611D807666BBF5DD50F79DFFAD, 2, 'ValueRecorded', NULL, 1798607806133, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2C5611D807666BBF5DD50F79DFFAD, 3, 'ActivityScheduled', NULL, 1798607806133, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2C5611D807666BBF5DD50F79DFFAD, 4, 'ActivityCompleted', 'step:2', 1798607806756, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":168}');
INSERT INTO durable_events VALUES (0x01A2C5611D807666BBF5DD50F79DFFAD, 5, 'ExecutionCompleted', NULL, 1798607807400, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2C561231B747B8FD62385A50C53BE, 1, 'ExecutionStarted', NULL, 1798607807285, 'json', '{"input":{"seq":[{"call":{"label":"é\\n\'\\\\"}},{"catch":{"does":"decline"}},{"sleep":1}]}}');
INSERT INTO durable_events VALUES (0x01A2C561231B747B8FD62385A50C53BE, 2, 'ActivityScheduled', NULL, 1798607807671, 'json', '{"step":1,"name":"job","input":{"label":"é\\n\'\\\\","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2C561231B747B8FD62385A50C53BE, 3, 'ActivityCompleted', 'step:1', 1798607808031, 'json', '{"step":1,"result":"é\\n\'\\\\","attempt":1,"interruptions":0,"took_ms":21}');
INSERT INTO durable_events VALUES (0x01A2C561231B747B8FD62385A50C53BE, 4, 'ActivityScheduled', NULL, 1798607808031, 'json', '{"step":2,"name":"job","input":{"label":"","does":"decline","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2C561231B747B8FD62385A50C53BE, 5, 'ActivityFailed', 'step:2', 1798607808246, 'json', '{"step":2,"error":{"kind":"typed","message":"{\\"code\\":51}","details":{"code":51},"retryable":false},"attempt":1,"interruptions":0,"took_ms":52}');
INSERT INTO durable_events VALUES (0x01A2C561231B747B8FD62385A50C53BE, 6, 'TimerScheduled', NULL, 1798607808246, 'json', '{"step":3,"delay_ms":1}');
INSERT INTO durable_events VALUES (0x01A2C561231B747B8FD62385A50C53BE, 7, 'TimerCompleted', 'step:3', 1798607808653, 'json', '{"step":3}');
INSERT INTO durable_events VALUES (0x01A2C561231B747B8FD62385A50C53BE, 8, 'ExecutionCompleted', NULL, 1798607809327, 'json', '{"result":["é\\n\'\\\\",51,null]}');
INSERT INTO durable_events VALUES (0x01A2C56124E1719DAC769D180629EF20, 1, 'ExecutionStarted', NULL, 1798607807754, 'json', '{"input":{"call":{"attempts":1,"does":"fail_until_open","label":"failed","stalls":false}}}');
INSERT INTO durable_events VALUES (0x01A2C56124E1719DAC769D180629EF20, 2, 'ActivityScheduled', NULL, 1798607808246, 'json', '{"step":1,"name":"job","input":{"label":"failed","does":"fail_until_open","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":1,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":1,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2C56124E1719DAC769D180629EF20, 3, 'ActivityFailed', 'step:1', 1798607808653, 'json', '{"step":1,"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"attempt":1,"interruptions":0,"took_ms":14}');
INSERT INTO durable_events VALUES (0x01A2C56124E1719DAC769D180629EF20, 4, 'ExecutionFailed', NULL, 1798607808653, 'json', '{"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"retry":{"step":1}}');
INSERT INTO durable_events VALUES (0x01A2C56124E1719DAC769D180629EF20, 5, 'ExecutionRetried', NULL, 1798607816660, 'json', '{}');
INSERT INTO durable_events VALUES (0x01A2C56124E1719DAC769D180629EF20, 6, 'ActivityScheduled', NULL, 1798607816660, 'json', '{"step":2,"name":"job","input":{"label":"failed","does":"fail_until_open","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":1,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":1,"backoff_ms":1,"max_backoff_ms":1},"succeeds":1}');
INSERT INTO durable_events VALUES (0x01A2C56124E1719DAC769D180629EF20, 7, 'ActivityFailed', 'step:2', 1798607817321, 'json', '{"step":2,"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"attempt":1,"interruptions":0,"took_ms":0}');
INSERT INTO durable_events VALUES (0x01A2C56124E1719DAC769D180629EF20, 8, 'ExecutionFailed', NULL, 1798607817390, 'json', '{"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"retry":{"step":2}}');
INSERT INTO durable_events VALUES (0x01A2C56125B5745DA0F66AB8E558668B, 1, 'ExecutionStarted', NULL, 1798607807878, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2C56125B5745DA0F66AB8E558668B, 2, 'ValueRecorded', NULL, 1798607808428, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2C56125B5745DA0F66AB8E558668B, 3, 'ActivityScheduled', NULL, 1798607808428, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2C56125B5745DA0F66AB8E558668B, 4, 'ActivityCompleted', 'step:2', 1798607809100, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":209}');
INSERT INTO durable_events VALUES (0x01A2C56125B5745DA0F66AB8E558668B, 5, 'ExecutionCompleted', NULL, 1798607809100, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2C5612690734EBDB038ADB0A1508D, 1, 'ExecutionStarted', NULL, 1798607808178, 'json', '{"input":{"call":{"attempts":1,"does":"fail_until_open","label":"stalled","stalls":true}}}');
INSERT INTO durable_events VALUES (0x01A2C5612690734EBDB038ADB0A1508D, 2, 'ActivityScheduled', NULL, 1798607808778, 'json', '{"step":1,"name":"job","input":{"label":"stalled","does":"fail_until_open","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":1,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":true},"policy":{"attempts":1,"backoff_ms":1,"max_backoff_ms":1,"stall_when_exhausted":true}}');
INSERT INTO durable_events VALUES (0x01A2C56127FC74E69BC5A0431495CF90, 1, 'ExecutionStarted', NULL, 1798607808523, 'json', '{"input":{"seq":["record",{"sleep":3600000}]}}');
INSERT INTO durable_events VALUES (0x01A2C56127FC74E69BC5A0431495CF90, 2, 'ValueRecorded', NULL, 1798607809327, 'json', '{"step":1,"name":"now","value":1798607808798}');
INSERT INTO durable_events VALUES (0x01A2C56127FC74E69BC5A0431495CF90, 3, 'ValueRecorded', NULL, 1798607809327, 'json', '{"step":2,"name":"pid","value":31358}');
INSERT INTO durable_events VALUES (0x01A2C56127FC74E69BC5A0431495CF90, 4, 'ValueRecorded', NULL, 1798607809327, 'json', '{"step":3,"name":"nothing","value":1}');
INSERT INTO durable_events VALUES (0x01A2C56127FC74E69BC5A0431495CF90, 5, 'ValueRecorded', NULL, 1798607809327, 'json', '{"step":4,"name":"random","value":4283139739015705312}');
INSERT INTO durable_events VALUES (0x01A2C56127FC74E69BC5A0431495CF90, 6, 'ValueRecorded', NULL, 1798607809327, 'json', '{"step":5,"name":"uuid","value":"1c2e0dd7-542b-4053-b20c-5a243e783544"}');
INSERT INTO durable_events VALUES (0x01A2C56127FC74E69BC5A0431495CF90, 7, 'ActivityScheduled', NULL, 1798607809327, 'json', '{"step":6,"name":"job","input":{"label":"{\\"nothing\\":1,\\"now\\":1798607808798,\\"pid\\":31358,\\"random\\":4283139739015705312,\\"uuid\\":\\"1c2e0dd7-542b-4053-b20c-5a243e783544\\"}","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2C56127FC74E69BC5A0431495CF90, 8, 'ActivityCompleted', 'step:6', 1798607810348, 'json', '{"step":6,"result":"{\\"nothing\\":1,\\"now\\":1798607808798,\\"pid\\":31358,\\"random\\":4283139739015705312,\\"uuid\\":\\"1c2e0dd7-542b-4053-b20c-5a243e783544\\"}","attempt":1,"interruptions":0,"took_ms":35}');
INSERT INTO durable_events VALUES (0x01A2C56127FC74E69BC5A0431495CF90, 9, 'TimerScheduled', NULL, 1798607810348, 'json', '{"step":7,"delay_ms":3600000}');
INSERT INTO durable_events VALUES (0x01A2C561298C775183CDAB82A9F7C588, 1, 'ExecutionStarted', NULL, 1798607808921, 'json', '{"input":{"seq":[{"receive":"a"},{"receive":"b"}]}}');
INSERT INTO durable_events VALUES (0x01A2C561298C775183CDAB82A9F7C588, 2, 'SignalReceived', 'signal:01a2c561-3da1-748a-af0e-69608b2ecffa', 1798607814052, 'json', '{"name":"b","key":"01a2c561-3da1-748a-af0e-69608b2ecffa","payload":2}');
INSERT INTO durable_events VALUES (0x01A2C5612A277745B6361C64E8A0368D, 1, 'ExecutionStarted', NULL, 1798607809074, 'json', '{"input":{"call":{"backoff_ms":3600000,"fails":1,"label":"again"}}}');
INSERT INTO durable_events VALUES (0x01A2C5612A277745B6361C64E8A0368D, 2, 'ActivityScheduled', NULL, 1798607809577, 'json', '{"step":1,"name":"job","input":{"label":"again","does":"nothing","holds":false,"fails":1,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":3600000,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":3600000,"max_backoff_ms":3600000}}');
INSERT INTO durable_events VALUES (0x01A2C5612B0A7266BF05C8E1ECB98FE0, 1, 'ExecutionStarted', NULL, 1798607809275, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2C5612B0A7266BF05C8E1ECB98FE0, 2, 'ValueRecorded', NULL, 1798607810038, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2C5612B0A7266BF05C8E1ECB98FE0, 3, 'ActivityScheduled', NULL, 1798607810038, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2C5612B0A7266BF05C8E1ECB98FE0, 4, 'ActivityCompleted', 'step:2', 1798607810733, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":105}');
INSERT INTO durable_events VALUES (0x01A2C5612B0A7266BF05C8E1ECB98FE0, 5, 'ExecutionCompleted', NULL, 1798607810733, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2C5612BEC750693FEF148B4367616, 1, 'ExecutionStarted', NULL, 1798607809564, 'json', '{"input":{"call":{"holds":true,"label":"held"}}}');
INSERT INTO durable_events VALUES (0x01A2C5612BEC750693FEF148B4367616, 2, 'ActivityScheduled', NULL, 1798607810138, 'json', '{"step":1,"name":"job","input":{"label":"held","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2C5612D1972838FFD72CDB525DB6C, 1, 'ExecutionStarted', NULL, 1798607809852, 'json', '{"input":{"call":{"does":{"count_to":4},"label":"count"}}}');
INSERT INTO durable_events VALUES (0x01A2C5612D1972838FFD72CDB525DB6C, 2, 'ActivityScheduled', NULL, 1798607810348, 'json', '{"step":1,"name":"job","input":{"label":"count","does":{"count_to":4},"holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2C5612EB177D7BA70DA1EA6239464, 1, 'ExecutionStarted', NULL, 1798607810245, 'json', '{"input":{"try":{"call":{"at_most_once":true,"holds":true,"label":"once"}}}}');
INSERT INTO durable_events VALUES (0x01A2C5612EB177D7BA70DA1EA6239464, 2, 'ActivityScheduled', NULL, 1798607810868, 'json', '{"step":1,"name":"job","input":{"label":"once","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"at_most_once":true}}');
INSERT INTO durable_events VALUES (0x01A2C561302D75D5B12C3281DA695575, 1, 'ExecutionStarted', NULL, 1798607810657, 'json', '{"input":{"all":[{"call":{"activity":"limited_job","holds":true,"label":"key:1"}},{"call":{"activity":"limited_job","holds":true,"label":"key:2"}}]}}');
INSERT INTO durable_events VALUES (0x01A2C561302D75D5B12C3281DA695575, 2, 'ActivityScheduled', NULL, 1798607811029, 'json', '{"step":1,"name":"limited_job","input":{"label":"key:1","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"limit_key":"key"}');
INSERT INTO durable_events VALUES (0x01A2C561302D75D5B12C3281DA695575, 3, 'ActivityScheduled', NULL, 1798607811029, 'json', '{"step":2,"name":"limited_job","input":{"label":"key:2","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"limit_key":"key"}');
INSERT INTO durable_events VALUES (0x01A2C56131E87676AE4C777EFAF9AD97, 1, 'ExecutionStarted', NULL, 1798607811075, 'json', '{"input":{"call":{"activity":"blocking_job","label":"paused"}}}');
INSERT INTO durable_events VALUES (0x01A2C56131E87676AE4C777EFAF9AD97, 2, 'ActivityScheduled', NULL, 1798607811506, 'json', '{"step":1,"name":"blocking_job","input":{"label":"paused","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":"blocking_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2C561324874BA9B79C413D82CC0A5, 1, 'ExecutionStarted', NULL, 1798607811036, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2C561324874BA9B79C413D82CC0A5, 2, 'ValueRecorded', NULL, 1798607811812, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2C561324874BA9B79C413D82CC0A5, 3, 'ActivityScheduled', NULL, 1798607811812, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2C561324874BA9B79C413D82CC0A5, 4, 'ActivityCompleted', 'step:2', 1798607812264, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":155}');
INSERT INTO durable_events VALUES (0x01A2C561324874BA9B79C413D82CC0A5, 5, 'ExecutionCompleted', NULL, 1798607813322, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2C561333C71E1BD68140C7FD33FF8, 1, 'ExecutionStarted', NULL, 1798607811431, 'json', '{"input":{"try":{"saga":[[{"call":{"does":"fatal"}},{"holds":true,"label":"undo"}]]}}}');
INSERT INTO durable_events VALUES (0x01A2C561333C71E1BD68140C7FD33FF8, 2, 'ActivityScheduled', NULL, 1798607811812, 'json', '{"step":1,"name":"job","input":{"label":"","does":"fatal","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2C561333C71E1BD68140C7FD33FF8, 3, 'ActivityFailed', 'step:1', 1798607812107, 'json', '{"step":1,"error":{"kind":"error","message":"no such account","details":null,"retryable":false},"attempt":1,"interruptions":0,"took_ms":7}');
INSERT INTO durable_events VALUES (0x01A2C561333C71E1BD68140C7FD33FF8, 4, 'TimerScheduled', NULL, 1798607812707, 'json', '{"step":2,"delay_ms":0,"settles_from":1}');
INSERT INTO durable_events VALUES (0x01A2C561333C71E1BD68140C7FD33FF8, 5, 'TimerCompleted', 'step:2', 1798607813322, 'json', '{"step":2}');
INSERT INTO durable_events VALUES (0x01A2C561333C71E1BD68140C7FD33FF8, 6, 'ActivityScheduled', NULL, 1798607813885, 'json', '{"step":3,"name":"job","input":{"label":"undo","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2C56134F775FD83F61716E93359CA, 1, 'ExecutionStarted', NULL, 1798607811861, 'json', '{"input":{"child":{"id":"child","runs":{"receive":"a"}}}}');
INSERT INTO durable_events VALUES (0x01A2C56134F775FD83F61716E93359CA, 2, 'ChildScheduled', NULL, 1798607812264, 'json', '{"step":1,"name":"script","id":"child","key":"01a2c561-35aa-783e-aec2-48498636284b","input":{"receive":"a"},"on_parent_close":"cancel"}');
INSERT INTO durable_events VALUES (0x01A2C56135AA783EAEC248498636284B, 1, 'ExecutionStarted', NULL, 1798607812264, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2C56136A771B3B695C9274743D435, 1, 'ExecutionStarted', NULL, 1798607812308, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2C56136A771B3B695C9274743D435, 2, 'CancelRequested', 'cancel:1', 1798607813381, 'json', '{"error":{"kind":"cancelled","message":"the run was cancelled","details":null,"retryable":false}}');
INSERT INTO durable_events VALUES (0x01A2C56136A771B3B695C9274743D435, 3, 'ExecutionCancelled', NULL, 1798607813885, 'json', '{}');
INSERT INTO durable_events VALUES (0x01A2C5613880742584F2676D66387421, 1, 'ExecutionStarted', NULL, 1798607812789, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2C5613880742584F2676D66387421, 2, 'ExecutionTerminated', NULL, 1798607813784, 'json', '{"reason":"the run was terminated"}');
INSERT INTO durable_events VALUES (0x01A2C5613987741BBDE3645925AC41B1, 1, 'ExecutionStarted', NULL, 1798607813035, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2C5613987741BBDE3645925AC41B1, 2, 'CancelRequested', 'cancel:1', 1798607819434, 'json', '{"error":{"kind":"cancelled","message":"the run was cancelled","details":null,"retryable":false}}');
INSERT INTO durable_events VALUES (0x01A2C5613B6F7405A71C395AD1BD939F, 1, 'ExecutionStarted', NULL, 1798607813464, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2C5613B6F7405A71C395AD1BD939F, 2, 'ValueRecorded', NULL, 1798607814053, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2C5613B6F7405A71C395AD1BD939F, 3, 'ActivityScheduled', NULL, 1798607814053, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2C5613B6F7405A71C395AD1BD939F, 4, 'ActivityCompleted', 'step:2', 1798607814575, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":81}');
INSERT INTO durable_events VALUES (0x01A2C5613B6F7405A71C395AD1BD939F, 5, 'ExecutionCompleted', NULL, 1798607814786, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2C5613F15734596FD5856219F8054, 1, 'ExecutionStarted', NULL, 1798607814437, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2C5613F15734596FD5856219F8054, 2, 'ValueRecorded', NULL, 1798607814639, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"},"id":"greet"},{"does":{"signal":{"name":"go","expect":null,"timeout_ms":null,"continues":false}},"id":"go"},{"does":{"activity":"greet"},"id":"again"}]}}');
INSERT INTO durable_events VALUES (0x01A2C5613F15734596FD5856219F8054, 3, 'ActivityScheduled', NULL, 1798607814639, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2C5613F15734596FD5856219F8054, 4, 'ActivityCompleted', 'step:2', 1798607814908, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":135}');
INSERT INTO durable_events VALUES (0x01A2C5613FEE761A89B1534D4BAFF013, 1, 'ExecutionStarted', NULL, 1798607814659, 'json', '{"input":5}');
INSERT INTO durable_events VALUES (0x01A2C5613FEE761A89B1534D4BAFF013, 2, 'SignalReceived', 'signal:first', 1798607814951, 'json', '{"name":"add","key":"first","payload":2}');
INSERT INTO durable_events VALUES (0x01A2C5613FEE761A89B1534D4BAFF013, 3, 'SignalAnswered', 'answer:first', 1798607815107, 'json', '{"key":"first","answer":2}');
INSERT INTO durable_events VALUES (0x01A2C56140F872E09DA5DF876E995D39, 1, 'ExecutionStarted', NULL, 1798607814903, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2C56140F872E09DA5DF876E995D39, 2, 'ValueRecorded', NULL, 1798607815016, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2C56140F872E09DA5DF876E995D39, 3, 'ActivityScheduled', NULL, 1798607815016, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2C56140F872E09DA5DF876E995D39, 4, 'ActivityCompleted', 'step:2', 1798607815207, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":77}');
INSERT INTO durable_events VALUES (0x01A2C56140F872E09DA5DF876E995D39, 5, 'ExecutionCompleted', NULL, 1798607815308, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2C561426573CF8937C81EA8F3B027, 1, 'ExecutionStarted', NULL, 1798607815278, 'json', '{"input":[5,[]]}');
INSERT INTO durable_events VALUES (0x01A2C561426573CF8937C81EA8F3B027, 2, 'SignalReceived', 'signal:01a2c561-42fb-7136-82cd-6ac2cd4f7080', 1798607815420, 'json', '{"name":"item","key":"01a2c561-42fb-7136-82cd-6ac2cd4f7080","payload":1}');
INSERT INTO durable_events VALUES (0x01A2C561426573CF8937C81EA8F3B027, 3, 'SignalReceived', 'signal:01a2c561-4402-730c-bea6-d8a14368b83b', 1798607815691, 'json', '{"name":"item","key":"01a2c561-4402-730c-bea6-d8a14368b83b","payload":2}');
INSERT INTO durable_events VALUES (0x01A2C561426573CF8937C81EA8F3B027, 4, 'SignalReceived', 'signal:01a2c561-4512-7216-b5bb-9ef4134e1f99', 1798607815959, 'json', '{"name":"item","key":"01a2c561-4512-7216-b5bb-9ef4134e1f99","payload":3}');
INSERT INTO durable_events VALUES (0x01A2C561426573CF8937C81EA8F3B027, 5, 'SignalReceived', 'signal:01a2c561-4598-7121-a7e2-760bba416d98', 1798607816089, 'json', '{"name":"item","key":"01a2c561-4598-7121-a7e2-760bba416d98","payload":4}');
INSERT INTO durable_events VALUES (0x01A2C561426573CF8937C81EA8F3B027, 6, 'ExecutionContinued', NULL, 1798607816382, 'json', '{"input":[5,[1,2,3]],"first_step":1,"unreceived":[5],"changes":[]}');
INSERT INTO durable_events VALUES (0x01A2C561436670DE95EE829017E422C0, 1, 'ExecutionStarted', NULL, 1798607815516, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2C561436670DE95EE829017E422C0, 2, 'ValueRecorded', NULL, 1798607815677, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2C561436670DE95EE829017E422C0, 3, 'ActivityScheduled', NULL, 1798607815677, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2C561436670DE95EE829017E422C0, 4, 'ActivityCompleted', 'step:2', 1798607815926, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":143}');
INSERT INTO durable_events VALUES (0x01A2C561436670DE95EE829017E422C0, 5, 'ExecutionCompleted', NULL, 1798607816228, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2C561469B70518A2B3ACE85EE5A6D, 1, 'ExecutionStarted', NULL, 1798607816314, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2C561469B70518A2B3ACE85EE5A6D, 2, 'ValueRecorded', NULL, 1798607816757, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2C561469B70518A2B3ACE85EE5A6D, 3, 'ActivityScheduled', NULL, 1798607816757, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2C561469B70518A2B3ACE85EE5A6D, 4, 'ActivityCompleted', 'step:2', 1798607817245, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":54}');
INSERT INTO durable_events VALUES (0x01A2C561469B70518A2B3ACE85EE5A6D, 5, 'ExecutionCompleted', NULL, 1798607817286, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2C5614AD373D9810577782D2A3740, 1, 'ExecutionStarted', NULL, 1798607817425, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2C5614AD373D9810577782D2A3740, 2, 'ValueRecorded', NULL, 1798607817471, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2C5614AD373D9810577782D2A3740, 3, 'ActivityScheduled', NULL, 1798607817471, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2C5614AD373D9810577782D2A3740, 4, 'ActivityCompleted', 'step:2', 1798607817596, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":66}');
INSERT INTO durable_events VALUES (0x01A2C5614AD373D9810577782D2A3740, 5, 'ExecutionCompleted', NULL, 1798607817675, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2C5614CF8776FA1BB56DB7CAD2CFD, 1, 'ExecutionStarted', NULL, 1798607817970, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2C5614CF8776FA1BB56DB7CAD2CFD, 2, 'ValueRecorded', NULL, 1798607818076, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2C5614CF8776FA1BB56DB7CAD2CFD, 3, 'ActivityScheduled', NULL, 1798607818076, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2C5614CF8776FA1BB56DB7CAD2CFD, 4, 'ActivityCompleted', 'step:2', 1798607818231, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":63}');
INSERT INTO durable_events VALUES (0x01A2C5614CF8776FA1BB56DB7CAD2CFD, 5, 'ExecutionCompleted', NULL, 1798607818321, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2C5614F167687BCC5A81B7BB98790, 1, 'ExecutionStarted', NULL, 1798607818515, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2C5614F167687BCC5A81B7BB98790, 2, 'ValueRecorded', NULL, 1798607818766, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2C5614F167687BCC5A81B7BB98790, 3, 'ActivityScheduled', NULL, 1798607818766, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2C5614F167687BCC5A81B7BB98790, 4, 'ActivityCompleted', 'step:2', 1798607819216, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":75}');
INSERT INTO durable_events VALUES (0x01A2C5614F167687BCC5A81B7BB98790, 5, 'ExecutionCompleted', NULL, 1798607819316, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2C561531C7570B796041C4CF515AE, 1, 'ExecutionStarted', NULL, 1798607819561, 'json', '{"input":1.10}');
INSERT INTO durable_events VALUES (0x01A2C56153947019B3C3FEEBE2DAFF2F, 1, 'ExecutionStarted', NULL, 1798607819680, 'json', '{"input":7}');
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
INSERT INTO durable_gates VALUES ('key', 'limited_job', 1798607811317);
CREATE TABLE `durable_home` (
  `id` bigint NOT NULL,
  `server` varbinary(255) NOT NULL,
  `renewed_at` bigint NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_home VALUES (1, 'vm:18233 59b18af2-03fe-11f2-b120-02fc00000001', 1798607818846);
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
INSERT INTO durable_notices VALUES ('keyed', 'limited_job', 217448003136, 1798607804210);
INSERT INTO durable_notices VALUES ('keyed', 'other_limited_job', 410586111325, 1798607804210);
INSERT INTO durable_notices VALUES ('paused activity', 'blocking_job', 481279810538, 1798607806237);
INSERT INTO durable_notices VALUES ('paused schedule', 'beat', 316049721917, 1798607818602);
INSERT INTO durable_notices VALUES ('priority', '2', 539257386096, 1798607819561);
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
INSERT INTO durable_permits VALUES ('gateway', 'begun', 8956944488492047319, 0, 8689623475908501286, 1000, 1798607812925);
INSERT INTO durable_permits VALUES ('gateway', 'running:key', 6326640429957808417, 4169112996898966553, 8689623475908501286, 0, 0);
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
INSERT INTO durable_queue VALUES (0x01A2C561117075BA9622C26DE801CC65, 0, 8645138865967036261, 'resume', '!refused', 'script', '', 1798607806488, 2, 0, 0, 1798607806148, 0, 0, 0, 0, 0, '6be3444500000003', '', NULL, NULL, '{"resume":{"seq":4}}');
INSERT INTO durable_queue VALUES (0x01A2C561194773C6966CCC7531E09CEE, 2, 1857034339228681982, 'timer', '', '', '', 1798607820144, 2, 0, 0, 1798607819069, 0, 0, 0, 0, 0, '', '', NULL, NULL, '{"settle":{"from":1}}');
INSERT INTO durable_queue VALUES (0x01A2C5611A74721AA8D015652DDBD5F4, 1, 6546586130748014627, 'activity', 'job', 'job', '', 1798607805613, 2, 4169112996898966553, 7629802951690556780, 1798607805778, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"apart","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"no_overlap":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"no_overlap":true},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2C56127FC74E69BC5A0431495CF90, 7, 9019727166623378223, 'timer', '', '', '', 1798611410349, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"append":{"TimerCompleted":{"step":7}}}');
INSERT INTO durable_queue VALUES (0x01A2C5612A277745B6361C64E8A0368D, 1, 2077892797537602803, 'activity', 'job', 'job', '', 1798611410039, 2, 0, 0, 1798607809730, 1, 0, 0, 0, 0, '', '{"kind":"error","message":"the vendor is down","details":null,"retryable":true}', NULL, NULL, '{"attempt":{"input":{"label":"again","does":"nothing","holds":false,"fails":1,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":3600000,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":3600000,"max_backoff_ms":3600000},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2C5612BEC750693FEF148B4367616, 1, 2932639988952902835, 'activity', 'job', 'job', '', 1798607810138, 2, 4169112996898966553, 3696372079193570339, 1798607810329, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"held","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2C5612D1972838FFD72CDB525DB6C, 1, 6795887143106303512, 'activity', 'job', 'job', '', 1798607810348, 2, 4169112996898966553, 995532707292108591, 1798607810963, 0, 0, 0, 0, 1, '', NULL, '2', NULL, '{"attempt":{"input":{"label":"count","does":{"count_to":4},"holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2C5612EB177D7BA70DA1EA6239464, 1, 8572979274866047721, 'activity', 'job', 'job', '', 1798607810868, 2, 4169112996898966553, 995532707292108591, 1798607810963, 0, 0, 0, 0, 1, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"once","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"at_most_once":true},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2C561302D75D5B12C3281DA695575, 1, 2742465857746089883, 'activity', 'limited_job', 'limited_job', 'key', 1798607811029, 2, 4169112996898966553, 8689623475908501286, 1798607811317, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"key:1","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2C561302D75D5B12C3281DA695575, 2, 2682123624022707192, 'activity', '!23eb3814f5025038a759f50ed1f602cb/limited_job', 'limited_job', 'key', 1798607811029, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"key:2","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":2}}');
INSERT INTO durable_queue VALUES (0x01A2C56131E87676AE4C777EFAF9AD97, 1, 2189041674204370702, 'activity', 'blocking_job', 'blocking_job', '', 1798607811506, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"paused","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":"blocking_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2C561333C71E1BD68140C7FD33FF8, 3, 859569158878811346, 'activity', 'job', 'job', '', 1798607813885, 2, 4169112996898966553, 9095762316468708171, 1798607814091, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"undo","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":3}}');
INSERT INTO durable_queue VALUES (0x01A2C5613987741BBDE3645925AC41B1, 0, 5318999590245173580, 'resume', 'script', 'script', '', 1798607819434, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"resume":{"seq":2}}');
INSERT INTO durable_queue VALUES (0x01A2C561531C7570B796041C4CF515AE, 0, 6663828567382836883, 'resume', '!2/sample.echo', 'sample.echo', '', 1798607819561, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"resume":{"seq":1}}');
INSERT INTO durable_queue VALUES (0x01A2C56153947019B3C3FEEBE2DAFF2F, 0, 3019426585433975701, 'resume', 'sample.echo', 'sample.echo', '', 1798611419681, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"resume":{"seq":1}}');
INSERT INTO durable_queue VALUES (0x01A2C56153947019B3C3FEEBE2DAFF2F, 0, 3350313844323659698, 'timer', '', '', '', 4954371419682, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"append":{"CancelRequested":{"error":{"kind":"deadline","message":"the run passed its deadline of 100years","details":null,"retryable":false}}}}');
CREATE TABLE `durable_receipts` (
  `id` binary(16) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_receipts VALUES (0x01A2C5611F1B776C9DBDDDA6DF539B6E);
INSERT INTO durable_receipts VALUES (0x01A2C5613B0472409EBB8CEA9B625586);
INSERT INTO durable_receipts VALUES (0x01A2C5613C957096B4B16F7701B96A5A);
INSERT INTO durable_receipts VALUES (0x01A2C56147CF720EA64A614CC2F13CB2);
INSERT INTO durable_receipts VALUES (0x01A2C5614F697427B61F1972B4D1E437);
INSERT INTO durable_receipts VALUES (0x01A2C56152A8725884A851B84D670608);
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
INSERT INTO durable_runs VALUES (0x01A2C561117075BA9622C26DE801CC65, 'diverged', 'script', 'stalled', 2, 4, 3, 1, 187, 8645138865967036261, 0, '["a"]', '0', '{"kind":"diverged","message":"step 1 is a timer in the journal, but the code asks for the activity \\"job\\": roll the code back, or guard the change with Context::changed","details":null,"retryable":false}', '', 0, NULL, 0, '', 1798607802741, 1798607806488, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C561194773C6966CCC7531E09CEE, 'settling', 'script', 'running', 2, 5, 3, 1, 666, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607804761, 1798607807400, 4503599627370496, '{"undos":["job"]}');
INSERT INTO durable_runs VALUES (0x01A2C561198F722E8B24365459F357E9, 'beat@2026-12-30T05:16:44.800Z', 'greet', 'completed', 2, 5, 4, 1, 286, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607804802, 1798607805682, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C5611A74721AA8D015652DDBD5F4, 'apart', 'script', 'running', 2, 2, 1, 1, 429, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607805078, 1798607805613, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C5611C0B722E948946BC6E78F49E, 'unattempted', 'script', 'running', 2, 5, 4, 1, 457, 0, 0, '["a"]', '', '', '', 0, NULL, 0, '', 1798607805481, 1798607807137, 1798607805841, '');
INSERT INTO durable_runs VALUES (0x01A2C5611D807666BBF5DD50F79DFFAD, 'beat@2026-12-30T05:16:45.800Z', 'greet', 'completed', 2, 5, 4, 1, 286, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607805824, 1798607807400, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C561231B747B8FD62385A50C53BE, 'completed', 'script', 'completed', 2, 8, 7, 1, 1019, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607807285, 1798607809327, 1798607808248, '');
INSERT INTO durable_runs VALUES (0x01A2C56124E1719DAC769D180629EF20, 'failed', 'script', 'failed', 2, 8, 6, 1, 1266, 0, 0, '[]', '', '{"kind":"error","message":"the vendor is down","details":null,"retryable":true}', '', 0, NULL, 0, '', 1798607807754, 1798607817390, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C56125B5745DA0F66AB8E558668B, 'beat@2026-12-30T05:16:47.800Z', 'greet', 'completed', 2, 5, 4, 1, 286, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607807878, 1798607809100, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C5612690734EBDB038ADB0A1508D, 'stalled', 'script', 'stalled', 2, 2, 1, 1, 450, 0, 0, '[]', '1', '{"kind":"error","message":"the activity \\"job\\" has no attempts left, and waits for durable retry: the vendor is down","details":null,"retryable":true}', '', 0, NULL, 0, '', 1798607808178, 1798607809100, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C56127FC74E69BC5A0431495CF90, 'sleeping', 'script', 'running', 2, 9, 8, 1, 970, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607808523, 1798607810348, 1798611410349, '');
INSERT INTO durable_runs VALUES (0x01A2C561298C775183CDAB82A9F7C588, 'waiting', 'script', 'running', 2, 2, 2, 1, 120, 0, 0, '["a"]', '', '', '', 0, NULL, 0, '', 1798607808921, 1798607814351, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C5612A277745B6361C64E8A0368D, 'backing-off', 'script', 'running', 2, 2, 1, 1, 409, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607809074, 1798607809577, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C5612B0A7266BF05C8E1ECB98FE0, 'beat@2026-12-30T05:16:49.200Z', 'greet', 'completed', 2, 5, 4, 1, 286, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607809275, 1798607810733, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C5612BEC750693FEF148B4367616, 'held', 'script', 'running', 2, 2, 1, 1, 373, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607809564, 1798607810138, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C5612D1972838FFD72CDB525DB6C, 'checkpointed', 'script', 'running', 2, 2, 1, 1, 390, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607809852, 1798607810348, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C5612EB177D7BA70DA1EA6239464, 'at-most-once', 'script', 'running', 2, 2, 1, 1, 420, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607810245, 1798607810868, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C561302D75D5B12C3281DA695575, 'limited', 'script', 'running', 2, 3, 1, 1, 871, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607810657, 1798607811029, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C56131E87676AE4C777EFAF9AD97, 'paused', 'script', 'running', 2, 2, 1, 1, 410, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607811075, 1798607811506, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C561324874BA9B79C413D82CC0A5, 'beat@2026-12-30T05:16:51Z', 'greet', 'completed', 2, 5, 4, 1, 286, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607811036, 1798607813322, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C561333C71E1BD68140C7FD33FF8, 'undoing', 'script', 'running', 2, 6, 5, 1, 919, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607811431, 1798607813885, 4503599627370496, '{"undos":["job"]}');
INSERT INTO durable_runs VALUES (0x01A2C56134F775FD83F61716E93359CA, 'parent', 'script', 'running', 2, 2, 1, 1, 192, 0, 1, '[]', '', '', '', 0, NULL, 0, '', 1798607811861, 1798607812264, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C56135AA783EAEC248498636284B, 'child', 'script', 'running', 2, 1, 1, 1, 25, 0, 0, '["a"]', '', '', '', 0, 0x01A2C56134F775FD83F61716E93359CA, 1, '"cancel"', 1798607812264, 1798607813161, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C56136A771B3B695C9274743D435, 'cancelled', 'script', 'cancelled', 2, 3, 2, 1, 124, 0, 0, '[]', '', '{"kind":"cancelled","message":"the run was cancelled","details":null,"retryable":false}', '', 0, NULL, 0, '', 1798607812308, 1798607813885, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C5613880742584F2676D66387421, 'terminated', 'script', 'terminated', 2, 2, 1, 1, 60, 0, 0, '["a"]', '', '{"kind":"terminated","message":"the run was terminated","details":null,"retryable":false}', '', 0, NULL, 0, '', 1798607812789, 1798607813784, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C5613987741BBDE3645925AC41B1, 'cancelling', 'script', 'running', 2, 2, 1, 1, 122, 5318999590245173580, 0, '["a"]', '', '', '', 0, NULL, 0, '', 1798607813035, 1798607819434, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C5613B6F7405A71C395AD1BD939F, 'beat@2026-12-30T05:16:53.400Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607813464, 1798607814786, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C5613F15734596FD5856219F8054, 'filed', 'filed', 'running', 2, 4, 4, 1, 418, 0, 0, '["go"]', '', '', '', 0, NULL, 0, '', 1798607814437, 1798607814958, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C5613FEE761A89B1534D4BAFF013, 'counter', 'counter', 'running', 2, 3, 2, 1, 77, 0, 0, '["add"]', '', '', '', 0, NULL, 0, '', 1798607814659, 1798607815107, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C56140F872E09DA5DF876E995D39, 'beat@2026-12-30T05:16:54.800Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607814903, 1798607815308, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C561426573CF8937C81EA8F3B027, 'continued', 'collect', 'running', 2, 6, 6, 6, 66, 0, 0, '["item"]', '', '', '', 0, NULL, 0, '', 1798607815278, 1798607816757, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C561436670DE95EE829017E422C0, 'beat@2026-12-30T05:16:55.400Z', 'greet', 'completed', 2, 5, 4, 1, 286, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607815516, 1798607816228, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C561469B70518A2B3ACE85EE5A6D, 'beat@2026-12-30T05:16:56.200Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607816314, 1798607817286, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C5614AD373D9810577782D2A3740, 'beat@2026-12-30T05:16:57.400Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607817425, 1798607817675, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C5614CF8776FA1BB56DB7CAD2CFD, 'beat@2026-12-30T05:16:57.800Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607817970, 1798607818321, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C5614F167687BCC5A81B7BB98790, 'beat@2026-12-30T05:16:58.400Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607818515, 1798607819316, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C561531C7570B796041C4CF515AE, 'queued', 'sample.echo', 'running', 2, 1, 0, 1, 14, 6663828567382836883, 0, '[]', '', '', 'trace', 2, NULL, 0, '', 1798607819561, 1798607819561, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C56153947019B3C3FEEBE2DAFF2F, 'delayed', 'sample.echo', 'running', 2, 1, 0, 1, 11, 3019426585433975701, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607819680, 1798607819680, 4954371419682, '');
CREATE TABLE `durable_schedules` (
  `name` varbinary(255) NOT NULL,
  `next_at` bigint NOT NULL,
  `last_at` bigint NOT NULL,
  `definition` longtext COLLATE utf8mb4_bin NOT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_schedules VALUES ('beat', 1798607819400, 1798607818400, '{"workflow":"greet","input":null,"when":{"every_ms":200},"timezone":null,"overlap":"skip","catch_up":"latest","priority":0}');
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
INSERT INTO durable_stragglers VALUES (0x01A2C561194773C6966CCC7531E09CEE, 1, 4763097369521867398, 4169112996898966553, 0, 'blocking_job', 1798607807400);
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
INSERT INTO durable_tallies VALUES (99823762891749140, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798607816314);
INSERT INTO durable_tallies VALUES (450708366828265615, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798607817425);
INSERT INTO durable_tallies VALUES (485409045807892106, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1798607816660);
INSERT INTO durable_tallies VALUES (692816902520282814, 18, 2, 6, 1, 1, 1, 2, 6, 1, 1798607760000);
INSERT INTO durable_tallies VALUES (835337751654347168, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798607814786);
INSERT INTO durable_tallies VALUES (1751782461643764990, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798607819561);
INSERT INTO durable_tallies VALUES (1899132120568972685, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798607818515);
INSERT INTO durable_tallies VALUES (2674126081782653079, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798607814903);
INSERT INTO durable_tallies VALUES (3200161527837050268, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798607817675);
INSERT INTO durable_tallies VALUES (3672215214493819137, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798607817286);
INSERT INTO durable_tallies VALUES (3724636871803278921, 1, 0, 0, 0, 0, 0, 1, 0, 0, 1798607819680);
INSERT INTO durable_tallies VALUES (4588509424969598935, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798607815308);
INSERT INTO durable_tallies VALUES (5193142520130274450, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798607816228);
INSERT INTO durable_tallies VALUES (5695800275090272854, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798607818321);
INSERT INTO durable_tallies VALUES (6826369046051830588, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798607819316);
INSERT INTO durable_tallies VALUES (7258137722227332236, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798607815278);
INSERT INTO durable_tallies VALUES (7930882471868645002, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798607817970);
INSERT INTO durable_tallies VALUES (8076599263866441731, -1, 0, 0, 1, 0, 0, 0, 0, 1, 1798607817390);
INSERT INTO durable_tallies VALUES (9145565530407381428, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798607815516);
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
INSERT INTO durable_workers VALUES (4169112996898966553, 'old-host', 31358, 'all', 'new', '[["workflow","calls_command"],["workflow","cart"],["workflow","collect"],["workflow","counter"],["workflow","filed"],["workflow","filler"],["workflow","greet"],["workflow","new_script"],["workflow","payer"],["workflow","sample.chain"],["workflow","sample.echo"],["workflow","sample.fanout"],["workflow","sample.order"],["workflow","script"],["workflow","summer"],["workflow","talker"],["schedule","beat"],["activity","blocking_job"],["activity","fill"],["activity","greet"],["activity","job"],["activity","limited_job"],["activity","other_limited_job"],["activity","pay"],["activity","price"],["activity","sample.add_one"],["activity","sample.charge"],["activity","sample.refund"],["activity","sample.release"],["activity","sample.reserve"],["activity","sample.return_input"],["activity","sample.ship"],["activity","sum"],["activity","talk"]]', 0, 0, 1798607804464, 3000, NULL, '{"schedules":{"beat":{"workflow":"greet","input":null,"when":{"every_ms":200},"timezone":null,"overlap":"skip","catch_up":"latest","priority":0}},"limits":{"gateway":{"overall":{"concurrency":null,"rate":{"attempts":100,"period_ms":1000}},"per_key":{"concurrency":1,"rate":null}}},"signals":{"filed":["go"],"greet":[]},"file":3796475683}');
