-- Fills a new project with a survey in progress, for the tests and the benchmark. It is the same on every run.
-- The table `size` must give the time, and the numbers of hosts, of series (a work unit each), of the finished
-- ones among them, and of rows in a result.
BEGIN;
CREATE TEMP TABLE numbers (n INTEGER PRIMARY KEY, r INTEGER);  -- r scatters over 0 to 99990.
WITH RECURSIVE next(n, state) AS (
  VALUES (1, 12345) UNION ALL
  SELECT n + 1, state * 48271 % 2147483647 FROM next WHERE n < (SELECT max(series, hosts, 3000) FROM size))
INSERT INTO numbers SELECT n, state % 99991 FROM next;

CREATE TEMP TABLE cards (k INTEGER PRIMARY KEY, type, name, driver);
INSERT INTO cards VALUES
  (0, 'NVIDIA', 'NVIDIA GeForce RTX 3060', '550.54.14'), (1, 'NVIDIA', 'NVIDIA GeForce RTX 4090', '565.77'),
  (2, 'ATI', 'AMD Radeon RX 580/590 Series', '3614.0 (HSA1.1,LC)'), (3, 'NVIDIA', 'Tesla T4', '535.183.01'),
  (4, 'intel_gpu', 'Intel(R) Arc(TM) A770 Graphics', '24.35.30872.22'), (5, 'ATI', 'gfx1100', '3635.0 (HSA1.1,LC)');

INSERT INTO accounts (id, email, name, key_salt, key_hash, created)
  SELECT n, 'user' || n || '@example.org', 'User ' || n, 'salt' || n, printf('%064d', n), now
  FROM numbers, size WHERE n <= (hosts + 1) / 2;
INSERT INTO hosts (id, account_id, cpid, name, system, memory_bytes, created, last_contact, credit, valid_tasks)
  SELECT n, (n + 1) / 2, printf('%032d', n), 'machine' || n || '.example.org', 'Linux Debian 12',
         1 << 34, now, now - r % 4000, r * 3.7, r / 100
  FROM numbers, size WHERE n <= hosts;
UPDATE accounts SET credit = (SELECT sum(credit) FROM hosts WHERE account_id = accounts.id);
INSERT INTO devices (host_id, type, count, name, opencl_version, driver_version, memory_bytes, max_allocation_bytes, quota)
  SELECT id, 'CPU', 8, 'Intel(R) Core(TM) i7-8700 CPU @ 3.20GHz', '', '', 0, 0, 4 FROM hosts
  UNION ALL
  SELECT id, type, 1 + (id % 9 = 0), cards.name, 'OpenCL 3.0', driver, 1 << 33, 1 << 31, 4
  FROM hosts JOIN numbers ON n = id JOIN cards ON k = (r % 7) * (r % 5) % 7;

INSERT INTO files (id, name, bytes, md5) SELECT n, n || '.bin4', 1000, '' FROM numbers, size WHERE n <= series;
INSERT INTO banks (file_id, template_keys) VALUES (1, x'');
INSERT INTO batches (id, name, state, search_key, bank_label, templates, settings, padding, window_bins, created)
  SELECT column1, column2, column3, column2, 'orbits.bank', 6662, '-f 400 -A 0.04 -P 3 -B 1000', 3, 1000, now - 200000
  FROM size, (VALUES (1, 'pilot', 'active'), (2, 'galactic-plane', 'active'), (3, 'clusters', 'paused'));
INSERT INTO queues (id, batch_id, size_class, operations, host_memory_bytes, device_memory_bytes,
                    device_allocation_bytes, disk_bytes)
  SELECT id, id, '', 1e12, 1 << 28, 1 << 28, 1 << 27, 1 << 25 FROM batches;

-- A beam has 20 series, from DM 0 to 95. The first two beams are the pilot, and the last the paused batch.
INSERT INTO series (id, batch_id, file_id, label, source, start_mjd, dispersion_measure, sample_time_s, duration_s,
                    padded_duration_s, first_bin, searched_bins, first_work_unit_id, slices)
  SELECT n, CASE WHEN n <= 40 THEN 1 WHEN n <= series - 20 THEN 2 ELSE 3 END, n,
    printf('beam%d_DM%d.bin4', (n - 1) / 20, (n - 1) % 20 * 5), 'beam' || ((n - 1) / 20), 60000, (n - 1) % 20 * 5,
    6.5e-5, 274, 822, 500, 328000, n, 1
  FROM numbers, size WHERE n <= series;
INSERT INTO work_units (id, batch_id, queue_id, first_series_id, series_count, bank_id, operations, state, tasks_wanted)
  SELECT id, batch_id, batch_id, id, 1, 1, 1e12, iif(id <= done, 'done', 'queued'), iif(id <= done, 0, 2) FROM series, size;

-- Beam 0 has a pulsar at DM 50, beam 1 mains hum, and beam 2 a weaker pulsar at DM 25. The rest is noise.
CREATE TEMP TABLE signals (beam, frequency_hz, orbit, dm, power);
INSERT INTO signals VALUES (0, 173.6875, '5400 0.05 1', 50, 260), (1, 60, '1000 0 0', 0, 400), (2, 24.4921875, '1000 0 0', 25, 90);
CREATE TEMP TABLE noise (k INTEGER PRIMARY KEY, text);
INSERT INTO noise
  SELECT k.n - 1, group_concat(printf('%.12f %.12f %.12f %.12f %g %g %d' || char(10), 2 + x.r * 0.00398, 700 + x.r % 2000,
    x.r % 300 * 1e-4, x.r % 628 * 0.01, 15 + x.r % 5000 * 1e-3 - x.r % 5, 6 + x.r % 5000 * 4e-4, 1 << x.r % 5), '')
  FROM numbers k, size JOIN numbers x ON x.n > (k.n - 1) * 29 AND x.n <= (k.n - 1) * 29 + result_rows - 1
  WHERE k.n <= 97 GROUP BY k.n;
INSERT INTO results (series_id, batch_id, best_score, finished, contents)
  SELECT id, batch_id, coalesce(seen / 2.3, 8 + r * 1e-5), now,
    iif(seen > 20, printf('%.12f %s %g %g 1' || char(10), frequency_hz, orbit, seen, seen / 2.3), '') || text || '%DONE%' || char(10)
  FROM (SELECT id, batch_id, frequency_hz, orbit, power / (1 + abs(dispersion_measure - dm) / 20.0) AS seen
        FROM size, series LEFT JOIN signals ON beam = (id - 1) / 20 WHERE id <= done)
    JOIN numbers ON n = id JOIN noise ON k = id % 97, size;

INSERT INTO tasks (id, work_unit_id, number, account_id, host_id, resource, device_name, driver_version, state, sent, deadline, ended)
  SELECT n, n, 0, n % hosts / 2 + 1, n % hosts + 1, type, name, driver, iif(n % 25 = 0, 'failed', 'valid'), now - 900, now, now - r
  FROM numbers, size JOIN cards ON k = n % 6 WHERE n <= done;
UPDATE tasks SET problem = 'it ended with exit status 1' WHERE state = 'failed';
INSERT INTO failure_groups (resource, driver_version, signature, failures, recovered, last_task_id, last_seen)
  SELECT resource, driver_version, 'crash in the OpenCL driver: ended with signal 11, at libcard.so+0x5b12e', count(*), 0, max(id), max(ended)
  FROM tasks WHERE state = 'failed' GROUP BY resource, driver_version;
INSERT INTO failures (task_id, group_id, time, log)
  SELECT t.id, g.id, ended, '12:00:01 pulsegrid-wrapper error: crash in the OpenCL driver (libcard.so): pulsegrid-app ended with signal 11 (Segmentation fault)
  backend    opencl
  last call  clEnqueueNDRangeKernel
  #0  libcard.so+0x5b12e
  #1  pulsegrid-app+0x78cdc pulsegrid::opencl::Device::enqueue() const at opencl/device.cpp:131
' FROM tasks t JOIN failure_groups g USING (resource, driver_version) WHERE state = 'failed';

-- Two work units a minute in the last hour, and a daily swing before it.
INSERT INTO throughput (minute, batch_id, tasks, work_units, operations)
  SELECT now / 60 - n, 2, iif(n <= 60, 4, 1 + abs(n % 1440 - 720) / 200 + r % 2), 2, 2e12 FROM numbers, size WHERE n <= 2400;
COMMIT;
