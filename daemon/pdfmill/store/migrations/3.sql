-- Format 3.

-- A redo keeps its own settings, and its failure.
ALTER TABLE documents ADD COLUMN redo_flags TEXT;
ALTER TABLE documents ADD COLUMN redone_at REAL;
CREATE INDEX failed_redos ON documents (redone_at) WHERE state = 'done' AND code IS NOT NULL;

-- The feed's epochs. The first has the id that all cursors held until now.
CREATE TABLE feed_epochs (
    first_seq   INTEGER PRIMARY KEY,
    id          TEXT NOT NULL UNIQUE
);
INSERT INTO feed_epochs SELECT 0, trim(value, '"') FROM facts WHERE name = 'feed';
DELETE FROM facts WHERE name = 'feed';

-- Where each object of --s3-input came from.
ALTER TABLE s3_taken RENAME TO old_s3_taken;
CREATE TABLE s3_taken (
    digest      TEXT PRIMARY KEY,
    path        BLOB,
    location    TEXT,
    name        TEXT,
    sha256      TEXT
) WITHOUT ROWID;
INSERT INTO s3_taken (digest, path) SELECT digest, path FROM old_s3_taken;
DROP TABLE old_s3_taken;
CREATE INDEX s3_downloaded ON s3_taken (path) WHERE path IS NOT NULL;

-- The settings that applied to a document.
ALTER TABLE documents ADD COLUMN settings TEXT;

-- Which keys are told of a delete.
ALTER TABLE feed ADD COLUMN folder BLOB;
CREATE TABLE key_folders (
    prefix      BLOB PRIMARY KEY
);

-- For the documents of a key's folders.
CREATE INDEX documents_by_folder ON documents (state, path);

-- What needs a look. Of earlier results, only the number of warnings is known.
ALTER TABLE documents ADD COLUMN doubts TEXT;
ALTER TABLE documents ADD COLUMN digest TEXT;
ALTER TABLE documents ADD COLUMN accepted INTEGER NOT NULL DEFAULT 0;
UPDATE documents SET doubts = 'unsorted' WHERE (warnings OR partial) AND seq IN (
    SELECT max(seq) FROM documents WHERE state IN ('written', 'moving', 'done') OR redo GROUP BY output
);
CREATE INDEX doubts_by_output ON documents (output) WHERE doubts IS NOT NULL;
CREATE INDEX doubtful ON documents (path)
    WHERE doubts IS NOT NULL AND NOT accepted AND (state = 'done' OR redo);

-- The documents that --split has cut from a batch.
CREATE TABLE parts (
    batch       INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    path        BLOB NOT NULL,
    sha256      TEXT NOT NULL,
    first_page  INTEGER NOT NULL,
    last_page   INTEGER NOT NULL,
    PRIMARY KEY (batch, first_page)
);
CREATE INDEX parts_by_content ON parts (sha256);

-- Whether a result has a searchable copy.
ALTER TABLE documents ADD COLUMN searchable INTEGER NOT NULL DEFAULT 0;
