-- CreateTable
CREATE TABLE "BlobReference" (
    "usedBy" TEXT NOT NULL,
    "digest" TEXT NOT NULL,

    CONSTRAINT "BlobReference_pkey" PRIMARY KEY ("usedBy","digest")
);

-- CreateIndex
CREATE INDEX "BlobReference_digest_idx" ON "BlobReference"("digest");

DROP FUNCTION note_dropped_blobs CASCADE;

-- Keeps "BlobReference" in step with a table, and notes in "DroppedBlob" each blob that a row stops
-- using. The first argument is a JSON path to the row's digests; the rest are its key columns.
CREATE FUNCTION record_blob_references() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  fields jsonb := coalesce(to_jsonb(NEW), to_jsonb(OLD));
  row_key text := (SELECT jsonb_agg(fields -> name) FROM unnest(TG_ARGV[1:]) name);
  used_by text := TG_TABLE_NAME || ' ' || encode(sha256(convert_to(row_key, 'UTF8')), 'hex');
  used text[] := ARRAY(SELECT jsonb_path_query(to_jsonb(NEW), TG_ARGV[0]::jsonpath) #>> '{}');
BEGIN
  WITH dropped AS (
    DELETE FROM "BlobReference" WHERE "usedBy" = used_by AND digest <> ALL(used) RETURNING digest)
  INSERT INTO "DroppedBlob" (digest, "droppedAt") SELECT digest, statement_timestamp() FROM dropped;
  INSERT INTO "BlobReference" ("usedBy", digest) SELECT used_by, unnest(used) ON CONFLICT DO NOTHING;
  RETURN NULL;
END
$$;
CREATE TRIGGER uses_blobs AFTER INSERT OR DELETE OR UPDATE OF digest ON "Image"
  FOR EACH ROW EXECUTE FUNCTION record_blob_references('$.digest', 'projectId', 'digest');
CREATE TRIGGER uses_blobs AFTER INSERT OR DELETE OR UPDATE OF digest ON "ImportFile"
  FOR EACH ROW EXECUTE FUNCTION record_blob_references('$.digest', 'importId', 'path');
CREATE TRIGGER uses_blobs AFTER INSERT OR DELETE OR UPDATE OF manifest ON "Release"
  FOR EACH ROW EXECUTE FUNCTION record_blob_references('$.manifest.files[*].sha256', 'id');

-- These change nothing, but make the triggers record the rows that exist already.
UPDATE "Image" SET digest = digest;
UPDATE "ImportFile" SET digest = digest;
ALTER TABLE "Release" DISABLE TRIGGER frozen;
UPDATE "Release" SET manifest = manifest;
ALTER TABLE "Release" ENABLE TRIGGER frozen;
