-- CreateTable
CREATE TABLE "DroppedBlob" (
    "id" SERIAL NOT NULL,
    "digest" TEXT NOT NULL,
    "droppedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "DroppedBlob_pkey" PRIMARY KEY ("id")
);

-- Notes each digest in the column that the trigger names, however its row came to go.
CREATE FUNCTION note_dropped_blobs() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO "DroppedBlob" (digest, "droppedAt")
  SELECT DISTINCT hit[1], statement_timestamp()
  FROM regexp_matches(to_jsonb(OLD) ->> TG_ARGV[0], '[0-9a-f]{64}', 'g') hit;
  RETURN NULL;
END
$$;
CREATE TRIGGER drops_blobs AFTER DELETE ON "Image"
  FOR EACH ROW EXECUTE FUNCTION note_dropped_blobs('digest');
CREATE TRIGGER drops_blobs AFTER DELETE OR UPDATE OF digest ON "ImportFile"
  FOR EACH ROW EXECUTE FUNCTION note_dropped_blobs('digest');
CREATE TRIGGER drops_blobs AFTER DELETE ON "Release"
  FOR EACH ROW EXECUTE FUNCTION note_dropped_blobs('manifest');
