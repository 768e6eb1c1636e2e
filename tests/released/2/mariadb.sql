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
INSERT INTO durable_events VALUES (0x01A2B444C5A770B3B5C6772E1335BEC3, 1, 'ExecutionStarted', NULL, 1798320735660, 'json', '{"input":{"seq":[{"deploy":[{"sleep":0},{"call":{"label":"new"}}]},{"receive":"a"}]}}');
INSERT INTO durable_events VALUES (0x01A2B444C5A770B3B5C6772E1335BEC3, 2, 'TimerScheduled', NULL, 1798320735774, 'json', '{"step":1,"delay_ms":0}');
INSERT INTO durable_events VALUES (0x01A2B444C5A770B3B5C6772E1335BEC3, 3, 'TimerCompleted', 'step:1', 1798320735855, 'json', '{"step":1}');
INSERT INTO durable_events VALUES (0x01A2B444C5A770B3B5C6772E1335BEC3, 4, 'SignalReceived', 'signal:01a2b444-caa2-7124-a89b-388a00e9b947', 1798320736931, 'json', '{"name":"a","key":"01a2b444-caa2-7124-a89b-388a00e9b947","payload":1}');
INSERT INTO durable_events VALUES (0x01A2B444C81975759496E2CE0643BD2D, 1, 'ExecutionStarted', NULL, 1798320736286, 'json', '{"input":{"try":{"saga":[[{"any":[{"call":{"activity":"blocking_job","does":"block_thread","holds":true,"label":"stubborn"}},{"receive":"a"}]},{"label":"late"}],["fail",{"label":"never"}]]}}}');
INSERT INTO durable_events VALUES (0x01A2B444C81975759496E2CE0643BD2D, 2, 'ActivityScheduled', NULL, 1798320736397, 'json', '{"step":1,"name":"blocking_job","input":{"label":"stubborn","does":"block_thread","holds":true,"fails":0,"takes_ms":0,"activity":"blocking_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2B444C81975759496E2CE0643BD2D, 3, 'SignalReceived', 'signal:01a2b444-cdcb-747b-8659-1690573f9f52', 1798320737740, 'json', '{"name":"a","key":"01a2b444-cdcb-747b-8659-1690573f9f52","payload":null}');
INSERT INTO durable_events VALUES (0x01A2B444C81975759496E2CE0643BD2D, 4, 'StepCancelled', 'step:1', 1798320738159, 'json', '{"step":1}');
INSERT INTO durable_events VALUES (0x01A2B444C81975759496E2CE0643BD2D, 5, 'TimerScheduled', NULL, 1798320738159, 'json', '{"step":2,"delay_ms":0,"settles_from":1}');
INSERT INTO durable_events VALUES (0x01A2B444C84F72A3B5F81CFD16F0445F, 1, 'ExecutionStarted', NULL, 1798320736333, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2B444C84F72A3B5F81CFD16F0445F, 2, 'ValueRecorded', NULL, 1798320737496, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2B444C84F72A3B5F81CFD16F0445F, 3, 'ActivityScheduled', NULL, 1798320737496, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2B444C84F72A3B5F81CFD16F0445F, 4, 'ActivityCompleted', 'step:2', 1798320738486, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":85}');
INSERT INTO durable_events VALUES (0x01A2B444C84F72A3B5F81CFD16F0445F, 5, 'ExecutionCompleted', NULL, 1798320738915, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2B444C89E75CAA24A25331DA9F45D, 1, 'ExecutionStarted', NULL, 1798320736426, 'json', '{"input":{"call":{"holds":true,"label":"apart","no_overlap":true}}}');
INSERT INTO durable_events VALUES (0x01A2B444C89E75CAA24A25331DA9F45D, 2, 'ActivityScheduled', NULL, 1798320736846, 'json', '{"step":1,"name":"job","input":{"label":"apart","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"no_overlap":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"no_overlap":true}}');
INSERT INTO durable_events VALUES (0x01A2B444C92673849636EA03D7B2B08A, 1, 'ExecutionStarted', NULL, 1798320736553, 'json', '{"input":{"seq":[{"timeout":[0,{"call":{"activity":"new_job"}}]},{"receive":"a"}]}}');
INSERT INTO durable_events VALUES (0x01A2B444C92673849636EA03D7B2B08A, 2, 'TimerScheduled', NULL, 1798320737496, 'json', '{"step":1,"delay_ms":0}');
INSERT INTO durable_events VALUES (0x01A2B444C92673849636EA03D7B2B08A, 3, 'ActivityScheduled', NULL, 1798320737496, 'json', '{"step":2,"name":"new_job","input":{"label":"","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":"new_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2B444C92673849636EA03D7B2B08A, 4, 'TimerCompleted', 'step:1', 1798320738486, 'json', '{"step":1}');
INSERT INTO durable_events VALUES (0x01A2B444C92673849636EA03D7B2B08A, 5, 'StepCancelled', 'step:2', 1798320738733, 'json', '{"step":2,"unattempted":true}');
INSERT INTO durable_events VALUES (0x01A2B444CEC57177A8BB80B2260EA5E7, 1, 'ExecutionStarted', NULL, 1798320737999, 'json', '{"input":{"seq":[{"call":{"label":"é\\n\'\\\\"}},{"catch":{"does":"decline"}},{"sleep":1}]}}');
INSERT INTO durable_events VALUES (0x01A2B444CEC57177A8BB80B2260EA5E7, 2, 'ActivityScheduled', NULL, 1798320738486, 'json', '{"step":1,"name":"job","input":{"label":"é\\n\'\\\\","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2B444CEC57177A8BB80B2260EA5E7, 3, 'ActivityCompleted', 'step:1', 1798320738652, 'json', '{"step":1,"result":"é\\n\'\\\\","attempt":1,"interruptions":0,"took_ms":1}');
INSERT INTO durable_events VALUES (0x01A2B444CEC57177A8BB80B2260EA5E7, 4, 'ActivityScheduled', NULL, 1798320738915, 'json', '{"step":2,"name":"job","input":{"label":"","does":"decline","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2B444CEC57177A8BB80B2260EA5E7, 5, 'ActivityFailed', 'step:2', 1798320739215, 'json', '{"step":2,"error":{"kind":"typed","message":"{\\"code\\":51}","details":{"code":51},"retryable":false},"attempt":1,"interruptions":0,"took_ms":7}');
INSERT INTO durable_events VALUES (0x01A2B444CEC57177A8BB80B2260EA5E7, 6, 'TimerScheduled', NULL, 1798320739657, 'json', '{"step":3,"delay_ms":1}');
INSERT INTO durable_events VALUES (0x01A2B444CEC57177A8BB80B2260EA5E7, 7, 'TimerCompleted', 'step:3', 1798320740007, 'json', '{"step":3}');
INSERT INTO durable_events VALUES (0x01A2B444CEC57177A8BB80B2260EA5E7, 8, 'ExecutionCompleted', NULL, 1798320740524, 'json', '{"result":["é\\n\'\\\\",51,null]}');
INSERT INTO durable_events VALUES (0x01A2B444CFB775F4B38C78DE212CA2C6, 1, 'ExecutionStarted', NULL, 1798320738235, 'json', '{"input":{"call":{"attempts":1,"does":"fail_until_open","label":"failed","stalls":false}}}');
INSERT INTO durable_events VALUES (0x01A2B444CFB775F4B38C78DE212CA2C6, 2, 'ActivityScheduled', NULL, 1798320738486, 'json', '{"step":1,"name":"job","input":{"label":"failed","does":"fail_until_open","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":1,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":1,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2B444CFB775F4B38C78DE212CA2C6, 3, 'ActivityFailed', 'step:1', 1798320738652, 'json', '{"step":1,"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"attempt":1,"interruptions":0,"took_ms":2}');
INSERT INTO durable_events VALUES (0x01A2B444CFB775F4B38C78DE212CA2C6, 4, 'ExecutionFailed', NULL, 1798320738915, 'json', '{"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"retry":{"step":1}}');
INSERT INTO durable_events VALUES (0x01A2B444CFB775F4B38C78DE212CA2C6, 5, 'ExecutionRetried', NULL, 1798320741847, 'json', '{}');
INSERT INTO durable_events VALUES (0x01A2B444CFB775F4B38C78DE212CA2C6, 6, 'ActivityScheduled', NULL, 1798320741847, 'json', '{"step":2,"name":"job","input":{"label":"failed","does":"fail_until_open","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":1,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":1,"backoff_ms":1,"max_backoff_ms":1},"succeeds":1}');
INSERT INTO durable_events VALUES (0x01A2B444CFB775F4B38C78DE212CA2C6, 7, 'ActivityFailed', 'step:2', 1798320742077, 'json', '{"step":2,"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"attempt":1,"interruptions":0,"took_ms":31}');
INSERT INTO durable_events VALUES (0x01A2B444CFB775F4B38C78DE212CA2C6, 8, 'ExecutionFailed', NULL, 1798320742183, 'json', '{"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"retry":{"step":2}}');
INSERT INTO durable_events VALUES (0x01A2B444D05977A9AF75F0CAD7D24E60, 1, 'ExecutionStarted', NULL, 1798320738402, 'json', '{"input":{"call":{"attempts":1,"does":"fail_until_open","label":"stalled","stalls":true}}}');
INSERT INTO durable_events VALUES (0x01A2B444D05977A9AF75F0CAD7D24E60, 2, 'ActivityScheduled', NULL, 1798320738542, 'json', '{"step":1,"name":"job","input":{"label":"stalled","does":"fail_until_open","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":1,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":true},"policy":{"attempts":1,"backoff_ms":1,"max_backoff_ms":1,"stall_when_exhausted":true}}');
INSERT INTO durable_events VALUES (0x01A2B444D0B4756DA35AB0652D08766F, 1, 'ExecutionStarted', NULL, 1798320738491, 'json', '{"input":{"seq":["record",{"sleep":3600000}]}}');
INSERT INTO durable_events VALUES (0x01A2B444D0B4756DA35AB0652D08766F, 2, 'ValueRecorded', NULL, 1798320738733, 'json', '{"step":1,"name":"now","value":1798320738546}');
INSERT INTO durable_events VALUES (0x01A2B444D0B4756DA35AB0652D08766F, 3, 'ValueRecorded', NULL, 1798320738733, 'json', '{"step":2,"name":"pid","value":4676}');
INSERT INTO durable_events VALUES (0x01A2B444D0B4756DA35AB0652D08766F, 4, 'ValueRecorded', NULL, 1798320738733, 'json', '{"step":3,"name":"nothing","value":1}');
INSERT INTO durable_events VALUES (0x01A2B444D0B4756DA35AB0652D08766F, 5, 'ValueRecorded', NULL, 1798320738733, 'json', '{"step":4,"name":"random","value":7584946821549801597}');
INSERT INTO durable_events VALUES (0x01A2B444D0B4756DA35AB0652D08766F, 6, 'ValueRecorded', NULL, 1798320738733, 'json', '{"step":5,"name":"uuid","value":"cde20888-82f8-4730-8f12-22f8b279c9fb"}');
INSERT INTO durable_events VALUES (0x01A2B444D0B4756DA35AB0652D08766F, 7, 'ActivityScheduled', NULL, 1798320738733, 'json', '{"step":6,"name":"job","input":{"label":"{\\"nothing\\":1,\\"now\\":1798320738546,\\"pid\\":4676,\\"random\\":7584946821549801597,\\"uuid\\":\\"cde20888-82f8-4730-8f12-22f8b279c9fb\\"}","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2B444D0B4756DA35AB0652D08766F, 8, 'ActivityCompleted', 'step:6', 1798320739215, 'json', '{"step":6,"result":"{\\"nothing\\":1,\\"now\\":1798320738546,\\"pid\\":4676,\\"random\\":7584946821549801597,\\"uuid\\":\\"cde20888-82f8-4730-8f12-22f8b279c9fb\\"}","attempt":1,"interruptions":0,"took_ms":8}');
INSERT INTO durable_events VALUES (0x01A2B444D0B4756DA35AB0652D08766F, 9, 'TimerScheduled', NULL, 1798320739657, 'json', '{"step":7,"delay_ms":3600000}');
INSERT INTO durable_events VALUES (0x01A2B444D15D72A7B533DDD9A92D0736, 1, 'ExecutionStarted', NULL, 1798320738660, 'json', '{"input":{"seq":[{"receive":"a"},{"receive":"b"}]}}');
INSERT INTO durable_events VALUES (0x01A2B444D15D72A7B533DDD9A92D0736, 2, 'SignalReceived', 'signal:01a2b444-d96a-717a-a452-eb08de0d14c0', 1798320740715, 'json', '{"name":"b","key":"01a2b444-d96a-717a-a452-eb08de0d14c0","payload":2}');
INSERT INTO durable_events VALUES (0x01A2B444D1B670FCBF9F8B182AA711E5, 1, 'ExecutionStarted', NULL, 1798320738759, 'json', '{"input":{"call":{"backoff_ms":3600000,"fails":1,"label":"again"}}}');
INSERT INTO durable_events VALUES (0x01A2B444D1B670FCBF9F8B182AA711E5, 2, 'ActivityScheduled', NULL, 1798320739061, 'json', '{"step":1,"name":"job","input":{"label":"again","does":"nothing","holds":false,"fails":1,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":3600000,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":3600000,"max_backoff_ms":3600000}}');
INSERT INTO durable_events VALUES (0x01A2B444D2597007A86128C7A5ABAA10, 1, 'ExecutionStarted', NULL, 1798320738920, 'json', '{"input":{"call":{"holds":true,"label":"held"}}}');
INSERT INTO durable_events VALUES (0x01A2B444D2597007A86128C7A5ABAA10, 2, 'ActivityScheduled', NULL, 1798320739215, 'json', '{"step":1,"name":"job","input":{"label":"held","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2B444D2EE759695D1A4878F6FFED6, 1, 'ExecutionStarted', NULL, 1798320739071, 'json', '{"input":{"call":{"does":{"count_to":4},"label":"count"}}}');
INSERT INTO durable_events VALUES (0x01A2B444D2EE759695D1A4878F6FFED6, 2, 'ActivityScheduled', NULL, 1798320739215, 'json', '{"step":1,"name":"job","input":{"label":"count","does":{"count_to":4},"holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2B444D3787288A930B7FEDD61C468, 1, 'ExecutionStarted', NULL, 1798320739199, 'json', '{"input":{"try":{"call":{"at_most_once":true,"holds":true,"label":"once"}}}}');
INSERT INTO durable_events VALUES (0x01A2B444D3787288A930B7FEDD61C468, 2, 'ActivityScheduled', NULL, 1798320739351, 'json', '{"step":1,"name":"job","input":{"label":"once","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"at_most_once":true}}');
INSERT INTO durable_events VALUES (0x01A2B444D3B471F1B458B73C3B6E49FD, 1, 'ExecutionStarted', NULL, 1798320739252, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2B444D3B471F1B458B73C3B6E49FD, 2, 'ValueRecorded', NULL, 1798320739657, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2B444D3B471F1B458B73C3B6E49FD, 3, 'ActivityScheduled', NULL, 1798320739657, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2B444D3B471F1B458B73C3B6E49FD, 4, 'ActivityCompleted', 'step:2', 1798320740307, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":86}');
INSERT INTO durable_events VALUES (0x01A2B444D3B471F1B458B73C3B6E49FD, 5, 'ExecutionCompleted', NULL, 1798320740524, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2B444D3D9724A8AD430E3CE8D5EF7, 1, 'ExecutionStarted', NULL, 1798320739295, 'json', '{"input":{"all":[{"call":{"activity":"limited_job","holds":true,"label":"key:1"}},{"call":{"activity":"limited_job","holds":true,"label":"key:2"}}]}}');
INSERT INTO durable_events VALUES (0x01A2B444D3D9724A8AD430E3CE8D5EF7, 2, 'ActivityScheduled', NULL, 1798320739657, 'json', '{"step":1,"name":"limited_job","input":{"label":"key:1","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"limit_key":"key"}');
INSERT INTO durable_events VALUES (0x01A2B444D3D9724A8AD430E3CE8D5EF7, 3, 'ActivityScheduled', NULL, 1798320739657, 'json', '{"step":2,"name":"limited_job","input":{"label":"key:2","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"limit_key":"key"}');
INSERT INTO durable_events VALUES (0x01A2B444D45B75E595C0924CF6369061, 1, 'ExecutionStarted', NULL, 1798320739422, 'json', '{"input":{"call":{"activity":"blocking_job","label":"paused"}}}');
INSERT INTO durable_events VALUES (0x01A2B444D45B75E595C0924CF6369061, 2, 'ActivityScheduled', NULL, 1798320739835, 'json', '{"step":1,"name":"blocking_job","input":{"label":"paused","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":"blocking_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2B444D50C7127A1AE97C583671462, 1, 'ExecutionStarted', NULL, 1798320739614, 'json', '{"input":{"try":{"saga":[[{"call":{"does":"fatal"}},{"holds":true,"label":"undo"}]]}}}');
INSERT INTO durable_events VALUES (0x01A2B444D50C7127A1AE97C583671462, 2, 'ActivityScheduled', NULL, 1798320740007, 'json', '{"step":1,"name":"job","input":{"label":"","does":"fatal","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2B444D50C7127A1AE97C583671462, 3, 'ActivityFailed', 'step:1', 1798320740770, 'json', '{"step":1,"error":{"kind":"error","message":"no such account","details":null,"retryable":false},"attempt":1,"interruptions":0,"took_ms":5}');
INSERT INTO durable_events VALUES (0x01A2B444D50C7127A1AE97C583671462, 4, 'TimerScheduled', NULL, 1798320741036, 'json', '{"step":2,"delay_ms":0,"settles_from":1}');
INSERT INTO durable_events VALUES (0x01A2B444D50C7127A1AE97C583671462, 5, 'TimerCompleted', 'step:2', 1798320741172, 'json', '{"step":2}');
INSERT INTO durable_events VALUES (0x01A2B444D50C7127A1AE97C583671462, 6, 'ActivityScheduled', NULL, 1798320741299, 'json', '{"step":3,"name":"job","input":{"label":"undo","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2B444D55873FABB6D6C7EEF050739, 1, 'ExecutionStarted', NULL, 1798320739673, 'json', '{"input":{"child":{"id":"child","runs":{"receive":"a"}}}}');
INSERT INTO durable_events VALUES (0x01A2B444D55873FABB6D6C7EEF050739, 2, 'ChildScheduled', NULL, 1798320740007, 'json', '{"step":1,"name":"script","id":"child","key":"01a2b444-d59b-7d6d-a10b-5370984a1994","input":{"receive":"a"},"on_parent_close":"cancel"}');
INSERT INTO durable_events VALUES (0x01A2B444D59B7D6DA10B5370984A1994, 1, 'ExecutionStarted', NULL, 1798320740007, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2B444D65B706F92B7744FA79A79D2, 1, 'ExecutionStarted', NULL, 1798320739936, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2B444D65B706F92B7744FA79A79D2, 2, 'CancelRequested', 'cancel:1', 1798320740387, 'json', '{"error":{"kind":"cancelled","message":"the run was cancelled","details":null,"retryable":false}}');
INSERT INTO durable_events VALUES (0x01A2B444D65B706F92B7744FA79A79D2, 3, 'ExecutionCancelled', NULL, 1798320740770, 'json', '{}');
INSERT INTO durable_events VALUES (0x01A2B444D6F17722A47B8902C1C96007, 1, 'ExecutionStarted', NULL, 1798320740091, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2B444D6F17722A47B8902C1C96007, 2, 'ExecutionTerminated', NULL, 1798320740554, 'json', '{"reason":"the run was terminated"}');
INSERT INTO durable_events VALUES (0x01A2B444D7867317B6513725791E5D59, 1, 'ExecutionStarted', NULL, 1798320740241, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2B444D7867317B6513725791E5D59, 2, 'CancelRequested', 'cancel:1', 1798320743107, 'json', '{"error":{"kind":"cancelled","message":"the run was cancelled","details":null,"retryable":false}}');
INSERT INTO durable_events VALUES (0x01A2B444DA0474EDB55998ABC08669F4, 1, 'ExecutionStarted', NULL, 1798320740873, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2B444DA0474EDB55998ABC08669F4, 2, 'ValueRecorded', NULL, 1798320741036, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"},"id":"greet"},{"does":{"signal":{"name":"go","expect":null,"timeout_ms":null,"continues":false}},"id":"go"},{"does":{"activity":"greet"},"id":"again"}]}}');
INSERT INTO durable_events VALUES (0x01A2B444DA0474EDB55998ABC08669F4, 3, 'ActivityScheduled', NULL, 1798320741036, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2B444DA0474EDB55998ABC08669F4, 4, 'ActivityCompleted', 'step:2', 1798320741246, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":87}');
INSERT INTO durable_events VALUES (0x01A2B444DA2B7443B4810DCD20495166, 1, 'ExecutionStarted', NULL, 1798320740894, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2B444DA2B7443B4810DCD20495166, 2, 'ValueRecorded', NULL, 1798320741115, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2B444DA2B7443B4810DCD20495166, 3, 'ActivityScheduled', NULL, 1798320741115, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2B444DA2B7443B4810DCD20495166, 4, 'ActivityCompleted', 'step:2', 1798320741246, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":83}');
INSERT INTO durable_events VALUES (0x01A2B444DA2B7443B4810DCD20495166, 5, 'ExecutionCompleted', NULL, 1798320741479, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2B444DA6F73308323457250016E1C, 1, 'ExecutionStarted', NULL, 1798320740978, 'json', '{"input":5}');
INSERT INTO durable_events VALUES (0x01A2B444DA6F73308323457250016E1C, 2, 'SignalReceived', 'signal:first', 1798320741064, 'json', '{"name":"add","key":"first","payload":2}');
INSERT INTO durable_events VALUES (0x01A2B444DA6F73308323457250016E1C, 3, 'SignalAnswered', 'answer:first', 1798320741125, 'json', '{"key":"first","answer":2}');
INSERT INTO durable_events VALUES (0x01A2B444DB8472C682EE0E101E1C3534, 1, 'ExecutionStarted', NULL, 1798320741261, 'json', '{"input":[5,[]]}');
INSERT INTO durable_events VALUES (0x01A2B444DB8472C682EE0E101E1C3534, 2, 'SignalReceived', 'signal:01a2b444-dc0b-712d-b4b3-cd8c98871d32', 1798320741387, 'json', '{"name":"item","key":"01a2b444-dc0b-712d-b4b3-cd8c98871d32","payload":1}');
INSERT INTO durable_events VALUES (0x01A2B444DB8472C682EE0E101E1C3534, 3, 'SignalReceived', 'signal:01a2b444-dc67-721f-b469-e4b97c18a144', 1798320741485, 'json', '{"name":"item","key":"01a2b444-dc67-721f-b469-e4b97c18a144","payload":2}');
INSERT INTO durable_events VALUES (0x01A2B444DB8472C682EE0E101E1C3534, 4, 'SignalReceived', 'signal:01a2b444-dd01-766b-b73b-7da6b3ea5c04', 1798320741633, 'json', '{"name":"item","key":"01a2b444-dd01-766b-b73b-7da6b3ea5c04","payload":3}');
INSERT INTO durable_events VALUES (0x01A2B444DB8472C682EE0E101E1C3534, 5, 'ExecutionContinued', NULL, 1798320741693, 'json', '{"input":[5,[1,2,3]],"first_step":1,"unreceived":[],"changes":[]}');
INSERT INTO durable_events VALUES (0x01A2B444DB8472C682EE0E101E1C3534, 6, 'SignalReceived', 'signal:01a2b444-dd42-720a-9b7b-9554bbf360ca', 1798320741699, 'json', '{"name":"item","key":"01a2b444-dd42-720a-9b7b-9554bbf360ca","payload":4}');
INSERT INTO durable_events VALUES (0x01A2B444DCF1736F9FFEAA30E853CECA, 1, 'ExecutionStarted', NULL, 1798320741615, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2B444DCF1736F9FFEAA30E853CECA, 2, 'ValueRecorded', NULL, 1798320741651, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2B444DCF1736F9FFEAA30E853CECA, 3, 'ActivityScheduled', NULL, 1798320741651, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2B444DCF1736F9FFEAA30E853CECA, 4, 'ActivityCompleted', 'step:2', 1798320741752, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":55}');
INSERT INTO durable_events VALUES (0x01A2B444DCF1736F9FFEAA30E853CECA, 5, 'ExecutionCompleted', NULL, 1798320741995, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2B444DEA776809A179CF9F9E62D08, 1, 'ExecutionStarted', NULL, 1798320742037, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2B444DEA776809A179CF9F9E62D08, 2, 'ValueRecorded', NULL, 1798320742136, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2B444DEA776809A179CF9F9E62D08, 3, 'ActivityScheduled', NULL, 1798320742136, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2B444DEA776809A179CF9F9E62D08, 4, 'ActivityCompleted', 'step:2', 1798320742252, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":69}');
INSERT INTO durable_events VALUES (0x01A2B444DEA776809A179CF9F9E62D08, 5, 'ExecutionCompleted', NULL, 1798320742282, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2B444E00570A78357605CA24B6CAA, 1, 'ExecutionStarted', NULL, 1798320742405, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2B444E00570A78357605CA24B6CAA, 2, 'ValueRecorded', NULL, 1798320742446, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2B444E00570A78357605CA24B6CAA, 3, 'ActivityScheduled', NULL, 1798320742446, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2B444E00570A78357605CA24B6CAA, 4, 'ActivityCompleted', 'step:2', 1798320742537, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":44}');
INSERT INTO durable_events VALUES (0x01A2B444E00570A78357605CA24B6CAA, 5, 'ExecutionCompleted', NULL, 1798320742588, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2B444E0D97734BC84890526D2DCB5, 1, 'ExecutionStarted', NULL, 1798320742616, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2B444E0D97734BC84890526D2DCB5, 2, 'ValueRecorded', NULL, 1798320742645, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2B444E0D97734BC84890526D2DCB5, 3, 'ActivityScheduled', NULL, 1798320742645, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2B444E0D97734BC84890526D2DCB5, 4, 'ActivityCompleted', 'step:2', 1798320742741, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":53}');
INSERT INTO durable_events VALUES (0x01A2B444E0D97734BC84890526D2DCB5, 5, 'ExecutionCompleted', NULL, 1798320742839, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2B444E3247757AD274C29CB036B4B, 1, 'ExecutionStarted', NULL, 1798320743208, 'json', '{"input":1.10}');
INSERT INTO durable_events VALUES (0x01A2B444E369732E94E28AEF810EEBAF, 1, 'ExecutionStarted', NULL, 1798320743276, 'json', '{"input":7}');
CREATE TABLE `durable_gates` (
  `limit_key` varbinary(255) NOT NULL,
  `lane` varbinary(255) NOT NULL,
  `due_at` bigint(20) NOT NULL,
  PRIMARY KEY (`limit_key`,`lane`),
  KEY `durable_gates_time` (`lane`,`due_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_gates VALUES ('key', 'limited_job', 1798320739888);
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
INSERT INTO durable_notices VALUES ('keyed', 'limited_job', 197204362542, 1798320736135);
INSERT INTO durable_notices VALUES ('keyed', 'other_limited_job', 55417539525, 1798320736135);
INSERT INTO durable_notices VALUES ('paused activity', 'blocking_job', 137216664556, 1798320737520);
INSERT INTO durable_notices VALUES ('paused schedule', 'beat', 202286609287, 1798320742840);
INSERT INTO durable_notices VALUES ('priority', '2', 343356175997, 1798320743208);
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
INSERT INTO durable_permits VALUES ('gateway', 'begun', 2298391272014176656, 0, 5775544663514204987, 1000, 1798320741304);
INSERT INTO durable_permits VALUES ('gateway', 'running:key', 4304500101731221007, 268485241784957802, 5775544663514204987, 0, 0);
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
INSERT INTO durable_queue VALUES (0x01A2B444C5A770B3B5C6772E1335BEC3, 0, 3151892287141285962, 'resume', '!refused', 'script', '', 1798320737805, 2, 0, 0, 1798320737529, 0, 0, 0, 0, 0, '6be3444500000003', '', NULL, NULL, '{"resume":{"seq":4}}');
INSERT INTO durable_queue VALUES (0x01A2B444C81975759496E2CE0643BD2D, 2, 5608167798895180555, 'timer', '', '', '', 1798320743640, 2, 0, 0, 1798320742624, 0, 0, 0, 0, 0, '', '', NULL, NULL, '{"settle":{"from":1}}');
INSERT INTO durable_queue VALUES (0x01A2B444C89E75CAA24A25331DA9F45D, 1, 3939864705276654457, 'activity', 'job', 'job', '', 1798320736846, 2, 268485241784957802, 6642564652428810651, 1798320736924, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"apart","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"no_overlap":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"no_overlap":true},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2B444D0B4756DA35AB0652D08766F, 7, 8797685385641783254, 'timer', '', '', '', 1798324339658, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"append":{"TimerCompleted":{"step":7}}}');
INSERT INTO durable_queue VALUES (0x01A2B444D1B670FCBF9F8B182AA711E5, 1, 1462419373110889411, 'activity', 'job', 'job', '', 1798324339924, 2, 0, 0, 1798320739600, 1, 0, 0, 0, 0, '', '{"kind":"error","message":"the vendor is down","details":null,"retryable":true}', NULL, NULL, '{"attempt":{"input":{"label":"again","does":"nothing","holds":false,"fails":1,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":3600000,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":3600000,"max_backoff_ms":3600000},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2B444D2597007A86128C7A5ABAA10, 1, 876843647001141021, 'activity', 'job', 'job', '', 1798320739215, 2, 268485241784957802, 3132539344596617976, 1798320739321, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"held","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2B444D2EE759695D1A4878F6FFED6, 1, 5916924628004386713, 'activity', 'job', 'job', '', 1798320739215, 2, 268485241784957802, 3132539344596617976, 1798320739321, 0, 0, 0, 0, 1, '', NULL, '2', NULL, '{"attempt":{"input":{"label":"count","does":{"count_to":4},"holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2B444D3787288A930B7FEDD61C468, 1, 3608112266378158748, 'activity', 'job', 'job', '', 1798320739351, 2, 268485241784957802, 4243897180073093517, 1798320739440, 0, 0, 0, 0, 1, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"once","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"at_most_once":true},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2B444D3D9724A8AD430E3CE8D5EF7, 1, 6745555585890354606, 'activity', 'limited_job', 'limited_job', 'key', 1798320739657, 2, 268485241784957802, 5775544663514204987, 1798320739888, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"key:1","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2B444D3D9724A8AD430E3CE8D5EF7, 2, 6005011203717079691, 'activity', '!23eb3814f5025038a759f50ed1f602cb/limited_job', 'limited_job', 'key', 1798320739657, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"key:2","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":2}}');
INSERT INTO durable_queue VALUES (0x01A2B444D45B75E595C0924CF6369061, 1, 857203875861303086, 'activity', 'blocking_job', 'blocking_job', '', 1798320739835, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"paused","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":"blocking_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2B444D50C7127A1AE97C583671462, 3, 3756008898638005587, 'activity', 'job', 'job', '', 1798320741299, 2, 268485241784957802, 486829079012186235, 1798320741320, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"undo","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":3}}');
INSERT INTO durable_queue VALUES (0x01A2B444D7867317B6513725791E5D59, 0, 2102821791625054816, 'resume', 'script', 'script', '', 1798320743107, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"resume":{"seq":2}}');
INSERT INTO durable_queue VALUES (0x01A2B444E3247757AD274C29CB036B4B, 0, 6451960328118970033, 'resume', '!2/sample.echo', 'sample.echo', '', 1798320743208, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"resume":{"seq":1}}');
INSERT INTO durable_queue VALUES (0x01A2B444E369732E94E28AEF810EEBAF, 0, 4391823402795551779, 'timer', '', '', '', 4954084343278, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"append":{"CancelRequested":{"error":{"kind":"deadline","message":"the run passed its deadline of 100years","details":null,"retryable":false}}}}');
INSERT INTO durable_queue VALUES (0x01A2B444E369732E94E28AEF810EEBAF, 0, 8080954726995145671, 'resume', 'sample.echo', 'sample.echo', '', 1798324343277, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"resume":{"seq":1}}');
CREATE TABLE `durable_receipts` (
  `id` binary(16) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_receipts VALUES (0x01A2B444CCF075D5A35C22545EE72DCC);
INSERT INTO durable_receipts VALUES (0x01A2B444D82375D88D5C19F92FC204FD);
INSERT INTO durable_receipts VALUES (0x01A2B444D8CA72B5BAF396F5353C7AA6);
INSERT INTO durable_receipts VALUES (0x01A2B444DDD77372B02D49ACD5013DA0);
INSERT INTO durable_receipts VALUES (0x01A2B444E1B677EBAF48AC8FE33F897E);
INSERT INTO durable_receipts VALUES (0x01A2B444E2C27046BF61BECE7B23E081);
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
INSERT INTO durable_runs VALUES (0x01A2B444C5A770B3B5C6772E1335BEC3, 'diverged', 'script', 'stalled', 2, 4, 3, 1, 187, 3151892287141285962, 0, '["a"]', '0', '{"kind":"diverged","message":"step 1 is a timer in the journal, but the code asks for the activity \\"job\\": roll the code back, or guard the change with Context::changed","details":null,"retryable":false}', '', 0, NULL, 0, '', 1798320735660, 1798320737805, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444C81975759496E2CE0643BD2D, 'settling', 'script', 'running', 2, 5, 3, 1, 666, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320736286, 1798320738159, 4503599627370496, '{"undos":["job"]}');
INSERT INTO durable_runs VALUES (0x01A2B444C84F72A3B5F81CFD16F0445F, 'beat@2026-12-26T21:32:16.200Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320736333, 1798320738915, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444C89E75CAA24A25331DA9F45D, 'apart', 'script', 'running', 2, 2, 1, 1, 429, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320736426, 1798320736846, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444C92673849636EA03D7B2B08A, 'unattempted', 'script', 'running', 2, 5, 4, 1, 457, 0, 0, '["a"]', '', '', '', 0, NULL, 0, '', 1798320736553, 1798320738733, 1798320737496, '');
INSERT INTO durable_runs VALUES (0x01A2B444CEC57177A8BB80B2260EA5E7, 'completed', 'script', 'completed', 2, 8, 7, 1, 1017, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320737999, 1798320740524, 1798320739659, '');
INSERT INTO durable_runs VALUES (0x01A2B444CFB775F4B38C78DE212CA2C6, 'failed', 'script', 'failed', 2, 8, 6, 1, 1266, 0, 0, '[]', '', '{"kind":"error","message":"the vendor is down","details":null,"retryable":true}', '', 0, NULL, 0, '', 1798320738235, 1798320742183, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444D05977A9AF75F0CAD7D24E60, 'stalled', 'script', 'stalled', 2, 2, 1, 1, 450, 0, 0, '[]', '1', '{"kind":"error","message":"the activity \\"job\\" has no attempts left, and waits for durable retry: the vendor is down","details":null,"retryable":true}', '', 0, NULL, 0, '', 1798320738402, 1798320738652, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444D0B4756DA35AB0652D08766F, 'sleeping', 'script', 'running', 2, 9, 8, 1, 966, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320738491, 1798320739657, 1798324339658, '');
INSERT INTO durable_runs VALUES (0x01A2B444D15D72A7B533DDD9A92D0736, 'waiting', 'script', 'running', 2, 2, 2, 1, 120, 0, 0, '["a"]', '', '', '', 0, NULL, 0, '', 1798320738660, 1798320740964, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444D1B670FCBF9F8B182AA711E5, 'backing-off', 'script', 'running', 2, 2, 1, 1, 409, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320738759, 1798320739061, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444D2597007A86128C7A5ABAA10, 'held', 'script', 'running', 2, 2, 1, 1, 373, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320738920, 1798320739215, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444D2EE759695D1A4878F6FFED6, 'checkpointed', 'script', 'running', 2, 2, 1, 1, 390, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320739071, 1798320739215, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444D3787288A930B7FEDD61C468, 'at-most-once', 'script', 'running', 2, 2, 1, 1, 420, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320739199, 1798320739351, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444D3B471F1B458B73C3B6E49FD, 'beat@2026-12-26T21:32:19.200Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320739252, 1798320740524, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444D3D9724A8AD430E3CE8D5EF7, 'limited', 'script', 'running', 2, 3, 1, 1, 871, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320739295, 1798320739657, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444D45B75E595C0924CF6369061, 'paused', 'script', 'running', 2, 2, 1, 1, 410, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320739422, 1798320739835, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444D50C7127A1AE97C583671462, 'undoing', 'script', 'running', 2, 6, 5, 1, 919, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320739614, 1798320741299, 4503599627370496, '{"undos":["job"]}');
INSERT INTO durable_runs VALUES (0x01A2B444D55873FABB6D6C7EEF050739, 'parent', 'script', 'running', 2, 2, 1, 1, 192, 0, 1, '[]', '', '', '', 0, NULL, 0, '', 1798320739673, 1798320740007, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444D59B7D6DA10B5370984A1994, 'child', 'script', 'running', 2, 1, 1, 1, 25, 0, 0, '["a"]', '', '', '', 0, 0x01A2B444D55873FABB6D6C7EEF050739, 1, '"cancel"', 1798320740007, 1798320740524, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444D65B706F92B7744FA79A79D2, 'cancelled', 'script', 'cancelled', 2, 3, 2, 1, 124, 0, 0, '[]', '', '{"kind":"cancelled","message":"the run was cancelled","details":null,"retryable":false}', '', 0, NULL, 0, '', 1798320739936, 1798320740770, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444D6F17722A47B8902C1C96007, 'terminated', 'script', 'terminated', 2, 2, 1, 1, 60, 0, 0, '["a"]', '', '{"kind":"terminated","message":"the run was terminated","details":null,"retryable":false}', '', 0, NULL, 0, '', 1798320740091, 1798320740554, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444D7867317B6513725791E5D59, 'cancelling', 'script', 'running', 2, 2, 1, 1, 122, 2102821791625054816, 0, '["a"]', '', '', '', 0, NULL, 0, '', 1798320740241, 1798320743107, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444DA0474EDB55998ABC08669F4, 'filed', 'filed', 'running', 2, 4, 4, 1, 417, 0, 0, '["go"]', '', '', '', 0, NULL, 0, '', 1798320740873, 1798320741479, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444DA2B7443B4810DCD20495166, 'beat@2026-12-26T21:32:20.800Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320740894, 1798320741479, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444DA6F73308323457250016E1C, 'counter', 'counter', 'running', 2, 3, 2, 1, 77, 0, 0, '["add"]', '', '', '', 0, NULL, 0, '', 1798320740978, 1798320741125, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444DB8472C682EE0E101E1C3534, 'continued', 'collect', 'running', 2, 6, 6, 5, 137, 0, 0, '["item"]', '', '', '', 0, NULL, 0, '', 1798320741261, 1798320741774, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444DCF1736F9FFEAA30E853CECA, 'beat@2026-12-26T21:32:21.600Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320741615, 1798320741995, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444DEA776809A179CF9F9E62D08, 'beat@2026-12-26T21:32:22Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320742037, 1798320742282, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444E00570A78357605CA24B6CAA, 'beat@2026-12-26T21:32:22.400Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320742405, 1798320742588, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444E0D97734BC84890526D2DCB5, 'beat@2026-12-26T21:32:22.600Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320742616, 1798320742839, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444E3247757AD274C29CB036B4B, 'queued', 'sample.echo', 'running', 2, 1, 0, 1, 14, 6451960328118970033, 0, '[]', '', '', 'trace', 2, NULL, 0, '', 1798320743208, 1798320743208, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444E369732E94E28AEF810EEBAF, 'delayed', 'sample.echo', 'running', 2, 1, 0, 1, 11, 8080954726995145671, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320743276, 1798320743276, 4954084343278, '');
CREATE TABLE `durable_schedules` (
  `name` varbinary(255) NOT NULL,
  `next_at` bigint(20) NOT NULL,
  `last_at` bigint(20) NOT NULL,
  `definition` longtext NOT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_schedules VALUES ('beat', 1798320743200, 1798320742600, '{"workflow":"greet","input":null,"when":{"every_ms":200},"timezone":null,"overlap":"skip","catch_up":"latest","priority":0}');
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
INSERT INTO durable_stragglers VALUES (0x01A2B444C81975759496E2CE0643BD2D, 1, 6084789721697525517, 268485241784957802, 0, 'blocking_job', 1798320738159);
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
INSERT INTO durable_tallies VALUES (773408688086440709, 18, 2, 7, 1, 1, 1, 2, 7, 2, 1798320720000);
INSERT INTO durable_tallies VALUES (1850181034440567233, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320742616);
INSERT INTO durable_tallies VALUES (4884126128261744650, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798320742839);
INSERT INTO durable_tallies VALUES (5569852918423830548, 1, 0, 0, 0, 0, 0, 1, 0, 0, 1798320743276);
INSERT INTO durable_tallies VALUES (6373861541057915088, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320743208);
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
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_workers VALUES (268485241784957802, 'old-host', 4676, 'all', 'new', '[["workflow","calls_command"],["workflow","collect"],["workflow","counter"],["workflow","filed"],["workflow","greet"],["workflow","new_script"],["workflow","sample.chain"],["workflow","sample.echo"],["workflow","sample.fanout"],["workflow","sample.order"],["workflow","script"],["schedule","beat"],["activity","blocking_job"],["activity","greet"],["activity","job"],["activity","limited_job"],["activity","other_limited_job"],["activity","sample.add_one"],["activity","sample.charge"],["activity","sample.refund"],["activity","sample.release"],["activity","sample.reserve"],["activity","sample.return_input"],["activity","sample.ship"]]', 0, 0, 1798320736179, 3000, NULL);
