-- CreateTable
CREATE TABLE "ProjectChange" (
    "id" BIGSERIAL NOT NULL,
    "projectId" INTEGER NOT NULL,
    "weight" BIGINT NOT NULL,

    CONSTRAINT "ProjectChange_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "ProjectChange_projectId_idx" ON "ProjectChange"("projectId");

-- Rows are only added, so writers never wait for each other, and a sum counts a change from the moment
-- that it commits, in whatever order the ids were given out.
CREATE FUNCTION note_changes(projects int[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO "ProjectChange" ("projectId", weight)
  SELECT project, 1 + floor(random() * 16777216) FROM unnest(projects) project
  WHERE project IS NOT NULL GROUP BY project;
END $$;

-- Once a statement, so that a change to many rows adds one. They are in the table `changed`.
CREATE FUNCTION note_changed_project_rows() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM note_changes(ARRAY(SELECT DISTINCT "projectId" FROM changed));
  RETURN NULL;
END $$;

-- A plan is kept, so one made while there were few runs must not scan them all.
CREATE FUNCTION note_changed_run_rows() RETURNS trigger LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
  PERFORM note_changes(ARRAY(
    SELECT DISTINCT "projectId" FROM "Run" WHERE id = ANY(ARRAY(SELECT DISTINCT "runId" FROM changed))));
  RETURN NULL;
END $$;

-- Taking or renewing the lease on a dispute changes no figure.
CREATE FUNCTION note_updated_runs() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE lease text[] := '{rulingLeaseUserId, rulingLeaseUntil, rulingLeaseTabs}';
BEGIN
  PERFORM note_changes(ARRAY(
    SELECT DISTINCT "projectId" FROM changed
    WHERE CASE WHEN "rulingLeaseUntil" IS NULL THEN TRUE ELSE to_jsonb(changed) - lease
      IS DISTINCT FROM (SELECT to_jsonb(earlier) - lease FROM earlier WHERE earlier.id = changed.id) END));
  RETURN NULL;
END $$;

-- Once a row, for triggers with a condition.
CREATE FUNCTION note_changed_row() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF TG_TABLE_NAME = 'Project' THEN
    PERFORM note_changes(ARRAY[NEW.id]);
  ELSIF TG_TABLE_NAME = 'User' THEN
    PERFORM note_changes(ARRAY(SELECT id FROM "Project"));
  ELSIF TG_TABLE_NAME = 'Supersession' THEN
    PERFORM note_changes(ARRAY(SELECT "projectId" FROM "Run" WHERE id IN (OLD."oldRunId", NEW."oldRunId")));
  ELSE
    PERFORM note_changes(ARRAY[NEW."projectId"]);
  END IF;
  RETURN NULL;
END $$;

-- A later migration calls this for a new table, which needs a "projectId" or a "runId".
CREATE PROCEDURE watch_table(name text, events text[] DEFAULT '{insert, update, delete}')
LANGUAGE plpgsql AS $$
DECLARE
  event text;
  note text := CASE WHEN EXISTS (
      SELECT FROM pg_attribute WHERE attrelid = quote_ident(name)::regclass AND attname = 'projectId')
    THEN 'note_changed_project_rows' ELSE 'note_changed_run_rows' END;
BEGIN
  FOREACH event IN ARRAY events LOOP
    EXECUTE format(
      'CREATE TRIGGER %I AFTER %s ON %I REFERENCING %s TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION %I()',
      'notes_' || event, event, name, CASE event WHEN 'delete' THEN 'OLD' ELSE 'NEW' END, note);
  END LOOP;
END $$;

DO $$
DECLARE name text;
BEGIN
  FOREACH name IN ARRAY ARRAY['ArrivalDiagnosis', 'Batch', 'ConstraintFile', 'Diagnosis', 'Evaluation',
    'Exposure', 'Guideline', 'Import', 'Judge', 'LargeChange', 'Mode', 'ModeChoice', 'Prediction', 'Release',
    'Rerun', 'Review', 'Ruling', 'RunTag', 'Sample', 'SampleRun', 'Sign', 'Source', 'StepComments', 'StepFact']
  LOOP
    CALL watch_table(name);
  END LOOP;
  FOREACH name IN ARRAY ARRAY['Assignment', 'Job', 'Member', 'Run'] LOOP
    CALL watch_table(name, '{insert, delete}');
  END LOOP;
END $$;

CREATE TRIGGER notes_update AFTER UPDATE ON "Run" REFERENCING OLD TABLE AS earlier NEW TABLE AS changed
  FOR EACH STATEMENT EXECUTE FUNCTION note_updated_runs();

-- Saving a draft and renewing a lease change no figure.
CREATE TRIGGER notes_update AFTER UPDATE ON "Assignment" FOR EACH ROW
  WHEN (to_jsonb(OLD) - '{draft, draftVersion, draftTab, activeMs, leaseUntil, updatedAt}'::text[]
    <> to_jsonb(NEW) - '{draft, draftVersion, draftTab, activeMs, leaseUntil, updatedAt}'::text[])
  EXECUTE FUNCTION note_changed_row();

-- Nor does a job's progress, or what a member has read.
CREATE TRIGGER notes_update AFTER UPDATE ON "Job" FOR EACH ROW
  WHEN ((OLD.status, OLD.result) IS DISTINCT FROM (NEW.status, NEW.result))
  EXECUTE FUNCTION note_changed_row();
CREATE TRIGGER notes_update AFTER UPDATE ON "Member" FOR EACH ROW
  WHEN (to_jsonb(OLD) - '{seenUpTo, guidelineSeen}'::text[] <> to_jsonb(NEW) - '{seenUpTo, guidelineSeen}'::text[])
  EXECUTE FUNCTION note_changed_row();

CREATE TRIGGER notes_update AFTER UPDATE ON "Project" FOR EACH ROW EXECUTE FUNCTION note_changed_row();
CREATE TRIGGER notes_update AFTER UPDATE ON "User" FOR EACH ROW
  WHEN ((OLD.name, OLD.email) IS DISTINCT FROM (NEW.name, NEW.email)) EXECUTE FUNCTION note_changed_row();
CREATE TRIGGER notes_change AFTER INSERT OR UPDATE OR DELETE ON "Supersession"
  FOR EACH ROW EXECUTE FUNCTION note_changed_row();

-- The dashboard reads from the audit log who has asked a judge.
CREATE TRIGGER notes_insert AFTER INSERT ON "AuditEntry" FOR EACH ROW
  WHEN (NEW.action = 'question.ask') EXECUTE FUNCTION note_changed_row();
