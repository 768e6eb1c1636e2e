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
INSERT INTO durable_events VALUES (0x01A2AF16EF01745FB76321D660E71257, 1, 'ExecutionStarted', NULL, 1798233845506, 'json', '{"input":{"seq":[{"deploy":[{"sleep":0},{"call":{"label":"new"}}]},{"receive":"a"}]}}');
INSERT INTO durable_events VALUES (0x01A2AF16EF01745FB76321D660E71257, 2, 'TimerScheduled', NULL, 1798233845900, 'json', '{"step":1,"delay_ms":0}');
INSERT INTO durable_events VALUES (0x01A2AF16EF01745FB76321D660E71257, 3, 'TimerCompleted', 'step:1', 1798233846159, 'json', '{"step":1}');
INSERT INTO durable_events VALUES (0x01A2AF16EF01745FB76321D660E71257, 4, 'SignalReceived', 'signal:01a2af16-f60c-704e-9be0-c97cf4a78a02', 1798233847311, 'json', '{"name":"a","key":"01a2af16-f60c-704e-9be0-c97cf4a78a02","payload":1}');
INSERT INTO durable_events VALUES (0x01A2AF16F5EA70708DFB5F0CD3040B54, 1, 'ExecutionStarted', NULL, 1798233847203, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2AF16F5EA70708DFB5F0CD3040B54, 2, 'ValueRecorded', NULL, 1798233847958, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2AF16F5EA70708DFB5F0CD3040B54, 3, 'ActivityScheduled', NULL, 1798233847958, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2AF16F5EA70708DFB5F0CD3040B54, 4, 'ActivityCompleted', 'step:2', 1798233848575, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":120}');
INSERT INTO durable_events VALUES (0x01A2AF16F5EA70708DFB5F0CD3040B54, 5, 'ExecutionCompleted', NULL, 1798233849226, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2AF16F88A7278A7DD26DB39612AAC, 1, 'ExecutionStarted', NULL, 1798233847946, 'json', '{"input":{"seq":[{"call":{"label":"é\\n\'\\\\"}},{"catch":{"does":"decline"}},{"sleep":1}]}}');
INSERT INTO durable_events VALUES (0x01A2AF16F88A7278A7DD26DB39612AAC, 2, 'ActivityScheduled', NULL, 1798233848367, 'json', '{"step":1,"name":"job","input":{"label":"é\\n\'\\\\","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2AF16F88A7278A7DD26DB39612AAC, 3, 'ActivityCompleted', 'step:1', 1798233848884, 'json', '{"step":1,"result":"é\\n\'\\\\","attempt":1,"interruptions":0,"took_ms":28}');
INSERT INTO durable_events VALUES (0x01A2AF16F88A7278A7DD26DB39612AAC, 4, 'ActivityScheduled', NULL, 1798233849671, 'json', '{"step":2,"name":"job","input":{"label":"","does":"decline","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2AF16F88A7278A7DD26DB39612AAC, 5, 'ActivityFailed', 'step:2', 1798233850585, 'json', '{"step":2,"error":{"kind":"typed","message":"{\\"code\\":51}","details":{"code":51},"retryable":false},"attempt":1,"interruptions":0,"took_ms":14}');
INSERT INTO durable_events VALUES (0x01A2AF16F88A7278A7DD26DB39612AAC, 6, 'TimerScheduled', NULL, 1798233851147, 'json', '{"step":3,"delay_ms":1}');
INSERT INTO durable_events VALUES (0x01A2AF16F88A7278A7DD26DB39612AAC, 7, 'TimerCompleted', 'step:3', 1798233851767, 'json', '{"step":3}');
INSERT INTO durable_events VALUES (0x01A2AF16F88A7278A7DD26DB39612AAC, 8, 'ExecutionCompleted', NULL, 1798233852599, 'json', '{"result":["é\\n\'\\\\",51,null]}');
INSERT INTO durable_events VALUES (0x01A2AF16F9B570709A6729DCA8D3E614, 1, 'ExecutionStarted', NULL, 1798233848253, 'json', '{"input":{"call":{"attempts":1,"does":"fail_until_open","label":"failed","stalls":false}}}');
INSERT INTO durable_events VALUES (0x01A2AF16F9B570709A6729DCA8D3E614, 2, 'ActivityScheduled', NULL, 1798233848733, 'json', '{"step":1,"name":"job","input":{"label":"failed","does":"fail_until_open","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":1,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":1,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2AF16F9B570709A6729DCA8D3E614, 3, 'ActivityFailed', 'step:1', 1798233849226, 'json', '{"step":1,"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"attempt":1,"interruptions":0,"took_ms":11}');
INSERT INTO durable_events VALUES (0x01A2AF16F9B570709A6729DCA8D3E614, 4, 'ExecutionFailed', NULL, 1798233849875, 'json', '{"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"retry":{"step":1}}');
INSERT INTO durable_events VALUES (0x01A2AF16F9B570709A6729DCA8D3E614, 5, 'ExecutionRetried', NULL, 1798233857729, 'json', '{}');
INSERT INTO durable_events VALUES (0x01A2AF16F9B570709A6729DCA8D3E614, 6, 'ActivityScheduled', NULL, 1798233857729, 'json', '{"step":2,"name":"job","input":{"label":"failed","does":"fail_until_open","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":1,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":1,"backoff_ms":1,"max_backoff_ms":1},"succeeds":1}');
INSERT INTO durable_events VALUES (0x01A2AF16F9B570709A6729DCA8D3E614, 7, 'ActivityFailed', 'step:2', 1798233858000, 'json', '{"step":2,"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"attempt":1,"interruptions":0,"took_ms":4}');
INSERT INTO durable_events VALUES (0x01A2AF16F9B570709A6729DCA8D3E614, 8, 'ExecutionFailed', NULL, 1798233858246, 'json', '{"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"retry":{"step":2}}');
INSERT INTO durable_events VALUES (0x01A2AF16FAFA7757A84889F0588A30A1, 1, 'ExecutionStarted', NULL, 1798233848584, 'json', '{"input":{"call":{"attempts":1,"does":"fail_until_open","label":"stalled","stalls":true}}}');
INSERT INTO durable_events VALUES (0x01A2AF16FAFA7757A84889F0588A30A1, 2, 'ActivityScheduled', NULL, 1798233848884, 'json', '{"step":1,"name":"job","input":{"label":"stalled","does":"fail_until_open","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":1,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":true},"policy":{"attempts":1,"backoff_ms":1,"max_backoff_ms":1,"stall_when_exhausted":true}}');
INSERT INTO durable_events VALUES (0x01A2AF16FBEC7661A7C4ADE5CB2FEC3E, 1, 'ExecutionStarted', NULL, 1798233848817, 'json', '{"input":{"seq":["record",{"sleep":3600000}]}}');
INSERT INTO durable_events VALUES (0x01A2AF16FBEC7661A7C4ADE5CB2FEC3E, 2, 'ValueRecorded', NULL, 1798233849226, 'json', '{"step":1,"name":"now","value":1798233849021}');
INSERT INTO durable_events VALUES (0x01A2AF16FBEC7661A7C4ADE5CB2FEC3E, 3, 'ValueRecorded', NULL, 1798233849226, 'json', '{"step":2,"name":"pid","value":19830}');
INSERT INTO durable_events VALUES (0x01A2AF16FBEC7661A7C4ADE5CB2FEC3E, 4, 'ValueRecorded', NULL, 1798233849226, 'json', '{"step":3,"name":"nothing","value":1}');
INSERT INTO durable_events VALUES (0x01A2AF16FBEC7661A7C4ADE5CB2FEC3E, 5, 'ValueRecorded', NULL, 1798233849226, 'json', '{"step":4,"name":"random","value":4791819415881528064}');
INSERT INTO durable_events VALUES (0x01A2AF16FBEC7661A7C4ADE5CB2FEC3E, 6, 'ValueRecorded', NULL, 1798233849226, 'json', '{"step":5,"name":"uuid","value":"b5020687-db3d-4136-af75-535e45705d47"}');
INSERT INTO durable_events VALUES (0x01A2AF16FBEC7661A7C4ADE5CB2FEC3E, 7, 'ActivityScheduled', NULL, 1798233849226, 'json', '{"step":6,"name":"job","input":{"label":"{\\"nothing\\":1,\\"now\\":1798233849021,\\"pid\\":19830,\\"random\\":4791819415881528064,\\"uuid\\":\\"b5020687-db3d-4136-af75-535e45705d47\\"}","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2AF16FBEC7661A7C4ADE5CB2FEC3E, 8, 'ActivityCompleted', 'step:6', 1798233849875, 'json', '{"step":6,"result":"{\\"nothing\\":1,\\"now\\":1798233849021,\\"pid\\":19830,\\"random\\":4791819415881528064,\\"uuid\\":\\"b5020687-db3d-4136-af75-535e45705d47\\"}","attempt":1,"interruptions":0,"took_ms":14}');
INSERT INTO durable_events VALUES (0x01A2AF16FBEC7661A7C4ADE5CB2FEC3E, 9, 'TimerScheduled', NULL, 1798233850322, 'json', '{"step":7,"delay_ms":3600000}');
INSERT INTO durable_events VALUES (0x01A2AF16FD13743B903F92FDBBCB9AB8, 1, 'ExecutionStarted', NULL, 1798233849111, 'json', '{"input":{"seq":[{"receive":"a"},{"receive":"b"}]}}');
INSERT INTO durable_events VALUES (0x01A2AF16FD13743B903F92FDBBCB9AB8, 2, 'SignalReceived', 'signal:01a2af17-0fa2-7371-848a-e6dbc2ada7d7', 1798233853863, 'json', '{"name":"b","key":"01a2af17-0fa2-7371-848a-e6dbc2ada7d7","payload":2}');
INSERT INTO durable_events VALUES (0x01A2AF16FE1073F0A3A2C2620073E8CD, 1, 'ExecutionStarted', NULL, 1798233849361, 'json', '{"input":{"call":{"backoff_ms":3600000,"fails":1,"label":"again"}}}');
INSERT INTO durable_events VALUES (0x01A2AF16FE1073F0A3A2C2620073E8CD, 2, 'ActivityScheduled', NULL, 1798233849875, 'json', '{"step":1,"name":"job","input":{"label":"again","does":"nothing","holds":false,"fails":1,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":3600000,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":3600000,"max_backoff_ms":3600000}}');
INSERT INTO durable_events VALUES (0x01A2AF16FEAD70C9AF41BFA21ADA9A7B, 1, 'ExecutionStarted', NULL, 1798233849435, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2AF16FEAD70C9AF41BFA21ADA9A7B, 2, 'ValueRecorded', NULL, 1798233850112, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2AF16FEAD70C9AF41BFA21ADA9A7B, 3, 'ActivityScheduled', NULL, 1798233850112, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2AF16FEAD70C9AF41BFA21ADA9A7B, 4, 'ActivityCompleted', 'step:2', 1798233850585, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":59}');
INSERT INTO durable_events VALUES (0x01A2AF16FEAD70C9AF41BFA21ADA9A7B, 5, 'ExecutionCompleted', NULL, 1798233851147, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2AF16FF3E750C8338B7B16AE5670C, 1, 'ExecutionStarted', NULL, 1798233849665, 'json', '{"input":{"call":{"holds":true,"label":"held"}}}');
INSERT INTO durable_events VALUES (0x01A2AF16FF3E750C8338B7B16AE5670C, 2, 'ActivityScheduled', NULL, 1798233850112, 'json', '{"step":1,"name":"job","input":{"label":"held","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2AF17003877CC8B554614A4E2B398, 1, 'ExecutionStarted', NULL, 1798233849913, 'json', '{"input":{"call":{"does":{"count_to":4},"label":"count"}}}');
INSERT INTO durable_events VALUES (0x01A2AF17003877CC8B554614A4E2B398, 2, 'ActivityScheduled', NULL, 1798233850322, 'json', '{"step":1,"name":"job","input":{"label":"count","does":{"count_to":4},"holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2AF17016B7512824A4700269C78F7, 1, 'ExecutionStarted', NULL, 1798233850221, 'json', '{"input":{"try":{"call":{"at_most_once":true,"holds":true,"label":"once"}}}}');
INSERT INTO durable_events VALUES (0x01A2AF17016B7512824A4700269C78F7, 2, 'ActivityScheduled', NULL, 1798233851147, 'json', '{"step":1,"name":"job","input":{"label":"once","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"at_most_once":true}}');
INSERT INTO durable_events VALUES (0x01A2AF1702DD73C288D0A769F233C770, 1, 'ExecutionStarted', NULL, 1798233850598, 'json', '{"input":{"all":[{"call":{"activity":"limited_job","holds":true,"label":"key:1"}},{"call":{"activity":"limited_job","holds":true,"label":"key:2"}}]}}');
INSERT INTO durable_events VALUES (0x01A2AF1702DD73C288D0A769F233C770, 2, 'ActivityScheduled', NULL, 1798233850922, 'json', '{"step":1,"name":"limited_job","input":{"label":"key:1","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"limit_key":"key"}');
INSERT INTO durable_events VALUES (0x01A2AF1702DD73C288D0A769F233C770, 3, 'ActivityScheduled', NULL, 1798233850922, 'json', '{"step":2,"name":"limited_job","input":{"label":"key:2","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"limit_key":"key"}');
INSERT INTO durable_events VALUES (0x01A2AF1703E3719EA3007D4D53B83A52, 1, 'ExecutionStarted', NULL, 1798233850856, 'json', '{"input":{"call":{"activity":"blocking_job","label":"paused"}}}');
INSERT INTO durable_events VALUES (0x01A2AF1703E3719EA3007D4D53B83A52, 2, 'ActivityScheduled', NULL, 1798233851147, 'json', '{"step":1,"name":"blocking_job","input":{"label":"paused","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":"blocking_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2AF1704F07654B6CE26E2C342EAB4, 1, 'ExecutionStarted', NULL, 1798233851127, 'json', '{"input":{"try":{"saga":[[{"call":{"does":"fatal"}},{"holds":true,"label":"undo"}]]}}}');
INSERT INTO durable_events VALUES (0x01A2AF1704F07654B6CE26E2C342EAB4, 2, 'ActivityScheduled', NULL, 1798233851450, 'json', '{"step":1,"name":"job","input":{"label":"","does":"fatal","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2AF1704F07654B6CE26E2C342EAB4, 3, 'ActivityFailed', 'step:1', 1798233852599, 'json', '{"step":1,"error":{"kind":"error","message":"no such account","details":null,"retryable":false},"attempt":1,"interruptions":0,"took_ms":6}');
INSERT INTO durable_events VALUES (0x01A2AF1704F07654B6CE26E2C342EAB4, 4, 'ActivityScheduled', NULL, 1798233853212, 'json', '{"step":2,"name":"job","input":{"label":"undo","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2AF170601734A8271B899797283F4, 1, 'ExecutionStarted', NULL, 1798233851396, 'json', '{"input":{"child":{"id":"child","runs":{"receive":"a"}}}}');
INSERT INTO durable_events VALUES (0x01A2AF170601734A8271B899797283F4, 2, 'ChildScheduled', NULL, 1798233852205, 'json', '{"step":1,"name":"script","id":"child","key":"01a2af17-0787-7af4-97a8-ce293662b1b9","input":{"receive":"a"},"on_parent_close":"cancel"}');
INSERT INTO durable_events VALUES (0x01A2AF17066573309CFE16C1B83BD37D, 1, 'ExecutionStarted', NULL, 1798233851430, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2AF17066573309CFE16C1B83BD37D, 2, 'ValueRecorded', NULL, 1798233852205, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2AF17066573309CFE16C1B83BD37D, 3, 'ActivityScheduled', NULL, 1798233852205, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2AF17066573309CFE16C1B83BD37D, 4, 'ActivityCompleted', 'step:2', 1798233853212, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":180}');
INSERT INTO durable_events VALUES (0x01A2AF17066573309CFE16C1B83BD37D, 5, 'ExecutionCompleted', NULL, 1798233853962, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2AF1707877AF497A8CE293662B1B9, 1, 'ExecutionStarted', NULL, 1798233852205, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2AF17079A777AA84EAD4268EF024F, 1, 'ExecutionStarted', NULL, 1798233851809, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2AF17079A777AA84EAD4268EF024F, 2, 'CancelRequested', 'cancel:1', 1798233853094, 'json', '{"error":{"kind":"cancelled","message":"the run was cancelled","details":null,"retryable":false}}');
INSERT INTO durable_events VALUES (0x01A2AF17079A777AA84EAD4268EF024F, 3, 'ExecutionCancelled', NULL, 1798233853962, 'json', '{}');
INSERT INTO durable_events VALUES (0x01A2AF1708E5754D91EC40A01732AD52, 1, 'ExecutionStarted', NULL, 1798233852134, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2AF1708E5754D91EC40A01732AD52, 2, 'ExecutionTerminated', NULL, 1798233853506, 'json', '{"reason":"the run was terminated"}');
INSERT INTO durable_events VALUES (0x01A2AF170ABC72509FEBAB4F742C26BD, 1, 'ExecutionStarted', NULL, 1798233852605, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2AF170ABC72509FEBAB4F742C26BD, 2, 'CancelRequested', 'cancel:1', 1798233860431, 'json', '{"error":{"kind":"cancelled","message":"the run was cancelled","details":null,"retryable":false}}');
INSERT INTO durable_events VALUES (0x01A2AF1710E87715A6550F2BFD5B00D1, 1, 'ExecutionStarted', NULL, 1798233854187, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2AF1710E87715A6550F2BFD5B00D1, 2, 'ValueRecorded', NULL, 1798233854557, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"},"id":"greet"},{"does":{"signal":{"name":"go","expect":null,"timeout_ms":null,"continues":false}},"id":"go"},{"does":{"activity":"greet"},"id":"again"}]}}');
INSERT INTO durable_events VALUES (0x01A2AF1710E87715A6550F2BFD5B00D1, 3, 'ActivityScheduled', NULL, 1798233854557, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2AF1710E87715A6550F2BFD5B00D1, 4, 'ActivityCompleted', 'step:2', 1798233855255, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":121}');
INSERT INTO durable_events VALUES (0x01A2AF1711B674C9B10C2DDF0DFA0499, 1, 'ExecutionStarted', NULL, 1798233854265, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2AF1711B674C9B10C2DDF0DFA0499, 2, 'ValueRecorded', NULL, 1798233855506, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2AF1711B674C9B10C2DDF0DFA0499, 3, 'ActivityScheduled', NULL, 1798233855506, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2AF1711B674C9B10C2DDF0DFA0499, 4, 'ActivityCompleted', 'step:2', 1798233856170, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":126}');
INSERT INTO durable_events VALUES (0x01A2AF1711B674C9B10C2DDF0DFA0499, 5, 'ExecutionCompleted', NULL, 1798233856918, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2AF1711E575DB89917027E0439775, 1, 'ExecutionStarted', NULL, 1798233854442, 'json', '{"input":5}');
INSERT INTO durable_events VALUES (0x01A2AF1711E575DB89917027E0439775, 2, 'SignalReceived', 'signal:first', 1798233854758, 'json', '{"name":"add","key":"first","payload":2}');
INSERT INTO durable_events VALUES (0x01A2AF1711E575DB89917027E0439775, 3, 'SignalAnswered', 'answer:first', 1798233855255, 'json', '{"key":"first","answer":2}');
INSERT INTO durable_events VALUES (0x01A2AF17176C7380839B47B80C864A2A, 1, 'ExecutionStarted', NULL, 1798233855857, 'json', '{"input":[5,[]]}');
INSERT INTO durable_events VALUES (0x01A2AF17176C7380839B47B80C864A2A, 2, 'SignalReceived', 'signal:01a2af17-18e2-726c-8db8-9f9b91f11857', 1798233856231, 'json', '{"name":"item","key":"01a2af17-18e2-726c-8db8-9f9b91f11857","payload":1}');
INSERT INTO durable_events VALUES (0x01A2AF17176C7380839B47B80C864A2A, 3, 'SignalReceived', 'signal:01a2af17-1a0a-746b-8bc6-30ee70374e01', 1798233856531, 'json', '{"name":"item","key":"01a2af17-1a0a-746b-8bc6-30ee70374e01","payload":2}');
INSERT INTO durable_events VALUES (0x01A2AF17176C7380839B47B80C864A2A, 4, 'SignalReceived', 'signal:01a2af17-1ade-747e-8906-b7ef36b4fdc4', 1798233856741, 'json', '{"name":"item","key":"01a2af17-1ade-747e-8906-b7ef36b4fdc4","payload":3}');
INSERT INTO durable_events VALUES (0x01A2AF17176C7380839B47B80C864A2A, 5, 'ExecutionContinued', NULL, 1798233856918, 'json', '{"input":[5,[1,2,3]],"first_step":1,"unreceived":[],"changes":[]}');
INSERT INTO durable_events VALUES (0x01A2AF17176C7380839B47B80C864A2A, 6, 'SignalReceived', 'signal:01a2af17-1c0d-7202-ae0f-1974724f73d2', 1798233857041, 'json', '{"name":"item","key":"01a2af17-1c0d-7202-ae0f-1974724f73d2","payload":4}');
INSERT INTO durable_events VALUES (0x01A2AF171CFF737FA89D5DC62FF1E188, 1, 'ExecutionStarted', NULL, 1798233857241, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2AF171CFF737FA89D5DC62FF1E188, 2, 'ValueRecorded', NULL, 1798233857778, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2AF171CFF737FA89D5DC62FF1E188, 3, 'ActivityScheduled', NULL, 1798233857778, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2AF171CFF737FA89D5DC62FF1E188, 4, 'ActivityCompleted', 'step:2', 1798233858135, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":67}');
INSERT INTO durable_events VALUES (0x01A2AF171CFF737FA89D5DC62FF1E188, 5, 'ExecutionCompleted', NULL, 1798233858374, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2AF17226176DBB78B26DF53016DD6, 1, 'ExecutionStarted', NULL, 1798233858625, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2AF17226176DBB78B26DF53016DD6, 2, 'ValueRecorded', NULL, 1798233858972, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2AF17226176DBB78B26DF53016DD6, 3, 'ActivityScheduled', NULL, 1798233858972, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2AF17226176DBB78B26DF53016DD6, 4, 'ActivityCompleted', 'step:2', 1798233859441, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":77}');
INSERT INTO durable_events VALUES (0x01A2AF17226176DBB78B26DF53016DD6, 5, 'ExecutionCompleted', NULL, 1798233860030, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2AF172A087619BE682EE95A35A8B8, 1, 'ExecutionStarted', NULL, 1798233860618, 'json', '{"input":1.10}');
INSERT INTO durable_events VALUES (0x01A2AF172A8B71DBA66A16B31F30439A, 1, 'ExecutionStarted', NULL, 1798233860747, 'json', '{"input":7}');
CREATE TABLE `durable_gates` (
  `limit_key` varbinary(255) NOT NULL,
  `lane` varbinary(255) NOT NULL,
  `due_at` bigint NOT NULL,
  PRIMARY KEY (`limit_key`,`lane`),
  KEY `durable_gates_time` (`lane`,`due_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_gates VALUES ('key', 'limited_job', 1798233851259);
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
INSERT INTO durable_notices VALUES ('keyed', 'limited_job', 313063041528, 1798233846811);
INSERT INTO durable_notices VALUES ('keyed', 'other_limited_job', 416798606956, 1798233846811);
INSERT INTO durable_notices VALUES ('paused activity', 'blocking_job', 421498777089, 1798233847647);
INSERT INTO durable_notices VALUES ('paused schedule', 'beat', 436577866477, 1798233859955);
INSERT INTO durable_notices VALUES ('priority', '2', 170936896796, 1798233860618);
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
INSERT INTO durable_permits VALUES ('gateway', 'begun', 651118110100644979, 0, 1056736934767727928, 1000, 1798233853112);
INSERT INTO durable_permits VALUES ('gateway', 'running:key', 2798026094116761103, 7642270448491378263, 1056736934767727928, 0, 0);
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
INSERT INTO durable_queue VALUES (0x01A2AF16EF01745FB76321D660E71257, 0, 1636892271946461969, 'resume', '!refused', 'script', '', 1798233847666, 1, 0, 0, 1798233847487, 0, 0, 0, 0, 0, '6be3444500000003', '', NULL, NULL, '{"resume":{"seq":4}}');
INSERT INTO durable_queue VALUES (0x01A2AF16FBEC7661A7C4ADE5CB2FEC3E, 7, 5859140401359848969, 'timer', '', '', '', 1798237450323, 1, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"append":{"TimerCompleted":{"step":7}}}');
INSERT INTO durable_queue VALUES (0x01A2AF16FE1073F0A3A2C2620073E8CD, 1, 7667666726040832937, 'activity', 'job', 'job', '', 1798237450586, 1, 0, 0, 1798233850270, 1, 0, 0, 0, 0, '', '{"kind":"error","message":"the vendor is down","details":null,"retryable":true}', NULL, NULL, '{"attempt":{"input":{"label":"again","does":"nothing","holds":false,"fails":1,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":3600000,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":3600000,"max_backoff_ms":3600000},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2AF16FF3E750C8338B7B16AE5670C, 1, 7450121443080135287, 'activity', 'job', 'job', '', 1798233850112, 1, 7642270448491378263, 5003912852233571519, 1798233850270, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"held","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2AF17003877CC8B554614A4E2B398, 1, 3127284534008181383, 'activity', 'job', 'job', '', 1798233850322, 1, 7642270448491378263, 9126901450949481532, 1798233850775, 0, 0, 0, 0, 1, '', NULL, '2', NULL, '{"attempt":{"input":{"label":"count","does":{"count_to":4},"holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2AF17016B7512824A4700269C78F7, 1, 4433485991463285654, 'activity', 'job', 'job', '', 1798233851147, 1, 7642270448491378263, 6320215011869126299, 1798233851921, 0, 0, 0, 0, 1, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"once","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"at_most_once":true},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2AF1702DD73C288D0A769F233C770, 1, 1057054537992554742, 'activity', 'limited_job', 'limited_job', 'key', 1798233850922, 1, 7642270448491378263, 1056736934767727928, 1798233851259, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"key:1","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2AF1702DD73C288D0A769F233C770, 2, 8566694677853264266, 'activity', '!23eb3814f5025038a759f50ed1f602cb/limited_job', 'limited_job', 'key', 1798233850922, 1, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"key:2","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":2}}');
INSERT INTO durable_queue VALUES (0x01A2AF1703E3719EA3007D4D53B83A52, 1, 7309713205404019581, 'activity', 'blocking_job', 'blocking_job', '', 1798233851147, 1, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"paused","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":"blocking_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2AF1704F07654B6CE26E2C342EAB4, 2, 8146968337752245301, 'activity', 'job', 'job', '', 1798233853212, 1, 7642270448491378263, 5810121806905532234, 1798233853683, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"undo","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":2}}');
INSERT INTO durable_queue VALUES (0x01A2AF170ABC72509FEBAB4F742C26BD, 0, 2352288683372208985, 'resume', 'script', 'script', '', 1798233860431, 1, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"resume":{"seq":2}}');
INSERT INTO durable_queue VALUES (0x01A2AF172A087619BE682EE95A35A8B8, 0, 2071505388303697706, 'resume', '!2/sample.echo', 'sample.echo', '', 1798233860618, 1, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"resume":{"seq":1}}');
INSERT INTO durable_queue VALUES (0x01A2AF172A8B71DBA66A16B31F30439A, 0, 2182458067520470009, 'resume', 'sample.echo', 'sample.echo', '', 1798237460748, 1, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"resume":{"seq":1}}');
INSERT INTO durable_queue VALUES (0x01A2AF172A8B71DBA66A16B31F30439A, 0, 8888933865908358353, 'timer', '', '', '', 4953997460749, 1, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"append":{"CancelRequested":{"error":{"kind":"deadline","message":"the run passed its deadline of 100years","details":null,"retryable":false}}}}');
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
  PRIMARY KEY (`run_key`),
  UNIQUE KEY `durable_runs_id` (`id`),
  KEY `durable_runs_status` (`status`,`run_key`),
  KEY `durable_runs_parent` (`parent_key`,`parent_step`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_runs VALUES (0x01A2AF16EF01745FB76321D660E71257, 'diverged', 'script', 'stalled', 1, 4, 3, 1, 187, 1636892271946461969, 0, '["a"]', '0', '{"kind":"diverged","message":"step 1 is a timer in the journal, but the code asks for the activity \\"job\\": roll the code back, or guard the change with Context::changed","details":null,"retryable":false}', '', 0, NULL, 0, '', 1798233845506, 1798233847666);
INSERT INTO durable_runs VALUES (0x01A2AF16F5EA70708DFB5F0CD3040B54, 'beat@2026-12-25T21:24:07.200Z', 'greet', 'completed', 1, 5, 4, 1, 286, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233847203, 1798233849226);
INSERT INTO durable_runs VALUES (0x01A2AF16F88A7278A7DD26DB39612AAC, 'completed', 'script', 'completed', 1, 8, 7, 1, 1019, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233847946, 1798233852599);
INSERT INTO durable_runs VALUES (0x01A2AF16F9B570709A6729DCA8D3E614, 'failed', 'script', 'failed', 1, 8, 6, 1, 1266, 0, 0, '[]', '', '{"kind":"error","message":"the vendor is down","details":null,"retryable":true}', '', 0, NULL, 0, '', 1798233848253, 1798233858246);
INSERT INTO durable_runs VALUES (0x01A2AF16FAFA7757A84889F0588A30A1, 'stalled', 'script', 'stalled', 1, 2, 1, 1, 450, 0, 0, '[]', '1', '{"kind":"error","message":"the activity \\"job\\" has no attempts left, and waits for durable retry: the vendor is down","details":null,"retryable":true}', '', 0, NULL, 0, '', 1798233848584, 1798233849671);
INSERT INTO durable_runs VALUES (0x01A2AF16FBEC7661A7C4ADE5CB2FEC3E, 'sleeping', 'script', 'running', 1, 9, 8, 1, 970, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233848817, 1798233850322);
INSERT INTO durable_runs VALUES (0x01A2AF16FD13743B903F92FDBBCB9AB8, 'waiting', 'script', 'running', 1, 2, 2, 1, 120, 0, 0, '["a"]', '', '', '', 0, NULL, 0, '', 1798233849111, 1798233854247);
INSERT INTO durable_runs VALUES (0x01A2AF16FE1073F0A3A2C2620073E8CD, 'backing-off', 'script', 'running', 1, 2, 1, 1, 409, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233849361, 1798233849875);
INSERT INTO durable_runs VALUES (0x01A2AF16FEAD70C9AF41BFA21ADA9A7B, 'beat@2026-12-25T21:24:09.400Z', 'greet', 'completed', 1, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233849435, 1798233851147);
INSERT INTO durable_runs VALUES (0x01A2AF16FF3E750C8338B7B16AE5670C, 'held', 'script', 'running', 1, 2, 1, 1, 373, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233849665, 1798233850112);
INSERT INTO durable_runs VALUES (0x01A2AF17003877CC8B554614A4E2B398, 'checkpointed', 'script', 'running', 1, 2, 1, 1, 390, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233849913, 1798233850322);
INSERT INTO durable_runs VALUES (0x01A2AF17016B7512824A4700269C78F7, 'at-most-once', 'script', 'running', 1, 2, 1, 1, 420, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233850221, 1798233851147);
INSERT INTO durable_runs VALUES (0x01A2AF1702DD73C288D0A769F233C770, 'limited', 'script', 'running', 1, 3, 1, 1, 871, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233850598, 1798233850922);
INSERT INTO durable_runs VALUES (0x01A2AF1703E3719EA3007D4D53B83A52, 'paused', 'script', 'running', 1, 2, 1, 1, 410, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233850856, 1798233851147);
INSERT INTO durable_runs VALUES (0x01A2AF1704F07654B6CE26E2C342EAB4, 'undoing', 'script', 'running', 1, 4, 3, 1, 869, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233851127, 1798233853212);
INSERT INTO durable_runs VALUES (0x01A2AF170601734A8271B899797283F4, 'parent', 'script', 'running', 1, 2, 1, 1, 192, 0, 1, '[]', '', '', '', 0, NULL, 0, '', 1798233851396, 1798233852205);
INSERT INTO durable_runs VALUES (0x01A2AF17066573309CFE16C1B83BD37D, 'beat@2026-12-25T21:24:11.400Z', 'greet', 'completed', 1, 5, 4, 1, 286, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233851430, 1798233853962);
INSERT INTO durable_runs VALUES (0x01A2AF1707877AF497A8CE293662B1B9, 'child', 'script', 'running', 1, 1, 1, 1, 25, 0, 0, '["a"]', '', '', '', 0, 0x01A2AF170601734A8271B899797283F4, 1, '"cancel"', 1798233852205, 1798233852946);
INSERT INTO durable_runs VALUES (0x01A2AF17079A777AA84EAD4268EF024F, 'cancelled', 'script', 'cancelled', 1, 3, 2, 1, 124, 0, 0, '[]', '', '{"kind":"cancelled","message":"the run was cancelled","details":null,"retryable":false}', '', 0, NULL, 0, '', 1798233851809, 1798233853962);
INSERT INTO durable_runs VALUES (0x01A2AF1708E5754D91EC40A01732AD52, 'terminated', 'script', 'terminated', 1, 2, 1, 1, 60, 0, 0, '["a"]', '', '{"kind":"terminated","message":"the run was terminated","details":null,"retryable":false}', '', 0, NULL, 0, '', 1798233852134, 1798233853506);
INSERT INTO durable_runs VALUES (0x01A2AF170ABC72509FEBAB4F742C26BD, 'cancelling', 'script', 'running', 1, 2, 1, 1, 122, 2352288683372208985, 0, '["a"]', '', '', '', 0, NULL, 0, '', 1798233852605, 1798233860431);
INSERT INTO durable_runs VALUES (0x01A2AF1710E87715A6550F2BFD5B00D1, 'filed', 'filed', 'running', 1, 4, 4, 1, 418, 0, 0, '["go"]', '', '', '', 0, NULL, 0, '', 1798233854187, 1798233855861);
INSERT INTO durable_runs VALUES (0x01A2AF1711B674C9B10C2DDF0DFA0499, 'beat@2026-12-25T21:24:14.200Z', 'greet', 'completed', 1, 5, 4, 1, 286, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233854265, 1798233856918);
INSERT INTO durable_runs VALUES (0x01A2AF1711E575DB89917027E0439775, 'counter', 'counter', 'running', 1, 3, 2, 1, 77, 0, 0, '["add"]', '', '', '', 0, NULL, 0, '', 1798233854442, 1798233855255);
INSERT INTO durable_runs VALUES (0x01A2AF17176C7380839B47B80C864A2A, 'continued', 'collect', 'running', 1, 6, 6, 5, 137, 0, 0, '["item"]', '', '', '', 0, NULL, 0, '', 1798233855857, 1798233857778);
INSERT INTO durable_runs VALUES (0x01A2AF171CFF737FA89D5DC62FF1E188, 'beat@2026-12-25T21:24:17.200Z', 'greet', 'completed', 1, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233857241, 1798233858374);
INSERT INTO durable_runs VALUES (0x01A2AF17226176DBB78B26DF53016DD6, 'beat@2026-12-25T21:24:18.600Z', 'greet', 'completed', 1, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233858625, 1798233860030);
INSERT INTO durable_runs VALUES (0x01A2AF172A087619BE682EE95A35A8B8, 'queued', 'sample.echo', 'running', 1, 1, 0, 1, 14, 2071505388303697706, 0, '[]', '', '', 'trace', 2, NULL, 0, '', 1798233860618, 1798233860618);
INSERT INTO durable_runs VALUES (0x01A2AF172A8B71DBA66A16B31F30439A, 'delayed', 'sample.echo', 'running', 1, 1, 0, 1, 11, 2182458067520470009, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233860747, 1798233860747);
CREATE TABLE `durable_schedules` (
  `name` varbinary(255) NOT NULL,
  `next_at` bigint NOT NULL,
  `last_at` bigint NOT NULL,
  `definition` longtext COLLATE utf8mb4_bin NOT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_schedules VALUES ('beat', 1798233860200, 1798233858600, '{"workflow":"greet","input":null,"when":{"every_ms":200},"timezone":null,"overlap":"skip","catch_up":"latest","priority":0}');
CREATE TABLE `durable_schema` (
  `version` bigint NOT NULL,
  `oldest_usable_by` bigint NOT NULL,
  PRIMARY KEY (`version`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_schema VALUES (1, 1);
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
INSERT INTO durable_tallies VALUES (79368520465284812, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233852205);
INSERT INTO durable_tallies VALUES (140902491091568252, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233849665);
INSERT INTO durable_tallies VALUES (233275552601552758, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233852605);
INSERT INTO durable_tallies VALUES (237081469563874958, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233851809);
INSERT INTO durable_tallies VALUES (319128004327209753, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233848253);
INSERT INTO durable_tallies VALUES (1116245931977416790, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233848817);
INSERT INTO durable_tallies VALUES (1359454839958307145, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233854265);
INSERT INTO durable_tallies VALUES (1365454634870421765, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798233860030);
INSERT INTO durable_tallies VALUES (1429469808450953602, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233848584);
INSERT INTO durable_tallies VALUES (1525890454577313563, 0, 0, 0, 0, 0, 0, -1, 0, 0, 1798233851767);
INSERT INTO durable_tallies VALUES (2321118781329888187, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798233856918);
INSERT INTO durable_tallies VALUES (2409990061657455328, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233854442);
INSERT INTO durable_tallies VALUES (2417990668428144865, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233851127);
INSERT INTO durable_tallies VALUES (2599240314765150051, -1, 0, 0, 1, 0, 0, 0, 0, 1, 1798233858246);
INSERT INTO durable_tallies VALUES (2637227649345228964, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233850221);
INSERT INTO durable_tallies VALUES (2679116041204601970, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233851430);
INSERT INTO durable_tallies VALUES (3001013122637096987, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1798233845900);
INSERT INTO durable_tallies VALUES (3242085574544375601, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233847203);
INSERT INTO durable_tallies VALUES (3410926151904600871, -2, 0, 1, 0, 1, 0, 0, 1, 0, 1798233853962);
INSERT INTO durable_tallies VALUES (4185113245966376200, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233860618);
INSERT INTO durable_tallies VALUES (4305997792702420862, -1, 0, 1, 0, 0, 0, 1, 1, 0, 1798233851147);
INSERT INTO durable_tallies VALUES (4362726940269772681, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233849435);
INSERT INTO durable_tallies VALUES (4663523151984842770, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233849361);
INSERT INTO durable_tallies VALUES (4715457261079675656, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798233858374);
INSERT INTO durable_tallies VALUES (5200658084199686490, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233845506);
INSERT INTO durable_tallies VALUES (5201778304555068152, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233857241);
INSERT INTO durable_tallies VALUES (5458646931156467545, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233850598);
INSERT INTO durable_tallies VALUES (5491076214580192460, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1798233850322);
INSERT INTO durable_tallies VALUES (5813982540331996607, -1, 1, 0, 0, 0, 0, 0, 0, 0, 1798233847666);
INSERT INTO durable_tallies VALUES (6015751246542945997, -1, 0, 0, 1, 0, 0, 0, 0, 1, 1798233849875);
INSERT INTO durable_tallies VALUES (6190971931245394102, 1, 0, 0, 0, 0, 0, 1, 0, 0, 1798233860747);
INSERT INTO durable_tallies VALUES (6381563675426532016, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233851396);
INSERT INTO durable_tallies VALUES (6502888323570641890, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233855857);
INSERT INTO durable_tallies VALUES (6967730379104991374, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233850856);
INSERT INTO durable_tallies VALUES (7100748479677659092, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1798233857729);
INSERT INTO durable_tallies VALUES (7322376727918607822, -1, 0, 0, 0, 0, 1, 0, 0, 0, 1798233853506);
INSERT INTO durable_tallies VALUES (7632976889355217918, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233854187);
INSERT INTO durable_tallies VALUES (7722081633830628463, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233852134);
INSERT INTO durable_tallies VALUES (7766198164912067714, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233849913);
INSERT INTO durable_tallies VALUES (7787002462862880810, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233849111);
INSERT INTO durable_tallies VALUES (7895539390970626220, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798233852599);
INSERT INTO durable_tallies VALUES (7929877152292559159, 0, 0, 0, 0, 0, 0, -1, 0, 0, 1798233846159);
INSERT INTO durable_tallies VALUES (8034559256191965797, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233847946);
INSERT INTO durable_tallies VALUES (8102091298307415091, -1, 1, 0, 0, 0, 0, 0, 0, 0, 1798233849671);
INSERT INTO durable_tallies VALUES (8492548669565025938, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798233849226);
INSERT INTO durable_tallies VALUES (9156478262145088552, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233858625);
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
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_workers VALUES (7642270448491378263, 'old-host', 19830, 'all', 'new', '[["workflow","calls_command"],["workflow","collect"],["workflow","counter"],["workflow","filed"],["workflow","greet"],["workflow","new_script"],["workflow","sample.chain"],["workflow","sample.echo"],["workflow","sample.fanout"],["workflow","sample.order"],["workflow","script"],["schedule","beat"],["activity","blocking_job"],["activity","greet"],["activity","job"],["activity","limited_job"],["activity","new_job"],["activity","other_limited_job"],["activity","sample.add_one"],["activity","sample.charge"],["activity","sample.refund"],["activity","sample.release"],["activity","sample.reserve"],["activity","sample.return_input"],["activity","sample.ship"]]', 0, 0, 1798233847034);
