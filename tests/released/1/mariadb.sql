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
INSERT INTO durable_events VALUES (0x01A2AF16E82D70FA9F556904F31C39F6, 1, 'ExecutionStarted', NULL, 1798233843758, 'json', '{"input":{"seq":[{"deploy":[{"sleep":0},{"call":{"label":"new"}}]},{"receive":"a"}]}}');
INSERT INTO durable_events VALUES (0x01A2AF16E82D70FA9F556904F31C39F6, 2, 'TimerScheduled', NULL, 1798233843913, 'json', '{"step":1,"delay_ms":0}');
INSERT INTO durable_events VALUES (0x01A2AF16E82D70FA9F556904F31C39F6, 3, 'TimerCompleted', 'step:1', 1798233844121, 'json', '{"step":1}');
INSERT INTO durable_events VALUES (0x01A2AF16E82D70FA9F556904F31C39F6, 4, 'SignalReceived', 'signal:01a2af16-eb93-7341-b593-932a31ab1c9b', 1798233844627, 'json', '{"name":"a","key":"01a2af16-eb93-7341-b593-932a31ab1c9b","payload":1}');
INSERT INTO durable_events VALUES (0x01A2AF16EBB3751D8A36F1A9FDC940C1, 1, 'ExecutionStarted', NULL, 1798233844627, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2AF16EBB3751D8A36F1A9FDC940C1, 2, 'ValueRecorded', NULL, 1798233844987, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2AF16EBB3751D8A36F1A9FDC940C1, 3, 'ActivityScheduled', NULL, 1798233844987, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2AF16EBB3751D8A36F1A9FDC940C1, 4, 'ActivityCompleted', 'step:2', 1798233845284, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":57}');
INSERT INTO durable_events VALUES (0x01A2AF16EBB3751D8A36F1A9FDC940C1, 5, 'ExecutionCompleted', NULL, 1798233846443, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2AF16EC9071D4812AB01946CD14A4, 1, 'ExecutionStarted', NULL, 1798233844883, 'json', '{"input":{"seq":[{"call":{"label":"é\\n\'\\\\"}},{"catch":{"does":"decline"}},{"sleep":1}]}}');
INSERT INTO durable_events VALUES (0x01A2AF16EC9071D4812AB01946CD14A4, 2, 'ActivityScheduled', NULL, 1798233844987, 'json', '{"step":1,"name":"job","input":{"label":"é\\n\'\\\\","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2AF16EC9071D4812AB01946CD14A4, 3, 'ActivityCompleted', 'step:1', 1798233845284, 'json', '{"step":1,"result":"é\\n\'\\\\","attempt":1,"interruptions":0,"took_ms":26}');
INSERT INTO durable_events VALUES (0x01A2AF16EC9071D4812AB01946CD14A4, 4, 'ActivityScheduled', NULL, 1798233846443, 'json', '{"step":2,"name":"job","input":{"label":"","does":"decline","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2AF16EC9071D4812AB01946CD14A4, 5, 'ActivityFailed', 'step:2', 1798233847013, 'json', '{"step":2,"error":{"kind":"typed","message":"{\\"code\\":51}","details":{"code":51},"retryable":false},"attempt":1,"interruptions":0,"took_ms":15}');
INSERT INTO durable_events VALUES (0x01A2AF16EC9071D4812AB01946CD14A4, 6, 'TimerScheduled', NULL, 1798233847717, 'json', '{"step":3,"delay_ms":1}');
INSERT INTO durable_events VALUES (0x01A2AF16EC9071D4812AB01946CD14A4, 7, 'TimerCompleted', 'step:3', 1798233848770, 'json', '{"step":3}');
INSERT INTO durable_events VALUES (0x01A2AF16EC9071D4812AB01946CD14A4, 8, 'ExecutionCompleted', NULL, 1798233849184, 'json', '{"result":["é\\n\'\\\\",51,null]}');
INSERT INTO durable_events VALUES (0x01A2AF16ECE072BA8A7BFC20F63AFA27, 1, 'ExecutionStarted', NULL, 1798233844963, 'json', '{"input":{"call":{"attempts":1,"does":"fail_until_open","label":"failed","stalls":false}}}');
INSERT INTO durable_events VALUES (0x01A2AF16ECE072BA8A7BFC20F63AFA27, 2, 'ActivityScheduled', NULL, 1798233845128, 'json', '{"step":1,"name":"job","input":{"label":"failed","does":"fail_until_open","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":1,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":1,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2AF16ECE072BA8A7BFC20F63AFA27, 3, 'ActivityFailed', 'step:1', 1798233845553, 'json', '{"step":1,"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"attempt":1,"interruptions":0,"took_ms":5}');
INSERT INTO durable_events VALUES (0x01A2AF16ECE072BA8A7BFC20F63AFA27, 4, 'ExecutionFailed', NULL, 1798233846115, 'json', '{"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"retry":{"step":1}}');
INSERT INTO durable_events VALUES (0x01A2AF16ECE072BA8A7BFC20F63AFA27, 5, 'ExecutionRetried', NULL, 1798233851824, 'json', '{}');
INSERT INTO durable_events VALUES (0x01A2AF16ECE072BA8A7BFC20F63AFA27, 6, 'ActivityScheduled', NULL, 1798233851824, 'json', '{"step":2,"name":"job","input":{"label":"failed","does":"fail_until_open","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":1,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":1,"backoff_ms":1,"max_backoff_ms":1},"succeeds":1}');
INSERT INTO durable_events VALUES (0x01A2AF16ECE072BA8A7BFC20F63AFA27, 7, 'ActivityFailed', 'step:2', 1798233852524, 'json', '{"step":2,"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"attempt":1,"interruptions":0,"took_ms":17}');
INSERT INTO durable_events VALUES (0x01A2AF16ECE072BA8A7BFC20F63AFA27, 8, 'ExecutionFailed', NULL, 1798233853469, 'json', '{"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"retry":{"step":2}}');
INSERT INTO durable_events VALUES (0x01A2AF16ED6A7360887855C96A61B06F, 1, 'ExecutionStarted', NULL, 1798233845098, 'json', '{"input":{"call":{"attempts":1,"does":"fail_until_open","label":"stalled","stalls":true}}}');
INSERT INTO durable_events VALUES (0x01A2AF16ED6A7360887855C96A61B06F, 2, 'ActivityScheduled', NULL, 1798233845215, 'json', '{"step":1,"name":"job","input":{"label":"stalled","does":"fail_until_open","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":1,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":true},"policy":{"attempts":1,"backoff_ms":1,"max_backoff_ms":1,"stall_when_exhausted":true}}');
INSERT INTO durable_events VALUES (0x01A2AF16EDF675AA8F3D9DC085BE7131, 1, 'ExecutionStarted', NULL, 1798233845241, 'json', '{"input":{"seq":["record",{"sleep":3600000}]}}');
INSERT INTO durable_events VALUES (0x01A2AF16EDF675AA8F3D9DC085BE7131, 2, 'ValueRecorded', NULL, 1798233845553, 'json', '{"step":1,"name":"now","value":1798233845330}');
INSERT INTO durable_events VALUES (0x01A2AF16EDF675AA8F3D9DC085BE7131, 3, 'ValueRecorded', NULL, 1798233845553, 'json', '{"step":2,"name":"pid","value":19756}');
INSERT INTO durable_events VALUES (0x01A2AF16EDF675AA8F3D9DC085BE7131, 4, 'ValueRecorded', NULL, 1798233845553, 'json', '{"step":3,"name":"nothing","value":1}');
INSERT INTO durable_events VALUES (0x01A2AF16EDF675AA8F3D9DC085BE7131, 5, 'ValueRecorded', NULL, 1798233845553, 'json', '{"step":4,"name":"random","value":10412798503030841447}');
INSERT INTO durable_events VALUES (0x01A2AF16EDF675AA8F3D9DC085BE7131, 6, 'ValueRecorded', NULL, 1798233845553, 'json', '{"step":5,"name":"uuid","value":"05128a65-8808-4c28-9bdd-e44b560a8a63"}');
INSERT INTO durable_events VALUES (0x01A2AF16EDF675AA8F3D9DC085BE7131, 7, 'ActivityScheduled', NULL, 1798233845553, 'json', '{"step":6,"name":"job","input":{"label":"{\\"nothing\\":1,\\"now\\":1798233845330,\\"pid\\":19756,\\"random\\":10412798503030841447,\\"uuid\\":\\"05128a65-8808-4c28-9bdd-e44b560a8a63\\"}","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2AF16EDF675AA8F3D9DC085BE7131, 8, 'ActivityCompleted', 'step:6', 1798233846443, 'json', '{"step":6,"result":"{\\"nothing\\":1,\\"now\\":1798233845330,\\"pid\\":19756,\\"random\\":10412798503030841447,\\"uuid\\":\\"05128a65-8808-4c28-9bdd-e44b560a8a63\\"}","attempt":1,"interruptions":0,"took_ms":48}');
INSERT INTO durable_events VALUES (0x01A2AF16EDF675AA8F3D9DC085BE7131, 9, 'TimerScheduled', NULL, 1798233846753, 'json', '{"step":7,"delay_ms":3600000}');
INSERT INTO durable_events VALUES (0x01A2AF16EEBE71419A69F5F571B63F51, 1, 'ExecutionStarted', NULL, 1798233845445, 'json', '{"input":{"seq":[{"receive":"a"},{"receive":"b"}]}}');
INSERT INTO durable_events VALUES (0x01A2AF16EEBE71419A69F5F571B63F51, 2, 'SignalReceived', 'signal:01a2af16-fc24-7117-8cf8-e44c3b6c762f', 1798233848869, 'json', '{"name":"b","key":"01a2af16-fc24-7117-8cf8-e44c3b6c762f","payload":2}');
INSERT INTO durable_events VALUES (0x01A2AF16EF917363AFA35BC5FC375A37, 1, 'ExecutionStarted', NULL, 1798233845650, 'json', '{"input":{"call":{"backoff_ms":3600000,"fails":1,"label":"again"}}}');
INSERT INTO durable_events VALUES (0x01A2AF16EF917363AFA35BC5FC375A37, 2, 'ActivityScheduled', NULL, 1798233846115, 'json', '{"step":1,"name":"job","input":{"label":"again","does":"nothing","holds":false,"fails":1,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":3600000,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":3600000,"max_backoff_ms":3600000}}');
INSERT INTO durable_events VALUES (0x01A2AF16F0C47763A2E908CBAE2C67B8, 1, 'ExecutionStarted', NULL, 1798233845957, 'json', '{"input":{"call":{"holds":true,"label":"held"}}}');
INSERT INTO durable_events VALUES (0x01A2AF16F0C47763A2E908CBAE2C67B8, 2, 'ActivityScheduled', NULL, 1798233846443, 'json', '{"step":1,"name":"job","input":{"label":"held","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2AF16F1CA76D9A6C7BF444B46BFA3, 1, 'ExecutionStarted', NULL, 1798233846219, 'json', '{"input":{"call":{"does":{"count_to":4},"label":"count"}}}');
INSERT INTO durable_events VALUES (0x01A2AF16F1CA76D9A6C7BF444B46BFA3, 2, 'ActivityScheduled', NULL, 1798233846604, 'json', '{"step":1,"name":"job","input":{"label":"count","does":{"count_to":4},"holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2AF16F29574E0B55EC2095CA47269, 1, 'ExecutionStarted', NULL, 1798233846431, 'json', '{"input":{"try":{"call":{"at_most_once":true,"holds":true,"label":"once"}}}}');
INSERT INTO durable_events VALUES (0x01A2AF16F29574E0B55EC2095CA47269, 2, 'ActivityScheduled', NULL, 1798233846604, 'json', '{"step":1,"name":"job","input":{"label":"once","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"at_most_once":true}}');
INSERT INTO durable_events VALUES (0x01A2AF16F36771B3BE32D47B20487315, 1, 'ExecutionStarted', NULL, 1798233846631, 'json', '{"input":{"all":[{"call":{"activity":"limited_job","holds":true,"label":"key:1"}},{"call":{"activity":"limited_job","holds":true,"label":"key:2"}}]}}');
INSERT INTO durable_events VALUES (0x01A2AF16F36771B3BE32D47B20487315, 2, 'ActivityScheduled', NULL, 1798233847013, 'json', '{"step":1,"name":"limited_job","input":{"label":"key:1","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"limit_key":"key"}');
INSERT INTO durable_events VALUES (0x01A2AF16F36771B3BE32D47B20487315, 3, 'ActivityScheduled', NULL, 1798233847013, 'json', '{"step":2,"name":"limited_job","input":{"label":"key:2","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"limit_key":"key"}');
INSERT INTO durable_events VALUES (0x01A2AF16F3D575E7A88F472465A0DA20, 1, 'ExecutionStarted', NULL, 1798233846650, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2AF16F3D575E7A88F472465A0DA20, 2, 'ValueRecorded', NULL, 1798233847252, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2AF16F3D575E7A88F472465A0DA20, 3, 'ActivityScheduled', NULL, 1798233847252, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2AF16F3D575E7A88F472465A0DA20, 4, 'ActivityCompleted', 'step:2', 1798233848550, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":148}');
INSERT INTO durable_events VALUES (0x01A2AF16F3D575E7A88F472465A0DA20, 5, 'ExecutionCompleted', NULL, 1798233849184, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2AF16F418718DA5F11C1E094F20AE, 1, 'ExecutionStarted', NULL, 1798233846811, 'json', '{"input":{"call":{"activity":"blocking_job","label":"paused"}}}');
INSERT INTO durable_events VALUES (0x01A2AF16F418718DA5F11C1E094F20AE, 2, 'ActivityScheduled', NULL, 1798233847252, 'json', '{"step":1,"name":"blocking_job","input":{"label":"paused","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":"blocking_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2AF16F50471F881A438C52606D01E, 1, 'ExecutionStarted', NULL, 1798233847047, 'json', '{"input":{"try":{"saga":[[{"call":{"does":"fatal"}},{"holds":true,"label":"undo"}]]}}}');
INSERT INTO durable_events VALUES (0x01A2AF16F50471F881A438C52606D01E, 2, 'ActivityScheduled', NULL, 1798233847483, 'json', '{"step":1,"name":"job","input":{"label":"","does":"fatal","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2AF16F50471F881A438C52606D01E, 3, 'ActivityFailed', 'step:1', 1798233848770, 'json', '{"step":1,"error":{"kind":"error","message":"no such account","details":null,"retryable":false},"attempt":1,"interruptions":0,"took_ms":7}');
INSERT INTO durable_events VALUES (0x01A2AF16F50471F881A438C52606D01E, 4, 'ActivityScheduled', NULL, 1798233849184, 'json', '{"step":2,"name":"job","input":{"label":"undo","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2AF16F5AD71C1833B8BC702A946E8, 1, 'ExecutionStarted', NULL, 1798233847215, 'json', '{"input":{"child":{"id":"child","runs":{"receive":"a"}}}}');
INSERT INTO durable_events VALUES (0x01A2AF16F5AD71C1833B8BC702A946E8, 2, 'ChildScheduled', NULL, 1798233847717, 'json', '{"step":1,"name":"script","id":"child","key":"01a2af16-f67b-737c-ac89-5b47d11eab78","input":{"receive":"a"},"on_parent_close":"cancel"}');
INSERT INTO durable_events VALUES (0x01A2AF16F67B737CAC895B47D11EAB78, 1, 'ExecutionStarted', NULL, 1798233847717, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2AF16F68A766AAC68F9194DBC775D, 1, 'ExecutionStarted', NULL, 1798233847441, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2AF16F68A766AAC68F9194DBC775D, 2, 'CancelRequested', 'cancel:1', 1798233848284, 'json', '{"error":{"kind":"cancelled","message":"the run was cancelled","details":null,"retryable":false}}');
INSERT INTO durable_events VALUES (0x01A2AF16F68A766AAC68F9194DBC775D, 3, 'ExecutionCancelled', NULL, 1798233848953, 'json', '{}');
INSERT INTO durable_events VALUES (0x01A2AF16F7A971849AA0BCCCDD36016C, 1, 'ExecutionStarted', NULL, 1798233847723, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2AF16F7A971849AA0BCCCDD36016C, 2, 'ExecutionTerminated', NULL, 1798233848651, 'json', '{"reason":"the run was terminated"}');
INSERT INTO durable_events VALUES (0x01A2AF16F8CC749CA3469A4034835B18, 1, 'ExecutionStarted', NULL, 1798233848013, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2AF16F8CC749CA3469A4034835B18, 2, 'CancelRequested', 'cancel:1', 1798233857276, 'json', '{"error":{"kind":"cancelled","message":"the run was cancelled","details":null,"retryable":false}}');
INSERT INTO durable_events VALUES (0x01A2AF16FD4D707384DB5C81C68AA695, 1, 'ExecutionStarted', NULL, 1798233849171, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2AF16FD4D707384DB5C81C68AA695, 2, 'ValueRecorded', NULL, 1798233849465, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"},"id":"greet"},{"does":{"signal":{"name":"go","expect":null,"timeout_ms":null,"continues":false}},"id":"go"},{"does":{"activity":"greet"},"id":"again"}]}}');
INSERT INTO durable_events VALUES (0x01A2AF16FD4D707384DB5C81C68AA695, 3, 'ActivityScheduled', NULL, 1798233849465, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2AF16FD4D707384DB5C81C68AA695, 4, 'ActivityCompleted', 'step:2', 1798233849892, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":73}');
INSERT INTO durable_events VALUES (0x01A2AF16FE837326BC95FE1BBAC6EBD7, 1, 'ExecutionStarted', NULL, 1798233849478, 'json', '{"input":5}');
INSERT INTO durable_events VALUES (0x01A2AF16FE837326BC95FE1BBAC6EBD7, 2, 'SignalReceived', 'signal:first', 1798233849686, 'json', '{"name":"add","key":"first","payload":2}');
INSERT INTO durable_events VALUES (0x01A2AF16FE837326BC95FE1BBAC6EBD7, 3, 'SignalAnswered', 'answer:first', 1798233849951, 'json', '{"key":"first","answer":2}');
INSERT INTO durable_events VALUES (0x01A2AF16FEEE72FF97D4890CEB389253, 1, 'ExecutionStarted', NULL, 1798233849486, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2AF16FEEE72FF97D4890CEB389253, 2, 'ValueRecorded', NULL, 1798233850237, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2AF16FEEE72FF97D4890CEB389253, 3, 'ActivityScheduled', NULL, 1798233850237, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2AF16FEEE72FF97D4890CEB389253, 4, 'ActivityCompleted', 'step:2', 1798233851096, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":97}');
INSERT INTO durable_events VALUES (0x01A2AF16FEEE72FF97D4890CEB389253, 5, 'ExecutionCompleted', NULL, 1798233851519, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2AF1701A171FBBE94E6DB8B1E8ECD, 1, 'ExecutionStarted', NULL, 1798233850278, 'json', '{"input":[5,[]]}');
INSERT INTO durable_events VALUES (0x01A2AF1701A171FBBE94E6DB8B1E8ECD, 2, 'SignalReceived', 'signal:01a2af17-0278-71ef-b0b2-fae7ed540476', 1798233850492, 'json', '{"name":"item","key":"01a2af17-0278-71ef-b0b2-fae7ed540476","payload":1}');
INSERT INTO durable_events VALUES (0x01A2AF1701A171FBBE94E6DB8B1E8ECD, 3, 'SignalReceived', 'signal:01a2af17-037a-72f0-8f29-544424c678fd', 1798233850748, 'json', '{"name":"item","key":"01a2af17-037a-72f0-8f29-544424c678fd","payload":2}');
INSERT INTO durable_events VALUES (0x01A2AF1701A171FBBE94E6DB8B1E8ECD, 4, 'SignalReceived', 'signal:01a2af17-045d-761c-9d55-f068a65f0a72', 1798233850975, 'json', '{"name":"item","key":"01a2af17-045d-761c-9d55-f068a65f0a72","payload":3}');
INSERT INTO durable_events VALUES (0x01A2AF1701A171FBBE94E6DB8B1E8ECD, 5, 'SignalReceived', 'signal:01a2af17-054d-77b5-bfa9-bb80add32961', 1798233851214, 'json', '{"name":"item","key":"01a2af17-054d-77b5-bfa9-bb80add32961","payload":4}');
INSERT INTO durable_events VALUES (0x01A2AF1701A171FBBE94E6DB8B1E8ECD, 6, 'ExecutionContinued', NULL, 1798233851894, 'json', '{"input":[5,[1,2,3]],"first_step":1,"unreceived":[5],"changes":[]}');
INSERT INTO durable_events VALUES (0x01A2AF17081A736BB2409C96F2C11058, 1, 'ExecutionStarted', NULL, 1798233851819, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2AF17081A736BB2409C96F2C11058, 2, 'ValueRecorded', NULL, 1798233852742, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2AF17081A736BB2409C96F2C11058, 3, 'ActivityScheduled', NULL, 1798233852742, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2AF17081A736BB2409C96F2C11058, 4, 'ActivityCompleted', 'step:2', 1798233853242, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":94}');
INSERT INTO durable_events VALUES (0x01A2AF17081A736BB2409C96F2C11058, 5, 'ExecutionCompleted', NULL, 1798233853811, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2AF17104870ABB68735272FE59411, 1, 'ExecutionStarted', NULL, 1798233853959, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2AF17104870ABB68735272FE59411, 2, 'ValueRecorded', NULL, 1798233854295, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2AF17104870ABB68735272FE59411, 3, 'ActivityScheduled', NULL, 1798233854295, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2AF17104870ABB68735272FE59411, 4, 'ActivityCompleted', 'step:2', 1798233854835, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":155}');
INSERT INTO durable_events VALUES (0x01A2AF17104870ABB68735272FE59411, 5, 'ExecutionCompleted', NULL, 1798233855162, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2AF1715A3720FBDFAF5665712DF5C, 1, 'ExecutionStarted', NULL, 1798233855312, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2AF1715A3720FBDFAF5665712DF5C, 2, 'ValueRecorded', NULL, 1798233855779, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2AF1715A3720FBDFAF5665712DF5C, 3, 'ActivityScheduled', NULL, 1798233855779, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2AF1715A3720FBDFAF5665712DF5C, 4, 'ActivityCompleted', 'step:2', 1798233856256, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":117}');
INSERT INTO durable_events VALUES (0x01A2AF1715A3720FBDFAF5665712DF5C, 5, 'ExecutionCompleted', NULL, 1798233857033, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2AF171E2975E194DE00194C51D6B9, 1, 'ExecutionStarted', NULL, 1798233857577, 'json', '{"input":1.10}');
INSERT INTO durable_events VALUES (0x01A2AF171EC873DD89F583F02BB1CC09, 1, 'ExecutionStarted', NULL, 1798233857740, 'json', '{"input":7}');
CREATE TABLE `durable_gates` (
  `limit_key` varbinary(255) NOT NULL,
  `lane` varbinary(255) NOT NULL,
  `due_at` bigint(20) NOT NULL,
  PRIMARY KEY (`limit_key`,`lane`),
  KEY `durable_gates_time` (`lane`,`due_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_gates VALUES ('key', 'limited_job', 1798233847662);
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
INSERT INTO durable_notices VALUES ('keyed', 'limited_job', 364039578317, 1798233844483);
INSERT INTO durable_notices VALUES ('keyed', 'other_limited_job', 79390034659, 1798233844483);
INSERT INTO durable_notices VALUES ('paused activity', 'blocking_job', 440754880741, 1798233844747);
INSERT INTO durable_notices VALUES ('paused schedule', 'beat', 419270468058, 1798233855425);
INSERT INTO durable_notices VALUES ('priority', '2', 75153775152, 1798233857577);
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
INSERT INTO durable_permits VALUES ('gateway', 'begun', 5767416120199208047, 0, 6030151896129355738, 1000, 1798233849638);
INSERT INTO durable_permits VALUES ('gateway', 'running:key', 8841733341156666233, 2081601812178920017, 6030151896129355738, 0, 0);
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
INSERT INTO durable_queue VALUES (0x01A2AF16E82D70FA9F556904F31C39F6, 0, 3307707863908278370, 'resume', '!refused', 'script', '', 1798233844845, 1, 0, 0, 1798233844721, 0, 0, 0, 0, 0, '6be3444500000003', '', NULL, NULL, '{"resume":{"seq":4}}');
INSERT INTO durable_queue VALUES (0x01A2AF16EDF675AA8F3D9DC085BE7131, 7, 4116199964193295450, 'timer', '', '', '', 1798237446754, 1, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"append":{"TimerCompleted":{"step":7}}}');
INSERT INTO durable_queue VALUES (0x01A2AF16EF917363AFA35BC5FC375A37, 1, 6140865415206158938, 'activity', 'job', 'job', '', 1798237447014, 1, 0, 0, 1798233846759, 1, 0, 0, 0, 0, '', '{"kind":"error","message":"the vendor is down","details":null,"retryable":true}', NULL, NULL, '{"attempt":{"input":{"label":"again","does":"nothing","holds":false,"fails":1,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":3600000,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":3600000,"max_backoff_ms":3600000},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2AF16F0C47763A2E908CBAE2C67B8, 1, 7928538543576344346, 'activity', 'job', 'job', '', 1798233846443, 1, 2081601812178920017, 3220455483443703017, 1798233846617, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"held","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2AF16F1CA76D9A6C7BF444B46BFA3, 1, 7499217098734004742, 'activity', 'job', 'job', '', 1798233846604, 1, 2081601812178920017, 2856103913799522131, 1798233846759, 0, 0, 0, 0, 1, '', NULL, '2', NULL, '{"attempt":{"input":{"label":"count","does":{"count_to":4},"holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2AF16F29574E0B55EC2095CA47269, 1, 6303117772319228002, 'activity', 'job', 'job', '', 1798233846604, 1, 2081601812178920017, 2856103913799522131, 1798233846759, 0, 0, 0, 0, 1, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"once","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"at_most_once":true},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2AF16F36771B3BE32D47B20487315, 1, 2292866536677920685, 'activity', 'limited_job', 'limited_job', 'key', 1798233847013, 1, 2081601812178920017, 6030151896129355738, 1798233847662, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"key:1","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2AF16F36771B3BE32D47B20487315, 2, 8354864902624565414, 'activity', '!23eb3814f5025038a759f50ed1f602cb/limited_job', 'limited_job', 'key', 1798233847013, 1, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"key:2","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":2}}');
INSERT INTO durable_queue VALUES (0x01A2AF16F418718DA5F11C1E094F20AE, 1, 8817949742219144216, 'activity', 'blocking_job', 'blocking_job', '', 1798233847252, 1, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"paused","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":"blocking_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2AF16F50471F881A438C52606D01E, 2, 82563301458895687, 'activity', 'job', 'job', '', 1798233849184, 1, 2081601812178920017, 6075611912556975932, 1798233849486, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"undo","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":2}}');
INSERT INTO durable_queue VALUES (0x01A2AF16F8CC749CA3469A4034835B18, 0, 598195581469637929, 'resume', 'script', 'script', '', 1798233857276, 1, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"resume":{"seq":2}}');
INSERT INTO durable_queue VALUES (0x01A2AF171E2975E194DE00194C51D6B9, 0, 3005970906463052258, 'resume', '!2/sample.echo', 'sample.echo', '', 1798233857577, 1, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"resume":{"seq":1}}');
INSERT INTO durable_queue VALUES (0x01A2AF171EC873DD89F583F02BB1CC09, 0, 3059884820138679097, 'resume', 'sample.echo', 'sample.echo', '', 1798237457741, 1, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"resume":{"seq":1}}');
INSERT INTO durable_queue VALUES (0x01A2AF171EC873DD89F583F02BB1CC09, 0, 5341467249438956106, 'timer', '', '', '', 4953997457742, 1, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"append":{"CancelRequested":{"error":{"kind":"deadline","message":"the run passed its deadline of 100years","details":null,"retryable":false}}}}');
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
  PRIMARY KEY (`run_key`),
  UNIQUE KEY `durable_runs_id` (`id`),
  KEY `durable_runs_status` (`status`,`run_key`),
  KEY `durable_runs_parent` (`parent_key`,`parent_step`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_runs VALUES (0x01A2AF16E82D70FA9F556904F31C39F6, 'diverged', 'script', 'stalled', 1, 4, 3, 1, 187, 3307707863908278370, 0, '["a"]', '0', '{"kind":"diverged","message":"step 1 is a timer in the journal, but the code asks for the activity \\"job\\": roll the code back, or guard the change with Context::changed","details":null,"retryable":false}', '', 0, NULL, 0, '', 1798233843758, 1798233844845);
INSERT INTO durable_runs VALUES (0x01A2AF16EBB3751D8A36F1A9FDC940C1, 'beat@2026-12-25T21:24:04.600Z', 'greet', 'completed', 1, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233844627, 1798233846443);
INSERT INTO durable_runs VALUES (0x01A2AF16EC9071D4812AB01946CD14A4, 'completed', 'script', 'completed', 1, 8, 7, 1, 1019, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233844883, 1798233849184);
INSERT INTO durable_runs VALUES (0x01A2AF16ECE072BA8A7BFC20F63AFA27, 'failed', 'script', 'failed', 1, 8, 6, 1, 1266, 0, 0, '[]', '', '{"kind":"error","message":"the vendor is down","details":null,"retryable":true}', '', 0, NULL, 0, '', 1798233844963, 1798233853469);
INSERT INTO durable_runs VALUES (0x01A2AF16ED6A7360887855C96A61B06F, 'stalled', 'script', 'stalled', 1, 2, 1, 1, 450, 0, 0, '[]', '1', '{"kind":"error","message":"the activity \\"job\\" has no attempts left, and waits for durable retry: the vendor is down","details":null,"retryable":true}', '', 0, NULL, 0, '', 1798233845098, 1798233845553);
INSERT INTO durable_runs VALUES (0x01A2AF16EDF675AA8F3D9DC085BE7131, 'sleeping', 'script', 'running', 1, 9, 8, 1, 973, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233845241, 1798233846753);
INSERT INTO durable_runs VALUES (0x01A2AF16EEBE71419A69F5F571B63F51, 'waiting', 'script', 'running', 1, 2, 2, 1, 120, 0, 0, '["a"]', '', '', '', 0, NULL, 0, '', 1798233845445, 1798233849184);
INSERT INTO durable_runs VALUES (0x01A2AF16EF917363AFA35BC5FC375A37, 'backing-off', 'script', 'running', 1, 2, 1, 1, 409, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233845650, 1798233846115);
INSERT INTO durable_runs VALUES (0x01A2AF16F0C47763A2E908CBAE2C67B8, 'held', 'script', 'running', 1, 2, 1, 1, 373, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233845957, 1798233846443);
INSERT INTO durable_runs VALUES (0x01A2AF16F1CA76D9A6C7BF444B46BFA3, 'checkpointed', 'script', 'running', 1, 2, 1, 1, 390, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233846219, 1798233846604);
INSERT INTO durable_runs VALUES (0x01A2AF16F29574E0B55EC2095CA47269, 'at-most-once', 'script', 'running', 1, 2, 1, 1, 420, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233846431, 1798233846604);
INSERT INTO durable_runs VALUES (0x01A2AF16F36771B3BE32D47B20487315, 'limited', 'script', 'running', 1, 3, 1, 1, 871, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233846631, 1798233847013);
INSERT INTO durable_runs VALUES (0x01A2AF16F3D575E7A88F472465A0DA20, 'beat@2026-12-25T21:24:06.600Z', 'greet', 'completed', 1, 5, 4, 1, 286, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233846650, 1798233849184);
INSERT INTO durable_runs VALUES (0x01A2AF16F418718DA5F11C1E094F20AE, 'paused', 'script', 'running', 1, 2, 1, 1, 410, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233846811, 1798233847252);
INSERT INTO durable_runs VALUES (0x01A2AF16F50471F881A438C52606D01E, 'undoing', 'script', 'running', 1, 4, 3, 1, 869, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233847047, 1798233849184);
INSERT INTO durable_runs VALUES (0x01A2AF16F5AD71C1833B8BC702A946E8, 'parent', 'script', 'running', 1, 2, 1, 1, 192, 0, 1, '[]', '', '', '', 0, NULL, 0, '', 1798233847215, 1798233847717);
INSERT INTO durable_runs VALUES (0x01A2AF16F67B737CAC895B47D11EAB78, 'child', 'script', 'running', 1, 1, 1, 1, 25, 0, 0, '["a"]', '', '', '', 0, 0x01A2AF16F5AD71C1833B8BC702A946E8, 1, '"cancel"', 1798233847717, 1798233848953);
INSERT INTO durable_runs VALUES (0x01A2AF16F68A766AAC68F9194DBC775D, 'cancelled', 'script', 'cancelled', 1, 3, 2, 1, 124, 0, 0, '[]', '', '{"kind":"cancelled","message":"the run was cancelled","details":null,"retryable":false}', '', 0, NULL, 0, '', 1798233847441, 1798233848953);
INSERT INTO durable_runs VALUES (0x01A2AF16F7A971849AA0BCCCDD36016C, 'terminated', 'script', 'terminated', 1, 2, 1, 1, 60, 0, 0, '["a"]', '', '{"kind":"terminated","message":"the run was terminated","details":null,"retryable":false}', '', 0, NULL, 0, '', 1798233847723, 1798233848651);
INSERT INTO durable_runs VALUES (0x01A2AF16F8CC749CA3469A4034835B18, 'cancelling', 'script', 'running', 1, 2, 1, 1, 122, 598195581469637929, 0, '["a"]', '', '', '', 0, NULL, 0, '', 1798233848013, 1798233857276);
INSERT INTO durable_runs VALUES (0x01A2AF16FD4D707384DB5C81C68AA695, 'filed', 'filed', 'running', 1, 4, 4, 1, 417, 0, 0, '["go"]', '', '', '', 0, NULL, 0, '', 1798233849171, 1798233850237);
INSERT INTO durable_runs VALUES (0x01A2AF16FE837326BC95FE1BBAC6EBD7, 'counter', 'counter', 'running', 1, 3, 2, 1, 77, 0, 0, '["add"]', '', '', '', 0, NULL, 0, '', 1798233849478, 1798233849951);
INSERT INTO durable_runs VALUES (0x01A2AF16FEEE72FF97D4890CEB389253, 'beat@2026-12-25T21:24:09.400Z', 'greet', 'completed', 1, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233849486, 1798233851519);
INSERT INTO durable_runs VALUES (0x01A2AF1701A171FBBE94E6DB8B1E8ECD, 'continued', 'collect', 'running', 1, 6, 6, 6, 66, 0, 0, '["item"]', '', '', '', 0, NULL, 0, '', 1798233850278, 1798233852742);
INSERT INTO durable_runs VALUES (0x01A2AF17081A736BB2409C96F2C11058, 'beat@2026-12-25T21:24:11.800Z', 'greet', 'completed', 1, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233851819, 1798233853811);
INSERT INTO durable_runs VALUES (0x01A2AF17104870ABB68735272FE59411, 'beat@2026-12-25T21:24:13.800Z', 'greet', 'completed', 1, 5, 4, 1, 286, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233853959, 1798233855162);
INSERT INTO durable_runs VALUES (0x01A2AF1715A3720FBDFAF5665712DF5C, 'beat@2026-12-25T21:24:15.200Z', 'greet', 'completed', 1, 5, 4, 1, 286, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233855312, 1798233857033);
INSERT INTO durable_runs VALUES (0x01A2AF171E2975E194DE00194C51D6B9, 'queued', 'sample.echo', 'running', 1, 1, 0, 1, 14, 3005970906463052258, 0, '[]', '', '', 'trace', 2, NULL, 0, '', 1798233857577, 1798233857577);
INSERT INTO durable_runs VALUES (0x01A2AF171EC873DD89F583F02BB1CC09, 'delayed', 'sample.echo', 'running', 1, 1, 0, 1, 11, 3059884820138679097, 0, '[]', '', '', '', 0, NULL, 0, '', 1798233857740, 1798233857740);
CREATE TABLE `durable_schedules` (
  `name` varbinary(255) NOT NULL,
  `next_at` bigint(20) NOT NULL,
  `last_at` bigint(20) NOT NULL,
  `definition` longtext NOT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_schedules VALUES ('beat', 1798233857200, 1798233855200, '{"workflow":"greet","input":null,"when":{"every_ms":200},"timezone":null,"overlap":"skip","catch_up":"latest","priority":0}');
CREATE TABLE `durable_schema` (
  `version` bigint(20) NOT NULL,
  `oldest_usable_by` bigint(20) NOT NULL,
  PRIMARY KEY (`version`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_schema VALUES (1, 1);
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
INSERT INTO durable_tallies VALUES (99094008431739006, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233849478);
INSERT INTO durable_tallies VALUES (128922940731924344, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798233855162);
INSERT INTO durable_tallies VALUES (408410537518761580, -1, 0, 0, 1, 0, 0, 0, 0, 1, 1798233846115);
INSERT INTO durable_tallies VALUES (482841608628461502, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233846631);
INSERT INTO durable_tallies VALUES (576574515611151039, -1, 1, 0, 0, 0, 0, 0, 0, 0, 1798233844845);
INSERT INTO durable_tallies VALUES (643198766073930765, 1, 0, 0, 0, 0, 0, 1, 0, 0, 1798233847717);
INSERT INTO durable_tallies VALUES (1501503745619812600, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233846650);
INSERT INTO durable_tallies VALUES (1661088856325396037, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233844963);
INSERT INTO durable_tallies VALUES (1882406150071084925, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798233857033);
INSERT INTO durable_tallies VALUES (1976149688400808905, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233849171);
INSERT INTO durable_tallies VALUES (2086179539822294721, 1, 0, 0, 0, 0, 0, 1, 0, 0, 1798233857740);
INSERT INTO durable_tallies VALUES (2217579382054422527, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1798233843913);
INSERT INTO durable_tallies VALUES (2527961578311566684, 0, 0, 0, 0, 0, 0, -1, 0, 0, 1798233848770);
INSERT INTO durable_tallies VALUES (2658289988645970771, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233845098);
INSERT INTO durable_tallies VALUES (3000916543257263328, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233846431);
INSERT INTO durable_tallies VALUES (3251741343920696976, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233857577);
INSERT INTO durable_tallies VALUES (3275742041278532957, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233850278);
INSERT INTO durable_tallies VALUES (3436785955059864084, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1798233846753);
INSERT INTO durable_tallies VALUES (3521451873397929223, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798233851519);
INSERT INTO durable_tallies VALUES (3650455431110785828, 0, 0, 0, 0, 0, 0, -1, 0, 0, 1798233844121);
INSERT INTO durable_tallies VALUES (3865155315758157118, -1, 0, 0, 1, 0, 0, 0, 0, 1, 1798233853469);
INSERT INTO durable_tallies VALUES (4013103004471516321, -1, 0, 0, 0, 1, 0, 0, 0, 0, 1798233848953);
INSERT INTO durable_tallies VALUES (4100592935216783477, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233847047);
INSERT INTO durable_tallies VALUES (4159029142915287752, -1, 1, 0, 0, 0, 0, 0, 0, 0, 1798233845553);
INSERT INTO durable_tallies VALUES (4657345049027020378, -1, 0, 0, 0, 0, 1, 0, 0, 0, 1798233848651);
INSERT INTO durable_tallies VALUES (4719348624158890736, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233843758);
INSERT INTO durable_tallies VALUES (4910131013071816214, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233853959);
INSERT INTO durable_tallies VALUES (5172784024968243662, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233845445);
INSERT INTO durable_tallies VALUES (5251386091681556994, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233846811);
INSERT INTO durable_tallies VALUES (5410504612851820090, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233845241);
INSERT INTO durable_tallies VALUES (5666506398944170336, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798233846443);
INSERT INTO durable_tallies VALUES (5721527418594817006, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233848013);
INSERT INTO durable_tallies VALUES (5846515645911574214, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798233853811);
INSERT INTO durable_tallies VALUES (5879296167168191336, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233847441);
INSERT INTO durable_tallies VALUES (6570981499953026867, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233849486);
INSERT INTO durable_tallies VALUES (6723374232941815561, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233846219);
INSERT INTO durable_tallies VALUES (6835195604749512643, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233844883);
INSERT INTO durable_tallies VALUES (6939126939288211132, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233847215);
INSERT INTO durable_tallies VALUES (6951802103921699007, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233851819);
INSERT INTO durable_tallies VALUES (6984468247312120839, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1798233851824);
INSERT INTO durable_tallies VALUES (7102890275314416689, -2, 0, 2, 0, 0, 0, 0, 2, 0, 1798233849184);
INSERT INTO durable_tallies VALUES (7580516198733888276, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233847723);
INSERT INTO durable_tallies VALUES (7607798133538712312, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233845957);
INSERT INTO durable_tallies VALUES (7995648621182612097, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233845650);
INSERT INTO durable_tallies VALUES (9052741131170329127, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233844627);
INSERT INTO durable_tallies VALUES (9052885402573103445, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798233855312);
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
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_workers VALUES (2081601812178920017, 'old-host', 19756, 'all', 'new', '[["workflow","calls_command"],["workflow","collect"],["workflow","counter"],["workflow","filed"],["workflow","greet"],["workflow","new_script"],["workflow","sample.chain"],["workflow","sample.echo"],["workflow","sample.fanout"],["workflow","sample.order"],["workflow","script"],["schedule","beat"],["activity","blocking_job"],["activity","greet"],["activity","job"],["activity","limited_job"],["activity","new_job"],["activity","other_limited_job"],["activity","sample.add_one"],["activity","sample.charge"],["activity","sample.refund"],["activity","sample.release"],["activity","sample.reserve"],["activity","sample.return_input"],["activity","sample.ship"]]', 0, 0, 1798233844583);
