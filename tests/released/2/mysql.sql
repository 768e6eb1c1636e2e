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
INSERT INTO durable_events VALUES (0x01A2B444C72B7263AB55D6A62D7A33B6, 1, 'ExecutionStarted', NULL, 1798320736047, 'json', '{"input":{"seq":[{"deploy":[{"sleep":0},{"call":{"label":"new"}}]},{"receive":"a"}]}}');
INSERT INTO durable_events VALUES (0x01A2B444C72B7263AB55D6A62D7A33B6, 2, 'TimerScheduled', NULL, 1798320736229, 'json', '{"step":1,"delay_ms":0}');
INSERT INTO durable_events VALUES (0x01A2B444C72B7263AB55D6A62D7A33B6, 3, 'TimerCompleted', 'step:1', 1798320736278, 'json', '{"step":1}');
INSERT INTO durable_events VALUES (0x01A2B444C72B7263AB55D6A62D7A33B6, 4, 'SignalReceived', 'signal:01a2b444-d379-77ee-9f43-efc7beeb593a', 1798320739194, 'json', '{"name":"a","key":"01a2b444-d379-77ee-9f43-efc7beeb593a","payload":1}');
INSERT INTO durable_events VALUES (0x01A2B444CD07773295F74670E8F670A1, 1, 'ExecutionStarted', NULL, 1798320737541, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2B444CD07773295F74670E8F670A1, 2, 'ValueRecorded', NULL, 1798320737908, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2B444CD07773295F74670E8F670A1, 3, 'ActivityScheduled', NULL, 1798320737908, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2B444CD07773295F74670E8F670A1, 4, 'ActivityCompleted', 'step:2', 1798320738159, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":100}');
INSERT INTO durable_events VALUES (0x01A2B444CD07773295F74670E8F670A1, 5, 'ExecutionCompleted', NULL, 1798320738562, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2B444CDA273D1A0A639FC0DCEFDEB, 1, 'ExecutionStarted', NULL, 1798320737707, 'json', '{"input":{"try":{"saga":[[{"any":[{"call":{"activity":"blocking_job","does":"block_thread","holds":true,"label":"stubborn"}},{"receive":"a"}]},{"label":"late"}],["fail",{"label":"never"}]]}}}');
INSERT INTO durable_events VALUES (0x01A2B444CDA273D1A0A639FC0DCEFDEB, 2, 'ActivityScheduled', NULL, 1798320738371, 'json', '{"step":1,"name":"blocking_job","input":{"label":"stubborn","does":"block_thread","holds":true,"fails":0,"takes_ms":0,"activity":"blocking_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2B444CDA273D1A0A639FC0DCEFDEB, 3, 'SignalReceived', 'signal:01a2b444-d486-72aa-bd9e-317bacbeb76e', 1798320739478, 'json', '{"name":"a","key":"01a2b444-d486-72aa-bd9e-317bacbeb76e","payload":null}');
INSERT INTO durable_events VALUES (0x01A2B444CDA273D1A0A639FC0DCEFDEB, 4, 'StepCancelled', 'step:1', 1798320739621, 'json', '{"step":1}');
INSERT INTO durable_events VALUES (0x01A2B444CDA273D1A0A639FC0DCEFDEB, 5, 'TimerScheduled', NULL, 1798320739621, 'json', '{"step":2,"delay_ms":0,"settles_from":1}');
INSERT INTO durable_events VALUES (0x01A2B444CEA7747E8AE5C1873A4F2166, 1, 'ExecutionStarted', NULL, 1798320737981, 'json', '{"input":{"call":{"holds":true,"label":"apart","no_overlap":true}}}');
INSERT INTO durable_events VALUES (0x01A2B444CEA7747E8AE5C1873A4F2166, 2, 'ActivityScheduled', NULL, 1798320738371, 'json', '{"step":1,"name":"job","input":{"label":"apart","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"no_overlap":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"no_overlap":true}}');
INSERT INTO durable_events VALUES (0x01A2B444CF8A7096AC15F4CE8963CB3B, 1, 'ExecutionStarted', NULL, 1798320738202, 'json', '{"input":{"seq":[{"timeout":[0,{"call":{"activity":"new_job"}}]},{"receive":"a"}]}}');
INSERT INTO durable_events VALUES (0x01A2B444CF8A7096AC15F4CE8963CB3B, 2, 'TimerScheduled', NULL, 1798320738371, 'json', '{"step":1,"delay_ms":0}');
INSERT INTO durable_events VALUES (0x01A2B444CF8A7096AC15F4CE8963CB3B, 3, 'ActivityScheduled', NULL, 1798320738371, 'json', '{"step":2,"name":"new_job","input":{"label":"","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":"new_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2B444CF8A7096AC15F4CE8963CB3B, 4, 'TimerCompleted', 'step:1', 1798320738804, 'json', '{"step":1}');
INSERT INTO durable_events VALUES (0x01A2B444CF8A7096AC15F4CE8963CB3B, 5, 'StepCancelled', 'step:2', 1798320738955, 'json', '{"step":2,"unattempted":true}');
INSERT INTO durable_events VALUES (0x01A2B444D24975B88336603F56BF22E3, 1, 'ExecutionStarted', NULL, 1798320738879, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2B444D24975B88336603F56BF22E3, 2, 'ValueRecorded', NULL, 1798320739336, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2B444D24975B88336603F56BF22E3, 3, 'ActivityScheduled', NULL, 1798320739336, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2B444D24975B88336603F56BF22E3, 4, 'ActivityCompleted', 'step:2', 1798320739621, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":74}');
INSERT INTO durable_events VALUES (0x01A2B444D24975B88336603F56BF22E3, 5, 'ExecutionCompleted', NULL, 1798320740010, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2B444D52374089B4399BB5689F4C9, 1, 'ExecutionStarted', NULL, 1798320739623, 'json', '{"input":{"seq":[{"call":{"label":"é\\n\'\\\\"}},{"catch":{"does":"decline"}},{"sleep":1}]}}');
INSERT INTO durable_events VALUES (0x01A2B444D52374089B4399BB5689F4C9, 2, 'ActivityScheduled', NULL, 1798320739837, 'json', '{"step":1,"name":"job","input":{"label":"é\\n\'\\\\","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2B444D52374089B4399BB5689F4C9, 3, 'ActivityCompleted', 'step:1', 1798320740010, 'json', '{"step":1,"result":"é\\n\'\\\\","attempt":1,"interruptions":0,"took_ms":8}');
INSERT INTO durable_events VALUES (0x01A2B444D52374089B4399BB5689F4C9, 4, 'ActivityScheduled', NULL, 1798320740505, 'json', '{"step":2,"name":"job","input":{"label":"","does":"decline","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2B444D52374089B4399BB5689F4C9, 5, 'ActivityFailed', 'step:2', 1798320740829, 'json', '{"step":2,"error":{"kind":"typed","message":"{\\"code\\":51}","details":{"code":51},"retryable":false},"attempt":1,"interruptions":0,"took_ms":6}');
INSERT INTO durable_events VALUES (0x01A2B444D52374089B4399BB5689F4C9, 6, 'TimerScheduled', NULL, 1798320741104, 'json', '{"step":3,"delay_ms":1}');
INSERT INTO durable_events VALUES (0x01A2B444D52374089B4399BB5689F4C9, 7, 'TimerCompleted', 'step:3', 1798320741405, 'json', '{"step":3}');
INSERT INTO durable_events VALUES (0x01A2B444D52374089B4399BB5689F4C9, 8, 'ExecutionCompleted', NULL, 1798320741510, 'json', '{"result":["é\\n\'\\\\",51,null]}');
INSERT INTO durable_events VALUES (0x01A2B444D5A574348676E5CAC07525DB, 1, 'ExecutionStarted', NULL, 1798320739753, 'json', '{"input":{"call":{"attempts":1,"does":"fail_until_open","label":"failed","stalls":false}}}');
INSERT INTO durable_events VALUES (0x01A2B444D5A574348676E5CAC07525DB, 2, 'ActivityScheduled', NULL, 1798320740010, 'json', '{"step":1,"name":"job","input":{"label":"failed","does":"fail_until_open","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":1,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":1,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2B444D5A574348676E5CAC07525DB, 3, 'ActivityFailed', 'step:1', 1798320740505, 'json', '{"step":1,"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"attempt":1,"interruptions":0,"took_ms":1}');
INSERT INTO durable_events VALUES (0x01A2B444D5A574348676E5CAC07525DB, 4, 'ExecutionFailed', NULL, 1798320740966, 'json', '{"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"retry":{"step":1}}');
INSERT INTO durable_events VALUES (0x01A2B444D5A574348676E5CAC07525DB, 5, 'ExecutionRetried', NULL, 1798320743367, 'json', '{}');
INSERT INTO durable_events VALUES (0x01A2B444D5A574348676E5CAC07525DB, 6, 'ActivityScheduled', NULL, 1798320743367, 'json', '{"step":2,"name":"job","input":{"label":"failed","does":"fail_until_open","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":1,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":1,"backoff_ms":1,"max_backoff_ms":1},"succeeds":1}');
INSERT INTO durable_events VALUES (0x01A2B444D5A574348676E5CAC07525DB, 7, 'ActivityFailed', 'step:2', 1798320743497, 'json', '{"step":2,"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"attempt":1,"interruptions":0,"took_ms":3}');
INSERT INTO durable_events VALUES (0x01A2B444D5A574348676E5CAC07525DB, 8, 'ExecutionFailed', NULL, 1798320743585, 'json', '{"error":{"kind":"error","message":"the vendor is down","details":null,"retryable":true},"retry":{"step":2}}');
INSERT INTO durable_events VALUES (0x01A2B444D65F72D0B90BE4E4F280C525, 1, 'ExecutionStarted', NULL, 1798320739944, 'json', '{"input":{"call":{"attempts":1,"does":"fail_until_open","label":"stalled","stalls":true}}}');
INSERT INTO durable_events VALUES (0x01A2B444D65F72D0B90BE4E4F280C525, 2, 'ActivityScheduled', NULL, 1798320740161, 'json', '{"step":1,"name":"job","input":{"label":"stalled","does":"fail_until_open","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":1,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":true},"policy":{"attempts":1,"backoff_ms":1,"max_backoff_ms":1,"stall_when_exhausted":true}}');
INSERT INTO durable_events VALUES (0x01A2B444D6FA73CC9A302C3BF36C9B1B, 1, 'ExecutionStarted', NULL, 1798320740103, 'json', '{"input":{"seq":["record",{"sleep":3600000}]}}');
INSERT INTO durable_events VALUES (0x01A2B444D6FA73CC9A302C3BF36C9B1B, 2, 'ValueRecorded', NULL, 1798320740505, 'json', '{"step":1,"name":"now","value":1798320740282}');
INSERT INTO durable_events VALUES (0x01A2B444D6FA73CC9A302C3BF36C9B1B, 3, 'ValueRecorded', NULL, 1798320740505, 'json', '{"step":2,"name":"pid","value":4715}');
INSERT INTO durable_events VALUES (0x01A2B444D6FA73CC9A302C3BF36C9B1B, 4, 'ValueRecorded', NULL, 1798320740505, 'json', '{"step":3,"name":"nothing","value":1}');
INSERT INTO durable_events VALUES (0x01A2B444D6FA73CC9A302C3BF36C9B1B, 5, 'ValueRecorded', NULL, 1798320740505, 'json', '{"step":4,"name":"random","value":18350028477713240689}');
INSERT INTO durable_events VALUES (0x01A2B444D6FA73CC9A302C3BF36C9B1B, 6, 'ValueRecorded', NULL, 1798320740505, 'json', '{"step":5,"name":"uuid","value":"42c09e90-797d-49f9-8d7e-26f9295a4fa4"}');
INSERT INTO durable_events VALUES (0x01A2B444D6FA73CC9A302C3BF36C9B1B, 7, 'ActivityScheduled', NULL, 1798320740505, 'json', '{"step":6,"name":"job","input":{"label":"{\\"nothing\\":1,\\"now\\":1798320740282,\\"pid\\":4715,\\"random\\":18350028477713240689,\\"uuid\\":\\"42c09e90-797d-49f9-8d7e-26f9295a4fa4\\"}","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2B444D6FA73CC9A302C3BF36C9B1B, 8, 'ActivityCompleted', 'step:6', 1798320740829, 'json', '{"step":6,"result":"{\\"nothing\\":1,\\"now\\":1798320740282,\\"pid\\":4715,\\"random\\":18350028477713240689,\\"uuid\\":\\"42c09e90-797d-49f9-8d7e-26f9295a4fa4\\"}","attempt":1,"interruptions":0,"took_ms":6}');
INSERT INTO durable_events VALUES (0x01A2B444D6FA73CC9A302C3BF36C9B1B, 9, 'TimerScheduled', NULL, 1798320741104, 'json', '{"step":7,"delay_ms":3600000}');
INSERT INTO durable_events VALUES (0x01A2B444D7B772289336198E8CB4EFEF, 1, 'ExecutionStarted', NULL, 1798320740256, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2B444D7B772289336198E8CB4EFEF, 2, 'ValueRecorded', NULL, 1798320740694, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2B444D7B772289336198E8CB4EFEF, 3, 'ActivityScheduled', NULL, 1798320740694, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2B444D7B772289336198E8CB4EFEF, 4, 'ActivityCompleted', 'step:2', 1798320741405, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":34}');
INSERT INTO durable_events VALUES (0x01A2B444D7B772289336198E8CB4EFEF, 5, 'ExecutionCompleted', NULL, 1798320741510, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2B444D7CC74E28B8CD6BC152FF8C8, 1, 'ExecutionStarted', NULL, 1798320740302, 'json', '{"input":{"seq":[{"receive":"a"},{"receive":"b"}]}}');
INSERT INTO durable_events VALUES (0x01A2B444D7CC74E28B8CD6BC152FF8C8, 2, 'SignalReceived', 'signal:01a2b444-e00a-7141-a949-9d9585475f8b', 1798320742410, 'json', '{"name":"b","key":"01a2b444-e00a-7141-a949-9d9585475f8b","payload":2}');
INSERT INTO durable_events VALUES (0x01A2B444D86D7699A6F73CB0D0ECDDCB, 1, 'ExecutionStarted', NULL, 1798320740465, 'json', '{"input":{"call":{"backoff_ms":3600000,"fails":1,"label":"again"}}}');
INSERT INTO durable_events VALUES (0x01A2B444D86D7699A6F73CB0D0ECDDCB, 2, 'ActivityScheduled', NULL, 1798320740694, 'json', '{"step":1,"name":"job","input":{"label":"again","does":"nothing","holds":false,"fails":1,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":3600000,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":3600000,"max_backoff_ms":3600000}}');
INSERT INTO durable_events VALUES (0x01A2B444D90D72F1BCBD31428F3D400F, 1, 'ExecutionStarted', NULL, 1798320740632, 'json', '{"input":{"call":{"holds":true,"label":"held"}}}');
INSERT INTO durable_events VALUES (0x01A2B444D90D72F1BCBD31428F3D400F, 2, 'ActivityScheduled', NULL, 1798320740966, 'json', '{"step":1,"name":"job","input":{"label":"held","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2B444D9C8720F924EB2DBA5598A2E, 1, 'ExecutionStarted', NULL, 1798320740809, 'json', '{"input":{"call":{"does":{"count_to":4},"label":"count"}}}');
INSERT INTO durable_events VALUES (0x01A2B444D9C8720F924EB2DBA5598A2E, 2, 'ActivityScheduled', NULL, 1798320741104, 'json', '{"step":1,"name":"job","input":{"label":"count","does":{"count_to":4},"holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2B444DA5E73A597FCBBD2CCEB2945, 1, 'ExecutionStarted', NULL, 1798320740963, 'json', '{"input":{"try":{"call":{"at_most_once":true,"holds":true,"label":"once"}}}}');
INSERT INTO durable_events VALUES (0x01A2B444DA5E73A597FCBBD2CCEB2945, 2, 'ActivityScheduled', NULL, 1798320741104, 'json', '{"step":1,"name":"job","input":{"label":"once","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"at_most_once":true}}');
INSERT INTO durable_events VALUES (0x01A2B444DAE176289A5E814861F281EA, 1, 'ExecutionStarted', NULL, 1798320741099, 'json', '{"input":{"all":[{"call":{"activity":"limited_job","holds":true,"label":"key:1"}},{"call":{"activity":"limited_job","holds":true,"label":"key:2"}}]}}');
INSERT INTO durable_events VALUES (0x01A2B444DAE176289A5E814861F281EA, 2, 'ActivityScheduled', NULL, 1798320741332, 'json', '{"step":1,"name":"limited_job","input":{"label":"key:1","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"limit_key":"key"}');
INSERT INTO durable_events VALUES (0x01A2B444DAE176289A5E814861F281EA, 3, 'ActivityScheduled', NULL, 1798320741332, 'json', '{"step":2,"name":"limited_job","input":{"label":"key:2","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"limit_key":"key"}');
INSERT INTO durable_events VALUES (0x01A2B444DB997046BCDEC88F703EDDB8, 1, 'ExecutionStarted', NULL, 1798320741278, 'json', '{"input":{"call":{"activity":"blocking_job","label":"paused"}}}');
INSERT INTO durable_events VALUES (0x01A2B444DB997046BCDEC88F703EDDB8, 2, 'ActivityScheduled', NULL, 1798320741332, 'json', '{"step":1,"name":"blocking_job","input":{"label":"paused","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":"blocking_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2B444DC1C77F9B4608515AAC48915, 1, 'ExecutionStarted', NULL, 1798320741414, 'json', '{"input":{"try":{"saga":[[{"call":{"does":"fatal"}},{"holds":true,"label":"undo"}]]}}}');
INSERT INTO durable_events VALUES (0x01A2B444DC1C77F9B4608515AAC48915, 2, 'ActivityScheduled', NULL, 1798320741483, 'json', '{"step":1,"name":"job","input":{"label":"","does":"fatal","holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2B444DC1C77F9B4608515AAC48915, 3, 'ActivityFailed', 'step:1', 1798320741635, 'json', '{"step":1,"error":{"kind":"error","message":"no such account","details":null,"retryable":false},"attempt":1,"interruptions":0,"took_ms":8}');
INSERT INTO durable_events VALUES (0x01A2B444DC1C77F9B4608515AAC48915, 4, 'TimerScheduled', NULL, 1798320741996, 'json', '{"step":2,"delay_ms":0,"settles_from":1}');
INSERT INTO durable_events VALUES (0x01A2B444DC1C77F9B4608515AAC48915, 5, 'TimerCompleted', 'step:2', 1798320742107, 'json', '{"step":2}');
INSERT INTO durable_events VALUES (0x01A2B444DC1C77F9B4608515AAC48915, 6, 'ActivityScheduled', NULL, 1798320742249, 'json', '{"step":3,"name":"job","input":{"label":"undo","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1}}');
INSERT INTO durable_events VALUES (0x01A2B444DCA47414B309062198CBC5CD, 1, 'ExecutionStarted', NULL, 1798320741548, 'json', '{"input":{"child":{"id":"child","runs":{"receive":"a"}}}}');
INSERT INTO durable_events VALUES (0x01A2B444DCA47414B309062198CBC5CD, 2, 'ChildScheduled', NULL, 1798320741758, 'json', '{"step":1,"name":"script","id":"child","key":"01a2b444-dced-7158-a1e6-cc6c9d31a830","input":{"receive":"a"},"on_parent_close":"cancel"}');
INSERT INTO durable_events VALUES (0x01A2B444DCED7158A1E6CC6C9D31A830, 1, 'ExecutionStarted', NULL, 1798320741758, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2B444DD007581A4FC5EA2625D23B7, 1, 'ExecutionStarted', NULL, 1798320741630, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2B444DD007581A4FC5EA2625D23B7, 2, 'ValueRecorded', NULL, 1798320741996, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2B444DD007581A4FC5EA2625D23B7, 3, 'ActivityScheduled', NULL, 1798320741996, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2B444DD007581A4FC5EA2625D23B7, 4, 'ActivityCompleted', 'step:2', 1798320742249, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":77}');
INSERT INTO durable_events VALUES (0x01A2B444DD007581A4FC5EA2625D23B7, 5, 'ExecutionCompleted', NULL, 1798320742877, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2B444DD11702D9510197A334CBEF7, 1, 'ExecutionStarted', NULL, 1798320741650, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2B444DD11702D9510197A334CBEF7, 2, 'CancelRequested', 'cancel:1', 1798320742096, 'json', '{"error":{"kind":"cancelled","message":"the run was cancelled","details":null,"retryable":false}}');
INSERT INTO durable_events VALUES (0x01A2B444DD11702D9510197A334CBEF7, 3, 'ExecutionCancelled', NULL, 1798320742249, 'json', '{}');
INSERT INTO durable_events VALUES (0x01A2B444DD787205B022155CE8781F0B, 1, 'ExecutionStarted', NULL, 1798320741764, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2B444DD787205B022155CE8781F0B, 2, 'ExecutionTerminated', NULL, 1798320742271, 'json', '{"reason":"the run was terminated"}');
INSERT INTO durable_events VALUES (0x01A2B444DDD7761CA2E96D4E6F07462A, 1, 'ExecutionStarted', NULL, 1798320741848, 'json', '{"input":{"receive":"a"}}');
INSERT INTO durable_events VALUES (0x01A2B444DDD7761CA2E96D4E6F07462A, 2, 'CancelRequested', 'cancel:1', 1798320744503, 'json', '{"error":{"kind":"cancelled","message":"the run was cancelled","details":null,"retryable":false}}');
INSERT INTO durable_events VALUES (0x01A2B444E08E77FE81AEFA4051403EE2, 1, 'ExecutionStarted', NULL, 1798320742544, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2B444E08E77FE81AEFA4051403EE2, 2, 'ValueRecorded', NULL, 1798320742760, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"},"id":"greet"},{"does":{"signal":{"name":"go","expect":null,"timeout_ms":null,"continues":false}},"id":"go"},{"does":{"activity":"greet"},"id":"again"}]}}');
INSERT INTO durable_events VALUES (0x01A2B444E08E77FE81AEFA4051403EE2, 3, 'ActivityScheduled', NULL, 1798320742760, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2B444E08E77FE81AEFA4051403EE2, 4, 'ActivityCompleted', 'step:2', 1798320742877, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":67}');
INSERT INTO durable_events VALUES (0x01A2B444E10971CBAB211EAA073FAA7D, 1, 'ExecutionStarted', NULL, 1798320742684, 'json', '{"input":5}');
INSERT INTO durable_events VALUES (0x01A2B444E10971CBAB211EAA073FAA7D, 2, 'SignalReceived', 'signal:first', 1798320742786, 'json', '{"name":"add","key":"first","payload":2}');
INSERT INTO durable_events VALUES (0x01A2B444E10971CBAB211EAA073FAA7D, 3, 'SignalAnswered', 'answer:first', 1798320742948, 'json', '{"key":"first","answer":2}');
INSERT INTO durable_events VALUES (0x01A2B444E26074F7905383A8A39BAA02, 1, 'ExecutionStarted', NULL, 1798320743007, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2B444E26074F7905383A8A39BAA02, 2, 'ValueRecorded', NULL, 1798320743072, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2B444E26074F7905383A8A39BAA02, 3, 'ActivityScheduled', NULL, 1798320743072, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2B444E26074F7905383A8A39BAA02, 4, 'ActivityCompleted', 'step:2', 1798320743148, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":43}');
INSERT INTO durable_events VALUES (0x01A2B444E26074F7905383A8A39BAA02, 5, 'ExecutionCompleted', NULL, 1798320743252, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2B444E27975818416DC83A93D546C, 1, 'ExecutionStarted', NULL, 1798320743037, 'json', '{"input":[5,[]]}');
INSERT INTO durable_events VALUES (0x01A2B444E27975818416DC83A93D546C, 2, 'SignalReceived', 'signal:01a2b444-e2b2-77fd-8d75-8716a722dd02', 1798320743090, 'json', '{"name":"item","key":"01a2b444-e2b2-77fd-8d75-8716a722dd02","payload":1}');
INSERT INTO durable_events VALUES (0x01A2B444E27975818416DC83A93D546C, 3, 'SignalReceived', 'signal:01a2b444-e30b-7093-9ed4-6351d5bedbdd', 1798320743181, 'json', '{"name":"item","key":"01a2b444-e30b-7093-9ed4-6351d5bedbdd","payload":2}');
INSERT INTO durable_events VALUES (0x01A2B444E27975818416DC83A93D546C, 4, 'SignalReceived', 'signal:01a2b444-e347-7152-be11-8d7d39dd7a05', 1798320743240, 'json', '{"name":"item","key":"01a2b444-e347-7152-be11-8d7d39dd7a05","payload":3}');
INSERT INTO durable_events VALUES (0x01A2B444E27975818416DC83A93D546C, 5, 'ExecutionContinued', NULL, 1798320743273, 'json', '{"input":[5,[1,2,3]],"first_step":1,"unreceived":[],"changes":[]}');
INSERT INTO durable_events VALUES (0x01A2B444E27975818416DC83A93D546C, 6, 'SignalReceived', 'signal:01a2b444-e37b-768e-8dda-9fe8a190fae8', 1798320743291, 'json', '{"name":"item","key":"01a2b444-e37b-768e-8dda-9fe8a190fae8","payload":4}');
INSERT INTO durable_events VALUES (0x01A2B444E43077C4964C385912BDCE66, 1, 'ExecutionStarted', NULL, 1798320743434, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2B444E43077C4964C385912BDCE66, 2, 'ValueRecorded', NULL, 1798320743548, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2B444E43077C4964C385912BDCE66, 3, 'ActivityScheduled', NULL, 1798320743548, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2B444E43077C4964C385912BDCE66, 4, 'ActivityCompleted', 'step:2', 1798320743625, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":27}');
INSERT INTO durable_events VALUES (0x01A2B444E43077C4964C385912BDCE66, 5, 'ExecutionCompleted', NULL, 1798320743697, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2B444E582772887A10F53EC3E9480, 1, 'ExecutionStarted', NULL, 1798320743810, 'json', '{"input":null}');
INSERT INTO durable_events VALUES (0x01A2B444E582772887A10F53EC3E9480, 2, 'ValueRecorded', NULL, 1798320743871, 'json', '{"step":1,"name":"durable.toml","value":{"steps":[{"does":{"activity":"greet"}}]}}');
INSERT INTO durable_events VALUES (0x01A2B444E582772887A10F53EC3E9480, 3, 'ActivityScheduled', NULL, 1798320743871, 'json', '{"step":2,"name":"greet","input":{"input":null,"results":{}},"policy":{"attempts":3,"document":true}}');
INSERT INTO durable_events VALUES (0x01A2B444E582772887A10F53EC3E9480, 4, 'ActivityCompleted', 'step:2', 1798320743954, 'json', '{"step":2,"result":"hello","attempt":1,"interruptions":0,"took_ms":27}');
INSERT INTO durable_events VALUES (0x01A2B444E582772887A10F53EC3E9480, 5, 'ExecutionCompleted', NULL, 1798320744422, 'json', '{"result":"hello"}');
INSERT INTO durable_events VALUES (0x01A2B444E869748F9A931A6F56A01C75, 1, 'ExecutionStarted', NULL, 1798320744554, 'json', '{"input":1.10}');
INSERT INTO durable_events VALUES (0x01A2B444E896711483BF48B241762615, 1, 'ExecutionStarted', NULL, 1798320744599, 'json', '{"input":7}');
CREATE TABLE `durable_gates` (
  `limit_key` varbinary(255) NOT NULL,
  `lane` varbinary(255) NOT NULL,
  `due_at` bigint NOT NULL,
  PRIMARY KEY (`limit_key`,`lane`),
  KEY `durable_gates_time` (`lane`,`due_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_gates VALUES ('key', 'limited_job', 1798320741436);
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
INSERT INTO durable_notices VALUES ('keyed', 'limited_job', 99135775825, 1798320736557);
INSERT INTO durable_notices VALUES ('keyed', 'other_limited_job', 261100889241, 1798320736557);
INSERT INTO durable_notices VALUES ('paused activity', 'blocking_job', 357402947386, 1798320739361);
INSERT INTO durable_notices VALUES ('paused schedule', 'beat', 432982618819, 1798320743927);
INSERT INTO durable_notices VALUES ('priority', '2', 439180519341, 1798320744554);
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
INSERT INTO durable_permits VALUES ('gateway', 'begun', 7858804965827672727, 0, 3934513952858671129, 1000, 1798320742714);
INSERT INTO durable_permits VALUES ('gateway', 'running:key', 4200112800840774135, 3424006219024498476, 3934513952858671129, 0, 0);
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
INSERT INTO durable_queue VALUES (0x01A2B444C72B7263AB55D6A62D7A33B6, 0, 9049651173286387736, 'resume', '!refused', 'script', '', 1798320739409, 2, 0, 0, 1798320739361, 0, 0, 0, 0, 0, '6be3444500000003', '', NULL, NULL, '{"resume":{"seq":4}}');
INSERT INTO durable_queue VALUES (0x01A2B444CDA273D1A0A639FC0DCEFDEB, 2, 7046666158688587184, 'timer', '', '', '', 1798320744447, 2, 0, 0, 1798320743427, 0, 0, 0, 0, 0, '', '', NULL, NULL, '{"settle":{"from":1}}');
INSERT INTO durable_queue VALUES (0x01A2B444CEA7747E8AE5C1873A4F2166, 1, 6857910043488822267, 'activity', 'job', 'job', '', 1798320738371, 2, 3424006219024498476, 4471162204970183304, 1798320738993, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"apart","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"no_overlap":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"no_overlap":true},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2B444D6FA73CC9A302C3BF36C9B1B, 7, 1243471055047976656, 'timer', '', '', '', 1798324341105, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"append":{"TimerCompleted":{"step":7}}}');
INSERT INTO durable_queue VALUES (0x01A2B444D86D7699A6F73CB0D0ECDDCB, 1, 8215411671695625966, 'activity', 'job', 'job', '', 1798324341406, 2, 0, 0, 1798320741252, 1, 0, 0, 0, 0, '', '{"kind":"error","message":"the vendor is down","details":null,"retryable":true}', NULL, NULL, '{"attempt":{"input":{"label":"again","does":"nothing","holds":false,"fails":1,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":3600000,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":3600000,"max_backoff_ms":3600000},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2B444D90D72F1BCBD31428F3D400F, 1, 2272517781428205347, 'activity', 'job', 'job', '', 1798320740966, 2, 3424006219024498476, 7350778748390166495, 1798320740997, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"held","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2B444D9C8720F924EB2DBA5598A2E, 1, 7622415646904249307, 'activity', 'job', 'job', '', 1798320741104, 2, 3424006219024498476, 5550663570451420920, 1798320741252, 0, 0, 0, 0, 1, '', NULL, '2', NULL, '{"attempt":{"input":{"label":"count","does":{"count_to":4},"holds":false,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2B444DA5E73A597FCBBD2CCEB2945, 1, 6920301744167655656, 'activity', 'job', 'job', '', 1798320741104, 2, 3424006219024498476, 5550663570451420920, 1798320741252, 0, 0, 0, 0, 1, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"once","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":true,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1,"at_most_once":true},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2B444DAE176289A5E814861F281EA, 1, 292733264052305099, 'activity', 'limited_job', 'limited_job', 'key', 1798320741332, 2, 3424006219024498476, 3934513952858671129, 1798320741436, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"key:1","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2B444DAE176289A5E814861F281EA, 2, 2038434847663748298, 'activity', '!23eb3814f5025038a759f50ed1f602cb/limited_job', 'limited_job', 'key', 1798320741332, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"key:2","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":"limited_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":2}}');
INSERT INTO durable_queue VALUES (0x01A2B444DB997046BCDEC88F703EDDB8, 1, 1707025038956974506, 'activity', 'blocking_job', 'blocking_job', '', 1798320741332, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"paused","does":"nothing","holds":false,"fails":0,"takes_ms":0,"activity":"blocking_job","attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":1}}');
INSERT INTO durable_queue VALUES (0x01A2B444DC1C77F9B4608515AAC48915, 3, 2766554657297552026, 'activity', 'job', 'job', '', 1798320742249, 2, 3424006219024498476, 4217732644919303822, 1798320742398, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"attempt":{"input":{"label":"undo","does":"nothing","holds":true,"fails":0,"takes_ms":0,"activity":null,"attempts":null,"backoff_ms":null,"max_backoff_ms":null,"timeout_ms":null,"heartbeat_ms":null,"deadline_ms":null,"at_most_once":false,"stalls":false},"policy":{"attempts":20,"backoff_ms":1,"max_backoff_ms":1},"origin":3}}');
INSERT INTO durable_queue VALUES (0x01A2B444DDD7761CA2E96D4E6F07462A, 0, 3835530557322173035, 'resume', 'script', 'script', '', 1798320744503, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"resume":{"seq":2}}');
INSERT INTO durable_queue VALUES (0x01A2B444E869748F9A931A6F56A01C75, 0, 1813288336231736144, 'resume', '!2/sample.echo', 'sample.echo', '', 1798320744554, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"resume":{"seq":1}}');
INSERT INTO durable_queue VALUES (0x01A2B444E896711483BF48B241762615, 0, 3845498072509117481, 'timer', '', '', '', 4954084344601, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"append":{"CancelRequested":{"error":{"kind":"deadline","message":"the run passed its deadline of 100years","details":null,"retryable":false}}}}');
INSERT INTO durable_queue VALUES (0x01A2B444E896711483BF48B241762615, 0, 7037698106386632110, 'resume', 'sample.echo', 'sample.echo', '', 1798324344600, 2, 0, 0, 0, 0, 0, 0, 0, 0, '', NULL, NULL, NULL, '{"resume":{"seq":1}}');
CREATE TABLE `durable_receipts` (
  `id` binary(16) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_receipts VALUES (0x01A2B444D42175D1B62B3DB36135F21B);
INSERT INTO durable_receipts VALUES (0x01A2B444DED072F89BA28ABFA908AE78);
INSERT INTO durable_receipts VALUES (0x01A2B444DF7E7743A2B20561002704DE);
INSERT INTO durable_receipts VALUES (0x01A2B444E3C776EC8B87B5D214762F60);
INSERT INTO durable_receipts VALUES (0x01A2B444E5F6716286BC0B82DE43186E);
INSERT INTO durable_receipts VALUES (0x01A2B444E837700381477F578A50D00F);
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
INSERT INTO durable_runs VALUES (0x01A2B444C72B7263AB55D6A62D7A33B6, 'diverged', 'script', 'stalled', 2, 4, 3, 1, 187, 9049651173286387736, 0, '["a"]', '0', '{"kind":"diverged","message":"step 1 is a timer in the journal, but the code asks for the activity \\"job\\": roll the code back, or guard the change with Context::changed","details":null,"retryable":false}', '', 0, NULL, 0, '', 1798320736047, 1798320739409, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444CD07773295F74670E8F670A1, 'beat@2026-12-26T21:32:17.400Z', 'greet', 'completed', 2, 5, 4, 1, 286, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320737541, 1798320738562, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444CDA273D1A0A639FC0DCEFDEB, 'settling', 'script', 'running', 2, 5, 3, 1, 666, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320737707, 1798320739621, 4503599627370496, '{"undos":["job"]}');
INSERT INTO durable_runs VALUES (0x01A2B444CEA7747E8AE5C1873A4F2166, 'apart', 'script', 'running', 2, 2, 1, 1, 429, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320737981, 1798320738371, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444CF8A7096AC15F4CE8963CB3B, 'unattempted', 'script', 'running', 2, 5, 4, 1, 457, 0, 0, '["a"]', '', '', '', 0, NULL, 0, '', 1798320738202, 1798320738955, 1798320738371, '');
INSERT INTO durable_runs VALUES (0x01A2B444D24975B88336603F56BF22E3, 'beat@2026-12-26T21:32:18.800Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320738879, 1798320740010, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444D52374089B4399BB5689F4C9, 'completed', 'script', 'completed', 2, 8, 7, 1, 1017, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320739623, 1798320741510, 1798320741106, '');
INSERT INTO durable_runs VALUES (0x01A2B444D5A574348676E5CAC07525DB, 'failed', 'script', 'failed', 2, 8, 6, 1, 1265, 0, 0, '[]', '', '{"kind":"error","message":"the vendor is down","details":null,"retryable":true}', '', 0, NULL, 0, '', 1798320739753, 1798320743585, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444D65F72D0B90BE4E4F280C525, 'stalled', 'script', 'stalled', 2, 2, 1, 1, 450, 0, 0, '[]', '1', '{"kind":"error","message":"the activity \\"job\\" has no attempts left, and waits for durable retry: the vendor is down","details":null,"retryable":true}', '', 0, NULL, 0, '', 1798320739944, 1798320740346, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444D6FA73CC9A302C3BF36C9B1B, 'sleeping', 'script', 'running', 2, 9, 8, 1, 969, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320740103, 1798320741104, 1798324341105, '');
INSERT INTO durable_runs VALUES (0x01A2B444D7B772289336198E8CB4EFEF, 'beat@2026-12-26T21:32:20.200Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320740256, 1798320741510, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444D7CC74E28B8CD6BC152FF8C8, 'waiting', 'script', 'running', 2, 2, 2, 1, 120, 0, 0, '["a"]', '', '', '', 0, NULL, 0, '', 1798320740302, 1798320742554, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444D86D7699A6F73CB0D0ECDDCB, 'backing-off', 'script', 'running', 2, 2, 1, 1, 409, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320740465, 1798320740694, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444D90D72F1BCBD31428F3D400F, 'held', 'script', 'running', 2, 2, 1, 1, 373, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320740632, 1798320740966, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444D9C8720F924EB2DBA5598A2E, 'checkpointed', 'script', 'running', 2, 2, 1, 1, 390, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320740809, 1798320741104, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444DA5E73A597FCBBD2CCEB2945, 'at-most-once', 'script', 'running', 2, 2, 1, 1, 420, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320740963, 1798320741104, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444DAE176289A5E814861F281EA, 'limited', 'script', 'running', 2, 3, 1, 1, 871, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320741099, 1798320741332, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444DB997046BCDEC88F703EDDB8, 'paused', 'script', 'running', 2, 2, 1, 1, 410, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320741278, 1798320741332, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444DC1C77F9B4608515AAC48915, 'undoing', 'script', 'running', 2, 6, 5, 1, 919, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320741414, 1798320742249, 4503599627370496, '{"undos":["job"]}');
INSERT INTO durable_runs VALUES (0x01A2B444DCA47414B309062198CBC5CD, 'parent', 'script', 'running', 2, 2, 1, 1, 192, 0, 1, '[]', '', '', '', 0, NULL, 0, '', 1798320741548, 1798320741758, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444DCED7158A1E6CC6C9D31A830, 'child', 'script', 'running', 2, 1, 1, 1, 25, 0, 0, '["a"]', '', '', '', 0, 0x01A2B444DCA47414B309062198CBC5CD, 1, '"cancel"', 1798320741758, 1798320742170, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444DD007581A4FC5EA2625D23B7, 'beat@2026-12-26T21:32:21.600Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320741630, 1798320742877, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444DD11702D9510197A334CBEF7, 'cancelled', 'script', 'cancelled', 2, 3, 2, 1, 124, 0, 0, '[]', '', '{"kind":"cancelled","message":"the run was cancelled","details":null,"retryable":false}', '', 0, NULL, 0, '', 1798320741650, 1798320742249, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444DD787205B022155CE8781F0B, 'terminated', 'script', 'terminated', 2, 2, 1, 1, 60, 0, 0, '["a"]', '', '{"kind":"terminated","message":"the run was terminated","details":null,"retryable":false}', '', 0, NULL, 0, '', 1798320741764, 1798320742271, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444DDD7761CA2E96D4E6F07462A, 'cancelling', 'script', 'running', 2, 2, 1, 1, 122, 3835530557322173035, 0, '["a"]', '', '', '', 0, NULL, 0, '', 1798320741848, 1798320744503, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444E08E77FE81AEFA4051403EE2, 'filed', 'filed', 'running', 2, 4, 4, 1, 417, 0, 0, '["go"]', '', '', '', 0, NULL, 0, '', 1798320742544, 1798320742948, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444E10971CBAB211EAA073FAA7D, 'counter', 'counter', 'running', 2, 3, 2, 1, 77, 0, 0, '["add"]', '', '', '', 0, NULL, 0, '', 1798320742684, 1798320742948, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444E26074F7905383A8A39BAA02, 'beat@2026-12-26T21:32:23Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320743007, 1798320743252, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444E27975818416DC83A93D546C, 'continued', 'collect', 'running', 2, 6, 6, 5, 137, 0, 0, '["item"]', '', '', '', 0, NULL, 0, '', 1798320743037, 1798320743320, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444E43077C4964C385912BDCE66, 'beat@2026-12-26T21:32:23.400Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320743434, 1798320743697, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444E582772887A10F53EC3E9480, 'beat@2026-12-26T21:32:23.800Z', 'greet', 'completed', 2, 5, 4, 1, 285, 0, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320743810, 1798320744422, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444E869748F9A931A6F56A01C75, 'queued', 'sample.echo', 'running', 2, 1, 0, 1, 14, 1813288336231736144, 0, '[]', '', '', 'trace', 2, NULL, 0, '', 1798320744554, 1798320744554, 4503599627370496, '');
INSERT INTO durable_runs VALUES (0x01A2B444E896711483BF48B241762615, 'delayed', 'sample.echo', 'running', 2, 1, 0, 1, 11, 7037698106386632110, 0, '[]', '', '', '', 0, NULL, 0, '', 1798320744599, 1798320744599, 4954084344601, '');
CREATE TABLE `durable_schedules` (
  `name` varbinary(255) NOT NULL,
  `next_at` bigint NOT NULL,
  `last_at` bigint NOT NULL,
  `definition` longtext COLLATE utf8mb4_bin NOT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_schedules VALUES ('beat', 1798320744600, 1798320743800, '{"workflow":"greet","input":null,"when":{"every_ms":200},"timezone":null,"overlap":"skip","catch_up":"latest","priority":0}');
CREATE TABLE `durable_schema` (
  `version` bigint NOT NULL,
  `oldest_usable_by` bigint NOT NULL,
  PRIMARY KEY (`version`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_schema VALUES (1, 1);
INSERT INTO durable_schema VALUES (2, 1);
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
INSERT INTO durable_stragglers VALUES (0x01A2B444CDA273D1A0A639FC0DCEFDEB, 1, 4471162204970183304, 3424006219024498476, 0, 'blocking_job', 1798320739621);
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
INSERT INTO durable_tallies VALUES (136962740463010473, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320738202);
INSERT INTO durable_tallies VALUES (285204017999996140, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798320743697);
INSERT INTO durable_tallies VALUES (297358200644586551, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320740963);
INSERT INTO durable_tallies VALUES (337257659203323355, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320741630);
INSERT INTO durable_tallies VALUES (817223829835836860, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320739623);
INSERT INTO durable_tallies VALUES (1170326966992931929, -1, 0, 0, 0, 0, 1, 0, 0, 0, 1798320742271);
INSERT INTO durable_tallies VALUES (1503545876929202910, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320740256);
INSERT INTO durable_tallies VALUES (1886871579898825474, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1798320741996);
INSERT INTO durable_tallies VALUES (2307324444227468155, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1798320739621);
INSERT INTO durable_tallies VALUES (2309047164900410352, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320741758);
INSERT INTO durable_tallies VALUES (2407247547927522518, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798320738562);
INSERT INTO durable_tallies VALUES (2463545696768141739, 1, 0, 0, 0, 0, 0, 1, 0, 0, 1798320744599);
INSERT INTO durable_tallies VALUES (2580185935126200840, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798320743252);
INSERT INTO durable_tallies VALUES (2943125188432958402, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320743434);
INSERT INTO durable_tallies VALUES (3156937898551635833, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320737707);
INSERT INTO durable_tallies VALUES (3439384819065584133, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320740302);
INSERT INTO durable_tallies VALUES (3529266981949588337, 0, 0, 0, 0, 0, 0, 2, 0, 0, 1798320741104);
INSERT INTO durable_tallies VALUES (3653015344063283569, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320741414);
INSERT INTO durable_tallies VALUES (3699936115076897785, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320741764);
INSERT INTO durable_tallies VALUES (3740802561902935877, -1, 1, 0, 0, 0, 0, 0, 0, 0, 1798320740346);
INSERT INTO durable_tallies VALUES (3752029949860309276, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320743810);
INSERT INTO durable_tallies VALUES (3788238137264925057, -1, 0, 0, 1, 0, 0, 0, 0, 1, 1798320743585);
INSERT INTO durable_tallies VALUES (4091102532860625442, -1, 0, 0, 1, 0, 0, 0, 0, 1, 1798320740966);
INSERT INTO durable_tallies VALUES (4374661009850701834, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320742544);
INSERT INTO durable_tallies VALUES (4498326185521501336, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1798320736229);
INSERT INTO durable_tallies VALUES (4706443659245063584, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320743037);
INSERT INTO durable_tallies VALUES (4989652148701807112, -1, 0, 0, 0, 1, 0, 0, 0, 0, 1798320742249);
INSERT INTO durable_tallies VALUES (5115342666863920261, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320740632);
INSERT INTO durable_tallies VALUES (5308241951208080525, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798320742877);
INSERT INTO durable_tallies VALUES (5581921252125222135, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320741278);
INSERT INTO durable_tallies VALUES (5752027971963434723, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320736047);
INSERT INTO durable_tallies VALUES (5803128456386334997, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798320740010);
INSERT INTO durable_tallies VALUES (5988253202639150481, 0, 0, 0, 0, 0, 0, -1, 0, 0, 1798320738804);
INSERT INTO durable_tallies VALUES (6105577161249143758, 0, 0, 0, 0, 0, 0, -1, 0, 0, 1798320742107);
INSERT INTO durable_tallies VALUES (6238961636715032470, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320742684);
INSERT INTO durable_tallies VALUES (6431649884312577638, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320741548);
INSERT INTO durable_tallies VALUES (6572318657293769909, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320744554);
INSERT INTO durable_tallies VALUES (6588635309358235385, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320738879);
INSERT INTO durable_tallies VALUES (6629368496310061430, -2, 0, 2, 0, 0, 0, 0, 2, 0, 1798320741510);
INSERT INTO durable_tallies VALUES (6668767014201589416, 0, 0, 0, 0, 0, 0, -1, 0, 0, 1798320736278);
INSERT INTO durable_tallies VALUES (6775902007453580810, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320737541);
INSERT INTO durable_tallies VALUES (6785872513207780402, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320737981);
INSERT INTO durable_tallies VALUES (6948497403833696276, -1, 0, 1, 0, 0, 0, 0, 1, 0, 1798320744422);
INSERT INTO durable_tallies VALUES (7057648140247003312, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320741848);
INSERT INTO durable_tallies VALUES (7236301712053660363, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1798320738371);
INSERT INTO durable_tallies VALUES (7302869231389254903, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320743007);
INSERT INTO durable_tallies VALUES (7359946856195147246, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320740809);
INSERT INTO durable_tallies VALUES (7473180434852821092, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320741650);
INSERT INTO durable_tallies VALUES (7657315041438920376, -1, 1, 0, 0, 0, 0, 0, 0, 0, 1798320739409);
INSERT INTO durable_tallies VALUES (7667953138040540932, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320739753);
INSERT INTO durable_tallies VALUES (7730819827518865146, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320739944);
INSERT INTO durable_tallies VALUES (7929860244924224170, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320740103);
INSERT INTO durable_tallies VALUES (8156973000711291604, 0, 0, 0, 0, 0, 0, -1, 0, 0, 1798320741405);
INSERT INTO durable_tallies VALUES (8840082619805208329, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320740465);
INSERT INTO durable_tallies VALUES (9034844374003199815, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1798320743367);
INSERT INTO durable_tallies VALUES (9175875705977518801, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1798320741099);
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
  `lease_ms` bigint NOT NULL DEFAULT '0',
  `trouble` longtext COLLATE utf8mb4_bin,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin ROW_FORMAT=DYNAMIC;
INSERT INTO durable_workers VALUES (3424006219024498476, 'old-host', 4715, 'all', 'new', '[["workflow","calls_command"],["workflow","collect"],["workflow","counter"],["workflow","filed"],["workflow","greet"],["workflow","new_script"],["workflow","sample.chain"],["workflow","sample.echo"],["workflow","sample.fanout"],["workflow","sample.order"],["workflow","script"],["schedule","beat"],["activity","blocking_job"],["activity","greet"],["activity","job"],["activity","limited_job"],["activity","other_limited_job"],["activity","sample.add_one"],["activity","sample.charge"],["activity","sample.refund"],["activity","sample.release"],["activity","sample.reserve"],["activity","sample.return_input"],["activity","sample.ship"]]', 0, 0, 1798320737462, 3000, NULL);
