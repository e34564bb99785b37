-- Format version 1. Long columns come last in each table, so that reading the others skips them.

CREATE TABLE assignments (
    name TEXT PRIMARY KEY,
    fingerprint TEXT NOT NULL,          -- of the checks in the latest run
    canvas_column TEXT NOT NULL DEFAULT ''
);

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

CREATE TABLE rubric (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    assignment TEXT NOT NULL REFERENCES assignments,
    question TEXT NOT NULL,
    text TEXT NOT NULL,
    points REAL NOT NULL,
    revision INTEGER NOT NULL DEFAULT 1
);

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

-- Which student an LMS id, or the path of a loose file, was settled to belong to.
CREATE TABLE identities (
    assignment TEXT NOT NULL REFERENCES assignments,
    key TEXT NOT NULL,
    student TEXT NOT NULL,
    PRIMARY KEY (assignment, key)
);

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
    version TEXT NOT NULL DEFAULT '',    -- the id of the handout that it answers
    retry INTEGER NOT NULL DEFAULT 0,
    notebook TEXT NOT NULL DEFAULT '',
    notice TEXT NOT NULL DEFAULT '',
    doubtful INTEGER NOT NULL DEFAULT 0,
    problem TEXT NOT NULL DEFAULT '',
    claimed_id TEXT NOT NULL DEFAULT '',
    score REAL,
    result TEXT                         -- the result record, as JSON
);
CREATE INDEX attempts_by_student ON attempts (assignment, student);

CREATE TABLE files (
    attempt INTEGER NOT NULL REFERENCES attempts,
    path TEXT NOT NULL,
    data BLOB NOT NULL,
    PRIMARY KEY (attempt, path)
);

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

CREATE TABLE rosters (
    assignment TEXT PRIMARY KEY,        -- '' for the course's; a Moodle worksheet is one assignment's
    people TEXT NOT NULL
);

CREATE TABLE history (
    id INTEGER PRIMARY KEY,
    at TEXT NOT NULL,
    assignment TEXT NOT NULL,
    student TEXT NOT NULL,
    question TEXT NOT NULL,
    change TEXT NOT NULL
);
