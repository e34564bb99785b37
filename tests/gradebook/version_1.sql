-- A gradebook as format version 1 wrote it. Every release must open it: never edit this file.
PRAGMA application_id = 1280200004;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE answers (
    attempt INTEGER NOT NULL REFERENCES attempts,
    question TEXT NOT NULL,
    digest TEXT NOT NULL,
    sure INTEGER NOT NULL,
    blank INTEGER NOT NULL,
    cells TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (attempt, question)
);
INSERT INTO "answers" VALUES(1,'why','8e18bd2e335cd21ec45b4625678dc009',1,0,'[1]','Because.');
CREATE TABLE assignments (
    name TEXT PRIMARY KEY,
    fingerprint TEXT NOT NULL,          -- of the checks in the latest run
    canvas_column TEXT NOT NULL DEFAULT ''
);
INSERT INTO "assignments" VALUES('sample','0123456789abcdef','');
CREATE TABLE attempts (
    id INTEGER PRIMARY KEY,
    assignment TEXT NOT NULL REFERENCES assignments,
    student TEXT NOT NULL,
    digest TEXT NOT NULL,
    source TEXT NOT NULL,
    upload_order REAL NOT NULL,
    origin TEXT NOT NULL,
    lms_name TEXT NOT NULL,
    flagged_late INTEGER NOT NULL,
    submitted TEXT,
    days_late INTEGER,                  -- as a TA supplied them
    days_late_from TEXT,                -- the class's due date at that time
    has_files INTEGER NOT NULL,
    fingerprint TEXT NOT NULL DEFAULT '',
    retry INTEGER NOT NULL DEFAULT 0,
    notebook TEXT NOT NULL DEFAULT '',
    notice TEXT NOT NULL DEFAULT '',
    doubtful INTEGER NOT NULL DEFAULT 0,
    problem TEXT NOT NULL DEFAULT '',
    claimed_id TEXT NOT NULL DEFAULT '',
    score REAL,
    result TEXT                         -- the result record, as JSON
);
INSERT INTO "attempts" VALUES(1,'sample','1','29b4e6f3dab583bf40b08c42fadc2282ccbf5a3f03ea2b236948760d32d036ba','canvas',901.0,'submissions.zip/exampleada_LATE_1_901_hw.py','exampleada_LATE_1_901_hw.py',1,NULL,2,NULL,1,'0123456789abcdef',0,'hw.py','',0,'','s1',3.0,'{"questions":[{"name":"w","status":"correct","score":3,"max_score":3,"feedback":"","answer":"1","mistakes":[],"signature":""},{"name":"why","status":"unmarked","score":0,"max_score":2,"feedback":"","answer":"","mistakes":[],"signature":""}],"claimed_id":"s1","notices":[],"missing_packages":[],"output":""}');
INSERT INTO "attempts" VALUES(2,'sample','2','d447711ba6f3b3bd39a140fc574428dc3e753bc4f3bdacea352dfaaba4ea922e','canvas',902.0,'submissions.zip/samplebo_2_902_hw.pdf','samplebo_2_902_hw.pdf',0,NULL,NULL,NULL,1,'0123456789abcdef',0,'','',0,'there is no .ipynb or .py file, only hw.pdf','',NULL,NULL);
CREATE TABLE files (
    attempt INTEGER NOT NULL REFERENCES attempts,
    path TEXT NOT NULL,
    data BLOB NOT NULL,
    PRIMARY KEY (attempt, path)
);
INSERT INTO "files" VALUES(1,'hw.py',X'77203D20310A23202525205B6D61726B646F776E5D0A2320426563617573652E');
INSERT INTO "files" VALUES(2,'hw.pdf',X'25504446');
CREATE TABLE history (
    id INTEGER PRIMARY KEY,
    at TEXT NOT NULL,
    assignment TEXT NOT NULL,
    student TEXT NOT NULL,
    question TEXT NOT NULL,
    change TEXT NOT NULL
);
INSERT INTO "history" VALUES(1,'2026-10-06T09:00:00+00:00','sample','','','roster of 3 people saved');
INSERT INTO "history" VALUES(2,'2026-10-06T09:00:00+00:00','sample','1','','handed in exampleada_LATE_1_901_hw.py');
INSERT INTO "history" VALUES(3,'2026-10-06T09:00:00+00:00','sample','2','','handed in samplebo_2_902_hw.pdf');
INSERT INTO "history" VALUES(4,'2026-10-06T09:00:00+00:00','sample','1','','graded: 3 automatic points');
INSERT INTO "history" VALUES(5,'2026-10-06T09:00:00+00:00','sample','2','','could not be graded: there is no .ipynb or .py file, only hw.pdf');
INSERT INTO "history" VALUES(6,'2026-10-06T09:00:00+00:00','sample','1','why','marked: Names the cause; comment: Say why.');
INSERT INTO "history" VALUES(7,'2026-10-06T09:00:00+00:00','sample','1','','recorded as 2 days late');
INSERT INTO "history" VALUES(8,'2026-10-06T09:00:00+00:00','sample','1','','extended by 1 days');
CREATE TABLE identities (
    assignment TEXT NOT NULL REFERENCES assignments,
    key TEXT NOT NULL,
    student TEXT NOT NULL,
    PRIMARY KEY (assignment, key)
);
INSERT INTO "identities" VALUES('sample','canvas:1','1');
INSERT INTO "identities" VALUES('sample','canvas:2','2');
CREATE TABLE marks (
    assignment TEXT NOT NULL REFERENCES assignments,
    student TEXT NOT NULL,
    question TEXT NOT NULL,             -- '' for the total
    revision INTEGER NOT NULL,
    items TEXT,                         -- rubric ids, as JSON; NULL until marked
    digest TEXT NOT NULL,               -- of the answer that the items were given for
    comment TEXT NOT NULL,
    override REAL,
    reason TEXT NOT NULL,
    override_attempt INTEGER,
    override_basis TEXT NOT NULL,
    PRIMARY KEY (assignment, student, question)
);
INSERT INTO "marks" VALUES('sample','1','why',1,'[1]','8e18bd2e335cd21ec45b4625678dc009','Say why.',NULL,'',NULL,'');
CREATE TABLE questions (
    assignment TEXT NOT NULL REFERENCES assignments,
    name TEXT NOT NULL,
    position INTEGER,                   -- NULL once the assignment no longer asks it
    points REAL NOT NULL,
    manual INTEGER NOT NULL,
    dropped INTEGER NOT NULL DEFAULT 0,
    rubric_seed TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (assignment, name)
);
INSERT INTO "questions" VALUES('sample','w',0,3.0,0,0,'');
INSERT INTO "questions" VALUES('sample','why',1,2.0,1,0,'[["Names the cause",1.5],["Says why",0.5]]');
CREATE TABLE rosters (
    assignment TEXT PRIMARY KEY,        -- '' for the course's; a Moodle worksheet is one assignment's
    people TEXT NOT NULL
);
INSERT INTO "rosters" VALUES('','[{"source":"canvas","id":"1","name":"Example, Ada","aliases":["S1"],"group":"","submitted":null,"submitted_text":""},{"source":"canvas","id":"2","name":"Sample, Bo","aliases":["S2"],"group":"","submitted":null,"submitted_text":""},{"source":"canvas","id":"3","name":"Demo, Cy","aliases":["S3"],"group":"","submitted":null,"submitted_text":""}]');
CREATE TABLE rubric (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    assignment TEXT NOT NULL REFERENCES assignments,
    question TEXT NOT NULL,
    text TEXT NOT NULL,
    points REAL NOT NULL,
    revision INTEGER NOT NULL DEFAULT 1
);
INSERT INTO "rubric" VALUES(1,'sample','why','Names the cause',1.5,1);
INSERT INTO "rubric" VALUES(2,'sample','why','Says why',0.5,1);
CREATE TABLE students (
    assignment TEXT NOT NULL REFERENCES assignments,
    id TEXT NOT NULL,
    source TEXT NOT NULL,
    name TEXT NOT NULL DEFAULT '',
    email TEXT NOT NULL DEFAULT '',
    attempt INTEGER REFERENCES attempts, -- the one that counts
    excused INTEGER NOT NULL DEFAULT 0,
    extra_days INTEGER NOT NULL DEFAULT 0,
    due TEXT,
    PRIMARY KEY (assignment, id)
);
INSERT INTO "students" VALUES('sample','1','canvas','exampleada','',1,0,1,NULL);
INSERT INTO "students" VALUES('sample','2','canvas','samplebo','',2,0,0,NULL);
CREATE INDEX attempts_by_student ON attempts (assignment, student);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('rubric',2);
COMMIT;
