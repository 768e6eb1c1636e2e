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
INSERT INTO durable_events VALUES (0x01A2C56100C5777FBA628CB312EF6706, 1, 'ExecutionStarted', NULL, 1798607798470, 'json', '{"input":{"seq":[{"deploy":[{"sleep":0},{"call":{"label":"new"}}]},{"receive":"a"}]}}');
INSERT INTO durable_events VALUES (0x01A2C56100C5777FBA628CB312EF6706, 2, 'TimerScheduled', NULL, 1798607798528, 'json', '{"step":1,"delay_ms":0}');
INSERT INTO durable_events VALUES (0x01A2C56100C5777FBA628CB312EF6706, 3, 'TimerCompleted', 'step:1', 1798607798605, 'json', '{"step":1}');
INSERT INTO durable_events VALUES (0x01A2C56100C5777FBA628CB312EF6706, 4, 'SignalReceived', 'signal:01a2c561-091f-76c9-811b-13afcc3b0375', 1798607800612, 'json', '{"name":"a","key":"01a2c561-091f-76c9-811b-13afcc3b0375","payload":1}');
INSERT INTO durable_events VALUES (0x01A2C561049A730BA5C15A1FC878B05F, 1, 'ExecutionStarted', NULL, 1798607799449, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2C561049A730BA5C15A1FC878B05F, 2, 'ValueRecorded', NULL, 1798607799808, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2C561049A730BA5C15A1FC878B05F, 3, 'ActivityScheduled', NULL, 1798607799808, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2C561049A730BA5C15A1FC878B05F, 4, 'ActivityCompleted', 'step:2', 1798607800452, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":178}');
INSERT INTO durable_events VALUES (0x01A2C561049A730BA5C15A1FC878B05F, 5, 'ExecutionCompleted', NULL, 1798607800452, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2C56104E575F6ACD0E27A4C6D3592, 1, 'ExecutionStarted', NULL, 1798607799561, 'json', '{"input":{"try":{"saga":[[{"any":[{"call":{"activity":"blocking_job","does":"block_thread","holds":true,"label":"stubborn"}},{"receive":"a"}]},{"label":"late"}],["fail",{"label":"never"}]]}}}');
INSERT INTO durable_events VALUES (0x01A2C56104E575F6ACD0E27A4C6D3592, 2, 'ActivityScheduled', NULL, 1798607799808, 'json', '{"step":1,"name":"blocking_job","input":{"label":"stubborn","does":"block_thread","holds":true,"fails":0,"takes_ms":0,"activity":"blocking_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2C56104E575F6ACD0E27A4C6D3592, 3, 'SignalReceived', 'signal:01a2c561-0c26-713a-a82f-d191ef66a056', 1798607801382, 'json', '{"name":"a","key":"01a2c561-0c26-713a-a82f-d191ef66a056","payload":null}');
INSERT INTO durable_events VALUES (0x01A2C56104E575F6ACD0E27A4C6D3592, 4, 'StepCancelled', 'step:1', 1798607801618, 'json', '{"step":1}');
INSERT INTO durable_events VALUES (0x01A2C56104E575F6ACD0E27A4C6D3592, 5, 'TimerScheduled', NULL, 1798607801618, 'json', '{"step":2,"delay_ms":0,"settles_from":1}');
INSERT INTO durable_events VALUES (0x01A2C561060B70B3BEEA1970FF163CA2, 1, 'ExecutionStarted', NULL, 1798607799837, 'json', '{"input":{"call":{"holds":true,"label":"apart","no_overlap":true}}}');
INSERT INTO durable_events VALUES (0x01A2C561060B70B3BEEA1970FF163CA2, 2, 'ActivityScheduled', NULL, 1798607800452, 'json', '{"step":1,"name":"job","input":{"label":"apart","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"no_overlap":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"no_overlap":true}}');
INSERT INTO durable_events VALUES (0x01A2C56107E470B6AE48183B8D6AD5DE, 1, 'ExecutionStarted', NULL, 1798607800327, 'json', '{"input":{"seq":[{"timeout":[0,{"call":{"activity":"new_job"}}]},{"receive":"a"}]}}');
INSERT INTO durable_events VALUES (0x01A2C56107E470B6AE48183B8D6AD5DE, 2, 'TimerScheduled', NULL, 1798607800657, 'json', '{"step":1,"delay_ms":0}');
INSERT INTO durable_events VALUES (0x01A2C56107E470B6AE48183B8D6AD5DE, 3, 'ActivityScheduled', NULL, 1798607800657, 'json', '{"step":2,"name":"new_job","input":{"label":"","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":"new_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2C56107E470B6AE48183B8D6AD5DE, 4, 'TimerCompleted', 'step:1', 1798607801043, 'json', '{"step":1}');
INSERT INTO durable_events VALUES (0x01A2C56107E470B6AE48183B8D6AD5DE, 5, 'StepCancelled', 'step:2', 1798607801488, 'json', '{"step":2,"unattempted":true}');
INSERT INTO durable_events VALUES (0x01A2C561094B763094418C7ADBDBAB7A, 1, 'ExecutionStarted', NULL, 1798607800635, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2C561094B763094418C7ADBDBAB7A, 2, 'ValueRecorded', NULL, 1798607800724, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2C561094B763094418C7ADBDBAB7A, 3, 'ActivityScheduled', NULL, 1798607800724, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2C561094B763094418C7ADBDBAB7A, 4, 'ActivityCompleted', 'step:2', 1798607801261, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":111}');
INSERT INTO durable_events VALUES (0x01A2C561094B763094418C7ADBDBAB7A, 5, 'ExecutionCompleted', NULL, 1798607801488, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2C5610CE9725DBB496D3AFCF22EC5, 1, 'ExecutionStarted', NULL, 1798607801591, 'json', '{"input":{"seq":[{"call":{"label":"é\\n\'\\\\"}},{"catch":{"does":"decline"}},{"sleep":1}]}}');
INSERT INTO durable_events VALUES (0x01A2C5610CE9725DBB496D3AFCF22EC5, 2, 'ActivityScheduled', NULL, 1798607801863, 'json', '{"step":1,"name":"job","input":{"label":"é\\n\'\\\\","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2C5610CE9725DBB496D3AFCF22EC5, 3, 'ActivityCompleted', 'step:1', 1798607802335, 'json', '{"step":1,"result":"é\\n\'\\\\","attempt":1,"interruptions":0,"took_ms":50}');
INSERT INTO durable_events VALUES (0x01A2C5610CE9725DBB496D3AFCF22EC5, 4, 'ActivityScheduled', NULL, 1798607802335, 'json', '{"step":2,"name":"job","input":{"label":"","does":"decline","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2C5610CE9725DBB496D3AFCF22EC5, 5, 'ActivityFailed', 'step:2', 1798607802748, 'json', '{"step":2,"error":{"kind":"typed","message":"{\\"code\\":51}","details":{"code":51},"retryable":false},"attempt":1,"interruptions":0,"took_ms":76}');
INSERT INTO durable_events VALUES (0x01A2C5610CE9725DBB496D3AFCF22EC5, 6, 'TimerScheduled', NULL, 1798607802748, 'json', '{"step":3,"delay_ms":1}');
INSERT INTO durable_events VALUES (0x01A2C5610CE9725DBB496D3AFCF22EC5, 7, 'TimerCompleted', 'step:3', 1798607803017, 'json', '{"step":3}');
INSERT INTO durable_events VALUES (0x01A2C5610CE9725DBB496D3AFCF22EC5, 8, 'ExecutionCompleted', NULL, 1798607803471, 'json', '{"result":["é\\n\'\\\\",51,null]}');
INSERT INTO durable_events VALUES (0x01A2C5610D3E7758A3B6E2B03F5852A1, 1, 'ExecutionStarted', NULL, 1798607801657, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2C5610D3E7758A3B6E2B03F5852A1, 2, 'ValueRecorded', NULL, 1798607802218, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2C5610D3E7758A3B6E2B03F5852A1, 3, 'ActivityScheduled', NULL, 1798607802218, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2C5610D3E7758A3B6E2B03F5852A1, 4, 'ActivityCompleted', 'step:2', 1798607802748, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":178}');
INSERT INTO durable_events VALUES (0x01A2C5610D3E7758A3B6E2B03F5852A1, 5, 'ExecutionCompleted', NULL, 1798607802748, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2C5610E1F7556B457FA8B62543C12, 1, 'ExecutionStarted', NULL, 1798607801940, 'json', '{"input":{"call":{"attempts":1,"does":"fail_until_open","label":"failed","stalls":false}}}');
INSERT INTO durable_events VALUES (0x01A2C5610E1F7556B457FA8B62543C12, 2, 'ActivityScheduled', NULL, 1798607802868, 'json', '{"step":1,"name":"job","input":{"label":"failed","does":"fail_until_open","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":1,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":1,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2C5610E1F7556B457FA8B62543C12, 3, 'ActivityFailed', 'step:1', 1798607803207, 'json', '{"step":1,"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"attempt":1,"interruptions":0,"took_ms":55}');
INSERT INTO durable_events VALUES (0x01A2C5610E1F7556B457FA8B62543C12, 4, 'ExecutionFailed', NULL, 1798607803207, 'json', '{"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"retry":{"step":1}}');
INSERT INTO durable_events VALUES (0x01A2C5610E1F7556B457FA8B62543C12, 5, 'ExecutionRetried', NULL, 1798607810534, 'json', '{}');
INSERT INTO durable_events VALUES (0x01A2C5610E1F7556B457FA8B62543C12, 6, 'ActivityScheduled', NULL, 1798607810534, 'json', '{"step":2,"name":"job","input":{"label":"failed","does":"fail_until_open","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":1,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":1,"backoff_ms":1,"max_backoff_ms":1},"succeeds":1}');
INSERT INTO durable_events VALUES (0x01A2C5610E1F7556B457FA8B62543C12, 7, 'ActivityFailed', 'step:2', 1798607811209, 'json', '{"step":2,"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"attempt":1,"interruptions":0,"took_ms":47}');
INSERT INTO durable_events VALUES (0x01A2C5610E1F7556B457FA8B62543C12, 8, 'ExecutionFailed', NULL, 1798607811568, 'json', '{"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"retry":{"step":2}}');
INSERT INTO durable_events VALUES (0x01A2C5610F59724DA39AFFEBCDD3C0F9, 1, 'ExecutionStarted', NULL, 1798607802213, 'json', '{"input":{"call":{"attempts":1,"does":"fail_until_open","label":"stalled","stalls":true}}}');
INSERT INTO durable_events VALUES (0x01A2C5610F59724DA39AFFEBCDD3C0F9, 2, 'ActivityScheduled', NULL, 1798607802868, 'json', '{"step":1,"name":"job","input":{"label":"stalled","does":"fail_until_open","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":1,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":true},"policy":{"attempts":1,"backoff_ms":1,"max_backoff_ms":1,"stall_when_exhausted":true}}');
INSERT INTO durable_events VALUES (0x01A2C561106D73D091EA4C902959C261, 1, 'ExecutionStarted', NULL, 1798607802510, 'json', '{"input":{"seq":["record",{"sleep":3600000}]}}');
INSERT INTO durable_events VALUES (0x01A2C561106D73D091EA4C902959C261, 2, 'ValueRecorded', NULL, 1798607803063, 'json', '{"step":1,"name":"now","value":1798607802870}');
INSERT INTO durable_events VALUES (0x01A2C561106D73D091EA4C902959C261, 3, 'ValueRecorded', NULL, 1798607803063, 'json', '{"step":2,"name":"pid","value":31151}');
INSERT INTO durable_events VALUES (0x01A2C561106D73D091EA4C902959C261, 4, 'ValueRecorded', NULL, 1798607803063, 'json', '{"step":3,"name":"nothing","value":1}');
INSERT INTO durable_events VALUES (0x01A2C561106D73D091EA4C902959C261, 5, 'ValueRecorded', NULL, 1798607803063, 'json', '{"step":4,"name":"random","value":7377455127146750790}');
INSERT INTO durable_events VALUES (0x01A2C561106D73D091EA4C902959C261, 6, 'ValueRecorded', NULL, 1798607803063, 'json', '{"step":5,"name":"uuid","value":"8d4b30fa-62ad-467c-960d-56d407df1d14"}');
INSERT INTO durable_events VALUES (0x01A2C561106D73D091EA4C902959C261, 7, 'ActivityScheduled', NULL, 1798607803063, 'json', '{"step":6,"name":"job","input":{"label":"{\\"nothing\\":1,\\"now\\":1798607802870,\\"pid\\":31151,\\"random\\":7377455127146750790,\\"uuid\\":\\"8d4b30fa-62ad-467c-960d-56d407df1d14\\"}","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2C561106D73D091EA4C902959C261, 8, 'ActivityCompleted', 'step:6', 1798607803471, 'json', '{"step":6,"result":"{\\"nothing\\":1,\\"now\\":1798607802870,\\"pid\\":31151,\\"random\\":7377455127146750790,\\"uuid\\":\\"8d4b30fa-62ad-467c-960d-56d407df1d14\\"}","attempt":1,"interruptions":0,"took_ms":92}');
INSERT INTO durable_events VALUES (0x01A2C561106D73D091EA4C902959C261, 9, 'TimerScheduled', NULL, 1798607803471, 'json', '{"step":7,"delay_ms":3600000}');
INSERT INTO durable_events VALUES (0x01A2C5611219721F8E58E7ABD8411E79, 1, 'ExecutionStarted', NULL, 1798607802935, 'json', '{"input":{"seq":[{"receive":"a"},{"receive":"b"}]}}');
INSERT INTO durable_events VALUES (0x01A2C5611219721F8E58E7ABD8411E79, 2, 'SignalReceived', 'signal:01a2c561-227f-74cb-aff1-38f315fb7d74', 1798607807109, 'json', '{"name":"b","key":"01a2c561-227f-74cb-aff1-38f315fb7d74","payload":2}');
INSERT INTO durable_events VALUES (0x01A2C561128570389F8C74D265FA32E1, 1, 'ExecutionStarted', NULL, 1798607802964, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2C561128570389F8C74D265FA32E1, 2, 'ValueRecorded', NULL, 1798607803471, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2C561128570389F8C74D265FA32E1, 3, 'ActivityScheduled', NULL, 1798607803471, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2C561128570389F8C74D265FA32E1, 4, 'ActivityCompleted', 'step:2', 1798607803718, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":96}');
INSERT INTO durable_events VALUES (0x01A2C561128570389F8C74D265FA32E1, 5, 'ExecutionCompleted', NULL, 1798607803718, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2C5611306737A890A782EE7CAC403, 1, 'ExecutionStarted', NULL, 1798607803161, 'json', '{"input":{"call":{"backoff_ms":3600000,"fails":1,"label":"again"}}}');
INSERT INTO durable_events VALUES (0x01A2C5611306737A890A782EE7CAC403, 2, 'ActivityScheduled', NULL, 1798607803527, 'json', '{"step":1,"name":"job","input":{"label":"again","does":"nothing","holds":false,"fails":1,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":3600000,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":3600000,"max_backoff_ms":3600000}}');
INSERT INTO durable_events VALUES (0x01A2C56113A775FEAE2D3A1CFE48B3CE, 1, 'ExecutionStarted', NULL, 1798607803310, 'json', '{"input":{"call":{"holds":true,"label":"held"}}}');
INSERT INTO durable_events VALUES (0x01A2C56113A775FEAE2D3A1CFE48B3CE, 2, 'ActivityScheduled', NULL, 1798607803527, 'json', '{"step":1,"name":"job","input":{"label":"held","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2C56114B9738CB244694B05C6EBC5, 1, 'ExecutionStarted', NULL, 1798607803586, 'json', '{"input":{"call":{"does":{"count_to":4},"label":"count"}}}');
INSERT INTO durable_events VALUES (0x01A2C56114B9738CB244694B05C6EBC5, 2, 'ActivityScheduled', NULL, 1798607803916, 'json', '{"step":1,"name":"job","input":{"label":"count","does":{"count_to":4},"holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2C561151B7076BB395C5B8E0D8D98, 1, 'ExecutionStarted', NULL, 1798607803704, 'json', '{"input":{"try":{"call":{"at_most_once":true,"holds":true,"label":"once"}}}}');
INSERT INTO durable_events VALUES (0x01A2C561151B7076BB395C5B8E0D8D98, 2, 'ActivityScheduled', NULL, 1798607803916, 'json', '{"step":1,"name":"job","input":{"label":"once","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"at_most_once":true}}');
INSERT INTO durable_events VALUES (0x01A2C561167B76D9AB6C93382C5B5E1A, 1, 'ExecutionStarted', NULL, 1798607804063, 'json', '{"input":{"all":[{"call":{"activity":"limited_job","holds":true,"label":"key:1"}},{"call":{"activity":"limited_job","holds":true,"label":"key:2"}}]}}');
INSERT INTO durable_events VALUES (0x01A2C561167B76D9AB6C93382C5B5E1A, 2, 'ActivityScheduled', NULL, 1798607804291, 'json', '{"step":1,"name":"limited_job","input":{"label":"key:1","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"limit_key":"key"}');
INSERT INTO durable_events VALUES (0x01A2C561167B76D9AB6C93382C5B5E1A, 3, 'ActivityScheduled', NULL, 1798607804291, 'json', '{"step":2,"name":"limited_job","input":{"label":"key:2","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"limit_key":"key"}');
INSERT INTO durable_events VALUES (0x01A2C56116B270D7B15B2C1350B5D58B, 1, 'ExecutionStarted', NULL, 1798607804081, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2C56116B270D7B15B2C1350B5D58B, 2, 'ValueRecorded', NULL, 1798607804517, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2C56116B270D7B15B2C1350B5D58B, 3, 'ActivityScheduled', NULL, 1798607804517, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2C56116B270D7B15B2C1350B5D58B, 4, 'ActivityCompleted', 'step:2', 1798607805257, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":136}');
INSERT INTO durable_events VALUES (0x01A2C56116B270D7B15B2C1350B5D58B, 5, 'ExecutionCompleted', NULL, 1798607805923, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2C56117DD72B58EA021FD679CF8B0, 1, 'ExecutionStarted', NULL, 1798607804411, 'json', '{"input":{"call":{"activity":"blocking_job","label":"paused"}}}');
INSERT INTO durable_events VALUES (0x01A2C56117DD72B58EA021FD679CF8B0, 2, 'ActivityScheduled', NULL, 1798607804645, 'json', '{"step":1,"name":"blocking_job","input":{"label":"paused","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":"blocking_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2C56119447609BA19DE7429004DDB, 1, 'ExecutionStarted', NULL, 1798607804774, 'json', '{"input":{"try":{"saga":[[{"call":{"does":"fatal"}},{"holds":true,"label":"undo"}]]}}}');
INSERT INTO durable_events VALUES (0x01A2C56119447609BA19DE7429004DDB, 2, 'ActivityScheduled', NULL, 1798607804961, 'json', '{"step":1,"name":"job","input":{"label":"","does":"fatal","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2C56119447609BA19DE7429004DDB, 3, 'ActivityFailed', 'step:1', 1798607805696, 'json', '{"step":1,"error":{"kind":"error","message":"no such account","details":null,"retryable":false},"attempt":1,"interruptions":0,"took_ms":8}');
INSERT INTO durable_events VALUES (0x01A2C56119447609BA19DE7429004DDB, 4, 'TimerScheduled', NULL, 1798607806152, 'json', '{"step":2,"delay_ms":0,"settles_from":1}');
INSERT INTO durable_events VALUES (0x01A2C56119447609BA19DE7429004DDB, 5, 'TimerCompleted', 'step:2', 1798607806799, 'json', '{"step":2}');
INSERT INTO durable_events VALUES (0x01A2C56119447609BA19DE7429004DDB, 6, 'ActivityScheduled', NULL, 1798607807381, 'json', '{"step":3,"name":"job","input":{"label":"undo","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2C5611A6E770C91E265D87B059A24, 1, 'ExecutionStarted', NULL, 1798607805069, 'json', '{"input":{"child":{"id":"child","runs":{"receive":"a"}}}}');
INSERT INTO durable_events VALUES (0x01A2C5611A6E770C91E265D87B059A24, 2, 'ChildScheduled', NULL, 1798607805257, 'json', '{"step":1,"name":"script","id":"child","key":"01a2c561-1ae7-7a45-a990-c174471d96c5","input":{"receive":"a"},"on_parent_close":"cancel"}');
INSERT INTO durable_events VALUES (0x01A2C5611AE77A45A990C174471D96C5, 1, 'ExecutionStarted', NULL, 1798607805257, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2C5611BE673C68A26AA3B170C221F, 1, 'ExecutionStarted', NULL, 1798607805438, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2C5611BE673C68A26AA3B170C221F, 2, 'CancelRequested', 'cancel:1', 1798607806175, 'json', '{"error":{"kind":"cancelled","message":"the run was cancelled","details":null,"retryable":false}}');
INSERT INTO durable_events VALUES (0x01A2C5611BE673C68A26AA3B170C221F, 3, 'ExecutionCancelled', NULL, 1798607806799, 'json', '{}');
INSERT INTO durable_events VALUES (0x01A2C5611D1D76558B7C53208A22469F, 1, 'ExecutionStarted', NULL, 1798607805747, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2C5611D1D76558B7C53208A22469F, 2, 'ExecutionTerminated', NULL, 1798607806626, 'json', '{"reason":"the run was terminated"}');
INSERT INTO durable_events VALUES (0x01A2C5611DE0730C8082D5FFB32E014A, 1, 'ExecutionStarted', NULL, 1798607805946, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2C5611DE0730C8082D5FFB32E014A, 2, 'CancelRequested', 'cancel:1', 1798607814292, 'json', '{"error":{"kind":"cancelled","message":"the run was cancelled","details":null,"retryable":false}}');
INSERT INTO durable_events VALUES (0x01A2C5612020779CA0FBFC9982F3E4FA, 1, 'ExecutionStarted', NULL, 1798607806430, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2C5612020779CA0FBFC9982F3E4FA, 2, 'ValueRecorded', NULL, 1798607807119, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2C5612020779CA0FBFC9982F3E4FA, 3, 'ActivityScheduled', NULL, 1798607807119, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2C5612020779CA0FBFC9982F3E4FA, 4, 'ActivityCompleted', 'step:2', 1798607807736, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":115}');
INSERT INTO durable_events VALUES (0x01A2C5612020779CA0FBFC9982F3E4FA, 5, 'ExecutionCompleted', NULL, 1798607807899, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2C561243074B5B1EFF0DFFB55ADCC, 1, 'ExecutionStarted', NULL, 1798607807567, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2C561243074B5B1EFF0DFFB55ADCC, 2, 'ValueRecorded', NULL, 1798607807809, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"},"id":"greet"},{"does":{"signal":{"name":"go","expect":null,"timeout_ms":null,"continues":false}},"id":"go"},{"does":{"activity":"greet"},"id":"again"}]}}');
INSERT INTO durable_events VALUES (0x01A2C561243074B5B1EFF0DFFB55ADCC, 3, 'ActivityScheduled', NULL, 1798607807809, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2C561243074B5B1EFF0DFFB55ADCC, 4, 'ActivityCompleted', 'step:2', 1798607808267, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":136}');
INSERT INTO durable_events VALUES (0x01A2C56125B073338D5B9C3BE6FC8103, 1, 'ExecutionStarted', NULL, 1798607807935, 'json', '{"input":5}');
INSERT INTO durable_events VALUES (0x01A2C56125B073338D5B9C3BE6FC8103, 2, 'SignalReceived', 'signal:first', 1798607808256, 'json', '{"name":"add","key":"first","payload":2}');
INSERT INTO durable_events VALUES (0x01A2C56125B073338D5B9C3BE6FC8103, 3, 'SignalAnswered', 'answer:first', 1798607808403, 'json', '{"key":"first","answer":2}');
INSERT INTO durable_events VALUES (0x01A2C561268B737DB5AE7440D2A02CFD, 1, 'ExecutionStarted', NULL, 1798607808117, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2C561268B737DB5AE7440D2A02CFD, 2, 'ValueRecorded', NULL, 1798607808403, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2C561268B737DB5AE7440D2A02CFD, 3, 'ActivityScheduled', NULL, 1798607808403, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2C561268B737DB5AE7440D2A02CFD, 4, 'ActivityCompleted', 'step:2', 1798607808927, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":200}');
INSERT INTO durable_events VALUES (0x01A2C561268B737DB5AE7440D2A02CFD, 5, 'ExecutionCompleted', NULL, 1798607809297, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2C561290B76F4B48605804C561D8F, 1, 'ExecutionStarted', NULL, 1798607808841, 'json', '{"input":[5,[]]}');
INSERT INTO durable_events VALUES (0x01A2C561290B76F4B48605804C561D8F, 2, 'SignalReceived', 'signal:01a2c561-2a58-763d-835b-f6507b059086', 1798607809117, 'json', '{"name":"item","key":"01a2c561-2a58-763d-835b-f6507b059086","payload":1}');
INSERT INTO durable_events VALUES (0x01A2C561290B76F4B48605804C561D8F, 3, 'SignalReceived', 'signal:01a2c561-2bad-70aa-8219-8e49ad34ec95', 1798607809454, 'json', '{"name":"item","key":"01a2c561-2bad-70aa-8219-8e49ad34ec95","payload":2}');
INSERT INTO durable_events VALUES (0x01A2C561290B76F4B48605804C561D8F, 4, 'SignalReceived', 'signal:01a2c561-2c64-75b6-b85c-ee9a4f05e837', 1798607809637, 'json', '{"name":"item","key":"01a2c561-2c64-75b6-b85c-ee9a4f05e837","payload":3}');
INSERT INTO durable_events VALUES (0x01A2C561290B76F4B48605804C561D8F, 5, 'SignalReceived', 'signal:01a2c561-2cee-757c-97ab-28aacb762e41', 1798607809777, 'json', '{"name":"item","key":"01a2c561-2cee-757c-97ab-28aacb762e41","payload":4}');
INSERT INTO durable_events VALUES (0x01A2C561290B76F4B48605804C561D8F, 6, 'ExecutionContinued', NULL, 1798607809865, 'json', '{"input":[5,[1,2,3]],"first_step":1,"unreceived":[5],"changes":[]}');
INSERT INTO durable_events VALUES (0x01A2C5612D25743BBEDDF8067206EA0A, 1, 'ExecutionStarted', NULL, 1798607809807, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2C5612D25743BBEDDF8067206EA0A, 2, 'ValueRecorded', NULL, 1798607809932, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2C5612D25743BBEDDF8067206EA0A, 3, 'ActivityScheduled', NULL, 1798607809932, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2C5612D25743BBEDDF8067206EA0A, 4, 'ActivityCompleted', 'step:2', 1798607810673, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":154}');
INSERT INTO durable_events VALUES (0x01A2C5612D25743BBEDDF8067206EA0A, 5, 'ExecutionCompleted', NULL, 1798607811209, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2C56132FE775CAFF088C097536C7F, 1, 'ExecutionStarted', NULL, 1798607811307, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2C56132FE775CAFF088C097536C7F, 2, 'ValueRecorded', NULL, 1798607811766, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2C56132FE775CAFF088C097536C7F, 3, 'ActivityScheduled', NULL, 1798607811766, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2C56132FE775CAFF088C097536C7F, 4, 'ActivityCompleted', 'step:2', 1798607812250, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":117}');
INSERT INTO durable_events VALUES (0x01A2C56132FE775CAFF088C097536C7F, 5, 'ExecutionCompleted', NULL, 1798607812488, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2C56138B3735EAB660C2ED1828CC9, 1, 'ExecutionStarted', NULL, 1798607812688, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2C56138B3735EAB660C2ED1828CC9, 2, 'ValueRecorded', NULL, 1798607813339, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2C56138B3735EAB660C2ED1828CC9, 3, 'ActivityScheduled', NULL, 1798607813339, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2C56138B3735EAB660C2ED1828CC9, 4, 'ActivityCompleted', 'step:2', 1798607813754, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":182}');
INSERT INTO durable_events VALUES (0x01A2C56138B3735EAB660C2ED1828CC9, 5, 'ExecutionCompleted', NULL, 1798607814026, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2C5613FB37378A6908D253DA844B3, 1, 'ExecutionStarted', NULL, 1798607814613, 'json', '{"input":1.10}');
INSERT INTO durable_events VALUES (0x01A2C5614086721DB429D971A3880676, 1, 'ExecutionStarted', NULL, 1798607814791, 'json', '{"input":7}');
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
INSERT INTO durable_gates VALUES ('key', 'limited_job', 1798607804516);
CREATE TABLE `durable_home` (
  `id` bigint(20) NOT NULL,
  `server` varbinary(255) NOT NULL,
  `renewed_at` bigint(20) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_home VALUES (1, 'vm:18792 02fc00000001', 1798607813563);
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
INSERT INTO durable_notices VALUES ('keyed', 'limited_job', 188387331200, 1798607799019);
INSERT INTO durable_notices VALUES ('keyed', 'other_limited_job', 534216902072, 1798607799019);
INSERT INTO durable_notices VALUES ('paused activity', 'blocking_job', 438545814821, 1798607801056);
INSERT INTO durable_notices VALUES ('paused schedule', 'beat', 528682076438, 1798607813509);
INSERT INTO durable_notices VALUES ('priority', '2', 48766457307, 1798607814613);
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
INSERT INTO durable_permits VALUES ('gateway', 'begun', 8591909736216114021, 0, 7452578349288324903, 1000, 1798607806048);
INSERT INTO durable_permits VALUES ('gateway', 'running:key', 4261800088370952652, 5726558763656461431, 7452578349288324903, 0, 0);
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
INSERT INTO durable_queue VALUES (0x01A2C56100C5777FBA628CB312EF6706, 0, 1797861294424895429, 'resume', '!refused', 'script', '', 1798607800757, 2, 0, 0, 1798607800729, 0, 0, 0, 0, 0, '6be3444500000003', '', NULL, NULL, '{"resume":{"seq":4}}');
INSERT INTO durable_queue VALUES (0x01A2C56104E575F6ACD0E27A4C6D3592, 2, 285218777492119585, 'timer', '', '', '', 1798607815027, 2, 0, 0, 1798607813886, 0, 0, 0, 0, 0, '', '', NULL, NULL, '{"settle":{"from":1}}');
INSERT INTO durable_queue VALUES (0x01A2C561060B70B3BEEA1970FF163CA2, 1, 8871573867942101712, 'activity', 'job', 'job', '', 1798607800452, 2, 5726558763656461431, 754924889545689270, 1798607800618, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"apart","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"no_overlap":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"no_overlap":true},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2C561106D73D091EA4C902959C261, 7, 4492986766114555946, 'timer', '', '', '', 1798611403472, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"append":{"TimerCompleted":{"step":7}}}');
INSERT INTO durable_queue VALUES (0x01A2C5611306737A890A782EE7CAC403, 1, 1829752371310426387, 'activity', 'job', 'job', '', 1798611403719, 2, 0, 0, 1798607803548, 1, 0, 0, 0, 0, '', '{"kind":"error","message":"the vendor is down","details":null,"retryable":true}', NULL, NULL, '{"attempt":{"input":{"label":"again","does":"nothing","holds":false,"fails":1,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":3600000,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":3600000,"max_backoff_ms":3600000},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2C56113A775FEAE2D3A1CFE48B3CE, 1, 7516769827771350829, 'activity', 'job', 'job', '', 1798607803527, 2, 5726558763656461431, 6064622611690381869, 1798607803548, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"held","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2C56114B9738CB244694B05C6EBC5, 1, 1647681464212759220, 'activity', 'job', 'job', '', 1798607803916, 2, 5726558763656461431, 6237979521110356712, 1798607804005, 0, 0, 0, 0, 1, '', NULL, '2', NULL, '{"attempt":{"input":{"label":"count","does":{"count_to":4},"holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2C561151B7076BB395C5B8E0D8D98, 1, 745907371520235725, 'activity', 'job', 'job', '', 1798607803916, 2, 5726558763656461431, 6237979521110356712, 1798607804005, 0, 0, 0, 0, 1, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"once","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"at_most_once":true},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2C561167B76D9AB6C93382C5B5E1A, 1, 6463382520092025355, 'activity', 'limited_job', 'limited_job', 'key', 1798607804291, 2, 5726558763656461431, 7452578349288324903, 1798607804516, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"key:1","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2C561167B76D9AB6C93382C5B5E1A, 2, 2739672225972875999, 'activity', '!23eb3814f5025038a759f50ed1f602cb/limited_job', 'limited_job', 'key', 1798607804291, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"key:2","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":2}}');
INSERT INTO durable_queue VALUES (0x01A2C56117DD72B58EA021FD679CF8B0, 1, 7798271053549618688, 'activity', 'blocking_job', 'blocking_job', '', 1798607804645, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"paused","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":"blocking_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2C56119447609BA19DE7429004DDB, 3, 810483940620120425, 'activity', 'job', 'job', '', 1798607807381, 2, 5726558763656461431, 9069431647454443226, 1798607807521, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"undo","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":3}}');
INSERT INTO durable_queue VALUES (0x01A2C5611DE0730C8082D5FFB32E014A, 0, 7773270074778685861, 'resume', 'script', 'script', '', 1798607814292, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"resume":{"seq":2}}');
INSERT INTO durable_queue VALUES (0x01A2C5613FB37378A6908D253DA844B3, 0, 5039048425420170794, 'resume', '!2/sample.echo', 'sample.echo', '', 1798607814613, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"resume":{"seq":1}}');
INSERT INTO durable_queue VALUES (0x01A2C5614086721DB429D971A3880676, 0, 2512158719584070572, 'resume', 'sample.echo', 'sample.echo', '', 1798611414792, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"resume":{"seq":1}}');
INSERT INTO durable_queue VALUES (0x01A2C5614086721DB429D971A3880676, 0, 3420003026519682344, 'timer', '', '', '', 4954371414793, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"append":{"CancelRequested":{"error":{"kind":"deadline","message":"the run passed its deadline of 100years","details":null,"retryable":false}}}}');
CREATE TABLE `durable_receipts` (
  `id` binary(16) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_receipts VALUES (0x01A2C5610ACA75429E3EF6BB5C9C9463);
INSERT INTO durable_receipts VALUES (0x01A2C5611EDA7275B8CB3F0D6DD62B86);
INSERT INTO durable_receipts VALUES (0x01A2C561209B7310A2E464818273D480);
INSERT INTO durable_receipts VALUES (0x01A2C5612FE2749DAA2A9B8B78F98E13);
INSERT INTO durable_receipts VALUES (0x01A2C5613B81771F92C48F18000F6D4D);
INSERT INTO durable_receipts VALUES (0x01A2C5613E907562B78FEAF2AEC83F12);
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
INSERT INTO durable_runs VALUES (0x01A2C56100C5777FBA628CB312EF6706, 'diverged', 'script', 'stalled', 2, 4, 3, 1, 187, 1797861294424895429, 0, '["a"]', '0', '{"kind":"diverged","message":"step 1 is a timer in the journal, but the code asks for the activity \\"job\\": roll the code back, or guard the change with Context::changed","details":null,"retryable":false}', '', 0, NULL, 0, '', 1798607798470, 1798607800757, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C561049A730BA5C15A1FC878B05F, 'beat@2026-12-30T05:16:39.400Z', 'greet', 'completed', 2, 5, 4, 1, 286, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607799449, 1798607800452, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C56104E575F6ACD0E27A4C6D3592, 'settling', 'script', 'running', 2, 5, 3, 1, 666, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607799561, 1798607801618, 4503599627370496, '{"undos":["job"]}');
INSERT INTO durable_runs VALUES (0x01A2C561060B70B3BEEA1970FF163CA2, 'apart', 'script', 'running', 2, 2, 1, 1, 429, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607799837, 1798607800452, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C56107E470B6AE48183B8D6AD5DE, 'unattempted', 'script', 'running', 2, 5, 4, 1, 457, 0, 0, '["a"]', '', '', '', 0, NULL, 0, '', 1798607800327, 1798607801488, 1798607800657, '');
INSERT INTO durable_runs VALUES (0x01A2C561094B763094418C7ADBDBAB7A, 'beat@2026-12-30T05:16:40.600Z', 'greet', 'completed', 2, 5, 4, 1, 286, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607800635, 1798607801488, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C5610CE9725DBB496D3AFCF22EC5, 'completed', 'script', 'completed', 2, 8, 7, 1, 1019, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607801591, 1798607803471, 1798607802750, '');
INSERT INTO durable_runs VALUES (0x01A2C5610D3E7758A3B6E2B03F5852A1, 'beat@2026-12-30T05:16:41.600Z', 'greet', 'completed', 2, 5, 4, 1, 286, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607801657, 1798607802748, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C5610E1F7556B457FA8B62543C12, 'failed', 'script', 'failed', 2, 8, 6, 1, 1267, 0, 0, '[]', '', '{"kind":"error","message":"the vendor is down","details":null,"retryable":true}', '', 0, NULL, 0, '', 1798607801940, 1798607811568, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C5610F59724DA39AFFEBCDD3C0F9, 'stalled', 'script', 'stalled', 2, 2, 1, 1, 450, 0, 0, '[]', '1', '{"kind":"error","message":"the activity \\"job\\" has no attempts left, and waits for durable retry: the vendor is down","details":null,"retryable":true}', '', 0, NULL, 0, '', 1798607802213, 1798607803207, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C561106D73D091EA4C902959C261, 'sleeping', 'script', 'running', 2, 9, 8, 1, 970, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607802510, 1798607803471, 1798611403472, '');
INSERT INTO durable_runs VALUES (0x01A2C5611219721F8E58E7ABD8411E79, 'waiting', 'script', 'running', 2, 2, 2, 1, 120, 0, 0, '["a"]', '', '', '', 0, NULL, 0, '', 1798607802935, 1798607807516, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C561128570389F8C74D265FA32E1, 'beat@2026-12-30T05:16:42.800Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607802964, 1798607803718, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C5611306737A890A782EE7CAC403, 'backing-off', 'script', 'running', 2, 2, 1, 1, 409, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607803161, 1798607803527, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C56113A775FEAE2D3A1CFE48B3CE, 'held', 'script', 'running', 2, 2, 1, 1, 373, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607803310, 1798607803527, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C56114B9738CB244694B05C6EBC5, 'checkpointed', 'script', 'running', 2, 2, 1, 1, 390, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607803586, 1798607803916, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C561151B7076BB395C5B8E0D8D98, 'at-most-once', 'script', 'running', 2, 2, 1, 1, 420, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607803704, 1798607803916, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C561167B76D9AB6C93382C5B5E1A, 'limited', 'script', 'running', 2, 3, 1, 1, 871, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607804063, 1798607804291, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C56116B270D7B15B2C1350B5D58B, 'beat@2026-12-30T05:16:44Z', 'greet', 'completed', 2, 5, 4, 1, 286, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607804081, 1798607805923, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C56117DD72B58EA021FD679CF8B0, 'paused', 'script', 'running', 2, 2, 1, 1, 410, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607804411, 1798607804645, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C56119447609BA19DE7429004DDB, 'undoing', 'script', 'running', 2, 6, 5, 1, 919, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607804774, 1798607807381, 4503599627370496, '{"undos":["job"]}');
INSERT INTO durable_runs VALUES (0x01A2C5611A6E770C91E265D87B059A24, 'parent', 'script', 'running', 2, 2, 1, 1, 192, 0, 1, '[]', '', '', '', 0, NULL, 0, '', 1798607805069, 1798607805257, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C5611AE77A45A990C174471D96C5, 'child', 'script', 'running', 2, 1, 1, 1, 25, 0, 0, '["a"]', '', '', '', 0, 0x01A2C5611A6E770C91E265D87B059A24, 1, '"cancel"', 1798607805257, 1798607805923, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C5611BE673C68A26AA3B170C221F, 'cancelled', 'script', 'cancelled', 2, 3, 2, 1, 124, 0, 0, '[]', '', '{"kind":"cancelled","message":"the run was cancelled","details":null,"retryable":false}', '', 0, NULL, 0, '', 1798607805438, 1798607806799, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C5611D1D76558B7C53208A22469F, 'terminated', 'script', 'terminated', 2, 2, 1, 1, 60, 0, 0, '["a"]', '', '{"kind":"terminated","message":"the run was terminated","details":null,"retryable":false}', '', 0, NULL, 0, '', 1798607805747, 1798607806626, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C5611DE0730C8082D5FFB32E014A, 'cancelling', 'script', 'running', 2, 2, 1, 1, 122, 7773270074778685861, 0, '["a"]', '', '', '', 0, NULL, 0, '', 1798607805946, 1798607814292, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C5612020779CA0FBFC9982F3E4FA, 'beat@2026-12-30T05:16:46.400Z', 'greet', 'completed', 2, 5, 4, 1, 286, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607806430, 1798607807899, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C561243074B5B1EFF0DFFB55ADCC, 'filed', 'filed', 'running', 2, 4, 4, 1, 418, 0, 0, '["go"]', '', '', '', 0, NULL, 0, '', 1798607807567, 1798607808403, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C56125B073338D5B9C3BE6FC8103, 'counter', 'counter', 'running', 2, 3, 2, 1, 77, 0, 0, '["add"]', '', '', '', 0, NULL, 0, '', 1798607807935, 1798607808403, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C561268B737DB5AE7440D2A02CFD, 'beat@2026-12-30T05:16:48Z', 'greet', 'completed', 2, 5, 4, 1, 286, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607808117, 1798607809297, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C561290B76F4B48605804C561D8F, 'continued', 'collect', 'running', 2, 6, 6, 6, 66, 0, 0, '["item"]', '', '', '', 0, NULL, 0, '', 1798607808841, 1798607810199, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C5612D25743BBEDDF8067206EA0A, 'beat@2026-12-30T05:16:49.800Z', 'greet', 'completed', 2, 5, 4, 1, 286, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607809807, 1798607811209, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C56132FE775CAFF088C097536C7F, 'beat@2026-12-30T05:16:51.200Z', 'greet', 'completed', 2, 5, 4, 1, 286, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607811307, 1798607812488, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C56138B3735EAB660C2ED1828CC9, 'beat@2026-12-30T05:16:52.600Z', 'greet', 'completed', 2, 5, 4, 1, 286, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607812688, 1798607814026, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C5613FB37378A6908D253DA844B3, 'queued', 'sample.echo', 'running', 2, 1, 0, 1, 14, 5039048425420170794, 0, '[]', '', '', 'trace', 2, NULL, 0, '', 1798607814613, 1798607814613, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2C5614086721DB429D971A3880676, 'delayed', 'sample.echo', 'running', 2, 1, 0, 1, 11, 2512158719584070572, 0, '[]', '', '', '', 0, NULL, 0, '', 1798607814791, 1798607814791, 4954371414793, '');
CREATE TABLE `durable_schedules` (
  `name` varbinary(255) NOT NULL,
  `next_at` bigint(20) NOT NULL,
  `last_at` bigint(20) NOT NULL,
  `definition` longtext NOT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_schedules VALUES ('beat', 1798607814200, 1798607812600, '{"workflow":"greet","input":null,"when":{"every_ms":200},"timezone":null,"overlap":"skip","catch_up":"latest","priority":0}');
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
INSERT INTO durable_stragglers VALUES (0x01A2C56104E575F6ACD0E27A4C6D3592, 1, 3231840368425514358, 5726558763656461431, 0, 'blocking_job', 1798607801618);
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
INSERT INTO durable_tallies VALUES (122337348649397831, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798607803161);
INSERT INTO durable_tallies VALUES (127675694383813317, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798607803704);
INSERT INTO durable_tallies VALUES (194805795218794090, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798607798470);
INSERT INTO durable_tallies VALUES (329094285992157942, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798607814026);
INSERT INTO durable_tallies VALUES (560345664249557044, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798607808841);
INSERT INTO durable_tallies VALUES (597912661742792339, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798607805069);
INSERT INTO durable_tallies VALUES (682565533505240064, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1798607800657);
INSERT INTO durable_tallies VALUES (772086726150368094, -1, 1, 0, 0, 0, 0, 0, 0, 0, 1798607800757);
INSERT INTO durable_tallies VALUES (782203149177276313, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1798607798528);
INSERT INTO durable_tallies VALUES (967782492117633459, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798607809297);
INSERT INTO durable_tallies VALUES (1269975345705937321, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798607802213);
INSERT INTO durable_tallies VALUES (1394263277316878621, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798607807935);
INSERT INTO durable_tallies VALUES (1503697558053712665, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1798607801618);
INSERT INTO durable_tallies VALUES (1533971499443773765, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798607814613);
INSERT INTO durable_tallies VALUES (1646933037508651387, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798607803310);
INSERT INTO durable_tallies VALUES (1734415437290988491, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798607801488);
INSERT INTO durable_tallies VALUES (1878527004278652582, 0, 0, 0, 0, 0, 0, -1, 0, 0, 1798607803017);
INSERT INTO durable_tallies VALUES (1909170876823938471, -1, 0, 0, 1, 0, 0, 0, 0, 1, 1798607811568);
INSERT INTO durable_tallies VALUES (2162954877386746479, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798607806430);
INSERT INTO durable_tallies VALUES (2198092041431862855, -1, 0, 1, 0, 0, 0, 1, 1, 0, 1798607802748);
INSERT INTO durable_tallies VALUES (2516774835157560065, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798607801940);
INSERT INTO durable_tallies VALUES (2569490563172319271, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798607799561);
INSERT INTO durable_tallies VALUES (3007596159776695832, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798607799837);
INSERT INTO durable_tallies VALUES (3075800016601372546, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798607800327);
INSERT INTO durable_tallies VALUES (3113751807528750585, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798607812488);
INSERT INTO durable_tallies VALUES (3270847766732099073, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798607800635);
INSERT INTO durable_tallies VALUES (3390465112053523003, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798607805438);
INSERT INTO durable_tallies VALUES (3550013846596691792, -1, 0, 0, 0, 0, 1, 0, 0, 0, 1798607806626);
INSERT INTO durable_tallies VALUES (4099362175694336951, 0, 0, 0, 0, 0, 0, -1, 0, 0, 1798607798605);
INSERT INTO durable_tallies VALUES (4588611157354007563, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798607809807);
INSERT INTO durable_tallies VALUES (4647436349649876161, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798607802510);
INSERT INTO durable_tallies VALUES (4766480779383692324, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1798607806152);
INSERT INTO durable_tallies VALUES (4904565261230126832, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798607812688);
INSERT INTO durable_tallies VALUES (5060009957861156950, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798607799449);
INSERT INTO durable_tallies VALUES (5072763571630596509, -1, 0, 1, 0, 0, 0, 1, 1, 0, 1798607803471);
INSERT INTO durable_tallies VALUES (5098072180221564963, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798607802935);
INSERT INTO durable_tallies VALUES (5696713353210457447, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798607803586);
INSERT INTO durable_tallies VALUES (5955996180029339353, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798607804411);
INSERT INTO durable_tallies VALUES (6294299777803272002, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798607804081);
INSERT INTO durable_tallies VALUES (6303518379047622069, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798607801657);
INSERT INTO durable_tallies VALUES (6339253030962479574, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798607807567);
INSERT INTO durable_tallies VALUES (6423021045770326619, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798607805257);
INSERT INTO durable_tallies VALUES (6472467718775826994, -2, 1, 0, 1, 0, 0, 0, 0, 1, 1798607803207);
INSERT INTO durable_tallies VALUES (6805358637473959071, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798607803718);
INSERT INTO durable_tallies VALUES (7011203374234740341, -1, 0, 0, 0, 1, 0, -1, 0, 0, 1798607806799);
INSERT INTO durable_tallies VALUES (7215316756777476880, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798607805946);
INSERT INTO durable_tallies VALUES (7218282927000091668, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798607807899);
INSERT INTO durable_tallies VALUES (7263008298500853252, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798607804063);
INSERT INTO durable_tallies VALUES (7445857532869818184, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798607802964);
INSERT INTO durable_tallies VALUES (7648517703437272521, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798607801591);
INSERT INTO durable_tallies VALUES (7765913116813630778, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798607805747);
INSERT INTO durable_tallies VALUES (7920416570352742431, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798607811209);
INSERT INTO durable_tallies VALUES (7993565223774165662, 1, 0, 0, 0, 0, 0, 1, 0, 0, 1798607814791);
INSERT INTO durable_tallies VALUES (8290999928786656448, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1798607810534);
INSERT INTO durable_tallies VALUES (8371084949883354283, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798607808117);
INSERT INTO durable_tallies VALUES (8553592148352800104, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798607805923);
INSERT INTO durable_tallies VALUES (8558387800400732702, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798607804774);
INSERT INTO durable_tallies VALUES (8694598815320863981, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798607811307);
INSERT INTO durable_tallies VALUES (8920285885585170141, 0, 0, 0, 0, 0, 0, -1, 0, 0, 1798607801043);
INSERT INTO durable_tallies VALUES (9107866048067719188, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798607800452);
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
INSERT INTO durable_workers VALUES (5726558763656461431, 'old-host', 31151, 'all', 'new', '[["workflow","calls_command"],["workflow","cart"],["workflow","collect"],["workflow","counter"],["workflow","filed"],["workflow","filler"],["workflow","greet"],["workflow","new_script"],["workflow","payer"],["workflow","sample.chain"],["workflow","sample.echo"],["workflow","sample.fanout"],["workflow","sample.order"],["workflow","script"],["workflow","summer"],["workflow","talker"],["schedule","beat"],["activity","blocking_job"],["activity","fill"],["activity","greet"],["activity","job"],["activity","limited_job"],["activity","other_limited_job"],["activity","pay"],["activity","price"],["activity","sample.add_one"],["activity","sample.charge"],["activity","sample.refund"],["activity","sample.release"],["activity","sample.reserve"],["activity","sample.return_input"],["activity","sample.ship"],["activity","sum"],["activity","talk"]]', 0, 0, 1798607799159, 3000, NULL, '{"schedules":{"beat":{"workflow":"greet","input":null,"when":{"every_ms":200},"timezone":null,"overlap":"skip","catch_up":"latest","priority":0}},"limits":{"gateway":{"overall":{"concurrency":null,"rate":{"attempts":100,"period_ms":1000}},"per_key":{"concurrency":1,"rate":null}}},"signals":{"filed":["go"],"greet":[]},"file":3796475683}');
