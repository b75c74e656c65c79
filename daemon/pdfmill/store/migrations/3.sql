-- Format 3.

-- A redo keeps its own settings, and its failure.
ALTER TABLE documents ADD COLUMN redo_flags TEXT;
ALTER TABLE documents ADD COLUMN redone_at REAL;
CREATE INDEX failed_redos ON documents (redone_at) WHERE state = 'done' AND code IS NOT NULL;
